"""The track record, as of an instant."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from django.db.models import Case, Count, F, Q, QuerySet, Sum, Value, When

from research.books.models import Book
from research.calls.models import Call, Exclusion, Status
from research.core import words
from research.core.scoring import Tally, TrackRecord, record_of

FEW_CALLS = 30
Grouping = Literal["book", "author", "instrument__symbol", "days"]


def calls_of(book: Book, now: datetime) -> QuerySet[Call]:
    """Newest first."""
    return book.calls.filter(made_at__lte=now).select_related("instrument").order_by("-made_at", "-pk")


def settled_between(book: Book, after: datetime, now: datetime) -> QuerySet[Call]:
    """Newest first. Misses come before the same day's hits, so that a short list never flatters."""
    settled = book.calls.filter(settled_at__gt=after, settled_at__lte=now).exclude(excluded=Exclusion.REPEAT)
    return settled.select_related("instrument").order_by("-settled_at", "-status", "-pk")


def still_open(now: datetime) -> Q:
    return Q(settled_at=None) | Q(settled_at__gt=now)


def running(book: Book, now: datetime) -> QuerySet[Call]:
    """Soonest due first. A repeat adds nothing to the Call that it repeats."""
    return calls_of(book, now).filter(still_open(now)).exclude(excluded=Exclusion.REPEAT).order_by("due", "pk")


def counted(calls: QuerySet[Call], now: datetime) -> QuerySet[Call]:
    """The query form of `Call.counted_at`."""
    return calls.filter(excluded="", due_at__lte=now, settled_at__lte=now, status__in=[Status.HIT, Status.MISS])


def track_record(calls: QuerySet[Call], now: datetime) -> TrackRecord:
    return record_of(tally for _, tally in _tallies(calls, now, ["book"]))


def records_by(calls: QuerySet[Call], now: datetime, *groupings: Grouping) -> list[dict[Any, TrackRecord]]:
    """For each grouping, the record of each of its groups, from one pass over the Calls."""
    tallies, found = _tallies(calls, now, groupings), []
    for place in range(len(groupings)):
        groups = defaultdict(list)
        for keys, tally in tallies:
            groups[keys[place]].append(tally)
        found.append({key: record_of(groups[key]) for key in sorted(groups)})
    return found


def _tallies(calls: QuerySet[Call], now: datetime, columns: Sequence[str]) -> list[tuple[tuple[Any, ...], Tally]]:
    """The database groups Calls by how they stand, and adds up each group."""
    outcome = Case(When(status=Status.HIT, then=1.0), default=0.0)
    standing = Case(When(still_open(now), then=Value("open")), When(status=Status.VOID, then=Value("void")),
                    When(excluded="", due_at__lte=now, then=Value("counted")), default=Value("uncounted"))  # fmt: skip
    error, error_of_chance = F("probability") - outcome, F("chance") - outcome
    rows = (
        calls.order_by()
        .values_list(*columns, standing)
        .annotate(
            calls=Count("pk"),
            hits=Count("pk", filter=Q(status=Status.HIT)),
            expected=Sum("chance"),
            stated=Count("probability"),
            error=Sum(error * error, default=0.0),
            error_of_chance=Sum(error_of_chance * error_of_chance, filter=Q(probability__isnull=False), default=0.0),
        )
    )
    tallies = []
    for row in rows:
        state, count, *sums = row[len(columns) :]
        tally = (
            Tally(0, 0, count, *sums)
            if state == "counted"
            else Tally(count * (state == "open"), count * (state == "void"))
        )
        tallies.append((row[: len(columns)], tally))
    return tallies


def verdict(record: TrackRecord) -> str:
    """One plain sentence on what the record does and does not show."""
    if record.interval is None or record.chance_rate is None:
        return "No Call has been counted yet, so there is no record to judge."
    expected = record.chance_rate * record.count
    tally = f"{record.hits} of {words.count(record.count, 'counted Call')} hit, where chance expected {expected:.1f}"
    if record.count < FEW_CALLS:
        return f"{tally}: too few to tell skill from luck."
    if record.interval[0] <= record.chance_rate <= record.interval[1]:
        return f"{tally}: no different from chance, so it shows no forecasting skill."
    side = "better" if record.chance_rate < record.interval[0] else "worse"
    return f"{tally}: {side} than chance, but Calls that overlap move together, so one market trend could explain it."


def in_words(record: TrackRecord) -> str:
    if record.hit_rate is None or record.interval is None or record.chance_rate is None:
        return f"nothing counted yet, {record.open} open"
    low, high = (words.percent(end, places=0) for end in record.interval)
    return (
        f"{record.hits} of {record.count} hit ({words.percent(record.hit_rate, places=0)}, 95% interval {low} to "
        f"{high}) against {words.percent(record.chance_rate, places=0)} by chance, {record.open} open"
    )
