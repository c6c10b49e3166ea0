import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("companies", "0002_filed_figure"),
        ("market", "0003_tell_splits_from_factors"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("filing", "Filing"),
                            ("exhibit", "Exhibit"),
                            ("call", "Earnings call"),
                            ("own", "Your file"),
                        ],
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("publisher", models.CharField(max_length=120)),
                ("url", models.TextField(blank=True, help_text="Where the original is.")),
                (
                    "published_at",
                    models.DateTimeField(blank=True, help_text="Empty where the source gives no date.", null=True),
                ),
                (
                    "known_at",
                    models.DateTimeField(help_text="When it was published or, failing that, when it was stored."),
                ),
                ("pages", models.PositiveIntegerField(default=1)),
                ("size", models.PositiveIntegerField(default=0, help_text="How many passages it has.")),
                (
                    "version",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Of the rules that cut and indexed its passages."
                    ),
                ),
                (
                    "exhibit",
                    models.CharField(blank=True, help_text="Its type in the filing, such as EX-99.1.", max_length=20),
                ),
                ("fiscal_year", models.PositiveSmallIntegerField(blank=True, help_text="Of a call.", null=True)),
                ("quarter", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "checksum",
                    models.CharField(
                        blank=True, help_text="Of a user's file, so that it is added once.", max_length=64
                    ),
                ),
                (
                    "filing",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="companies.filing",
                    ),
                ),
                (
                    "instrument",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="market.instrument"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(default=1)),
                ("part", models.PositiveIntegerField(help_text="What is read together: a page, or a speaker's turn.")),
                ("kind", models.CharField(default="text", max_length=10)),
                ("continues", models.BooleanField(default=False, help_text="The paragraph of the passage before.")),
                ("section", models.CharField(blank=True, max_length=200)),
                ("heading", models.CharField(blank=True, max_length=200)),
                (
                    "statement",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("income", "Income statement"),
                            ("balance", "Balance sheet"),
                            ("cash_flow", "Cash flow statement"),
                        ],
                        max_length=10,
                    ),
                ),
                ("speaker", models.CharField(blank=True, max_length=120)),
                ("role", models.CharField(blank=True, max_length=160)),
                ("in_questions", models.BooleanField(default=False, verbose_name="in the Q&A")),
                ("text", models.TextField()),
                ("terms", models.TextField(blank=True, help_text="The stems of its words, in order.")),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="documents.document",
                    ),
                ),
            ],
            options={
                "ordering": ["document_id", "number"],
            },
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("filing", "exhibit"), name="one_document_an_exhibit"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("instrument", "fiscal_year", "quarter"), name="one_call_a_quarter"
            ),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                condition=models.Q(("statement__gt", "")), fields=["statement"], name="passages_of_statements"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(fields=("document", "number"), name="one_passage_a_number"),
        ),
    ]
