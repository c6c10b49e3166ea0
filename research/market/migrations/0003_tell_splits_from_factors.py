from typing import Any

from django.db import migrations

from research.core.ratios import declared_terms


def tell_splits_from_factors(apps: Any, _: Any) -> None:
    for action in apps.get_model("market", "CorporateAction").objects.all():
        if terms := declared_terms(action.ratio):
            action.new_shares, action.old_shares = terms.numerator, terms.denominator
        else:
            action.kind = "factor"
        action.save()


def read_prices_again(apps: Any, _: Any) -> None:
    """Dividends come with prices. An edition that no source has makes the next refresh ask for the whole history."""
    apps.get_model("sync", "Fetch").objects.filter(kind="prices").update(edition="no dividends")


class Migration(migrations.Migration):
    dependencies = [("market", "0002_corporate_actions"), ("sync", "0001_initial")]

    operations = [migrations.RunPython(tell_splits_from_factors), migrations.RunPython(read_prices_again)]
