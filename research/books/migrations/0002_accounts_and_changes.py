from typing import Any

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE
IS_CURRENCY = django.core.validators.RegexValidator(
    "^[A-Z]{2}[A-Za-z]$", "Write a currency as its code, such as USD, or GBp for pence."
)


def identity() -> tuple[str, Any]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def amount(**options: Any) -> Any:
    return models.DecimalField(decimal_places=8, max_digits=26, **options)


class Migration(migrations.Migration):
    dependencies = [("books", "0001_initial")]

    operations = [
        migrations.AddField("book", "benchmark", models.CharField(default="SPY", max_length=24)),
        migrations.AddField(
            "book",
            "opened_at",
            models.DateTimeField(
                editable=False, help_text="The first record of a holding. Earlier figures assume that day's.", null=True
            ),
        ),
        migrations.CreateModel(
            "Account",
            [
                identity(),
                ("name", models.CharField(max_length=80)),
                (
                    "imported_as",
                    models.CharField(blank=True, help_text="What the broker's file calls it.", max_length=80),
                ),
                ("book", models.ForeignKey(on_delete=CASCADE, related_name="accounts", to="books.book")),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("book"), django.db.models.functions.text.Lower("name"), name="account_names_differ"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            "CashBalance",
            [
                identity(),
                ("currency", models.CharField(max_length=3, validators=[IS_CURRENCY])),
                ("amount", amount(help_text="Negative for a loan.")),
                ("account", models.ForeignKey(on_delete=CASCADE, related_name="balances", to="books.account")),
                ("book", models.ForeignKey(on_delete=CASCADE, related_name="balances", to="books.book")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("account", "currency"), name="one_balance_per_currency")
                ]
            },
        ),
        migrations.CreateModel(
            "UnpricedAsset",
            [
                identity(),
                ("name", models.CharField(max_length=200)),
                ("kind", models.CharField(default="other", max_length=10)),
                ("quantity", amount(blank=True, null=True)),
                ("value", amount(help_text="Of the whole holding. Negative for a short.")),
                ("currency", models.CharField(max_length=3, validators=[IS_CURRENCY])),
                ("valued_on", models.DateField()),
                ("account", models.ForeignKey(on_delete=CASCADE, related_name="unpriced", to="books.account")),
                ("book", models.ForeignKey(on_delete=CASCADE, related_name="unpriced", to="books.book")),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("account", "name"), name="one_asset_per_name")]},
        ),
        migrations.CreateModel(
            "BookChange",
            [
                identity(),
                ("at", models.DateTimeField(help_text="In market time.")),
                ("summary", models.CharField(max_length=300)),
                ("details", models.TextField(blank=True, help_text="One line for each thing that changed.")),
                ("entries", models.JSONField(help_text="Each row's values before and after.")),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                ("book", models.ForeignKey(on_delete=CASCADE, related_name="changes", to="books.book")),
            ],
            options={
                "ordering": ["-at", "-pk"],
                "indexes": [models.Index(fields=["book", "at"], name="changes_by_time")],
            },
        ),
        migrations.AddField(
            "position",
            "account",
            models.ForeignKey(null=True, on_delete=CASCADE, related_name="positions", to="books.account"),
        ),
        migrations.AlterField(
            "position",
            "cost",
            amount(
                blank=True,
                help_text="The total, which no split changes.",
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AlterField(
            "position",
            "cost_currency",
            models.CharField(blank=True, help_text="Blank: the listing's own.", max_length=3, validators=[IS_CURRENCY]),
        ),
    ]
