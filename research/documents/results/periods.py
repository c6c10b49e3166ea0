"""Which period a column's heading or a sentence names."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from research.language.numerals import SPELLED
from research.language.periods import MONTHS
from research.language.tokens import words

_SHORT_MONTHS = "|".join(name for name in MONTHS if len(name) == 3)
_DATE = re.compile(
    r"\b(?:(?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>\d{4}|\d\d)\b"
    rf"|(?:(?P<early>\d\d?) )?(?P<month>{_SHORT_MONTHS})[a-z]*\.?(?: ?(?P<late>\d\d?)\b)?)"
)
_QUARTER = re.compile(
    r"\b(?:(?P<word>first|second|third|fourth|1st|2nd|3rd|4th)[ -](?:fiscal )?(?:quarter|qtr)"
    r"|f?q(?P<after>[1-4])(?![\d.])|(?P<before>[1-4])q(?![a-z]))"
)
_YEAR = re.compile(r"(?<![\d$.,])(20\d\d)(?![\d%])|(?:fy ?['’]?|q[1-4] ?['’-]|[1-4]q ?)(\d\d)\b")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_MONTHS_IN = {"months": 1.0, "month": 1.0, "weeks": 3 / 13, "week": 3 / 13, "quarters": 3.0}
_LONGER = {"year": 12, "years": 12, "ytd": 12, "ttm": 12, "ltm": 12, "annual": 12, "half": 6}


@dataclass(frozen=True)
class NamedPeriod:
    months: int | None
    quarter: int | None
    year: int | None
    end: date | None


def named_in(text: str) -> NamedPeriod:
    text = text.lower()
    years = [int(full or f"20{short}") for full, short in _YEAR.findall(text)]
    end = _date_in(text, years[-1] if years else None)
    quarter = quarter_in(text)
    return NamedPeriod(_months_in(text, quarter), quarter, years[0] if years else end.year if end else None, end)


def quarter_in(text: str) -> int | None:
    if not (found := _QUARTER.search(text.lower())):
        return None
    return _ORDINALS.get(found["word"]) or int(found["after"] or found["before"])


def _months_in(text: str, quarter: int | None) -> int | None:
    typed = [word for word in words(text) if word != "fiscal"]
    for place, word in enumerate(typed):
        before = typed[max(0, place - 2) : place]
        count = int(before[-1]) if before and before[-1].isdigit() else sum(SPELLED.get(each, 0) for each in before)
        if word in _MONTHS_IN and count:
            return round(count * _MONTHS_IN[word] / 3) * 3
    if "ytd" in typed or "date" in typed:
        return 12
    if quarter or {"quarter", "quarters", "quarterly", "qtr"} & set(typed):
        return 3
    return next((_LONGER[word] for word in typed if word in _LONGER), None)


def _date_in(text: str, year: int | None) -> date | None:
    for found in _DATE.finditer(text):
        with suppress(ValueError):
            if found["y"]:
                return date(int(found["y"]) % 2000 + 2000, int(found["m"]), int(found["d"]))
            if year and (day := found["late"] or found["early"]):
                return date(year, MONTHS[found["month"]], int(day))
    return None
