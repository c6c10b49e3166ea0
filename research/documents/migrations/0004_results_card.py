import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("companies", "0004_sector_corrections"),
        ("documents", "0003_stored_text"),
    ]

    operations = [
        migrations.CreateModel(
            name="ResultsCard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveSmallIntegerField()),
                (
                    "content",
                    models.JSONField(
                        blank=True, help_text="Empty where no quarter's revenue was borne out.", null=True
                    ),
                ),
                (
                    "is_interim",
                    models.BooleanField(
                        default=False, help_text="It has no earnings at all, as a report of deliveries."
                    ),
                ),
                (
                    "filing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="results_card", to="companies.filing"
                    ),
                ),
            ],
        ),
    ]
