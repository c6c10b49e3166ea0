"""What every reader returns, and how a table is kept as text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from research.core.text import one_line

TEXT, HEADING, TABLE = "text", "heading", "table"
BULLETS = "•●▪◦·■○"
CELL = " | "
_FIGURE = re.compile(r"[-+−(]*(?:[A-Z]{0,2}[$€£¥₹] ?)?[-+−(]* ?(?:\d[\d,]*(?:\.\d+)?|\.\d+|[-–—]+) ?[%)]* ?[%)]?")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a heading or a table. A table has a line for each row, with `CELL` between its columns."""

    kind: str
    text: str
    page: int = 1
    speaker: str = ""
    role: str = ""
    in_questions: bool = False


def tidy(text: str) -> str:
    return one_line(text, len(text) + 1)


def is_figure(cell: str) -> bool:
    """A number as a table prints it, or the dash that stands for none."""
    return len(cell) < 30 and bool(_FIGURE.fullmatch(cell))


def is_amount(cell: str) -> bool:
    """A figure that is not a year at the head of a column."""
    return is_figure(cell) and not (len(cell) == 4 and cell.isdigit() and cell.startswith(("19", "20")))


def table_text(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(CELL.join(cell.replace("|", "/") for cell in row) for row in rows)


def table_rows(text: str) -> list[list[str]]:
    return [line.split(CELL) for line in text.split("\n")]


def row_in_words(cells: Sequence[str]) -> str:
    """Without empty cells, and with a heading that spans several columns given once."""
    before = ["", *cells]
    return CELL.join(
        cell for cell, last in zip(cells, before, strict=False) if cell and (cell != last or is_figure(cell))
    )
