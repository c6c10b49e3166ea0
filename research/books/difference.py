"""What an import changes, as it is shown before and after."""

from decimal import Decimal
from typing import Literal

from research.core import words
from research.core.shapes import Exact, Shape


class PositionDifference(Shape):
    symbol: str
    account: str
    kind: Literal["added", "changed", "removed"]
    quantity_before: Exact | None = None
    quantity: Exact | None = None
    cost_per_share_before: Exact | None = None
    currency_before: str | None = None
    cost_per_share: Exact | None = None
    currency: str | None = None

    def __str__(self) -> str:
        before = shares_at(self.quantity_before, self.cost_per_share_before, self.currency_before)
        return f"{self.symbol}: {before} → {shares_at(self.quantity, self.cost_per_share, self.currency)}"


class Difference(Shape):
    accounts: list[str] = []  # Those that the file goes into.
    changes: list[PositionDifference] = []
    unchanged: int = 0
    kept: list[str] = []  # Held in those accounts, not in the file, and left as they are.
    watched: list[str] = []
    cash_before: Exact | None = None  # Of the whole book, in its base currency.
    cash: Exact | None = None  # None: it does not change.
    other_changes: list[str] = []  # To each cash balance and unpriced holding, in words.

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.watched or self.other_changes)

    @property
    def lines(self) -> list[str]:
        several = len({each.account for each in self.changes}) > 1
        changes = [f"{each} ({each.account})" if several else str(each) for each in self.changes]
        return [*changes, *self.other_changes, *([f"Watching {words.listed(self.watched)}"] if self.watched else [])]


def shares_at(quantity: Decimal | None, cost_per_share: Decimal | None, currency: str | None) -> str:
    if not quantity:
        return "none"
    cost = "" if cost_per_share is None else f" at {words.price(cost_per_share, currency or '')}"
    return f"{words.quantity(quantity)}{cost}"


def amount_or_none(amount: Decimal | None, currency: str) -> str:
    return words.money(amount, currency, places=2) if amount else "none"
