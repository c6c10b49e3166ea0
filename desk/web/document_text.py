"""Set passages for a page: paragraphs put together again, tables as rows, and the words looked for marked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from research.documents.models import Passage
from research.documents.query import read_query
from research.documents.reading.blocks import TABLE, is_amount, table_rows
from research.documents.search import PassageHit
from research.language.tokens import STOP_WORDS, stem, tokens


@dataclass
class Paragraph:
    first: Passage
    starts_page: bool
    starts_turn: bool
    pieces: list[tuple[SafeString, bool]] = field(default_factory=list)  # Each with whether it is the place.
    rows: list[list[tuple[SafeString, int, bool]]] = field(default_factory=list)  # Text, span, whether a figure.
    is_here: bool = False


def laid_out(passages: Sequence[Passage], at: int, asked: str) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for passage in passages:
        last, is_here = paragraphs[-1].first if paragraphs else None, passage.number == at
        phrases = _phrases(asked) if is_here else set()
        if not (last and passage.continues and passage.page == last.page):
            is_new_turn = bool(passage.speaker) and (not last or last.part != passage.part)
            paragraphs.append(Paragraph(passage, bool(last and last.page != passage.page), is_new_turn))
        paragraphs[-1].is_here |= is_here
        if passage.kind == TABLE:
            rows = table_rows(passage.text)
            width = max(map(len, rows))
            paragraphs[-1].rows = [_cells(row, width, phrases) for row in rows]
        else:
            paragraphs[-1].pieces.append((_marked(passage.text, phrases), is_here))
    return paragraphs


def marked_hits(hits: Sequence[PassageHit], asked: str) -> list[tuple[PassageHit, list[SafeString]]]:
    """Each with its lines."""
    phrases = _phrases(asked)
    return [(hit, [_marked(line, phrases) for line in hit.text.splitlines()]) for hit in hits]


def _phrases(asked: str) -> set[tuple[str, ...]]:
    wanted = [each for each in read_query(asked).wanted if each.weight >= 0.5]
    return {tuple(wording.split()) for each in wanted for wording in each.wordings}


def _cells(row: list[str], width: int, phrases: set[tuple[str, ...]]) -> list[tuple[SafeString, int, bool]]:
    """A row from plain text may be short. Its figures are set to the right."""
    cells = [(_marked(row[0], phrases), width - len(row) + 1, False)]
    for text, run in groupby(row[1:]):
        count, marked = len(list(run)), _marked(text, phrases)
        cells += [(marked, 1, True)] * count if is_amount(text) else [(marked, count, len(text) < 40)]
    return cells


def _marked(text: str, phrases: set[tuple[str, ...]]) -> SafeString:
    found = [each for each in tokens(text) if each.is_word and each.word not in STOP_WORDS] if phrases else []
    terms = [stem(each.word) for each in found]
    parts, position = [], 0
    for number, token in enumerate(found):
        length = max((len(each) for each in phrases if tuple(terms[number : number + len(each)]) == each), default=0)
        if length and token.start >= position:
            end = found[number + length - 1].end
            parts += [escape(text[position : token.start]), format_html("<mark>{}</mark>", text[token.start : end])]
            position = end
    return mark_safe("".join([*parts, escape(text[position:])]))
