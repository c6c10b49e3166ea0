"""Number sources in the order in which a reader meets them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from research.core.citation import Citation
from research.reports.claims import Claim
from research.reports.report import Block, Excerpt, KeyFigures, Report, SourceList, Table


@dataclass
class Footnote:
    number: int
    source: Citation
    anchor: str
    quotations: list[str] = field(default_factory=list)  # Those that say more than the source's title.
    is_listed: bool = False  # The report's body shows it in full.


class Footnotes:
    def __init__(self, sources: Iterable[Citation] = (), anchor: str = "source-") -> None:
        """`anchor` tells apart the footnotes of several reports on one page."""
        self._anchor = anchor
        self._notes: dict[str, Footnote] = {}
        self.cite(sources)

    @classmethod
    def of(cls, report: Report, anchor: str = "source-") -> "Footnotes":
        footnotes = cls(anchor=anchor)
        for block in report.blocks():
            for source in _cited_by(block):
                note = footnotes[source]
                note.is_listed |= isinstance(block, SourceList)
                for text in block.quoted_from(source) if isinstance(block, Claim) else ():
                    if text not in source.title and text not in note.quotations:
                        note.quotations.append(text)
        return footnotes

    def __getitem__(self, source: Citation) -> Footnote:
        number = len(self._notes) + 1
        return self._notes.setdefault(source.identity, Footnote(number, source, f"{self._anchor}{number}"))

    def __iter__(self) -> Iterator[Footnote]:
        return iter(self._notes.values())

    def __len__(self) -> int:
        return len(self._notes)

    def cite(self, sources: Iterable[Citation]) -> list[Footnote]:
        """Each once, lowest first."""
        notes = {note.number: note for note in map(self.__getitem__, sources)}
        return [notes[number] for number in sorted(notes)]


def _cited_by(block: Block) -> list[Citation]:
    match block:
        case Claim() | SourceList():
            return block.sources
        case Excerpt():
            return [block.source]
        case Table():
            return [source for column in block.sources for source in column]
        case KeyFigures():
            return [figure.source for figure in block.figures]
        case _:
            return []
