"""Read plain text, as a PDF or a printed report gives it: wrapped lines, rows of figures, and form feeds."""

import unicodedata
from collections.abc import Iterator

from research.documents.reading.blocks import BULLETS, CELL, HEADING, TABLE, TEXT, Block, is_figure, table_text, tidy

_SIGNS = frozenset("$€£¥₹")
_LONGEST_HEADING, _WIDEST_PRINT = 90, 260


def read_text(text: str) -> list[Block]:
    pages = unicodedata.normalize("NFC", text).split("\f")
    return [block for number, page in enumerate(pages, 1) for block in _page(page.splitlines(), number)]


def _page(raw_lines: list[str], page: int) -> Iterator[Block]:
    raw_lines = _single_spaced(raw_lines)
    lines = [tidy(line) for line in raw_lines]
    rows = [_row(raw, line) for raw, line in zip(raw_lines, lines, strict=True)]
    lengths = sorted(len(line) for line, row in zip(lines, rows, strict=True) if line and not row)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    start = 0
    while start < len(lines):
        if (end := _table_end(lines, rows, start)) > start:
            yield Block(TABLE, table_text(rows[n] or [lines[n]] for n in range(start, end) if lines[n]), page)
        elif lines[start]:
            end = start + 1
            while end < len(lines) and not rows[end] and _runs_on(lines[end - 1], lines[end], width):
                end += 1
            text = " ".join(lines[start:end])
            yield Block(HEADING if _is_heading(text) else TEXT, text, page)
        start = max(end, start + 1)


def _single_spaced(lines: list[str]) -> list[str]:
    """Without the blank lines that fall inside a sentence."""
    return [
        line
        for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False)
        if line.strip() or not (len(before.strip()) > 60 and after.lstrip()[:1].islower())
    ]


def _row(raw: str, line: str) -> list[str]:
    """A label and the figures that end the line. Nothing for a line of prose."""
    if CELL in line:
        return line.split(CELL)
    label, figures = line.split(" "), []
    while label and (is_figure(label[-1]) or label[-1] in _SIGNS or label[-1] in ("%", ")")):
        figures.append(label.pop())
    cells: list[str] = []
    for piece in reversed(figures):
        if cells and (cells[-1] in _SIGNS or piece in ("%", ")")):
            cells[-1] += piece
        else:
            cells.append(piece)
    is_set_apart = len(cells) == 1 and bool(label) and "   " in raw.strip().rpartition(label[-1])[2]
    return [" ".join(label), *cells] if is_set_apart or (len(cells) > 1 and not cells[-2].endswith(",")) else []


def _table_end(lines: list[str], rows: list[list[str]], start: int) -> int:
    """A table runs on over blank lines and captions, for as long as another row follows."""
    if not rows[start]:
        return start
    end, captions = start + 1, 0
    for number in range(start + 1, len(lines)):
        if rows[number]:
            end, captions = number + 1, 0
        elif lines[number]:
            captions += 1
            if captions > 4 or (len(lines[number]) > 60 and lines[number].endswith(".")):
                break
    return end


def _runs_on(line: str, following: str, width: int) -> bool:
    """Whether a line was only wrapped. Text with lines too long to print has a paragraph on each."""
    if not following or following[0] in BULLETS or width > _WIDEST_PRINT or following.lower().startswith("item "):
        return False
    if following[0].islower():
        return True
    is_full = len(line) > max(60, 0.8 * width)
    return is_full and not line.endswith((".", ":", "?", "!")) and not line.lower().startswith("item ")


def _is_heading(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    is_titled = bool(long_words) and sum(word[0].isupper() for word in long_words) > 0.7 * len(long_words)
    return is_titled and len(text) < _LONGEST_HEADING and not text.endswith((".", ",", ";")) and text[0] not in BULLETS
