import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("companies", "0003_documents_moved"),
        ("market", "0004_symbols_and_holidays"),
    ]

    operations = [
        migrations.CreateModel(
            name="SectorCorrection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sector", models.CharField(blank=True, max_length=80)),
                ("industry", models.CharField(blank=True, max_length=80)),
                (
                    "instrument",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sector_correction",
                        to="market.instrument",
                    ),
                ),
            ],
        ),
    ]
