"""Prose that has been through the check."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from research.core.citation import Citation
from research.core.shapes import Shape

UNVERIFIED = "(unverified)"


class Verdict(StrEnum):
    """From the best to the worst."""

    OPINION = "opinion"
    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"
    CONTRADICTED = "contradicted"

    @classmethod
    def worst(cls, verdicts: Iterable["Verdict"]) -> "Verdict":
        return max(verdicts, key=list(cls).index, default=cls.OPINION)


class Notice(Shape):
    """A warning that is published with the work."""

    code: str
    detail: str
    withheld: str = ""  # A sentence that was taken out. Only its writer and the run's page are shown it.

    @property
    def fault(self) -> str:
        """For a model, which gets one try at mending it."""
        return f"{self.code}: " + (f"“{self.withheld}” {self.detail}" if self.withheld else self.detail)


class Span(Shape):
    """Some words of a claim's text."""

    written: str
    start: int
    end: int
    reason: str = ""  # Why they are unconfirmed, if they are.


class CheckedFigure(Span):
    against: str | None  # The fact, or the source's words, that confirmed it.


class Quotation(Shape):
    """Words that code found in a cited source."""

    source: str  # The citation's key.
    text: str


class Chip(Shape):
    """A name's move, beside what is said of it. Code makes it; no writer can."""

    symbol: str
    change: float  # 0.05 is 5%.
    closes: list[float] = []  # For the sparkline, oldest first.
    detail: str = ""


class Claim(Shape):
    """A few sentences, less any that were contradicted."""

    kind: Literal["claim"] = "claim"
    text: str
    lead_end: int = 0  # The text up to here is set in bold.
    chip: Chip | None = None
    symbols: list[str] = []
    sources: list[Citation] = []
    figures: list[CheckedFigure] = []
    unsupported: list[Span] = []  # Statements for which no quotation was found.
    quotations: list[Quotation] = []

    @property
    def unverified(self) -> list[str]:
        return [figure.written for figure in self.figures if not figure.against]

    @property
    def unconfirmed(self) -> list[Span]:
        """All that is marked, in the order of the text."""
        spans: list[Span] = [*(figure for figure in self.figures if not figure.against), *self.unsupported]
        return sorted(spans, key=lambda span: span.end)

    def quoted_from(self, source: Citation) -> list[str]:
        return [each.text for each in self.quotations if each.source == source.key]

    def marked(self, mark: str = UNVERIFIED, start: int = 0, end: int | None = None) -> str:
        """The text, or a part of it, with a mark after all that is unconfirmed."""
        end = len(self.text) if end is None else end
        text = self.text[start:end]
        for place in sorted({span.end - start for span in self.unconfirmed if start < span.end <= end}, reverse=True):
            text = f"{text[:place]} {mark}{text[place:]}"
        return text
