"""Read analysts and their reports as of an instant."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Count, F, Max, Min, QuerySet, Value, Window
from django.db.models.functions import RowNumber

from research.analysts.exchanges import calendar_of
from research.analysts.models import FILE, HORIZONS, Analyst, Byline, Report, SpareReport
from research.analysts.names import firm_key, name_key
from research.analysts.ratings import Grade
from research.analysts.scores import SPANS, AnalystRecord, ranked
from research.analysts.standings import records

MOST_CANDIDATES = 20
_NEWEST_FIRST = ("-report__known_at", "-report__code")


class HorizonOutcome(NamedTuple):
    horizon: str
    due: date
    is_due: bool
    excess: float | None  # None until it is due, and where a close is missing.
    won: bool | None

    @property
    def span(self) -> str:
        return SPANS[self.horizon]

    @property
    def margin(self) -> float:
        """By how much it won or lost. The excess of a bearish rating that wins is negative, and is no loss."""
        return abs(self.excess or 0)


def outcomes_of(report: Report, now: datetime) -> list[HorizonOutcome]:
    """Empty for a report that cannot be scored."""
    if not (report.direction and report.entry_day):
        return []
    calendar, outcomes = calendar_of(report.benchmark), []
    for horizon, length in HORIZONS.items():
        due = calendar.shift(report.entry_day, length)
        is_due = due <= calendar.last_completed(now)
        excess = getattr(report, f"excess_{horizon}") if is_due else None
        outcomes.append(
            HorizonOutcome(horizon, due, is_due, excess, None if excess is None else excess * report.direction > 0)
        )
    return outcomes


@dataclass(frozen=True)
class RecordLine:
    """One report, as it stands in one analyst's record."""

    report: Report
    counted: bool | None
    outcomes: list[HorizonOutcome]

    @property
    def why_not_counted(self) -> str:
        if self.counted:
            return ""
        if self.report.grade == Grade.UNKNOWN:
            return "Unknown rating"
        if not self.report.direction:
            return "No rating" if self.report.grade == Grade.UNRATED else "Neither bullish nor bearish"
        if self.report.entry_day:
            return "Waiting for a sync" if self.counted is None else "Repeat within 21 sessions"
        return "Before the calendar begins" if self.report.benchmark else "No benchmark"


def lines(bylines: Iterable[Byline], now: datetime) -> list[RecordLine]:
    return [RecordLine(each.report, each.counted, outcomes_of(each.report, now)) for each in bylines]


def known_bylines(now: datetime) -> QuerySet[Byline]:
    return Byline.objects.filter(report__known_at__lte=now).select_related("report").order_by(*_NEWEST_FIRST)


def firms_of(analyst: int, now: datetime) -> list[str]:
    """The most recent first."""
    firms = known_bylines(now).filter(analyst=analyst).exclude(report__firm="").values_list("report__firm", flat=True)
    return list(dict.fromkeys(firms))


def firms_matching(analyst: int, typed: str, now: datetime) -> list[str]:
    """The analyst's firms that the typed name means, in full or as the start of a longer one."""
    key = firm_key(typed)
    return [firm for firm in firms_of(analyst, now) if key and firm_key(firm).startswith(key)]


def with_id(author_id: str, now: datetime) -> list[AnalystRecord]:
    """One analyst, or none."""
    return records(now, Analyst.objects.filter(author_id=author_id.casefold()).values("pk"))


def named(name: str, now: datetime) -> list[AnalystRecord]:
    """Everyone with exactly this name, in any letter case, whatever their rank."""
    exact = Analyst.objects.filter(name_key=name_key(name)) | Analyst.objects.filter(author_id=f"firm.{firm_key(name)}")
    return ranked(records(now, exact.values("pk")), "total", 0)


def named_like(name: str, now: datetime) -> list[AnalystRecord]:
    """Candidates for a name that nobody has: those that contain it, or failing that nearly spell it."""
    from rapidfuzz import fuzz, process

    if not (key := name_key(name)):
        return []
    found = Analyst.objects.all()
    for word in key.split()[:6]:
        found = found.filter(name_key__contains=word)
    if not (ids := list(found.order_by("name_key").values_list("pk", flat=True)[:200])):
        keys = dict(Analyst.objects.values_list("pk", "name_key"))
        near = process.extract(key, keys, scorer=fuzz.token_sort_ratio, limit=MOST_CANDIDATES, score_cutoff=75)
        ids = [pk for _, _, pk in near]
    return ranked(records(now, ids), "total", 0)[:MOST_CANDIDATES]


def covering(symbol: str, now: datetime) -> list[AnalystRecord]:
    """The whole record of everyone who has reported on the stock."""
    bylines = Byline.objects.filter(report__symbol=symbol, report__known_at__lte=now)
    return records(now, bylines.values("analyst")) if bylines.exists() else []


def in_group(everyone: list[AnalystRecord], group: str | None) -> tuple[str, list[AnalystRecord]]:
    """People and firms are never ranked together. Unasked, it is people, unless only firms are known."""
    if group is None:
        group = "firms" if everyone and all(each.is_firm for each in everyone) else "people"
    return group, [each for each in everyone if each.is_firm == (group == "firms")]


class OnStock(NamedTuple):
    total: int
    latest: list[RecordLine]


def latest_on(symbol: str, analysts: Iterable[AnalystRecord], now: datetime, most: int) -> dict[int, OnStock]:
    """By analyst, in one query."""
    rows = known_bylines(now).filter(report__symbol=symbol, analyst__in=[each.pk for each in analysts])
    numbered = rows.annotate(
        place=Window(RowNumber(), partition_by=F("analyst"), order_by=_NEWEST_FIRST),
        total=Window(Count("pk"), partition_by=F("analyst")),
    )
    found = defaultdict(list)
    for byline in numbered.filter(place__lte=most):
        found[byline.analyst_id].append(byline)
    return {pk: OnStock(theirs[0].total, lines(theirs, now)) for pk, theirs in found.items()}


def unknown_ratings(now: datetime) -> dict[str, int]:
    """Each word that could not be read as a rating, and how many reports use it."""
    unknown = Report.objects.filter(grade=Grade.UNKNOWN).known(now).values_list("rating").annotate(count=Count("pk"))
    return dict(unknown.order_by("-count", "rating"))


def origins(now: datetime) -> list[dict[str, Any]]:
    """Each source and file: how many reports it holds, and their first and last day."""
    totals = {"count": Count("pk"), "first": Min("day"), "last": Max("day")}
    own = Report.objects.known(now).values("source", "file_name").annotate(**totals)
    shared = SpareReport.objects.filter(day__lt=now.date()).values("file_name", source=Value(FILE)).annotate(**totals)
    found: dict[tuple[str, str], dict[str, Any]] = {}
    rows: list[Any] = [*own, *shared]
    for row in rows:
        if other := found.get(key := (row["source"], row["file_name"])):
            row["count"] += other["count"]
            row["first"], row["last"] = min(row["first"], other["first"]), max(row["last"], other["last"])
        found[key] = row
    return [found[key] for key in sorted(found)]
