"""Read HTML as paragraphs, headings and tables, with the pages that its style rules mark."""

from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from research.documents.reading.blocks import BULLETS, HEADING, TABLE, TEXT, Block, is_figure, table_text, tidy
from research.documents.reading.grids import Cell, grid, joined

_TITLES = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_BLOCKS = _TITLES | {"p", "div", "br", "tr", "li", "table", "hr", "pre", "blockquote", "section", "dt", "dd", "center"}
_EMPHASIS = _TITLES | {"b", "strong", "i", "em", "u"}
_UNSEEN = frozenset(("head", "title", "style", "script", "noscript", "template", "svg", "ix:header"))
_LONGEST_HEADING = 700  # A risk factor's heading is a sentence or two.
_WIDEST_SPAN, _MOST_COLUMNS = 100, 400


class _Style(NamedTuple):
    hidden: bool
    emphasis: bool
    raised: bool
    break_before: bool
    break_after: bool


@lru_cache(maxsize=4096)
def _style(rules: str) -> _Style:
    rules = ";" + "".join(rules.lower().split())

    def has(*declarations: str) -> bool:
        return any(each in rules for each in declarations)

    return _Style(
        hidden=has("display:none"),
        emphasis=has("weight:bold", "weight:700", "weight:600", "font:bold", "style:italic", "decoration:underline"),
        raised=has(";top:-", "vertical-align:super"),
        break_before=has("break-before:always", "break-before:page"),
        break_after=has("break-after:always", "break-after:page"),
    )


def read_html(text: str) -> list[Block]:
    if (start := text.find("<TEXT>", 0, 1000)) > 0:  # EDGAR wraps an exhibit in a header of its own.
        text = text[start + len("<TEXT>") :]
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if root is None:
        return []
    _remove_unseen(root)
    return _Pages().read(root)


def _remove_unseen(root: Any) -> None:
    """Footnote marks go too: one would join the word or the figure before it."""
    for element in list(root.iter()):
        style = _style(element.get("style", ""))
        mark = "".join(element.itertext()).strip() if style.raised or element.tag == "sup" else ""
        is_mark = 0 < len(mark) < 8 and (len(mark.strip("()")) == 1 or not mark.strip("(),0123456789 "))
        if element.tag in _UNSEEN or style.hidden or (is_mark and mark not in "$%)"):
            element.clear(keep_tail=True)


class _Pages:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.page = 1
        self.pieces: list[str] = []
        self.has_plain_words = False

    def read(self, root: Any) -> list[Block]:
        emphasis = [False]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            style = _style(element.get("style", ""))
            if element.tag in _BLOCKS:
                self._end_paragraph()
            if style.break_before if event == "start" else style.break_after:
                self._end_paragraph()
                self.page += bool(self.blocks) and self.blocks[-1].page == self.page
            if event == "end":
                emphasis.pop()
                self._add(" " if element.tag in ("td", "th") else "", True)
                self._add(element.tail, emphasis[-1])
                continue
            emphasis.append(emphasis[-1] or style.emphasis or element.tag in _EMPHASIS)
            if element.tag == "table" and self._add_table(element):
                walk.skip_subtree()
            else:
                self._add(element.text, emphasis[-1])
        self._end_paragraph()
        return self.blocks

    def _add(self, text: str | None, emphasised: bool) -> None:
        if text:
            self.pieces.append(text)
            self.has_plain_words = self.has_plain_words or (not emphasised and any(map(str.isalpha, text)))

    def _end_paragraph(self) -> None:
        text = tidy("".join(self.pieces))
        if text and text in BULLETS:
            return  # It stands in a cell of its own, beside its paragraph.
        if text:
            text = f"{text[0]} {text[1:].lstrip()}" if text[0] in BULLETS else text
            is_heading = not self.has_plain_words and len(text) < _LONGEST_HEADING and not is_figure(text)
            self.blocks.append(Block(HEADING if is_heading else TEXT, text, self.page))
        self.pieces, self.has_plain_words = [], False

    def _add_table(self, table: Any) -> bool:
        """False for a table that only lays out text, such as a list or a heading."""
        if table.find(".//table") is not None:
            return False
        rows = [row for row in map(joined, _cells(table)) if row]
        wide = [row for row in rows if len(row) > 1]
        is_list = all(len(row) == 2 and len(row[0].text) < 12 and len(row[1].text) > 40 for row in wide)
        if len(rows) < 2 or is_list:
            return False
        self.blocks.append(Block(TABLE, table_text(grid(rows)), self.page))
        return True


def _cells(table: Any) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    taken_until: dict[int, int] = {}  # By column, the first row that a tall cell above leaves free.
    for number, row in enumerate(table.iter("tr")):
        cells: list[Cell] = []
        column = 0
        for cell in row.iter("td", "th"):
            while taken_until.get(column, 0) > number:
                column += 1
            if column > _MOST_COLUMNS:
                cells[-1:] = [Cell(f"{last.text} {_cell_text(cell)}", last.start, last.end) for last in cells[-1:]]
                continue
            end = column + _span(cell, "colspan")
            if (height := _span(cell, "rowspan")) > 1:
                taken_until |= dict.fromkeys(range(column, end), number + height)
            cells.append(Cell(_cell_text(cell), column, end))
            column = end
        rows.append(cells)
    return rows


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()[:4]
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1


def _cell_text(cell: Any) -> str:
    if not len(cell):
        return tidy(cell.text) if cell.text else ""
    for block in cell.iter("br", "p", "div", "li"):
        block.tail = " " + (block.tail or "")
    return tidy("".join(cell.itertext()))
