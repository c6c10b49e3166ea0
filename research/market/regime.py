"""The state of the market, computed and never model-written."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property

from django.db.models import Avg, Count, Max, Q, QuerySet

from research.core import symbols
from research.core.calendar import calendar_for
from research.market.history import RECENT, YEAR, History, histories
from research.market.models import Bar, CorporateAction, Instrument

CALM_VIX, STRESSED_VIX = 20, 25
RULE = (
    f"Risk-on: SPY and QQQ are both above their 50- and 200-day averages, and VIX is under {CALM_VIX}. "
    f"Risk-off: VIX is {STRESSED_VIX} or more, or SPY and QQQ are both under their 200-day averages. "
    "Otherwise mixed. Only fresh closes count."
)


@dataclass(frozen=True)
class Trend:
    history: History
    over_50: Decimal | None
    over_200: Decimal | None


@dataclass(frozen=True)
class Regime:
    trends: list[Trend]
    vix: History | None
    vix_percentile: float | None
    ten_year: History | None
    curve: Decimal | None  # The 10-year yield less the 2-year, in points.
    now: datetime
    held: QuerySet[Instrument] | None

    @cached_property
    def _breadth(self) -> list[bool]:
        return [] if self.held is None else _above_average(self.held, self.now)

    @property
    def above_50(self) -> int:
        return sum(self._breadth)

    @property
    def measured(self) -> int:
        """The held names that have a 50-day average."""
        return len(self._breadth)

    @property
    def label(self) -> str | None:
        """None when the closes that the rule needs are missing."""
        vix = self.vix.close if self.vix and self.vix.fresh else None
        pairs = [
            (trend.over_50, trend.over_200)
            for trend in self.trends
            if trend.history.fresh and trend.over_50 is not None and trend.over_200 is not None
        ]
        if vix and vix >= STRESSED_VIX:
            return "risk-off"
        if len(pairs) < 2:
            return None
        if all(over_200 < 0 for _, over_200 in pairs):
            return "risk-off"
        return "risk-on" if vix and vix < CALM_VIX and all(min(pair) > 0 for pair in pairs) else "mixed"


def over_average(history: History, sessions: int) -> Decimal | None:
    average = history.average(sessions)
    return history.closes[-1] / average - 1 if average else None


def regime_at(now: datetime, held: QuerySet[Instrument] | None = None) -> Regime:
    found = histories(Instrument.objects.filter(symbol__in=symbols.REGIME_SYMBOLS), now, RECENT)
    known = {symbol: history for symbol, history in found.items() if history.closes}
    vix, ten, two = (known.get(symbol) for symbol in (symbols.VOLATILITY, symbols.TEN_YEAR, symbols.TWO_YEAR))
    percentile = None
    if vix and len(vix.closes) >= YEAR * 0.9:
        year = vix.closes[bisect_left(vix.days, vix.instrument.calendar.shift(vix.days[-1], 1 - YEAR)) :]
        percentile = sum(close <= year[-1] for close in year) / len(year)
    return Regime(
        trends=[
            Trend(known[symbol], over_average(known[symbol], 50), over_average(known[symbol], 200))
            for symbol in (symbols.BROAD_MARKET, symbols.TECH_MARKET)
            if symbol in known
        ],
        vix=vix,
        vix_percentile=percentile,
        ten_year=ten,
        curve=ten.closes[-1] - two.closes[-1] if ten and two and ten.close_day == two.close_day else None,
        now=now,
        held=held,
    )


def _above_average(held: QuerySet[Instrument], now: datetime) -> list[bool]:
    """For each fresh name with 50 closes. The database averages all but those that a split or a gap complicates."""
    found: dict[int, bool] = {}
    codes = dict(held.values_list("pk", "calendar_code"))
    for code in set(codes.values()):
        last = calendar_for(code).last_completed(now)
        first = calendar_for(code).shift(last, -49)
        adjusted = CorporateAction.objects.filter(day__gt=first).exclude(ratio=1).values("instrument")
        plain = held.filter(calendar_code=code).exclude(pk__in=adjusted)
        bars = Bar.objects.filter(instrument__in=plain, day__range=(first, last)).values_list("instrument")
        sums = bars.annotate(count=Count("pk"), mean=Avg("close"), last=Max("close", filter=Q(day=last)))
        found |= {pk: close > mean for pk, count, mean, close in sums if count == 50 and close is not None}
    others = histories(Instrument.objects.filter(pk__in=codes.keys() - found), now).values()
    return [
        *found.values(),
        *(over > 0 for each in others if each.fresh and (over := over_average(each, 50)) is not None),
    ]
