"""A report is sections of blocks. Briefs, answers, studies and notes are all made of these."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from research.core.charts import Chart
from research.core.citation import Citation
from research.core.shapes import Shape
from research.reports.claims import Claim, Notice


class SmallPrint(Shape):
    """Small print after an entry. One with an address is a link, and only a page shows it."""

    text: str
    tone: Literal["", "plain", "on", "caution"] = ""
    url: str = ""
    detail: str = ""


class Entry(Shape):
    """A claim in a list, with what code says before and after it."""

    claim: Claim
    label: str = ""
    remark: str = ""
    tags: list[SmallPrint] = []
    anchor: str = ""


class Entries(Shape):
    kind: Literal["entries"] = "entries"
    entries: list[Entry]
    style: Literal["points", "top-first", "bullets", "sides"] = "points"  # `top-first` sets one larger.


class Remark(Shape):
    """Code's own words, which claim nothing about the world."""

    kind: Literal["remark"] = "remark"
    text: str
    style: Literal["plain", "heading", "muted", "small", "warning"] = "plain"


class Remarks(Shape):
    kind: Literal["remarks"] = "remarks"
    texts: list[str]


class Excerpt(Shape):
    """A passage, word for word."""

    kind: Literal["excerpt"] = "excerpt"
    text: str
    by: str  # The speaker, or the section of a filing.
    source: Citation


class SourceList(Shape):
    """Sources that are themselves the answer, such as headlines or filings."""

    kind: Literal["sources"] = "sources"
    sources: list[Citation]


class Table(Shape):
    """With no caption it is a list of names and values, and a page leaves out its headings."""

    kind: Literal["table"] = "table"
    caption: str = ""
    headings: list[str]
    rows: list[list[str]]  # The first cell names the row.
    sources: list[list[Citation]] = []  # Of each column.
    note: str = ""

    @property
    def columns(self) -> list[tuple[str, list[Citation]]]:
        return list(zip(self.headings, self.sources or [[] for _ in self.headings], strict=True))


class Plot(Shape):
    kind: Literal["plot"] = "plot"
    chart: Chart
    caption: str = ""
    note: str = ""


class KeyFigure(Shape):
    label: str
    value: str
    note: str = ""
    source: Citation


class KeyFigures(Shape):
    kind: Literal["figures"] = "figures"
    figures: list[KeyFigure]


Block = Claim | Entries | Remark | Remarks | Excerpt | SourceList | Table | Plot | KeyFigures


class Section(Shape):
    heading: str = ""
    note: str = ""  # Beside the heading, such as the period that it covers.
    key: str = ""  # What its writer calls it.
    blocks: list[Annotated[Block, Field(discriminator="kind")]] = []


class Report(Shape):
    version: Literal[1] = 1
    sections: list[Section] = []
    gaps: list[str] = []
    warnings: list[Notice] = []

    def blocks(self) -> Iterator[Block]:
        """In reading order, with the claims of a list in its place."""
        for section in self.sections:
            for block in section.blocks:
                yield from (each.claim for each in block.entries) if isinstance(block, Entries) else [block]
