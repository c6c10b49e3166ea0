"""What the desk knows at one instant. It reads only what is stored, and each thing once."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar, cast

from research.books.models import Book
from research.books.valuation import Valuation, ValuedPosition, value_book
from research.companies.names import display_name
from research.core import words
from research.core.errors import InputError
from research.facts.catalog import all_metrics
from research.facts.fact import Fact, Metric, NoFactError, Of
from research.language.periods import LATEST, Period
from research.language.subjects import BOOK, Subject
from research.market.history import RECENT, History, history_of
from research.market.models import Instrument

Kept = TypeVar("Kept")


class Facts:
    def __init__(self, now: datetime, book: Book | None = None) -> None:
        self.now, self.book = now, book
        self.calculated: list[Fact] = []  # What a writer worked out from other facts.
        self._kept: dict[Hashable, Any] = {}

    @property
    def today(self) -> date:
        return words.today(self.now)

    def get(self, metric: str, subject: Subject | str = BOOK, period: Period = LATEST) -> Fact | None:
        """The usual reading. A subject may be given by its symbol."""
        try:
            return self.require(metric, subject, period)
        except NoFactError:
            return None

    def require(self, metric: str, subject: Subject | str = BOOK, period: Period = LATEST) -> Fact:
        """Raises NoFactError, which says why."""
        subject = self.subject(subject)
        for fact in self._compute(all_metrics()[metric], subject, period):
            return fact
        during = "" if period == LATEST else f" for {period.label}"
        raise NoFactError(f"The desk has no {all_metrics()[metric].label} of {subject.name}{during}.")

    def readings(self, metric: str, subject: Subject, period: Period = LATEST) -> list[Fact]:
        """Every fact that these words could fairly mean, the usual one first."""

        def compute() -> list[Fact]:
            found: list[Fact] = []
            for reading in period.readings:
                try:
                    for fact in self._compute(all_metrics()[metric], subject, reading):
                        found.append(fact)
                except NoFactError:
                    continue
            return found

        return self.kept((metric, subject, subject.name, period), compute)

    def kept(self, key: Hashable, read: Callable[[], Kept]) -> Kept:
        """For whatever is costly to read and serves several facts."""
        kept = self._kept  # Another thread may call `forget` meanwhile.
        if key not in kept:
            kept[key] = read()
        return cast(Kept, kept[key])

    def take(self, valuation: Valuation, others: Iterable[History] = ()) -> None:
        """Use closes that are loaded already. They must be as of `now`, with RECENT sessions each."""
        self._kept["valuation"] = valuation
        for history in (*others, *valuation.histories.values()):
            self._kept["instrument", history.instrument.symbol] = history.instrument
            self._kept["year", history.instrument.pk] = history

    def forget(self) -> None:
        """Call this after fetching more data."""
        self._kept = {}

    def subject(self, subject: Subject | str) -> Subject:
        if isinstance(subject, Subject):
            return subject
        instrument = self.instrument(subject)
        return Subject((subject,), display_name(instrument) if instrument else subject)

    def instrument(self, symbol: str) -> Instrument | None:
        return self.kept(("instrument", symbol), lambda: Instrument.objects.filter(symbol=symbol).first())

    def history(self, instrument: Instrument, since: date | None = None) -> History:
        """A year of closes, or all of them where `since` is earlier than that."""
        if since and since <= instrument.calendar.shift(instrument.calendar.last_completed(self.now), 10 - RECENT):
            return self.kept(("closes", instrument.pk), lambda: history_of(instrument, self.now, since=date.min))
        return self.kept(("year", instrument.pk), lambda: history_of(instrument, self.now, RECENT))

    @property
    def valuation(self) -> Valuation:
        if (book := self.book) is None:
            raise NoFactError("No book was named.")
        return self.kept("valuation", lambda: value_book(book, self.now))

    @property
    def held(self) -> dict[str, ValuedPosition]:
        return self.kept("held", lambda: {line.symbol: line for line in self.valuation.lines} if self.book else {})

    def _compute(self, metric: Metric, subject: Subject, period: Period) -> Iterator[Fact]:
        if not metric.of & (Of.BOOK if subject.is_book else Of.COMPANY | Of.POSITION):
            return
        if subject.is_group and metric.adds_up:
            yield from self._sum(metric, subject, period)
        elif not subject.is_group or Of.POSITION in metric.of:
            try:
                yield from metric.compute(Query(self, metric, subject, period))
            except InputError as error:  # A date beyond the trading calendar.
                raise NoFactError(str(error)) from None

    def _sum(self, metric: Metric, group: Subject, period: Period) -> list[Fact]:
        parts = tuple(self.require(metric.key, symbol, period) for symbol in group.symbols)
        if len({part.currency for part in parts}) != 1:
            return []
        total = sum((part.value for part in parts), Decimal(0))
        return [replace(parts[0], subject=group, value=total, note="", inputs=parts, cite=None)]


@dataclass(frozen=True)
class Query:
    """What a metric is asked."""

    facts: Facts
    metric: Metric
    subject: Subject
    period: Period

    @cached_property
    def instrument(self) -> Instrument:
        if not (instrument := self.facts.instrument(self.subject.symbol)):
            raise NoFactError(f"The desk has no data on {self.subject.name}.")
        return instrument

    @property
    def line(self) -> ValuedPosition:
        if self.subject.symbol not in self.facts.held:
            raise NoFactError(
                f"The book does not hold {self.subject.name}." if self.facts.book else "No book was named."
            )
        return self.facts.held[self.subject.symbol]

    def other(self, metric: str, period: Period | None = None) -> Fact:
        """Another metric of the same subject, by default for the same period."""
        return self.facts.require(metric, self.subject, period or self.period)

    def fact(self, value: Decimal | float, when: str, **fields: Any) -> Fact:
        known_at = max((each.known_at for each in fields.get("inputs", ())), default=self.facts.now)
        fields = {"unit": self.metric.unit, "known_at": known_at, "period": self.period} | fields
        return Fact(self.subject, self.metric, when, Decimal(str(value)), **fields)
