"""Turn a user's file or pasted text into rows of cells, and find the header among them."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import islice

from research.core import words
from research.core.cells import WorkbookNumber
from research.core.errors import InputError, RefusedError
from research.core.text import one_line

MEGABYTE = 1024 * 1024
_UNPACKED_RATIO = 20
_SEPARATORS = ",;\t|"
_WESTERN, _EASTERN = ["utf_8", "utf_16", "cp1252"], ["gb18030", "cp932"]
_ZIP, _OLD_EXCEL, _PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF"
_SAVE_AS = "Save it as CSV or xlsx, or paste the table."


@dataclass(frozen=True)
class Row:
    line: int  # As an editor or a spreadsheet numbers it.
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """Empty for a column that the row, or the table, does not have."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    name: str  # Empty for text.
    rows: list[Row]  # Without the empty ones.
    separator: str = ""


@dataclass(frozen=True)
class Header:
    row: Row
    columns: dict[str, int]
    below: list[Row]


def read_sheets(
    content: bytes | str, *, max_bytes: int = 5 * MEGABYTE, max_rows: int = 50_000, max_cell: int = 2000
) -> list[Sheet]:
    """The visible sheets of a workbook, or the one sheet that a text is. None of them is empty."""
    if len(content) > max_bytes:
        raise RefusedError(f"The file is larger than the limit of {max_bytes / MEGABYTE:g} MB. Export a part of it.")
    if isinstance(content, bytes) and content.startswith((_ZIP, _OLD_EXCEL)):
        sheets = _workbook(content, max_bytes, max_rows, max_cell)
    else:
        sheets = [_text_sheet(content if isinstance(content, str) else decoded(content), max_rows, max_cell)]
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        raise InputError("The file is empty. Export it again, or paste the table.")
    return sheets


def heading_key(text: str) -> str:
    """What the spellings of one heading share: `Avg. Cost`, `avg_cost` and `AvgCost` give `avgcost`."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum() or c == "%")


def find_header(sheets: Iterable[Sheet], names: Mapping[str, Collection[str]], required: Collection[str]) -> Header:
    """The first row that has every required column. `names` gives each column's headings, the likeliest first."""
    keys = {field: [heading_key(name) for name in spellings] for field, spellings in names.items()}
    missing = list(required)
    for sheet in sheets:
        for place, row in enumerate(sheet.rows[:100]):
            found = [heading_key(cell) for cell in row.cells]
            present = {field: [key for key in wanted if key in found] for field, wanted in keys.items()}
            columns = {field: found.index(matches[0]) for field, matches in present.items() if matches}
            missing = min(missing, [field for field in required if field not in columns], key=len)
            if not missing:
                if twice := [row[column] for column in columns.values() if found.count(found[column]) > 1]:
                    raise InputError(f"Line {row.line} has two columns called “{twice[0]}”. Rename or remove one.")
                return Header(row, columns, [each for each in sheet.rows[place + 1 :] if each.cells != row.cells])
    raise InputError(f"No column was found for {words.listed(missing)}. Put a row of headings above the data.")


def decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    if content.startswith(_PDF):
        raise InputError(f"The file is a PDF. {_SAVE_AS}")
    # Chinese and Japanese words are runs of high bytes. One that stands alone is a £, a € or an accent.
    encodings = _WESTERN + _EASTERN if re.search(rb"[\x80-\xff]{3}", content) else _WESTERN
    # No threshold: a table of codes and figures looks like noise to a test made for prose.
    if not (readings := from_bytes(content, cp_isolation=encodings, threshold=100)):
        raise InputError(f"The file is not a table. {_SAVE_AS}")
    return str(min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset))


