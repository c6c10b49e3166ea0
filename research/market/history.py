"""Read prices as of one instant, in the shares of that instant."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from django.db.models import FloatField, OuterRef, Q, Subquery, TextField
from django.db.models.functions import Cast

from research.core.calendar import Calendar
from research.core.ratios import apart
from research.core.scoring import VOLATILITY_RETURNS, daily_volatility
from research.market.models import ActionKind, Bar, CorporateAction, Instrument, Quote
from research.market.share_basis import ShareBasis

USUAL_SESSIONS = VOLATILITY_RETURNS + 2
YEAR = 252
RECENT = YEAR + 15  # So that a year lies behind each of the last few sessions.
TELLING_RATIO = Decimal("1.2")  # Two prices of one day that differ by this much are in different shares.


class Price(NamedTuple):
    value: Decimal
    at: datetime


@dataclass(frozen=True)
class Move:
    """One session's change, beside what was normal before it."""

    day: date
    close: Decimal
    previous: Decimal
    normal: float | None  # The daily volatility.
    volume_ratio: float | None
    dividend: Decimal = Decimal(0)

    @property
    def change(self) -> Decimal:
        """A drop that the day's dividend explains is no move."""
        return (self.close + self.dividend) / self.previous - 1

    @property
    def price_change(self) -> Decimal:
        return self.close / self.previous - 1

    @property
    def times_normal(self) -> float:
        return abs(float(self.change)) / self.normal if self.normal else 0.0


@dataclass
class History(ShareBasis):
    days: list[date] = field(default_factory=list)
    closes: list[Decimal] = field(default_factory=list)
    volumes: list[float | None] = field(default_factory=list)
    quote: Price | None = None  # Only if it is newer than the last close.
    _moves: dict[date, Move] = field(default_factory=dict, init=False, compare=False)

    def shares_of(self, price: Decimal, at: datetime) -> datetime:
        """The instant whose shares a quote or a level given at `at` is in.

        On the eve of a split it may be either. The last close shows which, or for a small split the hour does:
        pre-market trading on the day is in the new shares.
        """
        if (action := self._adjustment_after(at)) is None:
            return at
        close = self.close_on(self.instrument.calendar.last_completed(at))
        if close and apart(action.ratio, Decimal(1)) >= TELLING_RATIO:
            close *= self.price_factor(at)
            is_new = apart(price * action.ratio, close) < apart(price, close)
        else:
            is_new = self._day_of(at) == action.day
        return action.effective_at if is_new else at

    def dividends_ahead(self, last: date) -> Decimal:
        """Announced, going ex by that day, and still in the latest price."""
        first = self._day_of(self.latest.at) if self.latest else last
        return sum((amount for day, amount in self.dividends.items() if first < day <= last), Decimal(0))

    @property
    def close(self) -> Decimal | None:
        return self.closes[-1] if self.closes else None

    @property
    def close_day(self) -> date | None:
        return self.days[-1] if self.days else None

    @cached_property
    def fresh(self) -> bool:
        return self.close_day == self.instrument.calendar.last_completed(self.now)

    @property
    def latest(self) -> Price | None:
        if self.quote or not self.days:
            return self.quote
        return Price(self.closes[-1], self.instrument.calendar.close_at(self.days[-1]))

    @property
    def quote_change(self) -> Decimal | None:
        """With the dividend, if the quote is from an ex-date."""
        if not self.quote or not self.fresh:
            return None
        return (self.quote.value + self._dividend_out_of(self.quote)) / self.closes[-1] - 1

    @property
    def day_difference(self) -> Decimal | None:
        """The last completed session's gain on one share, its dividend included; None if either close is missing."""
        return self.gain_on(self.days[-1]) if self.fresh else None

    @cached_property
    def volatility(self) -> float | None:
        return daily_volatility(self.closes)

    @cached_property
    def _floats(self) -> list[float]:
        return list(map(float, self.closes))

    @cached_property
    def returns(self) -> dict[tuple[date, date], float]:
        """From each close to the next, by their days."""
        return dict(zip(pairwise(self.days), [b / a - 1 for a, b in pairwise(self._floats)], strict=True))

    @cached_property
    def move(self) -> Move | None:
        """The last completed session's move; None if the price is stale."""
        return self.move_on(self.days[-1]) if self.fresh else None

    def close_on(self, day: date) -> Decimal | None:
        """No other day stands in for a missing one."""
        index = bisect_right(self.days, day) - 1
        return self.closes[index] if index >= 0 and self.days[index] == day else None

    def gain_on(self, day: date) -> Decimal | None:
        """The money that a session made on what is now one share, its dividend included."""
        close, previous = self.close_on(day), self.close_on(self.instrument.calendar.shift(day, -1))
        return (close + self.dividend_on(day) - previous) * self.spun_off_since(day) if close and previous else None

    def change_on(self, day: date) -> Decimal | None:
        """In price alone."""
        close, previous = self.close_on(day), self.close_on(self.instrument.calendar.shift(day, -1))
        return close / previous - 1 if close and previous else None

    def move_on(self, day: date) -> Move | None:
        if day not in self._moves and self.change_on(day) is not None:
            self._moves[day] = self._move_to(bisect_left(self.days, day))
        return self._moves.get(day)

    def _move_to(self, index: int) -> Move:
        day = self.days[index]
        usual = [volume for volume in self.volumes[max(0, index - 20) : index] if volume]
        volume = self.volumes[index]
        return Move(
            day=day,
            close=self.closes[index],
            previous=self.closes[index - 1],
            normal=daily_volatility(self._floats[max(0, index - USUAL_SESSIONS) : index]),
            volume_ratio=volume / median(usual) if volume and len(usual) >= 10 else None,
            dividend=self.dividend_on(day),
        )

    def change_over(self, sessions: int) -> Decimal | None:
        if not self.days:
            return None
        start = self.close_on(self.instrument.calendar.shift(self.days[-1], -sessions))
        return self.closes[-1] / start - 1 if start else None

    def average(self, sessions: int) -> Decimal | None:
        if len(self.closes) < sessions:
            return None
        return sum(self.closes[-sessions:], Decimal(0)) / sessions

    def _dividend_out_of(self, quote: Price) -> Decimal:
        """Shares trade ex-dividend from the first pre-market trade of the ex-date."""
        day = self._day_of(quote.at)
        return self.dividend_on(day) if day > self.days[-1] else Decimal(0)


