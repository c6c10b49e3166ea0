"""The parts that a word can play in a period's phrase: a year, a month, a count or a unit."""

from dataclasses import dataclass
from datetime import date

from research.language.numerals import SPELLED
from research.language.periods import MONTHS
from research.language.tokens import Token

_WEEKDAYS = {name: n for n, name in enumerate("monday tuesday wednesday thursday friday saturday sunday".split())}
_WEEKDAYS |= {"tue": 1, "tues": 1, "weds": 2, "thur": 3, "thurs": 3, "fri": 4}
_SHORT_WEEKDAYS = ("mon", "wed", "thu", "sat", "sun")  # These are other words too, so they count only before a date.
_DATED_BY_A_MONTH = (" dividend", " sales", " results", " earnings", " print")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_COUNTS = SPELLED | {"few": 3, "couple": 2}
_UNITS = {
    "day": "day", "session": "day", "week": "week", "wk": "week", "fortnight": "fortnight", "month": "month",
    "mo": "month", "quarter": "quarter", "qtr": "quarter", "year": "year", "yr": "year", "decade": "decade",
}  # fmt: skip
_LETTER_UNITS = {"d": "day", "w": "week", "m": "month", "y": "year"}


@dataclass(frozen=True)
class Slots:
    """The words of one phrase, by what each was matched as."""

    text: str
    words: list[tuple[str, str]]
    today: date

    def __contains__(self, key: str) -> bool:
        return any(key == each for each, _ in self.words)

    def all(self, *keys: str) -> list[str]:
        return [word for key, word in self.words if key in keys]

    def number(self, *keys: str) -> int | None:
        word = next(iter(self.all(*keys)), "")
        return int(word) if word.isdigit() else (MONTHS | _COUNTS | _ORDINALS | _WEEKDAYS).get(word)

    @property
    def year(self) -> int | None:
        # India writes the year to March 2024 as FY2023-24.
        years = [int(word) if len(word) == 4 else 2000 + int(word) for word in self.all("<year>", "<yy>")]
        if not years and "year" in self and ("this" in self or "last" in self):
            return self.today.year - ("last" in self)
        return years[-1] if years else None

    @property
    def fiscal(self) -> bool | None:
        return True if self.all("fiscal", "fy", "f", "financial") else False if self.all("calendar", "cy") else None

    @property
    def length(self) -> tuple[int, str]:
        word, count = (self.all("<unit>", "<u>") or ["year"])[-1], self.number("<n>") or 1
        unit = _LETTER_UNITS.get(word) or _UNITS[word.removesuffix("s")]
        return {"fortnight": (2 * count, "week"), "decade": (10 * count, "year")}.get(unit, (count, unit))


def slot_names(token: Token, before: Token | None, text: str) -> list[str]:
    """The slots of a period's phrase that this word could fill."""
    word, found = token.word, []
    is_glued = bool(before and before.end == token.start)
    if text.startswith("%", token.end):
        return []
    if word.isascii() and word.isdigit():
        number = int(word[:5])
        sizes = {"<year>": 1950 < number < 2100, "<yy>": len(word) == 2, "<day>": 0 < number < 32 and len(word) < 3}
        sizes |= {"<n>": 0 < number < 1000, "<q>": 0 < number < 5, "<h>": number in (1, 2)}
        return [name for name, fits in sizes.items() if fits]
    if word in MONTHS:
        is_led = bool(before and before.word in ("in", "since", "for", "during", "of", "last", "from", "to", "and"))
        is_led = is_led or text.startswith(_DATED_BY_A_MONTH, token.end)
        is_verb = word in ("may", "mar", "march") and not is_led and not (before and text[token.start].isupper())
        found += ["<month>"] if is_verb else ["<month>", "<month_alone>"]
    tests = {
        "<comma>": word == ",",
        "<after>": word == "after" and not text[token.end :].lstrip()[:1].isalnum(),  # Not "after its results".
        "<weekday>": word in _WEEKDAYS,
        "<wd>": word in _WEEKDAYS or word in _SHORT_WEEKDAYS,
        "<ordinal>": word in _ORDINALS,
        "<n>": word in _COUNTS,
        "<unit>": word.removesuffix("s") in _UNITS,
        "<u>": word in _LETTER_UNITS and is_glued,
        "<th>": word in ("st", "nd", "rd", "th") and is_glued,
    }
    return [*found, *(name for name, fits in tests.items() if fits)]
