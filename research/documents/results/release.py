"""A release laid open: its sentences and tables, and the tests that a figure must pass."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from research.documents.models import Passage
from research.documents.reading.blocks import BULLETS, HEADING, TABLE
from research.documents.results.amounts import amounts
from research.documents.results.card import DocumentPlace
from research.documents.results.tables import ReleaseTable, tables_in, vocabulary
from research.language.tokens import sentences

PROSE, SUMS = "the release's prose", "the statement's sums"


@dataclass(frozen=True)
class ReleaseSentence:
    text: str
    words: frozenset[str]
    place: DocumentPlace
    leads: tuple[str, ...]  # The heading and the line that introduce it, nearest last.
    opening: str  # The first sentence of its paragraph, which may name the period for all.


class Release:
    def __init__(self, exhibits: Mapping[str, Sequence[Passage]], filed_on: date) -> None:
        self.filed_on = filed_on
        self.tables = [table for name, passages in exhibits.items() for table in tables_in(passages, name)]
        self.sentences = [each for name, passages in exhibits.items() for each in _sentences(passages, name)]

    def says(self, value: Decimal, subject: Iterable[str]) -> bool:
        """Whether a sentence with one of those words gives the value, to two digits or more."""
        wanted = set(subject)
        return any(
            amount.currency and len(amount.number.as_tuple().digits) + (abs(value) < 1) > 1 and amount.rounds(value)
            for sentence in self.sentences
            if sentence.words & wanted
            for amount in amounts(sentence.text)
        )


def adds_up(table: ReleaseTable, row: int, column: int) -> bool:
    """Whether a row is the total of those above it, or is what those below it are taken from."""
    numbers = [each.number(column) for each in table.rows]
    value = numbers[row]
    if not value:
        return False
    above, below = ([each for each in part if each is not None] for part in (numbers[:row], numbers[row + 1 :]))
    if any(is_close(sum(above[-count:]), value, count) for count in range(2, len(above) + 1)):
        return True
    pairs = ((first, second) for place, first in enumerate(above) for second in above[place + 1 :])
    if any(second and is_close(first + sign * second, value) for first, second in pairs for sign in (1, -1)):
        return True
    for end in range(1, min(len(below), 16)):
        taken = (abs(below[end - 1]), sum(map(abs, below[:end])), sum(below[:end]))
        if any(each and is_close(value - each, below[end]) for each in taken):
            return True
    return False


def is_close(total: Decimal | int, printed: Decimal, parts: int = 2) -> bool:
    """Each part may have been rounded in its last digit. Among small numbers that would let anything pass."""
    digit = Decimal(1).scaleb(int(printed.as_tuple().exponent))
    return abs(total - printed) <= min(digit * parts / 2, abs(printed) / 500)


def _sentences(passages: Sequence[Passage], exhibit: str) -> Iterable[ReleaseSentence]:
    heading = lead = ""
    for passage in passages:
        text = passage.text.lstrip(f"{BULLETS} ")
        is_bullet = text != passage.text
        if passage.kind == TABLE:
            heading = lead = ""
            continue
        is_title = not is_bullet and len(text) < 90 and (passage.kind == HEADING or not text.endswith((".", ":")))
        if is_title and not any(each.currency or each.is_percent for each in amounts(text)):
            heading, lead = text, ""
        for sentence in (parts := sentences(text)):
            place = DocumentPlace(exhibit=exhibit, number=passage.number)
            yield ReleaseSentence(sentence, frozenset(vocabulary(sentence)), place, (heading, lead), parts[0])
        if text.endswith(":"):
            lead = parts[-1]