def histories(
    instruments: Iterable[Instrument],
    now: datetime,
    sessions: int = USUAL_SESSIONS,
    *,
    since: date | None = None,
) -> dict[str, History]:
    """By symbol: the last `sessions` sessions, or all from `since`. The query count does not grow with the names."""
    by_id = {instrument.pk: History(instrument, now) for instrument in instruments}
    if not by_id:
        return {}

    by_calendar: dict[Calendar, list[int]] = defaultdict(list)
    spans: dict[tuple[date, date], list[int]] = defaultdict(list)
    for pk, history in by_id.items():
        by_calendar[history.instrument.calendar].append(pk)
    for calendar, ids in by_calendar.items():
        last = calendar.last_completed(now)
        spans[since or calendar.shift(last, 1 - sessions), last] += ids
    recent = ~Q(kind=ActionKind.DIVIDEND) | Q(day__gte=min(first for first, _ in spans))
    for action in CorporateAction.objects.filter(recent, instrument_id__in=by_id):
        action.instrument = by_id[action.instrument_id].instrument
        by_id[action.instrument_id].actions.append(action)
    _load_bars(by_id, Q(*(Q(instrument_id__in=ids, day__range=span) for span, ids in spans.items()), _connector="OR"))
    for (_, last), ids in spans.items():
        # A name that stopped trading long ago still shows its last close, as stale.
        if idle := [pk for pk in ids if not by_id[pk].days]:
            newest = Bar.objects.filter(instrument_id=OuterRef("pk"), day__lte=last).order_by("-day").values("pk")[:1]
            _load_bars(by_id, Q(pk__in=Instrument.objects.filter(pk__in=idle).values(bar=Subquery(newest))))

    for quote in Quote.objects.filter(instrument_id__in=by_id, at__lte=now):
        history = by_id[quote.instrument_id]
        if history.latest is None or quote.at > history.latest.at:
            history.quote = Price(
                quote.price / history.price_factor(history.shares_of(quote.price, quote.at)), quote.at
            )
    return {history.instrument.symbol: history for history in by_id.values()}


def history_of(
    instrument: Instrument, now: datetime, sessions: int = USUAL_SESSIONS, *, since: date | None = None
) -> History:
    return histories([instrument], now, sessions, since=since)[instrument.symbol]


def _load_bars(by_id: dict[int, History], which: Q) -> None:
    # Django's conversions cost more than the query. A close survives the trip through a float exactly.
    rows = Bar.objects.filter(which).order_by("instrument_id", "day")
    plain = rows.values_list("instrument_id", Cast("day", TextField()), Cast("close", FloatField()), "volume")
    for pk, own in groupby(plain, itemgetter(0)):
        history, (_, days, closes, volumes) = by_id[pk], zip(*own, strict=True)
        history.days = list(map(date.fromisoformat, days))
        history.closes = list(map(Decimal, map(repr, closes)))
        history.volumes = list(volumes)
        for action in (each for each in history.adjustments if each.effective_at <= history.now):
            before, ratio, shares = bisect_left(history.days, action.day), action.ratio, float(action.share_ratio)
            history.closes[:before] = [close / ratio for close in history.closes[:before]]
            history.volumes[:before] = [volume and volume * shares for volume in history.volumes[:before]]
