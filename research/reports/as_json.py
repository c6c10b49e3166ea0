"""Claims, sources and warnings in the shapes that commands and the API give out."""

from collections.abc import Callable
from datetime import datetime

from pydantic import Field

from research.core.citation import Citation
from research.core.shapes import Shape
from research.reports.claims import Claim


class WarningOut(Shape):
    code: str
    detail: str


class MarkOut(Shape):
    text: str
    reason: str


class QuoteOut(Shape):
    source: int
    text: str


class SourceOut(Shape):
    id: int
    url: str = Field(description="Empty for an item that the desk computed, or a calendar entry with no page.")
    title: str
    publisher: str
    published_at: datetime | None


class SupportOut(Shape):
    sources: list[int]
    unverified: list[str] = Field(description="Each unconfirmed figure, as it is written.")
    marked: list[MarkOut] = Field(description="All that is unconfirmed, figures and statements alike, and why.")
    quotes: list[QuoteOut] = Field(description="The words in the sources on which the text rests.")


class PointOut(SupportOut):
    text: str
    symbols: list[str]


def point_out(claim: Claim, id_of: Callable[[Citation], int]) -> PointOut:
    return PointOut(
        text=claim.text,
        symbols=claim.symbols,
        sources=list(dict.fromkeys(map(id_of, claim.sources))),
        unverified=claim.unverified,
        marked=[MarkOut(text=span.written, reason=span.reason) for span in claim.unconfirmed],
        quotes=[QuoteOut(source=id_of(each), text=text) for each in claim.sources for text in claim.quoted_from(each)],
    )


def source_out(source: Citation, id_of: Callable[[Citation], int]) -> SourceOut:
    return SourceOut(id=id_of(source), **source.model_dump())
