"""Amounts and ranges as a release writes them: `$(0.05)`, `$8.8B - $9.6B`, `$28.0 billion, plus or minus 2%`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "m": 10**6, "mm": 10**6, "b": 10**9, "bn": 10**9}
CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "C$": "CAD", "NT$": "TWD"}
_AMOUNT = re.compile(
    r"(?<![\w.,])(?P<before>\(|(?<![%)])(?<![\w%)] )[-−](?=\S))?(?:(?P<sign>[A-Z]{0,2}\$|[€£¥₹]) ?(?P<after>[(−-])? ?)?"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)(?P<closed> ?\))?"
    r"(?: ?(?P<unit>%|(?i:percent|basis points|bps|thousand|million|billion|mm|bn|m|b)\b))?(?P<late>\))?"
)
_TO, _MARGIN = ("to", "-", "–", "—", "and"), ("plus or minus", "+/-", "+/−", "+/–", "±", "+-")


@dataclass(frozen=True)
class Amount:
    number: Decimal  # As written, with its sign.
    scale: int | None  # None where no word gives one.
    is_percent: bool
    currency: str
    start: int
    end: int

    def value(self, scale: int = 1) -> Decimal:
        return self.number / 100 if self.is_percent else self.number * (self.scale or scale)

    def rounds(self, exact: Decimal) -> bool:
        """Whether it is that value at the precision written. Prose says "loss" where a table has brackets."""
        step = Decimal(1).scaleb(int(self.number.as_tuple().exponent)) * (self.scale or 1)
        return abs(abs(self.value()) - abs(exact)) <= step * Decimal("0.505")


@dataclass(frozen=True)
class Range:
    low: Decimal
    high: Decimal
    first: Amount
    end: int


def amounts(text: str) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(text):
        unit, marks = (found["unit"] or "").lower(), (found["before"] or "") + (found["after"] or "")
        is_closed = bool(found["closed"] or found["late"])
        is_negative = is_closed if "(" in marks else bool(marks)
        number = Decimal(found["digits"].replace(",", "")) * (-1 if is_negative else 1)
        in_points = unit in ("basis points", "bps")
        yield Amount(
            number / 100 if in_points else number,
            SCALES.get(unit),
            in_points or unit in ("%", "percent"),
            CURRENCIES.get(found["sign"], found["sign"] or ""),
            found.start(),
            found.end(),
        )


def ranges(text: str, scale: int = 1) -> Iterator[Range]:
    """Of money and percentages. A single amount is a range with equal ends."""
    found = list(amounts(text))
    while found:
        first = found.pop(0)
        link = text[first.end : found[0].start].strip(" ,(").lower() if found else ""
        is_pair = link in _TO and (link != "and" or "between" in text[: first.start].lower()[-25:])
        if is_pair and (found[0].is_percent or not first.is_percent) and not (first.currency and found[0].is_percent):
            second = found.pop(0)
            first = replace(first, scale=first.scale or second.scale, is_percent=second.is_percent)
            low, high = sorted((first.value(scale), second.value(first.scale or scale)))
            end = second.end
        elif link in _MARGIN:
            second, middle = found.pop(0), first.value(scale)
            is_relative = second.is_percent and not first.is_percent
            margin = abs(second.value(first.scale or scale) * (middle if is_relative else 1))
            low, high, end = middle - margin, middle + margin, second.end
        else:
            low, high, end = first.value(scale), first.value(scale), first.end
        if first.currency or first.is_percent:
            yield Range(low, high, first, end)
