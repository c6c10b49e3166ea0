from decimal import Decimal

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("market", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("split", "one_split_a_day"),
        migrations.RenameModel("Split", "CorporateAction"),
        migrations.AlterModelOptions("corporateaction", {"ordering": ["day", "pk"]}),
        migrations.AlterField(
            "corporateaction",
            "instrument",
            models.ForeignKey(on_delete=models.CASCADE, related_name="actions", to="market.instrument"),
        ),
        migrations.AlterField(
            "corporateaction", "day", models.DateField(help_text="The first session on the new terms.")
        ),
        migrations.AlterField(
            "corporateaction",
            "ratio",
            models.DecimalField(
                max_digits=22, decimal_places=14, default=Decimal(1), help_text="Earlier prices are divided by this."
            ),
        ),
        migrations.AddField(
            "corporateaction",
            "kind",
            models.CharField(
                max_length=16,
                default="split",
                choices=[
                    ("split", "Split"),
                    ("factor", "Price factor"),
                    ("dividend", "Dividend"),
                    ("symbol_change", "Symbol change"),
                ],
            ),
        ),
        migrations.AddField(
            "corporateaction",
            "announced_at",
            models.DateTimeField(null=True, blank=True, help_text="Where it was known ahead."),
        ),
        migrations.AddField(
            "corporateaction",
            "expected",
            models.BooleanField(default=False, help_text="Announced, and not yet listed with the prices."),
        ),
        migrations.AddField("corporateaction", "new_shares", models.PositiveIntegerField(default=1)),
        migrations.AddField("corporateaction", "old_shares", models.PositiveIntegerField(default=1)),
        migrations.AddField(
            "corporateaction", "by_owner", models.BooleanField(default=False, help_text="The owner set the shares.")
        ),
        migrations.AddField(
            "corporateaction",
            "amount",
            models.DecimalField(
                max_digits=26,
                decimal_places=8,
                null=True,
                blank=True,
                help_text="Cash for each share of that day, in the price's currency.",
            ),
        ),
        migrations.AddField("corporateaction", "new_symbol", models.CharField(max_length=24, blank=True)),
        migrations.AddField("corporateaction", "source", models.CharField(max_length=40, blank=True)),
        migrations.AddConstraint(
            "corporateaction",
            models.UniqueConstraint(fields=("instrument", "day", "kind"), name="one_such_action_a_day"),
        ),
    ]
