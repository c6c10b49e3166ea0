"""Add up lots and trades at average cost."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from research.books.holdings import Holding, per_share
from research.core.money import in_major_unit


def by_key(lots: Iterable[Holding]) -> dict[str, list[Holding]]:
    grouped = defaultdict(list)
    for lot in lots:
        grouped[lot.key].append(lot)
    return grouped


def merged(lots: Iterable[Holding]) -> list[Holding]:
    """One holding for each name that is still open."""
    return [holding for group in by_key(lots).values() if (holding := add_up(group)).quantity]


def add_up(lots: list[Holding]) -> Holding:
    """In order. A lot against the position leaves its average as it is; a lot with no cost makes it unknown."""
    mixed = len({lot.currency for lot in lots}) > 1
    held, total, currency = Decimal(0), None, lots[0].currency
    for lot in lots:
        cost, unit = lot.cost_per_share, lot.currency
        if mixed and cost is not None and unit:
            cost, unit = in_major_unit(cost, unit)
        after = held + lot.quantity
        if held * after <= 0:
            total, currency = None if cost is None else cost * abs(after), unit
        elif held * lot.quantity < 0:
            total = None if total is None else total * after / held
        elif total is None or cost is None or unit != currency:
            total = None
        else:
            total += cost * abs(lot.quantity)
        held = after
    held = round(held, 8)
    return lots[0].model_copy(
        update={
            "quantity": held,
            "cost_per_share": per_share(total, held) if total is not None and held else None,
            "currency": currency,
            "currency_assumed": all(lot.currency_assumed for lot in lots),
            "as_of": max((lot.as_of for lot in lots if lot.as_of), default=None),
            "account": lots[0].account if len({lot.account for lot in lots}) == 1 else "",
            "needs": next((lot.needs for lot in lots if lot.needs), None),
        }
    )
