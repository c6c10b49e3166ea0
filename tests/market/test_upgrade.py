from decimal import Decimal

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from research.market.models import CorporateAction, Instrument
from tests.support.desks import instant


def test_stored_splits_migrate_whole_and_a_spin_off_among_them_is_reclassified(db):
    """The rows are as the schema's migration leaves a released split."""
    acme = Instrument.objects.create(symbol="ACME", currency="USD", calendar_code="XNYS")
    for day, ratio in (("2024-01-02", "10"), ("2024-02-01", "0.33333333333333"), ("2024-04-02", "1.253")):
        CorporateAction.objects.create(instrument=acme, day=day, effective_at=instant(day), ratio=Decimal(ratio))
    loader, name = MigrationExecutor(connection).loader, ("market", "0003_tell_splits_from_factors")
    loader.get_migration(*name).operations[0].code(loader.project_state(name).apps, None)
    assert [(each.kind, each.terms, float(each.ratio)) for each in acme.actions.all()] == [
        ("split", "10-for-1", 10),
        ("split", "1-for-3", 0.33333333333333),
        ("factor", "1-for-1", 1.253),
    ]
