"""What the built-in writer could say, and how much of it fits in two minutes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from research.briefs.draft import PointDraft
from research.core.citation import Citation
from research.facts import Fact
from research.feed.models import Item
from research.reports.evidence import Evidence

# Scores are on the scale of a story's weight: 1 is worth a line, 2 is major, and 5 opens the brief.
WORTH_A_LINE, WORTH_A_POINT = 0.6, 1.5


@dataclass(frozen=True)
class Candidate:
    score: float
    text: str
    lead: str = ""
    symbols: list[str] = field(default_factory=list)
    sources: Sequence[Item | Citation] = field(default_factory=list)
    records: list[str] = field(default_factory=list)  # The words that it fills from the desk's own rows.
    is_required: bool = False  # It is said however long the brief is, though perhaps in short.
    in_short: "Candidate | None" = None
    tells: frozenset[int] = frozenset()  # The stories that no lesser candidate need tell again.
    facts: Sequence[Fact] = ()  # Those that are printed in `records`.

    @property
    def words(self) -> int:
        return len(f"{self.lead} {self.text}".split())

    def drafted(self, evidence: Evidence) -> PointDraft:
        for record in self.records:
            evidence.worded(record, self.facts)
        refs = [
            evidence.show(each) if isinstance(each, Citation) else evidence.show_item(each, self.symbols)
            for each in self.sources
        ]
        return PointDraft(lead=self.lead, text=self.text, symbols=self.symbols, sources=refs)


@dataclass
class Room:
    words: int
    sources: int

    def takes(self, candidate: Candidate) -> bool:
        return candidate.words <= self.words and len(candidate.sources) <= self.sources

    def give(self, candidate: Candidate, times: int = 1) -> None:
        self.words -= times * candidate.words
        self.sources -= times * len(candidate.sources)


def choose(candidates: Iterable[Candidate], room: Room, most_in_full: int = 4) -> list[Candidate]:
    """The best first. Room is kept for what is required; the first few are told in full, and the rest in short."""
    ranked = sorted(candidates, key=lambda each: -each.score)
    for each in ranked:
        room.give(each.in_short or each, each.is_required)
    chosen: list[Candidate] = []
    told: set[int] = set()
    for each in ranked:
        short = each.in_short or each
        room.give(short, -each.is_required)
        if not each.is_required and (each.score < WORTH_A_LINE or (each.tells and each.tells <= told)):
            continue
        in_full = len(chosen) < most_in_full and each.score >= WORTH_A_POINT and room.takes(each)
        if in_full or each.is_required or room.takes(short):
            form = each if in_full else short
            chosen.append(replace(form, sources=form.sources[: max(room.sources, 1)]))
            room.give(chosen[-1])
            told |= form.tells
    return chosen
