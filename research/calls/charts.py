"""The track record in pictures."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Avg, Case, Count, Q, QuerySet, Sum, When

from research.calls.models import Call, Status
from research.calls.record import counted
from research.calls.settle import outcome
from research.core import words
from research.core.charts import Chart, Mark, Series, Tick, line_chart
from research.core.scoring import wilson
from research.market.history import History, histories

LEAD_IN = 10  # Sessions shown before a Call was made.
_HITS = Count("pk", filter=Q(status=Status.HIT))


class CallCard(NamedTuple):
    call: Call
    chart: Chart | None
    outcome: str


def calibration_chart(calls: QuerySet[Call], now: datetime) -> Chart | None:
    """Stated probability against how often those Calls hit, by tenths, each with its interval."""
    tenth = Case(*(When(probability__lt=(n + 1) / 10, then=n) for n in range(9)), default=9)
    stated = counted(calls, now).exclude(probability=None).order_by().values_list(tenth)
    if not (buckets := sorted(stated.annotate(said=Avg("probability"), hits=_HITS, count=Count("pk")))):
        return None
    chart = Chart("", x_title="Probability stated", y_title="Share that hit, with its 95% interval")
    chart.x_ticks = [Tick(at, f"{at}%") for at in range(0, 101, 25)]
    chart.y_ticks = [Tick(100 - at, f"{at}%") for at in range(0, 101, 25)]
    chart.lines.append(("0,100 100,0", "faint", "Perfect calibration"))
    for _, said, hits, count in buckets:
        x, (low, high) = round(100 * said, 1), wilson(hits, count)
        label = f"Said {words.percent(said, places=0)}: {hits} of {count} hit"
        chart.lines.append((f"{x},{100 - 100 * low:.1f} {x},{100 - 100 * high:.1f}", "range", ""))
        chart.dots.append((x, round(100 - 100 * hits / count, 1), "main", "", label))
    chart.description = ". ".join(dot[-1] for dot in chart.dots) + "."
    return chart


def hits_chart(calls: QuerySet[Call], now: datetime) -> Chart | None:
    """Running totals by due date."""
    by_day = counted(calls, now).order_by("due").values_list("due")
    rows = list(by_day.annotate(hits=_HITS, expected=Sum("chance")))
    if not rows:
        return None
    hits, expected = (list(accumulate(row[column] for row in rows)) for column in (1, 2))
    description = (
        f"By {words.day(rows[-1][0], year=True)}, {hits[-1]} hits against {expected[-1]:.1f} expected by chance."
    )
    series = [Series("Hits", hits), Series("Expected by chance", expected, "faint")]
    return line_chart(description, [row[0] for row in rows], series, lambda value: f"{value:.1f}".removesuffix(".0"))


def call_cards(calls: Sequence[Call], now: datetime) -> list[CallCard]:
    if not calls:
        return []
    prices = histories({call.instrument for call in calls}, now, since=min(map(_first_day, calls)))
    pairs = ((call, prices[call.instrument.symbol]) for call in calls)
    return [CallCard(call, _call_chart(call, history), outcome(call, history)) for call, history in pairs]


def _first_day(call: Call) -> date:
    calendar = call.instrument.calendar
    return calendar.shift(calendar.last_completed(call.made_at), -LEAD_IN)


def _call_chart(call: Call, history: History) -> Chart | None:
    """In the shares of the day it was made, so that the level reads as it was stated."""
    calendar, factor, first = call.instrument.calendar, history.price_factor(call.shares_at), _first_day(call)
    known = {
        day: close * factor for day, close in zip(history.days, history.closes, strict=True) if first <= day <= call.due
    }
    if not known:
        return None
    days = [*known, *calendar.between(calendar.first_after(max(known)), call.due)]
    marks = []
    if call.status_at(history.now) == Status.HIT and call.settled_at:
        marks.append(Mark(calendar.last_completed(call.settled_at), "The close that hit"))

    def show(value: Decimal | float) -> str:
        return words.price(Decimal(value), call.instrument.currency)

    return line_chart(
        f"{call}. The last close shown is {show(known[max(known)])}.",
        days,
        [Series("Close", list(known.values()))],
        show,
        marks=marks,
        levels=[(call.level, show(call.level))],
        dates=[(calendar.last_completed(call.made_at), "made"), (call.due, "due")],
    )
