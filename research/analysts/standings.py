"""Add up each analyst's record as of an instant, and keep the sums for the pages."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet

from research.analysts.exchanges import BENCHMARKS, calendar_of
from research.analysts.models import HORIZONS, Analyst, Board, Byline, Report, Standing
from research.analysts.ratings import DIRECTIONS
from research.analysts.scores import AnalystRecord
from research.core.errors import InputError

_COUNTS = ("report_count", "stock_count", *(f"{kind}_{each}" for kind in ("win", "valid") for each in HORIZONS))
_WHO = ("analyst_id", "analyst__author_id", "analyst__name", "analyst__is_firm")
_BULLISH = [grade for grade, direction in DIRECTIONS.items() if direction > 0]
_BEARISH = [grade for grade, direction in DIRECTIONS.items() if direction < 0]

Analysts = QuerySet[Any, Any] | Iterable[int]


def last_sessions(now: datetime) -> dict[str, date]:
    """The last completed session of each benchmark that some report uses."""
    used = (benchmark for benchmark in BENCHMARKS if Report.objects.filter(benchmark=benchmark).exists())
    return {benchmark: calendar_of(benchmark).last_completed(now) for benchmark in used}


def due_by(now: datetime, prefix: str = "") -> dict[str, Q]:
    """For each horizon, the reports whose closing session has ended by `now`."""
    due = dict.fromkeys(HORIZONS, Q(**{f"{prefix}entry_day__lt": date.min}))
    for benchmark, last in last_sessions(now).items():
        for horizon, length in HORIZONS.items():
            try:
                latest_entry = calendar_of(benchmark).shift(last, -length)
            except InputError:  # Before the calendar begins.
                continue
            due[horizon] |= Q(**{f"{prefix}benchmark": benchmark, f"{prefix}entry_day__lte": latest_entry})
    return due


def counts(now: datetime) -> dict[str, Count]:
    """Aggregates over bylines: `win_1m`, `valid_1m` and so on."""
    wins, valid = {}, {}
    for horizon, due in due_by(now, "report__").items():
        excess = f"report__excess_{horizon}"
        right = Q(report__grade__in=_BULLISH, **{f"{excess}__gt": 0}) | Q(
            report__grade__in=_BEARISH, **{f"{excess}__lt": 0}
        )
        wins[f"win_{horizon}"] = Count("pk", filter=Q(counted=True) & right & due)
        valid[f"valid_{horizon}"] = Count(excess, filter=Q(counted=True) & due)
    return wins | valid


def tally(now: datetime, analysts: Analysts | None = None) -> list[AnalystRecord]:
    """From the reports themselves. Someone with no report by `now` has no record."""
    bylines = Byline.objects.filter(report__known_at__lte=now)
    people = Analyst.objects.all()
    if analysts is not None:
        bylines, people = bylines.filter(analyst__in=analysts), people.filter(pk__in=analysts)
    stays = bylines.exclude(report__firm="").values("analyst_id", "report__firm").annotate(last=Max("report__day"))
    firms = dict(stays.order_by("last", "report__firm").values_list("analyst_id", "report__firm"))
    sums = bylines.values("analyst_id").annotate(
        report_count=Count("pk"), stock_count=Count("report__symbol", distinct=True), **counts(now)
    )
    rows = list(sums.values_list("analyst_id", *_COUNTS))
    who = {row[0]: row for row in people.values_list("pk", "author_id", "name", "is_firm")}
    return [_record((*who[pk], firms.get(pk, ""), *rest)) for pk, *rest in rows if pk in who]


def records(now: datetime, analysts: Analysts | None = None) -> list[AnalystRecord]:
    """The stored sums if they are right for `now`, and a fresh tally if not. It never writes."""
    if not board_is_current(now):
        return tally(now, analysts)
    rows = Standing.objects.all() if analysts is None else Standing.objects.filter(analyst__in=analysts)
    return [_record(row) for row in rows.values_list(*_WHO, "firm", *_COUNTS)]


def _record(row: tuple[Any, ...]) -> AnalystRecord:
    return AnalystRecord._make((*row[:7], row[7:11], row[11:]))


def board() -> Board:
    return Board.objects.first() or Board()


def board_is_current(now: datetime) -> bool:
    return board().stamp == _stamp(now)


def _stamp(now: datetime) -> str:
    """Standings change only with a close or a new report, so instants with the same stamp share them."""
    newest = Report.objects.known(now).order_by("-known_at").values_list("known_at", flat=True).first()
    return f"reports to {newest}; " + ", ".join(f"{name} to {day}" for name, day in last_sessions(now).items())


def outdate_board() -> None:
    """Call this first in any transaction that changes a report. Its row lock also puts writers in line."""
    Board.objects.update_or_create(pk=1, defaults={"stamp": ""})


def save_board(now: datetime) -> None:
    if board_is_current(now):
        return
    with transaction.atomic():
        outdate_board()
        Standing.objects.all().delete()
        Standing.objects.bulk_create(
            Standing(
                analyst_id=each.pk,
                firm=each.firm,
                **dict(zip(_COUNTS, (each.report_count, each.stock_count, *each.wins, *each.valid), strict=True)),
            )
            for each in tally(now)
        )
        Board.objects.update(stamp=_stamp(now))
