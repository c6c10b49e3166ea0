"""Find the columns that a reader sees in an HTML table.

Filings lay a column out as several cells: one for the currency sign, one for the number, one for a closing bracket
and one for space. Headings span them, and not always evenly.
"""

from dataclasses import dataclass

from research.documents.reading.blocks import BULLETS, is_amount, is_figure

_OPENERS = frozenset(["$", "€", "£", "¥", "₹", "US$", "(", "$(", "($", "$ (", *BULLETS])
_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "% )", "pts", "bps"])


@dataclass(slots=True)
class Cell:
    text: str
    start: int
    end: int  # The first column that it does not cover.


def joined(cells: list[Cell]) -> list[Cell]:
    """A row's cells, with signs and brackets put back on their numbers."""
    row: list[Cell] = []
    for cell in (each for each in cells if each.text):
        if row and row[-1].text in _OPENERS and cell.text not in _OPENERS - {"("}:
            space = " " if row[-1].text in BULLETS or not is_figure(cell.text) else ""
            row[-1] = Cell(row[-1].text + space + cell.text, row[-1].start, cell.end)
        elif row and cell.text in _CLOSERS and is_figure(row[-1].text):
            space = " " if cell.text.isalpha() else ""
            row[-1] = Cell(row[-1].text + space + cell.text, row[-1].start, cell.end)
        else:
            row.append(cell)
    return row


def grid(rows: list[list[Cell]]) -> list[list[str]]:
    """Rows of equal length. A heading is repeated in each column that it spans."""
    columns = _columns(rows)
    table = []
    for row in rows:
        line = [""] * len(columns)
        for cell in row:
            first = next(n for n, column in enumerate(columns) if cell.start < column.stop <= cell.end)
            line[first] = cell.text
            if first and not is_amount(cell.text):
                for n in range(first + 1, len(columns)):
                    line[n] = cell.text if columns[n].start < cell.end else ""
        table.append(line)
    return table


def _columns(rows: list[list[Cell]]) -> list[range]:
    """The fewest cells such that every cell covers the end of one."""
    columns: list[range] = []
    for end, start in sorted({(cell.end, -cell.start) for row in rows for cell in row}):
        if not columns or columns[-1].stop <= -start:
            columns.append(range(-start, end))
    return columns
