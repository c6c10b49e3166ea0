"""What a book is worth at one instant, at the last closes."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property

from research.books.contents import BookContents, contents_at
from research.books.holdings import per_share
from research.books.markets import ranked_markets
from research.books.models import Book, Position, UnpricedAsset
from research.core.calendar import Calendar, calendar_for
from research.market.history import History, histories
from research.market.models import Instrument
from research.market.rates import Rates

ZERO = Decimal(0)


@dataclass
class ValuedPosition:
    """One name across all accounts. Amounts are in the book's currency, and None where a price or rate is missing."""

    positions: list[Position]
    history: History
    quantity: Decimal
    paid: Decimal | None  # The total cost, in `cost_currency`.
    cost_currency: str
    value: Decimal | None
    cost: Decimal | None
    day_gain: Decimal | None
    weight: Decimal | None = None  # Of the book's net value.

    @property
    def symbol(self) -> str:
        return self.history.instrument.symbol

    @property
    def cost_per_share(self) -> Decimal | None:
        """In `cost_currency`."""
        return None if self.paid is None else per_share(self.paid, self.quantity)

    @property
    def gain(self) -> Decimal | None:
        if self.value is None or self.cost is None:
            return None
        return self.value - self.cost if self.quantity > 0 else self.value + self.cost

    @property
    def normal_day(self) -> Decimal | None:
        """What one standard deviation of a day's move is worth."""
        volatility = self.history.volatility
        return abs(self.value) * Decimal(volatility) if self.value and volatility else None

    @property
    def gain_share(self) -> Decimal | None:
        return self.gain / self.cost if self.gain is not None and self.cost else None


@dataclass
class UnpricedLine:
    asset: UnpricedAsset
    value: Decimal | None
    weight: Decimal | None = None


@dataclass
class Valuation:
    book: Book
    now: datetime
    lines: list[ValuedPosition]  # Largest first.
    watched: list[History]  # Not held.
    rates: Rates
    contents: BookContents
    unpriced: list[UnpricedLine]

    @cached_property
    def histories(self) -> dict[str, History]:
        return {each.instrument.symbol: each for each in [line.history for line in self.lines] + self.watched}

    @cached_property
    def calendars(self) -> list[Calendar]:
        """Of its markets, with the one whose days the book keeps first."""
        held = Counter(line.history.instrument.calendar_code for line in self.lines)
        watched = Counter(each.instrument.calendar_code for each in self.watched)
        return list(map(calendar_for, ranked_markets(held, watched)))

    @property
    def calendar(self) -> Calendar:
        return self.calendars[0]

    def closed_at(self, day: date) -> datetime:
        """When the last of its markets that traded that day closed."""
        closes = (each.close_at(day) for each in self.calendars if each.is_session(day))
        return max(closes, default=self.calendar.close_at(day))

    @cached_property
    def invested(self) -> Decimal:
        return sum((line.value or ZERO for line in self.lines), ZERO)

    @cached_property
    def gross(self) -> Decimal:
        """Longs and shorts alike, unpriced ones too."""
        values = [*(line.value for line in self.lines), *(each.value for each in self.unpriced)]
        return sum((abs(value) for value in values if value), ZERO)

    @cached_property
    def cash(self) -> Decimal:
        return sum((self.rates.convert(each.amount, each.currency) or ZERO for each in self.contents.balances), ZERO)

    @cached_property
    def total(self) -> Decimal:
        """The net value."""
        return self.invested + self.cash + sum((each.value or ZERO for each in self.unpriced), ZERO)

    @cached_property
    def day_gain(self) -> Decimal | None:
        gains = [line.day_gain for line in self.lines if line.day_gain is not None]
        return sum(gains, ZERO) if gains else None

    @property
    def day_change(self) -> Decimal | None:
        gain = self.day_gain
        return gain / (self.total - gain) if gain is not None and self.total > gain else None

    @cached_property
    def gain(self) -> Decimal | None:
        gains = [line.gain for line in self.lines if line.gain is not None]
        return sum(gains, ZERO) if gains else None

    @property
    def without_gain(self) -> list[str]:
        """What `gain` leaves out, for want of a cost or a price."""
        return [
            *(line.symbol for line in self.lines if line.gain is None),
            *(str(each.asset) for each in self.unpriced),
        ]

    @cached_property
    def gain_since_close(self) -> Decimal | None:
        """On the names that have a quote newer than their close."""
        quoted = [(line.value, line.history.quote_change) for line in self.lines]
        gains = [value * change for value, change in quoted if value is not None and change is not None]
        return sum(gains, ZERO) if gains else None

    @property
    def close_day(self) -> date | None:
        return max((each.days[-1] for each in self.histories.values() if each.days), default=None)

    @property
    def unvalued(self) -> list[str]:
        """What `total` leaves out, for want of a price or a rate."""
        currencies = {
            each.currency for each in self.contents.balances if not self.rates.convert(each.amount, each.currency)
        }
        return [
            *(line.symbol for line in self.lines if line.value is None),
            *(str(each.asset) for each in self.unpriced if each.value is None),
            *(f"cash in {currency}" for currency in sorted(currencies)),
        ]

    @cached_property
    def weights(self) -> dict[str, float]:
        """The size of each held or watched name, short or long."""
        watched = {history.instrument.symbol: 0.0 for history in self.watched}
        return watched | {line.symbol: abs(float(line.weight or 0)) for line in self.lines}

    def top_weight(self, count: int) -> Decimal:
        return sum((abs(line.weight or ZERO) for line in self.lines[:count]), ZERO)

    def of_account(self, account: int) -> "Valuation":
        part = self.contents.in_accounts(account)
        if len(part.rows) == len(self.contents.rows):
            return self
        return _value(self.book, self.now, part, self.histories, self.rates)


