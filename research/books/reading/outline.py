"""How a file's main table is being read, so that the user can correct it and the desk can know it again."""

from contextlib import suppress
from hashlib import sha256

from research.books.reading.choices import LABELS, Choices, Meaning
from research.books.reading.file import sheets_of, tables_to_read
from research.books.reading.layout import find_tables
from research.books.reading.questions import settle_cost
from research.core.errors import InputError
from research.core.shapes import Shape
from research.core.tables import heading_key


class Column(Shape):
    key: str  # Its name in `Choices.columns`.
    heading: str
    example: str
    read_as: str


class Outline(Shape):
    sheets: list[str]
    columns: list[Column]
    fingerprint: str  # The same for every file with these headings. Empty if it has none.


def outline(content: bytes | str, choices: Choices) -> Outline:
    sheets = sheets_of(content)
    chosen = [sheet for sheet in sheets if sheet.name.casefold() == choices.sheet.casefold()]
    tables = find_tables(chosen or sheets, choices)
    table = max(tables_to_read(tables) or tables, key=lambda each: len(each.rows))
    with suppress(InputError):
        settle_cost(table)
    used = {column: meaning for meaning, column in table.columns.items()}
    columns = [
        Column(
            key=heading if heading and table.header.cells.count(heading) == 1 else str(column + 1),
            heading=heading or f"Column {column + 1}",
            example=examples[0][:40],
            read_as=LABELS.get(used.get(column, Meaning.IGNORE), LABELS[Meaning.IGNORE]),
        )
        for column in range(min(table.width, 60))
        if (examples := table.sample(column))
        for heading in [table.header[column]]
    ]
    headings = ",".join(map(heading_key, table.header.cells)).rstrip(",")
    return Outline(
        sheets=[sheet.name for sheet in sheets] if len(sheets) > 1 else [],
        columns=columns,
        fingerprint=sha256(headings.encode()).hexdigest() if headings else "",
    )
