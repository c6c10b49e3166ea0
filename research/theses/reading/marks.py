"""The words that make a condition of a statement. The Reading gives everything else."""

from enum import Enum, auto
from typing import NamedTuple

from research.language.numerals import SPELLED
from research.language.phrases import Phrases, forms_of, pieces


class Keyword(Enum):
    RUN = auto()
    OVER = auto()
    UNDER = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    OR_FURTHER = auto()
    REACHES = auto()
    CROSSES = auto()
    NEGATIVE = auto()
    POSITIVE = auto()
    LOSS = auto()
    SLOWS = auto()
    CUT = auto()
    RAISED = auto()
    FASTER = auto()
    SLOWER = auto()
    MISSES = auto()
    NOT = auto()
    STAYS = auto()
    ONE_DAY = auto()
    SINCE_WRITTEN = auto()
    FILLER = auto()


class Marked(NamedTuple):
    mark: Keyword
    text: str
    start: int
    in_a_row: int = 0


_UNIT = "quarter|qtr|day|session|close|report|print"
_MARKS = Phrases(
    [
        (
            f"for|in|on? <n> consecutive|straight|successive trading? {_UNIT}, "
            f"for|in|on? <n> trading? {_UNIT} in a row, for|in|on? <n> trading? {_UNIT} running|straight, "
            f"for <n> trading? {_UNIT}, for|in? back to back {_UNIT}, twice in a row, twice running",
            Keyword.RUN,
        ),
        (
            ">, exceed|exceeding|exceeded|surpass|surpasses, greater|bigger|larger|richer than, in excess of",
            Keyword.OVER,
        ),
        ("<, smaller|fewer|cheaper than", Keyword.UNDER),
        ("> =, ≥, at or above|over, or above|higher|over", Keyword.AT_LEAST),
        ("< =, ≤, at or below|under, or below|lower|under|less", Keyword.AT_MOST),
        ("or more|worse", Keyword.OR_FURTHER),
        ("hit|reach|reaches|touch|touches, get to, make a? new|fresh, hit|set a? new|fresh", Keyword.REACHES),
        ("breach|breaches|break|cross|crosses|violate through?, through, past, beyond, take out", Keyword.CROSSES),
        ("negative, below|under zero, in|into the red", Keyword.NEGATIVE),
        ("positive, above zero", Keyword.POSITIVE),
        ("unprofitable, loss making, lose|losing money, swing|swung to a? loss", Keyword.LOSS),
        ("slow|slowing|slowed|decelerate|decelerating|deceleration down?", Keyword.SLOWS),
        ("cut|reduce|reduced", Keyword.CUT),
        ("raise|raised|hike|hiked", Keyword.RAISED),
        ("faster|quicker than, outgrow|outgrowing", Keyword.FASTER),
        ("slower than, more slowly than", Keyword.SLOWER),
        ("miss|misses|missed on?, fall short of", Keyword.MISSES),
        ("fail|failed to, stop|cease being|to, cannot, can't", Keyword.NOT),
        ("stay|remain|must|keep", Keyword.STAYS),
        ("in|on a|one|any single? trading? day|session, one|single day, daily|1d", Keyword.ONE_DAY),
        ("from here|now|today, from current level|price, from today's close|price", Keyword.SINCE_WRITTEN),
        (
            "break|broken|wrong|sell|exit|out|cover if|when, i'm|i wrong|out|sell|exit if|when, thesis break? if, "
            "if, when, once, ever, get|getting|turn|turning|become|start|begin|goes|going|come in|out?, "
            "on a closing basis, in any? quarter, any quarter",
            Keyword.FILLER,
        ),
    ]
)


# Shorthand that is safe only in a test. Elsewhere GM is a company.
_SHORTHAND = Phrases(
    [
        ("gm|gpm", "gross margin"),
        ("om|opm", "operating margin"),
        ("op income|inc|profit", "operating income"),
        ("growth rate, rate of growth", "growth"),
        ("no|zero growth, growth stall", "stops growing"),
        ("ni", "net income"),
        ("to|into|in? the? single digit", "under 10%"),
        ("halve, halves, is? cut in half", "falls 50%"),
        ("doubles", "rises 100%"),
        ("death cross", "50-day under 200-day"),
        ("golden cross", "50-day over 200-day"),
        ("burn|burning cash, cash burn", "free cash flow negative"),
    ]
)


def spelled_out(text: str, symbol: str) -> str:
    tokens = pieces(text)
    forms, parts, index, end = [forms_of(each.word) for each in tokens], [], 0, 0
    while index < len(tokens):
        match = None if tokens[index].word == symbol.casefold() else _SHORTHAND.at(forms, index)
        if match:
            parts += [text[end : tokens[index].start], match.meanings[0]]
            end = tokens[index + match.length - 1].end
        index += match.length if match else 1
    return "".join([*parts, text[end:]])


def marks_in(text: str) -> tuple[list[Marked], str]:
    """With the rest of the text, which leaves them out. Each starts where it would be in that."""
    tokens = pieces(text)
    counts = [int(each.word[:4]) if each.word.isdecimal() else SPELLED.get(each.word, 0) for each in tokens]
    forms = [[*forms_of(each.word), *["<n>"] * (count > 1)] for each, count in zip(tokens, counts, strict=True)]
    found, rest, index, taken = [], "", 0, 0
    while index < len(tokens):
        match = _MARKS.at(forms, index)
        end = index + (match.length if match else 1)
        if match and not _is_the_readings(match.meanings[0], tokens[index].word, forms[end : end + 2]):
            start, stop = tokens[index].start, tokens[end - 1].end
            rest, taken = f"{rest} {text[taken:start].strip()}".strip(), stop
            found.append(Marked(match.meanings[0], text[start:stop], len(rest), max(counts[index:end]) or 2))
        index = end
    return found, f"{rest} {text[taken:].strip()}".strip()


def _is_the_readings(mark: Keyword, word: str, following: list[list[str]]) -> bool:
    """In "under 90 or above 150" the "or" joins two conditions, and "the past month" is a period."""
    if mark in (Keyword.AT_LEAST, Keyword.AT_MOST) and word == "or":
        return bool(following) and following[0][0] not in ("for", "in", "on", "of", "and", "or", ",", ".")
    return word == "past" and any({"day", "week", "month", "year", "session"} & set(each) for each in following)
