"""Keep every stored price of a name in one unit and in the shares of its own day, whatever a vendor sends."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from math import prod

from research.core.money import MINOR_UNITS, in_major_unit, major_unit
from research.core.ratios import apart
from research.market.history import TELLING_RATIO, History
from research.market.models import Instrument, Quote
from research.sources.base import SourceError
from research.sources.records import ActionRecord, BarRecord, Prices

_USUAL_SPLITS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100)
_A_MORNINGS_MOVE = Decimal("1.04")


def in_stored_unit(instrument: Instrument, prices: Prices) -> list[BarRecord]:
    """A bar in the wrong unit with no label to say so is left out, and counts as missing until it is put right."""
    bars = sorted((bar for bar in prices.bars if bar.close > 0), key=lambda bar: bar.day)
    if (scale := _unit_scale(instrument, prices)) != 1:
        bars = [_scaled(bar, scale) for bar in bars]
    return _without_slips(instrument, bars) if bars and _has_two_units(instrument) else bars


def actions_in_stored_unit(instrument: Instrument, prices: Prices) -> list[ActionRecord]:
    scale = _unit_scale(instrument, prices)
    dividends = [replace(each, amount=each.amount and each.amount * scale) for each in prices.dividends]
    return [*(each for each in prices.splits if each.ratio != 1), *dividends]


def _unit_scale(instrument: Instrument, prices: Prices) -> Decimal:
    sent = (prices.listing and prices.listing.currency) or instrument.currency
    if major_unit(sent) != major_unit(instrument.currency):
        raise SourceError(
            f"The prices of {instrument} came in {sent}, but the stored ones are in {instrument.currency}."
        )
    return in_major_unit(Decimal(1), sent)[0] / in_major_unit(Decimal(1), instrument.currency)[0]


def is_rebased(instrument: Instrument, prices: Prices) -> bool:
    """Whether these closes are in other shares than the stored ones of the same days."""
    sent = {bar.day: bar.close for bar in in_stored_unit(instrument, prices)}
    if not sent:
        return False
    stored = instrument.bars.filter(day__range=(min(sent), max(sent))).values_list("day", "close")
    moved = [apart(close, sent[day]) >= TELLING_RATIO for day, close in stored if day in sent]
    return len(moved) > 1 and all(moved)


def fits(quote: Quote, history: History) -> bool:
    if not history.closes or history.close is None:
        return True
    if history.next_adjustment or any(quote.at < each.effective_at <= history.now for each in history.adjustments):
        return True  # On the eve of a split it may be in either shares, and the history tells which.
    if _has_two_units(history.instrument) and _is_slip(quote.price, history.close):
        return False
    if _looks_like_a_split(quote, history):
        return False
    if not quote.previous_close or not history.fresh or not history.quote:
        return True
    return min(apart(quote.previous_close, close) for close in history.closes) < TELLING_RATIO


def _looks_like_a_split(quote: Quote, history: History) -> bool:
    """A vendor may list a split only at that day's open. Until then such a quote cannot be told from a crash."""
    calendar = history.instrument.calendar
    day = quote.at.astimezone(calendar.zone).date()
    if not history.fresh or day != calendar.next_to_close(history.now) or quote.at >= calendar.open_at(day):
        return False
    return any(
        apart(apart(quote.price, history.closes[-1]), Decimal(ratio)) < _A_MORNINGS_MOVE for ratio in _USUAL_SPLITS
    )


def _has_two_units(instrument: Instrument) -> bool:
    return major_unit(instrument.currency) in MINOR_UNITS.values()


def _is_slip(one: Decimal, other: Decimal) -> bool:
    return 50 < apart(one, other) < 200


def _scaled(bar: BarRecord, scale: Decimal) -> BarRecord:
    opens, high, low = (price and price * scale for price in (bar.open, bar.high, bar.low))
    return bar._replace(close=bar.close * scale, open=opens, high=high, low=low)


def _without_slips(instrument: Instrument, bars: list[BarRecord]) -> list[BarRecord]:
    """Walk out from a close that can be trusted: a stored one, or failing that the median."""
    splits = list(instrument.actions.exclude(ratio=1))

    def level(day: date, close: Decimal) -> Decimal:
        return close / prod((split.ratio for split in splits if split.day > day), start=Decimal(1))

    stored = instrument.bars.filter(day__lte=bars[-1].day).order_by("-day").first()
    anchor = stored or sorted(bars, key=lambda bar: level(bar.day, bar.close))[len(bars) // 2]
    later, earlier = [bar for bar in bars if bar.day >= anchor.day], [bar for bar in bars if bar.day < anchor.day]
    kept = []
    for side in (later, earlier[::-1]):
        trusted = level(anchor.day, anchor.close)
        for bar in side:
            if not _is_slip(level(bar.day, bar.close), trusted):
                trusted = level(bar.day, bar.close)
                kept.append(bar)
    return kept
