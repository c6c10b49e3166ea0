"""Find the prices, amounts, percentages and multiples in prose, each with the range of values that it could mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from itertools import takewhile

from research.language import numerals
from research.language.directions import direction_of
from research.language.periods import MONTHS
from research.language.phrases import Phrases, pieces
from research.language.precision import Hedge, bounds, hedge_before, rough_bounds
from research.language.tokens import STOP_WORDS, Token


class Measure(StrEnum):
    MONEY = "money"
    PERCENT = "percent"
    POINTS = "points"  # Of a percentage or of an index.
    TIMES = "times"
    SHARES = "shares"
    NUMBER = "number"


_SCALES = {
    "k": 3, "thousand": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mln": 6, "million": 6, "b": 9, "bn": 9, "bil": 9,
    "bln": 9, "billion": 9, "t": 12, "tn": 12, "trn": 12, "trillion": 12, "lakh": 5, "crore": 7, "万亿": 12, "万": 4,
    "亿": 8,
}  # fmt: skip
_CODES = "usd eur gbp jpy inr cny hkd cad aud chf krw twd sek nok dkk sgd brl mxn idr zar ils nzd pln".split()
_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "¥", "₹": "INR", "rmb": "CNY"} | {c: c.upper() for c in _CODES}
_DOLLARS = {"hk": "HKD", "c": "CAD", "ca": "CAD", "a": "AUD", "au": "AUD", "nt": "TWD", "s": "SGD", "us": "USD"}
_NAMED = {"dollar": "USD", "euro": "EUR", "pound": "GBP", "rupee": "INR", "yen": "JPY", "yuan": "CNY"}
# What follows a number: its measure, its currency and the power of ten that it stands for.
_UNITS: Phrases[tuple[Measure, str, int]] = Phrases(
    [
        ("%, ％, percent, per cent, pct, pc", (Measure.PERCENT, "", 0)),
        ("percentage? point|points|pt|pts, pp, ppt, ppts", (Measure.POINTS, "", 0)),
        ("bp, bps, basis point|points", (Measure.POINTS, "", -2)),
        ("x, ×, times, fold", (Measure.TIMES, "", 0)),
        ("share, shares", (Measure.SHARES, "", 0)),
        ("cent, cents, ¢", (Measure.MONEY, "USD", -2)),
        ("p, pence", (Measure.MONEY, "GBP", -2)),
        ("美元", (Measure.MONEY, "USD", 0)),
        ("元", (Measure.MONEY, "CNY", 0)),
        *((f"{name}, {name}s", (Measure.MONEY, code, 0)) for name, code in _NAMED.items()),
        *((sign, (Measure.MONEY, code, 0)) for sign, code in _SIGNS.items()),
    ]
)
_MULTIPLIED = {"doubl": 100, "tripl": 200, "trebl": 200, "quadrupl": 300, "quintupl": 400, "halv": -50}
_MULTIPLES = {"twice": 2, "double": 2, "triple": 3, "quadruple": 4}
_BEFORE_A_MOVE = frozenset("by another a an of further just only fully full whopping hefty mere additional off".split())
_LABELS = frozenset("item items section sections exhibit rule version ex form no".split())
_COMPARED = ("of", "above", "below", "off", "under", "higher", "lower", "from", "more", "less")
_NOT_COUNTED = frozenset(
    "times points less thanks means puts leaves marks makes remains looks seems stands sits beats tops misses exceeds "
    "compares implies sales revenues earnings profits loss losses gains buybacks versus vs plus across".split()
)


@dataclass(frozen=True)
class Figure:
    written: str
    start: int
    end: int
    value: Decimal  # Without its sign. 6.4% is 6.4.
    low: Decimal  # The least and the most that the writer could mean.
    high: Decimal
    measure: Measure
    currency: str = ""
    sign: int = 0  # -1 or 1 where the words beside it give a direction.
    hedge: Hedge = Hedge.NONE
    is_bare: bool = False  # It may be a count or a name: only a metric beside it makes it a figure.
    is_implied: bool = False  # No number is written: "above its average".

    @property
    def percent(self) -> bool:
        return self.measure in (Measure.PERCENT, Measure.POINTS)

    @property
    def is_telling(self) -> bool:
        """A figure of one or two digits would fit too much by chance."""
        return self.high - self.low <= self.value / 12

    def admits(self, size: Decimal) -> bool:
        return self.low <= size <= self.high

    def is_in(self, currency: str) -> bool:
        """An amount with no currency, on either side, fits any."""
        pair = {self.currency, currency}
        return len(pair) == 1 or "" in pair or pair in ({"¥", "JPY"}, {"¥", "CNY"})

    def matches(self, shown: "Figure") -> bool:
        """Whether this could be a fair way to write the other."""
        same_kind = self.percent == shown.percent and self.is_in(shown.currency)
        return same_kind and self.admits(shown.value) and self.sign * shown.sign >= 0


def find_figures(text: str, *, bare_numbers: bool = False) -> list[Figure]:
    """Dates and form numbers are left out. So are counts, multiples and whole numbers, unless `bare_numbers`."""
    return [each for each in figures_among(text, pieces(text)) if bare_numbers or not each.is_bare]


def figures_among(text: str, tokens: list[Token]) -> list[Figure]:
    return list(_Scanner(text, tokens).figures())


class _Scanner:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, [part for token in tokens for part in _chinese_units(token)]
        self.words = [token.word for token in self.tokens]
        self.forms = [[word] for word in self.words]

    def figures(self) -> Iterator[Figure]:
        index = 0
        while index < len(self.words):
            figure, index = self._number(index) or self._in_words(index) or (None, index + 1)
            if figure:
                yield figure

    def _word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def _gap(self, index: int) -> str:
        """The text between this token and the one before."""
        return self.text[self.tokens[index - 1].end : self.tokens[index].start] if 0 < index < len(self.words) else " "

    def _number(self, index: int) -> tuple[Figure | None, int] | None:
        digits = numerals.in_digits(self.words[index])
        if not (found := (digits, index + 1) if digits is not None else numerals.spelled(self.words, index)):
            return None
        number, after = found
        first, currency, sign = self._prefix(index)
        end, power, measure, named = self._suffix(after, bool(currency))
        is_spelled_amount = end > after and (
            self.words[index] != "a" or number < 1 or power or measure is Measure.POINTS
        )
        if digits is None and not is_spelled_amount:
            return None
        if not currency and measure is None and self._is_a_label(index, end):
            return None, end
        if end == after and (borrowed := self._from_the_range(index, number, bool(currency))):
            power, measure, named = borrowed
        hedge, hedged_from = hedge_before(self.words, first)
        low, high = bounds(number, Decimal(10) ** power, hedge)
        if digits is None and number % 1:  # "Four and a half" is rounder than 4.5.
            low, high = rough_bounds(number.scaleb(power), hedge, parts=10 if number < 1 else 30)
        if named == "USD" and power == -2 and self._is_in_the_dollar(end):
            power, measure, named, low, high = 0, Measure.PERCENT, "", low * 100, high * 100
        if not currency and measure is None and self._counts_shares(end):
            measure = Measure.SHARES
        measure = Measure.MONEY if currency else measure or Measure.NUMBER
        is_bare = measure in (Measure.TIMES, Measure.SHARES) or (
            measure is Measure.NUMBER and not self._is_an_amount(index, end, power)
        )
        figure = self._figure(first, end, number.scaleb(power), (low, high), measure, hedge)
        sign = sign or self._direction(hedged_from, end)
        return replace(figure, currency=currency or named, sign=sign, is_bare=is_bare), end

    def _is_in_the_dollar(self, index: int) -> bool:
        """ "57 cents of every revenue dollar" is 57%."""
        return self._word(index) in ("of", "on", "in", "from", "per") and "dollar" in self.words[index + 1 : index + 6]

    def _counts_shares(self, index: int) -> bool:
        """As in "600 Broadcom shares"."""
        name = list(takewhile(lambda token: self.text[token.start].isupper(), self.tokens[index : index + 3]))
        return bool(name) and self._word(index + len(name)) == "shares"

    def _in_words(self, index: int) -> tuple[Figure, int] | None:
        """Doubled, tenfold, a third."""
        word, (hedge, hedged_from) = self.words[index], hedge_before(self.words, index)
        if word in _MULTIPLES and self._word(index + 1) in ("its", "their", "our", "the", "what", "as"):
            size = Decimal(_MULTIPLES[word])
            return replace(
                self._figure(index, index + 1, size, rough_bounds(size, hedge), Measure.TIMES, hedge), is_bare=True
            ), index + 1
        change = next((size for root, size in _MULTIPLIED.items() if word in (f"{root}ed", f"{root}ing")), 0)
        if not change and word.endswith("fold") and word[:-4] in numerals.SPELLED:
            change = 100 * (numerals.SPELLED[word[:-4]] - 1)
        if word == "half" and self._word(index - 1) == "in":  # "Cut nearly in half"
            change, hedge = -50, hedge_before(self.words, index - 1)[0]
        if change and self._word(index + 1) != "down":
            size = Decimal(abs(change))
            low, high = rough_bounds(size + 100, hedge) if change > 0 else rough_bounds(size, hedge)
            span = (low - 100, high - 100) if change > 0 else (low, high)
            figure = self._figure(index, index + 1, size, span, Measure.PERCENT, hedge)
            return replace(figure, sign=1 if change > 0 else -1), index + 1
        if not (found := numerals.fraction(self.words, index)):
            return None
        size, end = found[0] * 100, found[1]
        sign, follows = self._direction(hedged_from, end), self._word(end)
        is_time = self._word(index - 1) in ("first", "second", "back", "the", "last", "past", "for", "in", "next")
        is_share = follows in _COMPARED or (word == "half" and follows in ("the", "its", "our", "their"))
        if is_time or not (is_share or (sign and follows not in ("ago", "earlier", "straight", "consecutive"))):
            return None
        return replace(
            self._figure(index, end, size, rough_bounds(size, hedge), Measure.PERCENT, hedge), sign=sign
        ), end

    def _figure(
        self, first: int, end: int, value: Decimal, span: tuple[Decimal, Decimal], measure: Measure, hedge: Hedge
    ) -> Figure:
        start, stop = self.tokens[first].start, self.tokens[end - 1].end
        return Figure(self.text[start:stop], start, stop, value, *span, measure, hedge=hedge)

    def _prefix(self, index: int) -> tuple[int, str, int]:
        """Where the figure starts, with its currency and its written sign."""
        first, currency, sign = index, "", 0
        if self._word(first - 1) in ("-", "−") and self._word(first - 2) in _SIGNS:
            first, sign = first - 1, -1
        if self._word(first - 1) in _SIGNS and self._gap(first) in ("", " "):
            first, currency = first - 1, _SIGNS[self.words[first - 1]]
            if currency == "USD" and self._word(first - 1) in _DOLLARS and not self._gap(first):
                first, currency = first - 1, _DOLLARS[self.words[first - 1]]
        before = self.text[max(0, self.tokens[first].start - 2) : self.tokens[first].start].rjust(2)
        if before[1] in "+-−–" and before[0] in " ([:,=\n\t":
            first, sign = first - 1, 1 if before[1] == "+" else -1
        return first, currency, sign

    def _suffix(self, index: int, is_money: bool) -> tuple[int, int, Measure | None, str]:
        """The index after the scale and unit, the power of ten, the measure and the currency."""
        power = 0
        if (scale := self._word(index)) in _SCALES and (len(scale) > 1 or not self._gap(index) or is_money):
            index, power = index + 1, _SCALES[scale]
        unit = None if is_money else _UNITS.at(self.forms, index)
        is_glued = unit and (unit.keys[0] not in ("p", "$", "€", "£") or not self._gap(index))
        if not unit or not is_glued or (unit.keys[0] in _SIGNS and self._word(index + 1)[:1].isdigit()):
            return index, power, None, ""
        measure, currency, shift = unit.meanings[0]
        return index + unit.length, power + shift, measure, currency

    def _from_the_range(self, index: int, number: Decimal, is_money: bool) -> tuple[int, Measure | None, str] | None:
        """In "5 to 6%" and "$5-6 billion" the first number has the second's unit."""
        join, first = self._word(index + 1), self._prefix(index)[0]
        is_joined = join in ("to", "-", "–") or (join == "and" and self._word(first - 1) == "between")
        other = index + 1 + is_joined
        other += self._word(other) in _SIGNS
        end = numerals.in_digits(self._word(other))
        if end is None or not (is_joined or self._gap(other) == "-") or _is_year(self.words[index]):
            return None
        _, power, measure, currency = self._suffix(other + 1, is_money)
        # "$900 to $1.2 billion" may be a range, but not in billions.
        return (power, measure, currency) if (measure or power) and (not power or number <= 3 * end) else None

    def _is_a_label(self, index: int, end: int) -> bool:
        """A date, a time, a form's item, or part of a name."""
        word, before, after = self.words[index], self._word(index - 1), self._word(end)
        is_joined = (self._gap(index) != " " and before[-1:].isalnum() and before.isascii()) or (
            self._gap(end) in ("", "-", "/") and after[:1].isalnum() and after.isascii() and not after.isdigit()
        )
        is_time = after in ("am", "pm") or ":" in (before * (not self._gap(index)), after * (not self._gap(end)))
        is_date = word.isdigit() and (_is_year(word) or (len(word) < 3 and (before in MONTHS or after in MONTHS)))
        is_dotted = self._gap(end) == "" and (after[:2].lstrip(".").isdigit() or self._is_a_suffix(end))
        return is_joined or is_time or is_date or is_dotted or self._is_an_item(index)

    def _is_a_suffix(self, index: int) -> bool:
        return self._word(index) == "." and not self._gap(index + 1) and self._word(index + 1).isalpha()

    def _is_an_item(self, index: int) -> bool:
        before = index - 1
        while self._word(before) in (",", "and", "(", "&") or self._word(before).replace(".", "", 1).isdigit():
            before -= 1
        is_item = self._word(before) == "k" and self.words[index][1:3] == ".0"
        return is_item or (self._word(before) in _LABELS and ("." in self.words[index] or before == index - 1))

    def _is_an_amount(self, index: int, end: int, power: int) -> bool:
        """With no unit, only its digits can say that it is an amount: "181.30", "1,208", "26 billion"."""
        word, after = self.words[index], [self._word(end), self._word(end + 1)]
        noun = after[1] if after[0] in ("new", "active", "paid", "paying") else after[0]
        is_plural = noun.endswith("s") and noun not in STOP_WORDS and noun not in _NOT_COUNTED
        if is_plural or noun in ("people", "staff", "standard", "sigma"):
            return False
        if power:
            return bool(self._gap(end - 1)) or "." in word or len(self.words[end - 1]) > 1
        is_ratio = self._word(index - 1) in ("conviction", "probability", "brier")
        return not is_ratio and ("," in word or len(word.partition(".")[2]) > 1)

    def _direction(self, first: int, end: int) -> int:
        after = self._word(end)
        if after == "into":  # "Sank $9bn into plant"
            return 0
        is_noun = after not in ("up", "down") or not self._word(end + 1).isalpha() or self._word(end + 1) == "on"
        is_noun = is_noun and not after.endswith(("ed", "ing")) and self._gap(end) == " "
        if (
            is_noun
            and (sign := direction_of(after) or -(after in ("hit", "dent", "blow")))
            and self._word(end + 1) != "would"
        ):
            return sign
        while self._word(first - 1) in _BEFORE_A_MOVE and not direction_of(
            self._word(first - 1), self._word(first - 2)
        ):
            first -= 1
        is_off = self._word(first) == "off" and self._word(first - 1) not in ("threw", "throws", "thrown", "paid")
        is_taken_away = self._word(first - 1) in ("took", "takes", "taking") and after in ("out", "off")
        return direction_of(self._word(first - 1), self._word(first - 2)) or -(is_off or is_taken_away)


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")


def _chinese_units(token: Token) -> Iterator[Token]:
    """Chinese has no spaces, so a scale or a currency is cut from the front of what follows a number."""
    word, start = token.word, token.start
    for unit in () if word.isascii() else ("万亿", "万", "亿", "美元", "元"):
        if word.startswith(unit) and word != unit:
            yield Token(unit, start, start + len(unit), True)
            word, start = word[len(unit) :], start + len(unit)
    yield token if word == token.word else Token(word, start, token.end, True)
