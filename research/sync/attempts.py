"""Store what a task fetched, and note how it went."""

from collections.abc import Iterator, Mapping
from datetime import timedelta

from django.db import DataError

from research.core.errors import DeskError
from research.sources.base import NotCoveredError, NotSetUpError, SourceError, StatusError, UnreachableError
from research.sources.hosts import LONGEST_REST, NotAskedError
from research.sync.fetcher import FetchTask
from research.sync.models import FAILURES, Fetch, Outcome

Key = tuple[str, str, str]  # Kind, symbol and source.
LONGEST_BACK_OFF = timedelta(minutes=15)
_OUTCOMES = {
    NotCoveredError: Outcome.NOT_COVERED,
    NotSetUpError: Outcome.NOT_SET_UP,
    UnreachableError: Outcome.UNREACHABLE,
    NotAskedError: Outcome.PUT_OFF,
}


def outcome_of(error: SourceError | None) -> Outcome:
    return _OUTCOMES.get(type(error), Outcome.FAILED) if error else Outcome.OK


def finish(task: FetchTask, before: Mapping[Key, Fetch], edition: str) -> Iterator[Fetch]:
    """One row for each name that the task was about."""
    kind, request, error = task.kind, task.request, task.error
    if error is None:
        try:
            kind.store(request, task.found)
        except DeskError as refusal:
            error = SourceError(str(refusal))
        except (DataError, ArithmeticError):
            error = SourceError(f"{request.source.label} sent a figure that is out of range.")
    given = {each.symbol for each in task.found} if kind.together and not error else None
    for symbol in [each.symbol for each in request.instruments] or [""]:
        row = Fetch(kind=kind.name, symbol=symbol, source=request.source.name, tried_at=request.now, edition=edition)
        if earlier := before.get((row.kind, symbol, row.source)):
            row.first_succeeded_at, row.failures = earlier.first_succeeded_at, earlier.failures
            row.succeeded_at = earlier.succeeded_at if earlier.edition == edition else None
        yield noted(row, error if given is None or symbol in given else NotCoveredError(f"It has none for {symbol}."))


def noted(row: Fetch, error: SourceError | None) -> Fetch:
    row.outcome, row.error = outcome_of(error), str(error or "")
    if error is None:
        row.succeeded_at, row.first_succeeded_at = row.tried_at, row.first_succeeded_at or row.tried_at
    if row.outcome in FAILURES:
        row.failures += 1
        asked = error.retry_after or 0 if isinstance(error, StatusError) else 0
        back_off = min(timedelta(seconds=30) * 2 ** min(row.failures, 10), LONGEST_BACK_OFF)
        row.retry_at = row.tried_at + max(back_off, timedelta(seconds=min(asked, LONGEST_REST)))
    elif row.outcome != Outcome.PUT_OFF:
        row.failures = 0
    return row


def save(rows: list[Fetch]) -> None:
    Fetch.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["kind", "symbol", "source"],
        update_fields="outcome error tried_at succeeded_at first_succeeded_at failures retry_at edition".split(),
    )
