"""Numbers in digits or spelled out: "1,208.88", "twenty-six", "two and a half", "a third"."""

from collections.abc import Sequence
from decimal import Decimal

MOST_DIGITS = 24
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
SPELLED = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "tenth": 10}


def in_digits(word: str) -> Decimal | None:
    digits = word.replace(",", "")
    is_number = digits.isascii() and digits.replace(".", "", 1).isdigit() and len(digits) <= MOST_DIGITS
    return Decimal(digits) if is_number else None


def spelled(words: Sequence[str], start: int) -> tuple[Decimal, int] | None:
    """The number whose words begin at `start`, and the index after its last."""
    if words[start] == "half" and (rest := _skip(words, _skip(words, start + 1, "of"), "a", "an")) > start + 1:
        return Decimal("0.5"), rest
    if (part := fraction(words, start)) and list(words[part[1] : part[1] + 2]) == ["of", "a"]:
        return part[0], part[1] + 2  # "A third of a percent"
    if not (first := _below_1000(words, start)):
        return None
    whole, end = first
    if _word(words, end) == "thousand" and (units := _below_1000(words, _skip(words, end + 1, ",", "and"))):
        whole, end = whole * 1000 + units[0], units[1]
    if list(words[end : end + 3]) == ["and", "a", "half"]:
        return whole + Decimal("0.5"), end + 3
    decimals = ""
    while _word(words, end) == "point" and _word(words, end + 1 + len(decimals)) in _SMALL[:10]:
        decimals += str(SPELLED[words[end + 1 + len(decimals)]])
    return (Decimal(f"{whole}.{decimals}"), end + 1 + len(decimals)) if decimals else (Decimal(whole), end)


def fraction(words: Sequence[str], start: int) -> tuple[Decimal, int] | None:
    """ "Half", "a third", "three quarters"."""
    if words[start] == "half":
        return Decimal("0.5"), start + 1
    top = 1 if words[start] in ("a", "an") else SPELLED.get(words[start], 0)
    bottom = _PARTS.get(_word(words, start + 1).removesuffix("s"), 0)
    return (Decimal(top) / bottom, start + 2) if 0 < top < bottom else None


def _below_1000(words: Sequence[str], start: int) -> tuple[int, int] | None:
    first = (1, start + 1) if _word(words, start) == "a" else _below_100(words, start)
    if not first or _word(words, first[1]) != "hundred":
        return first
    rest = _below_100(words, _skip(words, first[1] + 1, "and")) or (0, first[1] + 1)
    return first[0] * 100 + rest[0], rest[1]


def _below_100(words: Sequence[str], start: int) -> tuple[int, int] | None:
    if (word := _word(words, start)) not in SPELLED:
        return None
    if word in _TENS and _word(words, start + 1) in _SMALL[1:10]:
        return SPELLED[word] + SPELLED[words[start + 1]], start + 2
    return SPELLED[word], start + 1


def _word(words: Sequence[str], index: int) -> str:
    return words[index] if index < len(words) else ""


def _skip(words: Sequence[str], index: int, *skipped: str) -> int:
    return index + (_word(words, index) in skipped)
