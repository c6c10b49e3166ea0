"""Watching items by fixed rules."""

import math
from collections.abc import Iterator
from decimal import Decimal

from research.briefs.draft import WatchDraft
from research.calls.make import awaits_reaction, obstacle
from research.core import words
from research.feed.events import is_unusual
from research.feed.models import Kind
from research.market.history import History
from researchers.briefing.dossier import Dossier

LARGEST = 5
_NEAR = 2.0  # In normal days. A more distant level would only lapse.


def items(dossier: Dossier) -> Iterator[WatchDraft]:
    """The most pressing first."""
    for item in dossier.coming:
        for symbol in item.symbols if item.kind == Kind.EARNINGS else ():
            unlocks = (
                f"Read the release against your reason for {'holding' if symbol in dossier.held else 'watching'} it."
            )
            yield WatchDraft(symbol=symbol, trigger="earnings", unlocks=unlocks)
    histories = {symbol: each for symbol, each in dossier.valuation.histories.items() if not obstacle(each)}
    awaited = [(each.symbol, "results") for each in dossier.reporting if awaits_reaction(each.history)]
    awaited += [(each.symbols[0], "the news") for each in dossier.unpriced_news]
    for symbol, what in awaited:
        if symbol in histories and (normal := histories[symbol].volatility):
            step = "review the size of the position" if symbol in dossier.held else "review the case for it"
            unlocks = f"That is about twice a normal day's move, after {what}: {step}."
            yield WatchDraft(symbol=symbol, trigger="move_pct", level=max(round(200 * normal), 1), unlocks=unlocks)
    for history in histories.values():
        if (move := history.move) and is_unusual(move):
            unlocks = f"That undoes the move of {words.day(move.day)}: recheck anything decided because of it."
            yield _crossing(history, move.previous, unlocks)


def averages(dossier: Dossier) -> Iterator[WatchDraft]:
    """For want of a test of the owner's own."""
    tested = {each.symbol for each in dossier.theses if each.tests}
    histories = [each for each in dossier.valuation.histories.values() if not obstacle(each)][:LARGEST]
    untested = [each for each in histories if each.instrument.symbol not in tested]
    levels = [(each, average) for each in untested if (average := each.average(50))]
    for history, average in sorted(levels, key=lambda pair: _normal_days_from(*pair))[:1]:
        if _normal_days_from(history, average) <= _NEAR:
            yield _crossing(history, average, "That crosses its 50-day average: review the case for it.")


def _normal_days_from(history: History, level: Decimal) -> float:
    return abs(math.log(level / history.closes[-1])) / (history.volatility or 1)


def _crossing(history: History, level: Decimal, unlocks: str) -> WatchDraft:
    trigger = "close_below" if level < history.closes[-1] else "close_above"
    return WatchDraft(
        symbol=history.instrument.symbol, trigger=trigger, level=as_price(history.at_the_open(level)), unlocks=unlocks
    )


def as_price(level: Decimal) -> Decimal:
    return round(level, 2 if level >= 1 else 3 - level.adjusted())