def shares_now(position: Position, history: History) -> Decimal:
    return Decimal(position.quantity) * history.shares_factor(position.quantity_at)


def value_book(book: Book, now: datetime, sessions: int = 2) -> Valuation:
    """Two sessions give the value and the day's gain. Ask for more to know what is normal for each name."""
    contents, watched = contents_at(book, now), Instrument.objects.filter(watchlist_entries__book=book)
    prices = histories([*watched, *(position.instrument for position in contents.positions)], now, sessions)
    return _value(book, now, contents, prices, Rates(contents.currencies, book.currency, now))


def line_of(book: Book, history: History) -> ValuedPosition | None:
    """One name alone, so with no weight."""
    contents = contents_at(book, history.now, only=history.instrument)
    positions = contents.positions
    return _line(positions, history, Rates(contents.currencies, book.currency, history.now)) if positions else None


def _value(book: Book, now: datetime, contents: BookContents, prices: dict[str, History], rates: Rates) -> Valuation:
    by_name: dict[str, list[Position]] = defaultdict(list)
    for position in contents.positions:
        by_name[position.instrument.symbol].append(position)
    lines = [line for symbol, positions in by_name.items() if (line := _line(positions, prices[symbol], rates))]
    lines.sort(key=lambda line: (-abs(line.value or ZERO), line.symbol))
    unpriced = [UnpricedLine(each, rates.convert(each.value, each.currency)) for each in contents.unpriced]
    unpriced.sort(key=lambda each: -abs(each.value or ZERO))
    held = {line.symbol for line in lines}
    watched = [history for symbol, history in prices.items() if symbol not in held]
    valuation = Valuation(book, now, lines, watched, rates, contents, unpriced)
    weighed: list[ValuedPosition | UnpricedLine] = [*lines, *unpriced]
    for each in weighed:
        each.weight = each.value / valuation.total if each.value is not None and valuation.total > 0 else None
    return valuation


def _line(positions: list[Position], history: History, rates: Rates) -> ValuedPosition | None:
    """None if a short in one account cancels a long in another."""
    quantity = sum((shares_now(each, history) for each in positions), ZERO)
    if not quantity:
        return None
    paid, paid_in = _paid(positions, quantity, rates)
    currency, change = history.instrument.currency, history.day_difference
    return ValuedPosition(
        positions=positions,
        history=history,
        quantity=quantity,
        paid=paid,
        cost_currency=paid_in,
        value=rates.convert(quantity * history.close, currency) if history.close else None,
        cost=None if paid is None else rates.convert(paid, paid_in),
        day_gain=None if change is None else rates.convert(quantity * change, currency),
    )


def _paid(positions: list[Position], quantity: Decimal, rates: Rates) -> tuple[Decimal | None, str]:
    """Unknown if any account's is. A position against the net one counts against its cost."""
    currencies = {each.paid_in for each in positions}
    currency, total = currencies.pop() if len(currencies) == 1 else rates.base, ZERO
    for each in positions:
        cost = each.cost if each.cost is None or each.paid_in == currency else rates.convert(each.cost, each.paid_in)
        if cost is None:
            return None, currency
        total += cost if each.quantity * quantity > 0 else -cost
    return total if total >= 0 else None, currency
