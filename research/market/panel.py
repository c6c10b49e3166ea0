"""Many names' closes and dividends on one row of days, as arrays: `History` is too slow for years of a whole book."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import cache, cached_property
from typing import Any

import numpy as np
from django.db.models import Aggregate, FloatField, Q, TextField
from django.db.models.functions import Cast
from numpy.typing import NDArray

from research.core.calendar import Calendar, calendar_for
from research.core.money import MINOR_UNITS, major_unit
from research.core.symbols import rate_symbol
from research.market.history import History
from research.market.models import ActionKind, Bar, CorporateAction, Instrument
from research.market.rates import rate_symbols

Array = NDArray[np.float64]
_LOOK_BACK = timedelta(days=14)  # For the close that stands on the first day, if that was a holiday.


class _Joined(Aggregate):
    """A column as one text for each group: a row for each close would cost more than all the arithmetic."""

    function = "GROUP_CONCAT"
    name = "Joined"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')", **extra)


class Panel:
    """One row for each name and one column for each day on which any of them had a session, up to `now`.

    Amounts are in `base` at each day's rate, and NaN before a name's first close or rate. A later day with no
    close keeps the last one.
    """

    def __init__(
        self, instruments: Iterable[Instrument], first: date, now: datetime, base: str, currencies: Iterable[str] = ()
    ) -> None:
        self.instruments = list({each.pk: each for each in instruments}.values())
        self.now, self.base = now, base
        self.rows = {each.pk: row for row, each in enumerate(self.instruments)}
        self.days = _sessions({each.calendar for each in self.instruments}, first, now)
        self._days = np.array(self.days, dtype="datetime64[D]")
        wanted = rate_symbols({*currencies, *(each.currency for each in self.instruments)}, base)
        pairs = list(Instrument.objects.filter(symbol__in=wanted))
        bars = _bars([*self.instruments, *pairs], self.days[0] - _LOOK_BACK, now)
        self._rates = {each.symbol: self._standing(*bars[each.pk]) for each in pairs if each.pk in bars}

        shape = len(self.instruments), len(self.days)
        self.closes = np.full(shape, np.nan)  # Adjusted for splits and price factors.
        self.dividends = np.zeros(shape)  # Adjusted as the closes are.
        self.spun_off = np.ones(shape)  # Times either, the money on what is now one share: see `History`.
        self.traded = np.zeros(shape, dtype=bool)
        self.histories = {each.pk: History(each, now) for each in self.instruments}  # Their adjustments only.
        for action in CorporateAction.objects.filter(instrument__in=self.rows).exclude(kind=ActionKind.DIVIDEND):
            self.histories[action.instrument_id].actions.append(action)
        self._load_dividends()
        for row, instrument in enumerate(self.instruments):
            if instrument.pk in bars:
                self._fill(row, self.histories[instrument.pk], *bars[instrument.pk])

    @cached_property
    def still_trading(self) -> NDArray[np.bool_]:
        """False after a name's last close, when it stands still only because nothing is known of it."""
        return np.cumsum(self.traded[:, ::-1], axis=1)[:, ::-1] > 0

    def rate(self, currency: str) -> Array:
        unit = 0.01 if currency in MINOR_UNITS else 1.0
        if major_unit(currency) == self.base:
            return np.full(len(self.days), unit)
        return unit * self._rates.get(rate_symbol(major_unit(currency), self.base), np.full(len(self.days), np.nan))

    def column(self, day: date) -> int:
        """That of the last session on or before the day; -1 before the first."""
        return int(np.searchsorted(self._days, np.datetime64(day), side="right")) - 1

    def growth(self, instrument: Instrument, start: int) -> Array:
        """What 1 put into a name at one column's close is worth at each later one, dividends reinvested."""
        closes, dividends = (each[self.rows[instrument.pk], start:] for each in (self.closes, self.dividends))
        return np.cumprod([closes[0] / closes[0], *((closes[1:] + dividends[1:]) / closes[:-1])])

    def _load_dividends(self) -> None:
        paid = CorporateAction.objects.filter(
            instrument__in=self.rows, kind=ActionKind.DIVIDEND, amount__gt=0, day__range=(self.days[0], self.days[-1])
        ).filter(effective_at__lte=self.now)
        for pk, day, amount in paid.order_by().values_list("instrument", "day", Cast("amount", FloatField())):
            self.dividends[self.rows[pk], self.column(day - timedelta(days=1)) + 1] += amount

    def _fill(self, row: int, history: History, days: NDArray[np.datetime64], closes: Array) -> None:
        for action in (each for each in history.adjustments if each.effective_at <= self.now):
            closes = np.where(days < np.datetime64(action.day), closes / float(action.ratio), closes)
            earlier = self._days < np.datetime64(action.day)
            self.dividends[row, earlier] /= float(action.ratio)
            self.spun_off[row, earlier] *= float(action.ratio / action.share_ratio)
        rate = self.rate(history.instrument.currency)
        self.closes[row] = self._standing(days, closes) * rate
        # A dividend counts with the close that it came out of, so not while its own session is still open.
        self.dividends[row] *= np.where(self._days <= days[-1], rate, 0)
        self.traded[row] = days[np.minimum(np.searchsorted(days, self._days), len(days) - 1)] == self._days

    def _standing(self, days: NDArray[np.datetime64], closes: Array) -> Array:
        latest = np.searchsorted(days, self._days, side="right") - 1
        return np.where(latest >= 0, closes[latest], np.nan)


def _sessions(calendars: set[Calendar], first: date, now: datetime) -> list[date]:
    """From the last one on or before `first`."""
    spans = [(each, each.last_completed(now)) for each in calendars or {calendar_for()}]
    days = sorted({day for each, last in spans for day in each.between(min(first, last) - _LOOK_BACK, last)})
    return days[max(sum(day <= first for day in days) - 1, 0) :]


def _bars(
    instruments: Sequence[Instrument], first: date, now: datetime
) -> dict[int, tuple[NDArray[np.datetime64], Array]]:
    by_last_close = defaultdict(list)
    for instrument in instruments:
        by_last_close[instrument.calendar.last_completed(now)].append(instrument.pk)
    known = Q(pk__in=[])
    for last, ids in by_last_close.items():
        known |= Q(instrument__in=ids, day__range=(first, last))

    @cache  # Most names have the very same days.
    def read_days(text: str) -> tuple[NDArray[np.datetime64], NDArray[np.intp]]:
        days = np.array(text.split(","), dtype="datetime64[D]")
        return np.sort(days), np.argsort(days)

    joined = Bar.objects.filter(known).values_list("instrument").annotate(days=_Joined("day"), closes=_Joined("close"))
    bars = {}
    for pk, day_text, close_text in joined:
        days, order = read_days(day_text)
        bars[pk] = days, np.fromstring(close_text, sep=",")[order]
    return bars
