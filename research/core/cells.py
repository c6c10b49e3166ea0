"""Read numbers and dates as people and spreadsheets write them. What could mean two things is named, never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from research.core.errors import InputError

Mark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]

_ABSENT = {"", "n/a", "na", "#n/a", "n.a.", "null", "none", "nan", "nil", "unknown", "incomplete", "not available"}
_UNIT = (
    r"(?:[A-Z]{0,3}[$€£¥₹₩₪]|[A-Z]{3}|GBp|ZAc|Rs\.?|kr\.?|zł|Fr\.|[p%元円股株口]"
    r"|(?i:stk\.?|stück|st\.?|shares?|shs|units?))"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<lead>{_UNIT})? ?(?P<inside>[-+(]?) ?(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)"
    rf"(?P<power>[eE][-+]?\d{{1,2}})? ?(?P<closed>\)?) ?(?P<trail>{_UNIT})? ?(?P<after>[-)]?)"
)
# Thousands come in threes, or in twos before the last three as in India.
_GROUPED = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}' ]\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}})(?:[{1}]\d*)?"
_WRITTEN: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(_GROUPED.format(",", ".")),
    ",": re.compile(_GROUPED.format(".", ",")),
}
_SIGNS = str.maketrans("−–’", "--'")
_CLOCK = re.compile(r"(?i)(?:[T,; ]+|\s+at\s+)\d{1,2}:\d\d.*$|;\d{6}$")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})日?|(\d{4})(\d\d)(\d\d)")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class AmbiguousError(InputError):
    """A cell has two readings, and nothing else in the file says which is meant."""


class WorkbookNumber(str):
    """A number that a workbook stored as a number: its point is a decimal point, whatever the other cells use."""


def is_absent(text: str) -> bool:
    return text.strip("-–—: ").casefold() in _ABSENT


def is_number(text: str) -> bool:
    return bool(readings(text))


def unit_of(text: str) -> str:
    """The currency sign or other unit written with a number."""
    found = _match(text)
    return (found["lead"] or found["trail"] or "") if found else ""


def decimal_mark(cells: Iterable[str]) -> Mark | None:
    """The mark that the cells prove. None if they prove neither, or both."""
    found = (readings(cell) for cell in cells if not isinstance(cell, WorkbookNumber))
    proved = {next(iter(each)) for each in found if len(each) == 1}
    return proved.pop() if len(proved) == 1 else None


def read_number(text: str, mark: Mark | None = None) -> Decimal | None:
    """None for an empty cell or a placeholder. `mark` settles only what could be read both ways."""
    if is_absent(text):
        return None
    found = readings(text)
    if not found:
        raise InputError(f"“{text[:40]}” is not a number.")
    if mark in found:
        return found[mark]
    if len(values := set(found.values())) > 1:
        raise AmbiguousError(f"“{text}” could be {min(values, key=abs).normalize():f} or {max(values, key=abs):f}.")
    return values.pop()


@lru_cache(4096)
def _match(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()) if len(text) < 50 else None


@lru_cache(4096, typed=True)
def readings(text: str) -> dict[Mark, Decimal]:
    """The number under each decimal mark that could have written it."""
    if not (found := _match(text)):
        return {}
    if isinstance(text, WorkbookNumber):
        return {".": Decimal(text)}
    signs = found["before"] + found["inside"] + found["closed"] + found["after"]
    if signs not in ("", "+", "-", "()"):
        return {}
    sign = "-" if signs in ("-", "()") else ""
    return {
        mark: Decimal(sign + re.sub(rf"[^\d{mark}]", "", found["digits"]).replace(",", ".") + (found["power"] or ""))
        for mark, written in _WRITTEN.items()
        if written.fullmatch(found["digits"])
    }


def close_to(one: Decimal, other: Decimal, tolerance: str = "0.02") -> bool:
    """In size, as far as a file's rounding allows."""
    return abs(abs(one) - abs(other)) <= abs(other) * Decimal(tolerance)


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """Whether the day or the month comes first, where some cell proves it and none proves the opposite."""
    proved: set[DateOrder] = set()
    for cell in cells:
        if found := _YEAR_LAST.fullmatch(_CLOCK.sub("", cell.strip())):
            if int(found[1]) > 12 >= int(found[3]):
                proved.add("dmy")
            elif int(found[3]) > 12 >= int(found[1]):
                proved.add("mdy")
    return proved.pop() if len(proved) == 1 else None


def read_date(text: str, order: DateOrder | None = None) -> date | None:
    """None for an empty cell or a placeholder. A time of day is dropped. With dots, the day comes first."""
    if is_absent(text):
        return None
    written = _CLOCK.sub("", unicodedata.normalize("NFKC", text[:80]).strip())
    if re.fullmatch(r"\d{8}[.,]0+|\d\d([,.' ]\d{3}){2}", written):  # 20240607, which a spreadsheet took for a number.
        written = re.sub(r"\D", "", written)[:8]
    try:
        if found := _YEAR_FIRST.fullmatch(written):
            return date(*(int(part) for part in found.groups() if part))
        if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", written):
            return _SPREADSHEET_EPOCH + timedelta(int(written[:5]))
        if found := _YEAR_LAST.fullmatch(written):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            year += 0 if year > 99 else 2000 if year < 70 else 1900
            if first > 12 or second > 12 or first == second:
                return date(year, min(first, second), max(first, second))
            if order is None and found[2] != ".":
                raise AmbiguousError(f"“{text}” could have the day or the month first. Write dates as YYYY-MM-DD.")
            return date(year, first, second) if order == "mdy" else date(year, second, first)
        return _with_month_name(written)
    except (ValueError, OverflowError):
        raise InputError(f"“{text[:40]}” is not a date. Write dates as YYYY-MM-DD.") from None


def _with_month_name(written: str) -> date:
    from dateutil.parser import parse

    # The parser fills what is missing from a default, so two defaults show whether anything was.
    one, other = (parse(written, default=datetime(n, n, n), ignoretz=True).date() for n in (1, 3))  # noqa: DTZ001
    if one != other or not re.search(r"[A-Za-z]{3}", written):
        raise ValueError(written)
    return date(one.year, one.month, one.day)
