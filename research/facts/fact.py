"""A fact is one metric's value for one subject and period. A metric says how it is named, shown and computed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import Flag, StrEnum, auto
from typing import Any

from research.core import words
from research.core.citation import Citation
from research.core.errors import DeskError
from research.language.periods import LATEST, Period
from research.language.subjects import Subject


class NoFactError(DeskError):
    """Says why the desk cannot give a figure."""


class Unit(StrEnum):
    PRICE = "price"  # Money for one share.
    MONEY = "money"
    RATIO = "ratio"  # 0.05 is 5%.
    POINTS = "points"  # The difference of two ratios: 0.05 is five percentage points.
    TIMES = "times"
    SHARES = "shares"
    NUMBER = "number"


class Timing(StrEnum):
    AT = "at"  # A level at one close.
    OVER = "over"  # Over a run of sessions.
    FISCAL = "fiscal"  # For a company's own quarter or year.


class Of(Flag):
    COMPANY = auto()  # Any listing: also a fund or an index.
    POSITION = auto()  # The book's holding of one name, or of a group of them.
    BOOK = auto()


@dataclass(frozen=True, eq=False)
class Metric:
    key: str
    label: str  # As it reads inside a sentence: "gross margin".
    unit: Unit
    words: str = ""  # What people call it, in the form that `Phrases` takes.
    compute: Callable[[Any], Iterable["Fact"]] = lambda query: ()
    of: Of = Of.COMPANY
    timing: Timing = Timing.AT
    how: str = ""  # Its arithmetic, for the reader.
    is_change: bool = False  # Its value is itself a rise or a fall.
    changes: tuple[str, ...] = ()  # The metrics that say how this one rose or fell.
    adds_up: bool = False  # A group's value is the sum of its members'.
    sign_is_side: bool = False  # Negative means short, and people give it without the sign.
    per_share: str = ""  # The metric that is meant when its figure is given "a share".
    forecast_of: str = ""  # The metric that this one is guidance or a consensus for.
    part_of: str = ""  # The metric that this one is a segment of. Each fact names its `part`.
    needs: tuple[str, ...] = ("prices",)  # The kinds of data to fetch first, by their names in `sync.kinds`.


@dataclass(frozen=True)
class Fact:
    subject: Subject
    metric: Metric
    when: str  # The period in words: "Mon 5 Aug", "Q3 FY2024".
    value: Decimal
    unit: Unit
    known_at: datetime
    currency: str = ""
    period: Period = LATEST  # The same period exactly, for asking about another metric or subject.
    note: str = ""  # What a reader must know to use it: "before the split", "covers 92% of the book".
    part: str = ""
    inputs: tuple["Fact", ...] = ()
    cite: Callable[[], Citation] | None = field(default=None, compare=False, repr=False)

    @property
    def shown(self) -> str:
        """As prose gives it."""
        return self.written(places=1)

    def written(self, *, places: int = 2) -> str:
        """`places` is for ratios and multiples."""
        signed = self.metric.is_change
        match self.unit:
            case Unit.PRICE:
                return "+" * (signed and self.value > 0) + words.price(self.value, self.currency)
            case Unit.MONEY if self.metric.timing is Timing.FISCAL or abs(self.value) >= 10**9:
                return "+" * (signed and self.value > 0) + words.large(self.value, self.currency)
            case Unit.MONEY:
                return words.money(self.value, self.currency, signed=signed)
            case Unit.RATIO:
                return words.percent(self.value, places=places, signed=signed)
            case Unit.POINTS:
                return f"{words.percent(self.value, places=places, signed=signed)[:-1]} percentage points"
            case Unit.TIMES:
                return f"{words.money(self.value, '', places=2 if abs(self.value) < 10 else places)}x"
            case Unit.SHARES:
                return f"{words.quantity(self.value)} shares"
        is_count = self.value == self.value.to_integral_value()
        return words.money(self.value, "", places=0 if is_count else 2, signed=signed)

    @property
    def what(self) -> str:
        """The metric, with the segment where there is one."""
        return f"{self.part} {self.metric.label}".strip()

    def describe(self) -> str:
        """Nvidia, close-to-close change, Mon 5 Aug: −6.36%"""
        value = self.written().replace("-", "−", 1)
        heading = ", ".join(filter(None, [self.subject.name, self.what, self.when]))
        return f"{heading}: {value}" + (f" ({self.note})" if self.note else "")

    def citations(self) -> list[Citation]:
        """Its own source, or else those of its inputs."""
        found = [self.cite()] if self.cite else [each for fact in self.inputs for each in fact.citations()]
        return list({citation.key: citation for citation in found}.values())
