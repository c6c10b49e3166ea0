"""Find the tables in a file: below titles, one after another, or as the sections of a statement."""

from collections import Counter

from research.books.reading.choices import COSTS, NAMING, Choices, Meaning
from research.books.reading.columns import name_columns
from research.books.reading.headings import read_heading
from research.books.reading.table import HoldingsTable
from research.core.cells import is_absent, is_number
from research.core.errors import RefusedError
from research.core.tables import Row, Sheet, heading_key

_MAX_TABLES = 200


def find_tables(sheets: list[Sheet], choices: Choices) -> list[HoldingsTable]:
    tables: list[HoldingsTable] = []
    for sheet in sheets:
        is_statement = any(heading_key(row[1]) == "header" for row in sheet.rows[:20])
        tables += _sections(sheet, choices) if is_statement else _stacked(sheet, choices)
    if len(tables) > _MAX_TABLES:
        raise RefusedError(f"The file has more than {_MAX_TABLES} tables. Export the positions alone.")
    for table in (tables := tables or [_likeliest_table(sheets[0], choices)]):
        name_columns(table)
    return tables


def _sections(sheet: Sheet, choices: Choices) -> list[HoldingsTable]:
    """Each row begins with its section's name, then says whether it is a header, data or a total."""
    tables: list[HoldingsTable] = []
    for row in sheet.rows:
        role, rest = heading_key(row[1]), Row(row.line, row.cells[2:])
        if role == "header":
            tables.append(HoldingsTable(sheet, choices, rest, section=heading_key(row[0]) or "?"))
        elif tables and role not in ("total", "subtotal", "notes", ""):
            own = (table for table in reversed(tables[-50:]) if table.section == heading_key(row[0]))
            next(own, tables[-1]).rows.append(rest)
    return tables


def _stacked(sheet: Sheet, choices: Choices) -> list[HoldingsTable]:
    """A header that is repeated, for each page or account, goes on with its table."""
    tables: list[HoldingsTable] = []
    chosen = {heading_key(heading): meaning for heading, meaning in choices.columns.items()}
    for previous, row in zip([Row(0, []), *sheet.rows], sheet.rows, strict=False):
        above = tables[-1] if tables else None
        if above and row.cells == above.header.cells:
            continue
        if _is_header(row, chosen, above, after_gap=row.line > previous.line + 1):
            title = filled[0] if len(filled := [cell for cell in previous.cells if cell]) == 1 else ""
            tables.append(HoldingsTable(sheet, choices, _with_upper_line(row, previous), title=title))
        elif above:
            above.rows.append(row)
    return tables


def _is_header(row: Row, chosen: dict[str, Meaning], above: HoldingsTable | None, *, after_gap: bool) -> bool:
    cells = [cell for cell in row.cells[:200] if cell]
    if any(map(is_number, cells)) or (above and len(cells) < 2):
        return False
    meanings = {chosen.get(heading_key(cell)) or read_heading(cell).meaning for cell in cells} - {None, Meaning.OTHER}
    names = meanings & {*NAMING, Meaning.SECURITY}
    if above is None:
        is_list = any(read_heading(cell).meaning in NAMING[:2] and len(cell) < 16 for cell in cells)
        return is_list or len(meanings) >= (2 if names or Meaning.QUANTITY in meanings else 3)
    if (names and Meaning.QUANTITY in meanings) or (len(meanings) >= 3 and not any(map(is_absent, cells))):
        return True
    if after_gap and not names and all(read_heading(cell).meaning for cell in cells):
        return True
    # Another table, whose headings are unknown. Its rows must not be read under the ones above.
    is_wordy = len(cells) >= 3 and not any(is_absent(cell) or any(map(str.isdigit, cell)) for cell in cells)
    follows_figures = any(is_number(cell) for each in above.rows[-3:] for cell in each.cells)
    return after_gap and is_wordy and follows_figures and not cells[0].isupper()


def _with_upper_line(header: Row, above: Row) -> Row:
    """Headings may take two lines, as `Cost` over `Per share`."""
    filled = [cell for cell in above.cells if cell]
    if above.line != header.line - 1 or len(filled) < 2 or any(map(str.isdigit, "".join(filled))):
        return header
    joined = [f"{above[column]} {cell}".strip() for column, cell in enumerate(header.cells)]
    figures = (*COSTS, Meaning.PRICE, Meaning.VALUE, Meaning.GAIN, Meaning.GAIN_PERCENT, Meaning.OTHER)
    kept = [
        both if read_heading(both).meaning in figures and read_heading(own).meaning not in NAMING else own
        for both, own in zip(joined, header.cells, strict=True)
    ]
    return Row(header.line, kept)


def _likeliest_table(sheet: Sheet, choices: Choices) -> HoldingsTable:
    """With no heading known, the table starts at the first row of the usual width."""
    widths = [sum(map(bool, row.cells)) for row in sheet.rows]
    usual = max(Counter(widths).most_common(), key=lambda each: (each[1], each[0]))[0]
    first, *rest = sheet.rows[next(place for place, width in enumerate(widths) if width >= min(usual, 2)) :]
    if not any(map(is_number, first.cells)) and any(is_number(cell) for row in rest[:20] for cell in row.cells):
        return HoldingsTable(sheet, choices, first, rest)
    return HoldingsTable(sheet, choices, Row(0, []), [first, *rest])


def realigned(table: HoldingsTable, row: Row) -> Row | None:
    """Rejoin text that an unquoted separator split. None if a number may have been split instead."""
    named = max((column + 1 for column, heading in enumerate(table.header.cells) if heading), default=len(row.cells))
    extra = max((column + 1 for column, cell in enumerate(row.cells) if cell), default=0) - named
    if _has_split_number(table, row):
        return None
    if extra <= 0:
        return row
    is_shifted = not is_number(table.cell(row, Meaning.QUANTITY))
    for meaning in (Meaning.COMMENT, Meaning.NAME) if is_shifted else (Meaning.COMMENT,):
        if (start := table.columns.get(meaning)) is not None:
            parts = row.cells[start : start + extra + 1]
            if all(parts) and not is_number(parts[0]) and (meaning == Meaning.COMMENT or not is_number(parts[-1])):
                return Row(row.line, [*row.cells[:start], ", ".join(parts), *row.cells[start + extra + 1 :]])
    is_a_column = len(row.cells) <= len(table.header.cells) and all(each[named] for each in table.rows[:3])
    return row if is_a_column or not any(map(is_number, row.cells[named:])) else None


def _has_split_number(table: HoldingsTable, row: Row) -> bool:
    """`1,250` without quotes: the row is longer than its neighbours, or the next cell is like `000`."""
    width = len(table.header.cells)
    is_longer = len(row.cells) > width and row[width - 1] and any(len(each.cells) == width for each in table.rows[:20])
    for column in (table.columns[each] for each in (Meaning.QUANTITY, *COSTS) if table.has(each)):
        head, tail = row[column].lstrip("$£€-"), row[column + 1].partition(".")[0]
        if len(head) <= 3 and len(tail) == 3 and head.isdigit() and tail.isdigit() and (is_longer or tail[0] == "0"):
            return table.sheet.separator == ","
    return False