def _text_sheet(text: str, max_rows: int, max_cell: int) -> Sheet:
    text = re.sub(r"\r*\n|\r", "\n", text.removeprefix("\ufeff")).rstrip("\0\x1a")
    if "\0" in text[:100] or re.match(r"\s*(<[!?a-zA-Z]|\{\s*\"|\[\s*\{)", text):
        raise InputError(f"The file is not a table. {_SAVE_AS}")
    sample = [line[:5000] for line in text[:100_000].split("\n") if line.strip()][:200]
    stated = re.match(r'"?sep=([,;\t|])"?[,;\t]*\n', text)
    if stated:
        text = "\n" + text[stated.end() :]
    elif spaces := _spacing(sample):
        lines = (re.split(spaces, line.strip()) for line in text.split("\n"))
        return Sheet("", _rows(enumerate(lines, 1), max_rows, max_cell), " ")
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda each: _clean_cells(sample, each))
    return Sheet("", _rows(_records(text, separator), max_rows, max_cell), separator)


def _spacing(sample: list[str]) -> str | None:
    """The pattern between cells, for a table that was typed with spaces."""
    if sample and not set(sample[0]) & set(_SEPARATORS):
        for pattern in (r"\s{2,}", r"\s+"):
            widths = {len(re.split(pattern, line.strip())) for line in sample}
            if len(widths) == 1 and widths != {1} and not re.search(r"[;\t|]|\D,|,\D", "\n".join(sample)):
                return pattern
    return None


def _clean_cells(sample: list[str], separator: str) -> int:
    """The right separator leaves the fewest others inside cells. Commas do not count: numbers have them."""
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in sample)
    return sum(not re.search(r'[;\t|"]', cell.strip()) for row in rows if len(row) > 1 for cell in row)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = text.split("\n")
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and cells:
                # An unclosed quotation mark swallows the rows below it, which only a strict reading notices.
                next(csv.reader(lines[line - 1 : reader.line_num], reader.dialect, strict=True))
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"Line {line} has a quotation mark that is not closed, or a cell that is too long.") from None


def _workbook(content: bytes, max_bytes: int, max_rows: int, max_cell: int) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = []
    try:
        if content.startswith(_ZIP):
            _check_extent(zipfile.ZipFile(io.BytesIO(content)), max_bytes * _UNPACKED_RATIO, max_rows)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                values = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                rows = _rows(enumerate(([_cell(value) for value in row] for row in values), 1), max_rows, max_cell)
                sheets.append(Sheet(one_line(about.name, 40), rows))
                max_rows -= len(rows)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise InputError(f"The workbook is damaged or has a password. {_SAVE_AS}") from None
    return sheets


def _check_extent(archive: zipfile.ZipFile, max_unpacked: int, max_rows: int) -> None:
    """A sheet is loaded as a full grid, so one stray cell in a far corner would take gigabytes."""
    too_large = RefusedError("The workbook is too large once unpacked. Copy the table to a new one, or save it as CSV.")
    if sum(part.file_size for part in archive.infolist()) > max_unpacked:
        raise too_large
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            last_row = last_column = 0
            for cell in re.finditer(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]{0,200}>""", archive.read(name)):
                column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(cell[1])))
                last_row, last_column = max(last_row, int(cell[2])), max(last_column, column)
                if last_row * last_column > max_rows * 100:
                    raise too_large


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return WorkbookNumber(
            f"{Decimal(f'{value:.15g}'):f}"
        )  # A spreadsheet keeps 15 digits; the rest is binary noise.
    return str(value)


def _rows(records: Iterable[tuple[int, list[str]]], max_rows: int, max_cell: int) -> list[Row]:
    filled = ((line, cells) for line, cells in records if any(cell.strip() for cell in cells))
    rows = [Row(line, [_tidy(cell, max_cell) for cell in cells]) for line, cells in islice(filled, max_rows + 1)]
    if len(rows) > max_rows:
        raise RefusedError(f"The file has too many rows: the limit is {max_rows:,}. Export a part of it.")
    return rows


def _tidy(cell: str, max_cell: int) -> str:
    if not cell or isinstance(cell, WorkbookNumber):
        return cell
    # ="00700" and '00700 are how exports keep a spreadsheet from dropping zeros.
    cell = one_line(unicodedata.normalize("NFC", cell), max_cell)
    if cell.startswith("**") and cell.endswith("**"):  # Bold, in Markdown.
        return cell[2:-2]
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")
