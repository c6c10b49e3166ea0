"""What a row's shares cost and in which currency, and whether the row's own figures bear that out."""

from collections import Counter, defaultdict
from decimal import Decimal
from statistics import median_low
from typing import NamedTuple

from research.books.reading.choices import COSTS, Meaning
from research.books.reading.currencies import DOLLAR, currency_of, settled
from research.books.reading.rows import ONE, ReadRow
from research.core import words
from research.core.cells import close_to
from research.core.money import MINOR_UNITS, in_major_unit, major_unit
from research.core.symbols import venue_of

_MINOR = {major: minor for minor, major in MINOR_UNITS.items()}


class Cost(NamedTuple):
    per_share: Decimal | None
    currency: str  # Empty: the listing's own.
    needs: str | None = None
    doubt: str = ""


def listed_in(entry: ReadRow) -> str:
    return venue_of(entry.holding.symbol).currency if entry.holding and entry.holding.symbol else ""


def in_pence(entry: ReadRow) -> bool:
    is_hundredth = entry.scale and close_to(entry.scale, Decimal("0.01"), "0.03")
    return bool(is_hundredth) and major_unit(entry.quoted_in or listed_in(entry) or "GBP") in _MINOR


def is_converted(entry: ReadRow) -> bool:
    """The value is not the quantity times the price, as far as rounding and a later quote allow."""
    if not (entry.scale and entry.value and entry.price) or in_pence(entry):
        return False
    rounding = (Decimal(5).scaleb(int(each.as_tuple().exponent) - 1) / abs(each) for each in (entry.value, entry.price))
    return abs(entry.scale - 1) > Decimal("0.03") + min(sum(rounding), ONE / 10)


def price_currency(entry: ReadRow) -> str:
    quoted = settled(entry.quoted_in, listed_in(entry))
    if in_pence(entry):
        return _MINOR.get(quoted, quoted or listed_in(entry) or "GBp")
    return quoted or ("" if is_converted(entry) or not entry.scale else entry.currency(Meaning.VALUE).strip(DOLLAR))


class Conversions:
    """A table may give prices in each listing's currency and values in the account's. One currency has one rate."""

    def __init__(self, entries: list[ReadRow]) -> None:
        self._scales = defaultdict(list)
        for entry in entries:
            if entry.scale and not entry.unpriced_kind and entry.holding:
                self._scales[self._market(entry)].append(entry.scale * (100 if in_pence(entry) else 1))
        at_par = Counter({market: len(s) for market, s in self._scales.items() if close_to(median_low(s), ONE)})
        self._home = next((market for market, _ in at_par.most_common() if len(market) == 3), "")

    @staticmethod
    def _market(entry: ReadRow) -> str:
        return major_unit(settled(entry.quoted_in, listed_in(entry)) or listed_in(entry)) or (entry.isin or "")[:2]

    def value_currency(self, entry: ReadRow) -> str:
        written = entry.currency(Meaning.VALUE)
        if is_converted(entry) and not entry.unpriced_kind:
            written = written or currency_of(entry.cell(Meaning.ACCOUNT_CURRENCY)) or self._home
            return settled(written, self._home)
        return settled(written if len(written) == 3 else major_unit(entry.quoted_in) or written, listed_in(entry))

    def doubt(self, entry: ReadRow) -> str:
        if not (is_converted(entry) and entry.scale and entry.quantity and entry.price and entry.value):
            return ""
        market, valued = self._market(entry), self.value_currency(entry)
        scales = self._scales[market]
        is_one_rate = market != valued and bool(scales) and close_to(entry.scale, median_low(scales), "0.03")
        is_shifted = any(close_to(entry.scale, Decimal(10) ** power, "0.002") for power in range(-4, 5))
        if is_one_rate and not is_shifted and (valued or len(scales) > 1 or entry.table.has(Meaning.CURRENCY)):
            return ""
        product = f"{words.quantity(entry.quantity)} × {words.quantity(entry.price)}"
        return f"{product} is {entry.quantity * entry.price:,.2f}, but its value is {entry.value:,.2f}"


