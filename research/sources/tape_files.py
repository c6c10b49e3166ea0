"""Read one CSV file of a tape into typed rows."""

import csv
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time
from decimal import Decimal
from itertools import islice, product
from pathlib import Path
from typing import TypeVar

from research.core.clock import end_of
from research.core.errors import InputError
from research.sources.base import SourceError

T = TypeVar("T")
_TOP_LINES = 20  # A title may stand above the header.


class TapeRow(dict[str, str]):
    """An absent column reads as empty."""

    def __missing__(self, column: str) -> str:
        return ""

    def day(self, column: str) -> date:
        try:
            return date.fromisoformat(self[column])
        except ValueError:
            raise ValueError(f"{column} is “{self[column][:30]}”, not a date like 2024-05-23") from None

    def optional_day(self, column: str) -> date | None:
        return self.day(column) if self[column] else None

    def instant(self, column: str) -> datetime:
        try:
            at = datetime.fromisoformat(self[column])
        except ValueError:
            raise ValueError(f"{column} is “{self[column][:30]}”, not a time like 2024-05-23T12:45Z") from None
        at = at if at.tzinfo else at.replace(tzinfo=UTC)
        # Midnight exactly is how vendors write a date with no hour.
        return end_of(at.date()) if at.time() == time(0) else at.astimezone(UTC)

    def number(self, column: str) -> Decimal:
        if (value := self.optional_number(column)) is None:
            raise ValueError(f"{column} is empty")
        return value

    def optional_number(self, column: str) -> Decimal | None:
        if not (text := self.get(column)):
            return None
        try:
            if (value := Decimal(text)).is_finite():
                return value
        except ArithmeticError:
            pass
        if text.lower() in ("null", "nan"):
            return None
        raise ValueError(f"{column} is “{text[:30]}”, not a number like 1208.88")

    def optional_integer(self, column: str) -> int | None:
        if (text := self[column]).isdecimal():
            return int(text)
        value = self.optional_number(column)
        return None if value is None else int(value)


def read_rows(path: Path, required: str, parse: Callable[[TapeRow], T]) -> Iterator[T]:
    """Nothing if the file is absent. `required` names its columns, separated by commas."""
    if not path.exists():
        return
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file)
        try:
            separator, header_line = _find_header(list(islice(file, _TOP_LINES)), required.split(","))
            file.seek(0)
            reader = csv.reader(file, delimiter=separator)
            rows = (cells for cells in islice(reader, header_line, None) if any(map(str.strip, cells)))
            header = list(map(_column_name, next(rows, [])))
            for cells in rows:
                if any(cells[len(header) :]):
                    raise ValueError("the row has more cells than the header")
                yield parse(TapeRow(zip(header, map(str.strip, cells), strict=False)))
        except UnicodeDecodeError:
            raise SourceError(f"The tape's {path.name} is not UTF-8. Save it as CSV UTF-8.") from None
        except (ValueError, InputError, csv.Error) as error:
            reason = str(error).rstrip(".")
            raise SourceError(f"The tape's {path.name}, line {reader.line_num or 1}: {reason}.") from None


def _find_header(lines: list[str], required: list[str]) -> tuple[str, int]:
    """The separator, and the place of the first line that names every required column."""
    missing = required if any(map(str.strip, lines)) else []
    for (place, line), separator in product(enumerate(lines), ",;\t"):
        names = {_column_name(cell) for cell in line.split(separator)}
        if not (lacking := [name for name in required if name not in names]):
            return separator, place
        missing = min(missing, lacking, key=len)
    if missing:
        raise ValueError(f"the header lacks the columns {', '.join(missing)}")
    return ",", 0


def _column_name(cell: str) -> str:
    return "_".join(cell.strip().strip('"').lower().replace("-", " ").split())
