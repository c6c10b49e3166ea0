"""What a 10-K or 10-Q says of risks and legal proceedings that the reports before it did not, and the reverse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from research.documents.models import Passage
from research.documents.reading.blocks import BULLETS, HEADING, TABLE
from research.documents.results.periods import named_in
from research.language.tokens import sentences, stems

VERSION = 1
Subject = Literal["risk", "legal"]
_REWORDED, _SAME = 62, 96  # Likeness, out of 100.
_MOSTLY = 0.7
_LEGAL_WORDS = frozenset(
    stems("court complaint plaintiff lawsuit alleging defendant subpoena appeal jury investigation litigation")
)


class ChangedSentence(BaseModel):
    now: str = ""  # Empty if it was dropped.
    before: str = ""  # Empty if it is new.


class FilingChange(BaseModel):
    subject: Subject
    kind: Literal["new", "changed", "dropped"]
    title: str
    number: int  # Of its first passage: in the earlier report, if it was dropped.
    sentences: list[ChangedSentence]

    @property
    def added(self) -> list[str]:
        return [each.now for each in self.sentences if not each.before]


class FilingComparison(BaseModel):
    earlier: list[int]  # The filings compared with, newest first.
    changes: list[FilingChange]
    compared: list[Subject]  # Those that both sides have.
    is_update: bool  # It lists only the risks that changed, so none counts as dropped.

    def of(self, subject: str, kind: str) -> list[FilingChange]:
        return [each for each in self.changes if (each.subject, each.kind) == (subject, kind)]


@dataclass
class _Entry:
    """A risk factor under its heading, or a paragraph on a legal matter."""

    title: str
    number: int
    sentences: list[str] = field(default_factory=list)


class _Said:
    """Sentences to look others up in. Figures and dates change in every report, so they are left out."""

    def __init__(self, entries: Sequence[_Entry]) -> None:
        self.by_key = {_key(text): text for entry in entries for text in entry.sentences}
        self.keys = list(self.by_key)

    def nearest(self, text: str) -> tuple[str, float]:
        if (key := _key(text)) in self.by_key:
            return self.by_key[key], 100
        if found := process.extractOne(key, self.keys, scorer=fuzz.ratio, score_cutoff=_REWORDED):
            return self.by_key[found[0]], found[1]
        # One sentence may have been cut in two, or two joined.
        found = process.extractOne(
            key, [each for each in self.keys if len(each) > 60], scorer=fuzz.token_set_ratio, score_cutoff=88
        )
        return (self.by_key[found[0]], _SAME) if found else ("", 0)


def compare(report: Sequence[Passage], earlier: dict[int, Sequence[Passage]]) -> FilingComparison:
    """`earlier` is by filing, newest first. A quarterly report may only update the annual one, so both are given."""
    changes: list[FilingChange] = []
    compared: list[Subject] = []
    is_update = False
    subjects: tuple[Subject, ...] = ("risk", "legal")
    for subject in subjects:
        now, before = _entries(report, subject), [_entries(each, subject) for each in earlier.values()]
        said_now, fullest = _Said(now), max(before, key=_length)
        # Against a mere update, every standing risk would look new.
        if not now or _length(fullest) < _length(now) / (2 if subject == "risk" else 20):
            continue
        compared.append(subject)
        changes += _additions(subject, now, _Said([entry for each in reversed(before) for entry in each]))
        is_whole = _length(now) > _MOSTLY * _length(fullest)
        is_update = is_update or (subject == "risk" and not is_whole)
        if is_whole or subject == "legal":
            last = before[0] if subject == "legal" or _length(before[0]) > _MOSTLY * _length(fullest) else fullest
            changes += _dropped(subject, last, said_now) if _length(now) > _length(last) / 2 else []
    return FilingComparison(earlier=list(earlier), changes=changes, compared=compared, is_update=is_update)


def _additions(subject: Subject, entries: list[_Entry], before: _Said) -> Iterator[FilingChange]:
    for entry in entries:
        found = [(text, *before.nearest(text)) for text in entry.sentences]
        differing = [ChangedSentence(now=text, before=old) for text, old, likeness in found if likeness < _SAME]
        is_new = _is_mostly([text for text, old, _ in found if not old], entry) and not found[0][1]
        if is_new:
            differing = [ChangedSentence(now=text) for text in entry.sentences]
        if differing:
            kind: Literal["new", "changed"] = "new" if is_new else "changed"
            yield FilingChange(subject=subject, kind=kind, title=entry.title, number=entry.number, sentences=differing)


def _dropped(subject: Subject, entries: list[_Entry], now: _Said) -> Iterator[FilingChange]:
    for entry in entries:
        gone = [text for text in entry.sentences if not now.nearest(text)[0]]
        if _is_mostly(gone, entry) and entry.sentences[0] in gone:
            dropped = [ChangedSentence(before=text) for text in entry.sentences]
            yield FilingChange(
                subject=subject, kind="dropped", title=entry.title, number=entry.number, sentences=dropped
            )


def _is_mostly(texts: list[str], entry: _Entry) -> bool:
    return len(entry.sentences) > 1 and sum(map(len, texts)) > _MOSTLY * _length([entry])


def _length(entries: Sequence[_Entry]) -> int:
    return sum(len(text) for entry in entries for text in entry.sentences)


def _key(text: str) -> str:
    return " ".join(each for each in stems(text) if not each[0].isdigit())


def _is_a_legal_matter(paragraph: str) -> bool:
    """A case has a date. General words on the law have none."""
    return len(_LEGAL_WORDS & set(stems(paragraph))) > 1 and named_in(paragraph).year is not None


def _entries(passages: Sequence[Passage], subject: Subject) -> list[_Entry]:
    """Legal matters are mostly told in the notes, to which their own section only points."""
    paragraphs: list[tuple[Passage, str]] = []
    for each in (
        each
        for each in passages
        if each.kind != TABLE and ("risk factors" in each.section.lower()) == (subject == "risk")
    ):
        if each.continues and paragraphs:
            paragraphs[-1] = paragraphs[-1][0], f"{paragraphs[-1][1]} {each.text}"
        else:
            paragraphs.append((each, each.text.lstrip(f"{BULLETS} ")))
    entries: list[_Entry] = []
    for first, text in paragraphs:
        if subject == "legal" and (first.kind == HEADING or not _is_a_legal_matter(text)):
            continue
        whole = [each for each in sentences(text) if len(each.split()) > 5]
        if subject == "legal":
            entries.append(_Entry(first.heading or first.section, first.number, whole))
        elif first.kind == HEADING:
            entries.append(_Entry(text, first.number, whole if text.endswith(".") else []))
        elif entries:
            entries[-1].sentences += whole
    return [each for each in entries if each.sentences]
