"""What every tool of one run shares."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from threading import Lock

from research.books.models import Book
from research.core.errors import NotFoundError
from research.facts import Fact, Facts
from research.market.instruments import instrument_for
from research.market.models import Instrument
from research.reports.checker import Checker
from research.reports.evidence import Evidence
from research.sync.kinds import DataKind
from research.sync.refresh import refresh

_NAMING = Lock()  # A study's tasks share one context.


@dataclass
class ToolContext:
    now: datetime
    book: Book | None = None
    evidence: Evidence = field(default_factory=Evidence)
    named_facts: dict[str, Fact] = field(default_factory=dict)  # By name, such as F3.

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.now, self.book)

    def name_of(self, fact: Fact) -> str:
        """What a writer calls it in a sum."""
        with _NAMING:
            name = next((name for name, each in self.named_facts.items() if each == fact), None)
            self.named_facts[name := name or f"F{len(self.named_facts) + 1}"] = fact
        return name

    def instrument(self, symbol: str, *needs: DataKind) -> Instrument:
        """The instrument, with these kinds of its data brought up to `now`."""
        instrument = instrument_for(symbol)
        refresh([instrument], self.now, needs)
        self.facts.forget()
        return instrument

    def checker(self, *, by_code: bool = False) -> Checker:
        self.facts.forget()  # More may have been fetched since they were read.
        return Checker(self.evidence, self.facts, by_code)

    def required_book(self) -> Book:
        if self.book is None:
            raise NotFoundError("This run is not about a book.")
        return self.book
