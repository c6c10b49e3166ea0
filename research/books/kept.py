"""A book's present figures, kept in this process for its pages until anything that they rest on changes.

That is a write to an input table, from anywhere (see `stamp`), or the clock reaching the next instant at which
something becomes known. Briefs, answers and the check always compute afresh.
"""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.apps import apps
from django.db import connection
from django.db.models import DateTimeField, F

from research.books.models import Book
from research.books.stamp import Stamp, current_stamp, input_models
from research.books.valuation import Valuation, value_book
from research.core.calendar import US, calendar_for
from research.market.models import Instrument

More = ParamSpec("More")
Result = TypeVar("Result")
MOST_KEPT = 100
_QUARTER_HOUR = 15 * 60  # A day begins on one in every time zone.


@dataclass
class _KeptFigures:
    stamp: Stamp
    since: datetime
    until: datetime
    results: dict[Hashable, Any] = field(default_factory=dict)


_latest: _KeptFigures | None = None


def kept(
    compute: Callable[Concatenate[Book, datetime, More], Result],
) -> Callable[Concatenate[Book, datetime, More], Result]:
    """For a function of a book, the present instant and plain values. Its result is shared: never change it.

    One that reads any other table than the inputs is not kept.
    """

    @wraps(compute)
    def read(book: Book, now: datetime, /, *more: More.args, **named: More.kwargs) -> Result:
        results = _results_at(now)
        # The book's row was read before the stamp was, and may be the older of the two.
        key = (compute, *(getattr(book, each.attname) for each in Book._meta.fields), *more, *named.items())
        if key in results:
            return cast(Result, results[key])
        names_read: set[str] = set()

        def note_names(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            names_read.update(sql.split('"'))
            return execute(sql, *rest)

        with connection.execute_wrapper(note_names):
            result = compute(copy(book), now, *more, **named)
        if names_read.isdisjoint(_other_tables()):
            results[key] = result
        return result

    return read


def forget() -> None:
    global _latest
    _latest = None


def valued(book: Book, now: datetime) -> Valuation:
    valuation = copy(_valued(book, now))
    valuation.now = now  # Its readers ask for the news up to this.
    return valuation


@kept
def _valued(book: Book, now: datetime) -> Valuation:
    return value_book(book, now)


@kept
def names_of(book: Book, now: datetime) -> list[Instrument]:
    """Held and watched."""
    return book.instruments()


def _results_at(now: datetime) -> dict[Hashable, Any]:
    """The stamp is read before anything is computed, so a write meanwhile leaves the result under a dead stamp."""
    global _latest
    if (stamp := current_stamp()) is None:
        return {}
    found = _latest
    if not found or found.stamp != stamp or not found.since <= now < found.until or len(found.results) >= MOST_KEPT:
        found = _latest = _KeptFigures(stamp, now, _next_event(now))
    return found.results


def _next_event(now: datetime) -> datetime:
    """The next quarter of an hour, open or close of a market, or instant that is stored in any input."""
    events = [datetime.fromtimestamp((now.timestamp() // _QUARTER_HOUR + 1) * _QUARTER_HOUR, UTC)]
    for calendar in map(calendar_for, {US, *Instrument.objects.order_by().values_list("calendar_code", flat=True)}):
        session = calendar.next_to_close(now)
        events += [calendar.open_at(session), calendar.close_at(session)]
    first, *others = (
        model._default_manager.filter(**{f"{column.name}__gt": now}).order_by().values(instant=F(column.name))
        for model in input_models()
        for column in model._meta.fields
        if isinstance(column, DateTimeField)
    )
    events += (row["instant"] for row in first.union(*others, all=True).order_by("instant")[:1])
    return min(at for at in events if at > now)


@cache
def _other_tables() -> set[str]:
    return {each._meta.db_table for each in apps.get_models(include_auto_created=True) if each not in input_models()}
