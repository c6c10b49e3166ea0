"""Say which shares a file counts in, and convert them. Ten bought before a split and ten after it are not twenty."""

from bisect import bisect_right
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal

from research.books.edit import quantity_instant
from research.books.holdings import Holding
from research.core import words
from research.core.money import in_major_unit
from research.core.ratios import apart
from research.market.history import TELLING_RATIO, History, histories
from research.market.models import ActionKind, CorporateAction, Instrument

FetchPrices = Callable[[list[Instrument]], None]
OLDEST_UNDATED = timedelta(days=400)
_SAME_PRICE = Decimal("1.15")


def in_shares_of_now(
    lots: list[Holding], instruments: dict[str, Instrument], file_day: date | None, now: datetime, fetch: FetchPrices
) -> tuple[list[Holding], list[str]]:
    """The lots, and what to tell the user. One whose prices are not known yet keeps its date, and converts later."""
    for lot in lots:
        quantity_instant(instruments[lot.key], lot.as_of, now)
    if file_day and file_day < now.date():
        lots = [lot if lot.as_of else lot.model_copy(update={"as_of": file_day}) for lot in lots]
    prices = _prices([instruments[lot.key] for lot in lots if lot.as_of or lot.price], lots, now, fetch)
    converted, adjusted, blind = [], set(), set()
    for lot in lots:
        if not (history := prices.get(lot.key)) or not history.days:
            blind |= {lot.key} if lot.as_of else set()
            converted.append(lot)
            continue
        ratio = history.shares_factor(_counted_at(lot, history))
        cost = lot.cost_per_share and lot.cost_per_share / ratio
        converted.append(
            lot.model_copy(update={"quantity": lot.quantity * ratio, "cost_per_share": cost, "as_of": None})
        )
        adjusted |= {lot.key} if ratio != 1 else set()
    notices = []
    if adjusted:
        notices.append(
            f"The file's dates or prices put {words.listed(sorted(adjusted))} before a split, "
            "so the quantities are converted into today's shares."
        )
    if mixed := sorted(key for key in blind if len({lot.as_of for lot in lots if lot.key == key}) > 1):
        notices.append(
            f"Splits of {words.listed(mixed, 5)} could not be looked up. "
            "If one fell between two of its rows, correct that quantity afterwards."
        )
    return converted, notices


def _prices(doubtful: list[Instrument], lots: list[Holding], now: datetime, fetch: FetchPrices) -> dict[str, History]:
    """Only a name that has split needs more than its last close."""
    if not (stored := list({each.pk: each for each in doubtful if each.pk}.values())):
        return {}
    fetch(stored)
    since = min([now.date() - OLDEST_UNDATED, *(lot.as_of for lot in lots if lot.as_of)]) - timedelta(days=7)
    splits = CorporateAction.objects.filter(instrument__in=stored, day__gte=since).exclude(kind=ActionKind.DIVIDEND)
    split = set(splits.values_list("instrument", flat=True))
    return histories(stored, now, 1) | histories([each for each in stored if each.pk in split], now, since=since)


def _counted_at(lot: Holding, history: History) -> datetime:
    """A price that only one side of a split ever saw outweighs a date, which may be that of the purchase."""
    stated = quantity_instant(history.instrument, lot.as_of, history.now)
    price = listing_price(lot, history.instrument)
    if not price or not any(apart(each.share_ratio, Decimal(1)) >= TELLING_RATIO for each in history.splits):
        return stated
    closed = [history.instrument.calendar.close_at(day) for day in history.days]
    traded = [close * history.price_factor(at) for close, at in zip(history.closes, closed, strict=True)]
    on_the_day = max(bisect_right(history.days, stated.date()) - 1, 0)
    if lot.as_of and apart(traded[on_the_day], price) < _SAME_PRICE:
        return closed[on_the_day]
    # The newest close that is like the price. A dated file cannot be older than the session before its date.
    earliest = max(on_the_day - 1, 0) if lot.as_of else 0
    alike = (at for at in reversed(range(earliest, len(traded))) if apart(traded[at], price) < _SAME_PRICE)
    return stated if (found := next(alike, None)) is None else closed[found]


def listing_price(lot: Holding, instrument: Instrument) -> Decimal | None:
    if not lot.price or lot.price <= 0:
        return None
    price, currency = in_major_unit(lot.price, lot.price_currency or instrument.currency)
    unit, listed_in = in_major_unit(Decimal(1), instrument.currency)
    return price / unit if currency == listed_in else None
