"""A large dividend that no vendor lists, taken from the day's headline only where the closes bear it out."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise

from research.feed.events import is_unusual, withdraw
from research.feed.models import Item, Kind, Mention
from research.feed.reading import items_about
from research.language.tokens import tokens
from research.market.actions import SAME_ACTION, store_actions
from research.market.history import USUAL_SESSIONS, History, Move, histories
from research.market.models import FROM_A_HEADLINE, Instrument
from research.sources.records import DividendRecord

# In normal days' moves: the fall must be far from normal, and what the dividend leaves of it quite ordinary.
_SHARP_FALL, _ORDINARY = 4, 2
_EX_DIVIDEND = "ex-dividend"


def find_unlisted_dividends(instruments: list[Instrument], now: datetime, sessions: int) -> list[Instrument]:
    """Returns the names for which one was stored."""
    since = now - timedelta(days=2 * sessions)
    told = Mention.objects.filter(
        instrument__in=instruments, at__range=(since, now), item__title__icontains=_EX_DIVIDEND
    )
    named, found = set(told.values_list("instrument_id", flat=True)), []
    for history in histories(
        [each for each in instruments if each.pk in named], now, USUAL_SESSIONS + sessions
    ).values():
        for move in filter(None, map(history.move_on, history.days[-sessions:])):
            is_listed = any(abs(day - move.day) <= SAME_ACTION for day in history.dividends)
            if move.change < 0 and move.times_normal >= _SHARP_FALL and not is_listed:
                for amount in _amounts_that_explain(move, history)[:1]:
                    store_actions(history.instrument, [DividendRecord(move.day, amount)], FROM_A_HEADLINE)
                    found.append(history.instrument)
    return found


def withdraw_explained_moves(recent: Iterable[History], sessions: int) -> None:
    """A fall may have reached the feed before the dividend that explains it was known."""
    for history in recent:
        for day in history.dividends.keys() & history.days[-sessions:]:
            if (move := history.move_on(day)) and not is_unusual(move):
                closed = history.instrument.calendar.close_at(day)
                withdraw(Item.objects.filter(kind=Kind.MOVER, at=closed, mentions__instrument=history.instrument))


def _amounts_that_explain(move: Move, history: History) -> list[Decimal]:
    calendar = history.instrument.calendar
    opened, closed = calendar.close_at(calendar.shift(move.day, -1)), calendar.close_at(move.day)
    items = items_about(history.instrument, opened, closed).filter(kind=Kind.HEADLINE, suspicious=False)
    titles = items.filter(title__icontains=_EX_DIVIDEND).values_list("title", flat=True)
    factor = history.price_factor(closed)
    return [
        amount
        for title in titles
        for amount in _sums_of_money(title)
        if abs((move.close + amount / factor) / move.previous - 1) <= _ORDINARY * (move.normal or 0)
    ]


def _sums_of_money(title: str) -> list[Decimal]:
    return [
        Decimal(token.word)
        for sign, token in pairwise(tokens(title))
        if sign.word in ("$", "€", "£") and token.word.replace(".", "", 1).isdecimal()
    ]
