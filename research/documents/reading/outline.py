"""Cut a document's blocks into passages, each knowing its section, its heading and which statement it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from research.documents.reading.blocks import CELL, HEADING, TABLE, TEXT, Block
from research.documents.reading.statements import statements_in
from research.language.tokens import sentences, stems

PASSAGE = 700  # Characters. A longer paragraph is cut between sentences.
_LONGEST_PART = 3000  # Of a document that has no pages.
_ITEM = re.compile(r"(?i)(?:part [iv]+\W+)?(item\s?\d{1,2}(?:\.\d\d|[a-d])?)\b[\s.:|–—-]*(.*)")
# Some reports leave out the items' numbers.
_TITLES = frozenset(("risk factors", "legal proceedings", "signature", "signatures"))


@dataclass(frozen=True, slots=True)
class Piece:
    block: Block
    part: int  # What is read together: a page, a speaker's turn, or a stretch of a document with neither.
    section: str
    heading: str
    statement: str
    continues: bool  # The paragraph of the piece before.

    @property
    def terms(self) -> str:
        """A passage seldom repeats what its heading has just said, so the heading's words count as its own."""
        heading = self.heading if self.block.kind != HEADING and len(self.heading) < 100 else ""
        return " ".join(stems(f"{heading} {self.block.text}"))


def outline(blocks: Sequence[Block]) -> Iterator[Piece]:
    blocks = _with_items_titled(_without_furniture(blocks))
    has_pages = bool(blocks) and blocks[-1].page > 1
    statements = statements_in(blocks)
    section = heading = ""
    part = size = 0
    for number, block in enumerate(blocks):
        last = blocks[number - 1] if number else None
        if not last or block.speaker or block.page != last.page:
            part, size = part + 1, 0
        if title := _section_title(block):
            # An item may repeat its own title as a heading.
            title = section if section.casefold().endswith(title.casefold()) else title
            section, heading, block = title, "", replace(block, kind=HEADING)
        elif block.kind == HEADING and not block.text.startswith("("):
            heading = block.text
        for place, text in enumerate(split_paragraph(block.text) if block.kind == TEXT else [block.text]):
            if size > _LONGEST_PART and not has_pages and not block.speaker:
                part, size = part + 1, 0
            size += len(text)
            continues = place > 0 or _runs_over_the_page(last, block)
            yield Piece(replace(block, text=text), part, section, heading, statements.get(number, ""), continues)


def split_paragraph(paragraph: str) -> list[str]:
    """Runs of whole sentences, each short enough to quote."""
    if len(paragraph) <= PASSAGE:
        return [paragraph]
    parts: list[str] = []
    for sentence in sentences(paragraph):
        for piece in [sentence] if len(sentence) < 3 * PASSAGE else _by_words(sentence):
            if parts and len(parts[-1]) + len(piece) < PASSAGE:
                parts[-1] += f" {piece}"
            else:
                parts.append(piece)
    return parts


def _by_words(sentence: str) -> list[str]:
    from textwrap import wrap

    return wrap(sentence, PASSAGE, break_on_hyphens=False)


def _runs_over_the_page(last: Block | None, block: Block) -> bool:
    if not last or last.page == block.page or not last.kind == block.kind == TEXT:
        return False
    return len(last.text) > 80 and last.text[-1] not in '.:;?!”")'


def _section_title(block: Block) -> str:
    text = block.text.replace(CELL, " ")
    if len(text) > 260 or "\n" in text or block.speaker:
        return ""
    if block.kind == HEADING and text.casefold().rstrip(".") in _TITLES:
        return text.rstrip(".").title()
    if not (item := _ITEM.fullmatch(text)):
        return ""
    title = item[2].rstrip(". ")
    is_contents_line = title.rpartition(" ")[2].isdigit() and len(title.rpartition(" ")[2]) < 4
    if not title[:1].isupper() or is_contents_line or (block.kind == TEXT and len(sentences(title)) > 1):
        return ""
    number = item[1][4:].strip().upper()
    return f"Item {number}{'' if '.' in number else '.'} {title.capitalize() if title.isupper() else title}"


def _with_items_titled(blocks: Sequence[Block]) -> list[Block]:
    """An item's number may stand on a line above its title. It may also be repeated at the top of each page."""
    titled: list[Block] = []
    seen = set()
    for block in blocks:
        item = _ITEM.fullmatch(titled[-1].text) if titled and len(titled[-1].text) < 12 else None
        if item and not item[2] and block.kind != TABLE and len(block.text) < 200 and item[1].lower() not in seen:
            block = replace(block, kind=HEADING, text=f"{titled.pop().text} {block.text}")
        if _section_title(block) and (item := _ITEM.fullmatch(block.text)):
            seen.add(item[1].lower())
        titled.append(block)
    return titled


def _without_furniture(blocks: Sequence[Block]) -> list[Block]:
    """Page numbers, and the lines that head or foot many pages."""
    pages = defaultdict(list)
    for number, block in enumerate(blocks):
        pages[block.page].append(number)
    edges = {
        number: "".join(filter(str.isalpha, blocks[number].text))
        for numbers in pages.values()
        for number in (*numbers[:2], *numbers[-2:])
        if len(blocks[number].text) < 100 and "\n" not in blocks[number].text
    }
    counts, often = Counter(edges.values()), max(5, len(pages) / 3)
    # Lines that differ only in their figures are the content of a page that has nothing else.
    dropped = {number for number, letters in edges.items() if counts[letters] >= often}
    dropped -= {number for numbers in pages.values() if set(numbers) <= dropped for number in numbers}
    return [block for number, block in enumerate(blocks) if number not in dropped]