def cost_of(entry: ReadRow, quantity: Decimal, valued: str = "") -> Cost:
    """`valued` is the currency of the row's value and gain."""
    unit, total = entry.number(Meaning.UNIT_COST), entry.number(Meaning.TOTAL_COST)
    shares, implied = abs(quantity), _implied(entry, quantity)
    if not entry.table.has(*COSTS) and implied:
        total = implied
    if (unit or total or 0) < 0 < quantity and (unit or entry.value):
        return Cost(None, "", "the cost is negative, and was left out")
    if not unit and not total:
        # Brokers write 0 for a cost that they do not know. Only a gain of the whole value makes it a true one.
        is_free = 0 in (unit, total) and (implied == 0 or not entry.table.has(Meaning.GAIN, Meaning.GAIN_PERCENT))
        return Cost(Decimal(0) if is_free else None, _written(entry, Meaning.UNIT_COST, entry.quoted_in))
    paid, currency = _paid(entry, abs(unit or Decimal(0)) * shares, abs(total or Decimal(0)), implied, valued)
    if is_converted(entry) and not currency and not unit:
        return Cost(None, "", "the cost is in a currency that the file does not name, and was left out")
    whole, major = in_major_unit(paid, currency or (listed_in(entry) if in_pence(entry) else ""))
    # A gain that fits no row may count dividends, so it has to be further off to raise a doubt.
    slack = "0.1" if Meaning.GAIN in entry.table.proved else "0.3"
    if implied and implied > 0:
        other, source, is_alike = implied, "its value less its gain", not valued or major in ("", valued)
    else:
        other, source = abs(total or whole), "its total cost"
        is_alike = _written(entry, Meaning.TOTAL_COST, valued or major) in ("", major) or not major
    is_off = is_alike and not is_converted(entry) and not any(close_to(each, other, slack) for each in (whole, paid))
    return Cost(paid / shares, currency, doubt=f"it cost {whole:,.2f}, but {source} is {other:,.2f}" if is_off else "")


def _implied(entry: ReadRow, quantity: Decimal) -> Decimal | None:
    """The cost that the gain implies."""
    gain, currencies = entry.figure(Meaning.GAIN), {entry.currency(Meaning.GAIN), entry.currency(Meaning.VALUE)}
    if gain is None or not entry.value or len(currencies - {"", DOLLAR}) > 1:
        return None
    return abs(entry.value) - (gain if quantity > 0 else -gain)


def _written(entry: ReadRow, meaning: Meaning, otherwise: str) -> str:
    own = currency_of(entry.cell(Meaning.COST_CURRENCY)) or entry.currency(meaning)
    return settled(own if len(own) == 3 else otherwise or own, listed_in(entry))


def _paid(
    entry: ReadRow, by_unit: Decimal, total: Decimal, implied: Decimal | None, valued: str
) -> tuple[Decimal, str]:
    """The whole cost and its currency. A cost per share is in the price's, unless it fits the value and the gain."""
    listed = listed_in(entry)
    if not by_unit:
        major = "" if is_converted(entry) else major_unit(entry.quoted_in) or MINOR_UNITS.get(listed, "")
        return total, _written(entry, Meaning.TOTAL_COST, valued or major)
    is_valued = valued and (not is_converted(entry) or (implied and close_to(by_unit, implied, "0.003")))
    currency = _written(entry, Meaning.UNIT_COST, valued if is_valued and entry.scale else entry.quoted_in)
    pounds = total or implied or (entry.value if in_pence(entry) else None)
    if pounds and major_unit(currency or listed or "GBP") in _MINOR:
        if by_unit > 10 * abs(pounds):
            return by_unit, _MINOR.get(currency, currency)
        currency = major_unit(currency or listed) if in_pence(entry) else currency
    # The total is exact, where the average is rounded.
    is_exact = close_to(total, by_unit) and _written(entry, Meaning.TOTAL_COST, currency) == currency
    return total if is_exact and not is_converted(entry) else by_unit, currency
