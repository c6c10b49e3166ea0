"""The rows to write and to drop so that one account matches its part of a file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from research.books import edit
from research.books.accounts import ImportTarget, Quantities
from research.books.contents import BookContents
from research.books.difference import Difference, PositionDifference, amount_or_none
from research.books.holdings import Balance, Holding, Unpriced, per_share
from research.books.lots import merged
from research.books.models import CashBalance, Position, UnpricedAsset
from research.books.resolve import ResolvedHoldings
from research.books.valuation import ZERO, shares_now
from research.core.money import in_major_unit
from research.core.text import one_line
from research.market.history import History

_NOISE = Decimal("1e-6")


@dataclass
class AccountStatement:
    """What a file says of one account."""

    positions: list[Holding]
    balances: list[Balance]
    unpriced: list[Unpriced]

    @classmethod
    def of(cls, rows: Sequence[Holding | Balance | Unpriced]) -> "AccountStatement":
        return cls(
            merged(row for row in rows if isinstance(row, Holding)),
            [row for row in rows if isinstance(row, Balance)],
            [row for row in rows if isinstance(row, Unpriced)],
        )

    @property
    def quantities(self) -> Quantities:
        return {each.key: each.quantity for each in self.positions}


@dataclass
class Replacement:
    destination: ImportTarget
    resolved: ResolvedHoldings
    replaced: BookContents  # Of every account that the file goes into.
    prices: dict[str, History]
    difference: Difference
    now: datetime
    put: list[Position | CashBalance | UnpricedAsset] = field(default_factory=list)
    drop: list[Position | CashBalance | UnpricedAsset] = field(default_factory=list)
    cash_moved: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))

    def plan(self, statement: AccountStatement, base: str) -> None:
        before = self.replaced.in_accounts(*(each.pk for each in self.destination.accounts))
        self._plan_positions(statement.positions, before.positions)
        self._plan_unpriced(statement.unpriced, before.unpriced, base)
        if statement.balances:
            self._plan_cash(statement.balances, before.balances, base)

    def _plan_positions(self, holdings: list[Holding], before: list[Position]) -> None:
        own = {each.instrument.symbol: each for each in before if each.account_id == self.destination.account.pk}
        # A name may be moving from another of the file's accounts, and its cost goes with it.
        costed = {each.instrument.symbol: each for each in self.replaced.positions if each.cost is not None} | own
        for holding in holdings:
            self._plan_position(holding, own.get(holding.key), costed.get(holding.key))
        listed = {each.key for each in holdings}
        for position in sorted(before, key=lambda each: each.instrument.symbol):
            symbol = position.instrument.symbol
            if symbol in listed and own.get(symbol) is position:
                continue
            if symbol in listed or (self.destination.replaces and symbol not in self.resolved.holdings.unread):
                self.drop.append(position)
                self._note(position, None)
            else:
                self.difference.kept.append(symbol)

    def _plan_position(self, holding: Holding, old: Position | None, costed: Position | None) -> None:
        instrument = self.resolved.instruments[holding.key]
        new = Position(
            instrument=instrument,
            quantity=holding.quantity,
            quantity_at=edit.quantity_instant(instrument, holding.as_of, self.now),
            cost=edit.total_cost(holding.quantity, holding.cost_per_share),
            cost_currency="" if holding.currency_assumed else holding.currency or "",
            imported_as="" if holding.written == holding.symbol else holding.written,
        )
        if costed:
            edit.keep_cost(new, costed, self.prices[holding.key])
        if not old or not self._is_same(old, new):
            self.put.append(new)
            self._note(old, new)
            return
        self.difference.unchanged += 1
        if new.imported_as not in ("", old.imported_as):
            old.imported_as = new.imported_as
            self.put.append(old)

    def _is_same(self, old: Position, new: Position) -> bool:
        before, after = self._shares(old), self._shares(new)
        if abs(before - after) > abs(after) * _NOISE**2 + _NOISE / 100:
            return False
        if old.cost is None or new.cost is None:
            return old.cost is new.cost
        return old.paid_in == new.paid_in and bool(abs(old.cost - new.cost) <= (new.cost + 1) * _NOISE)

    def _shares(self, position: Position) -> Decimal:
        history = self.prices.get(position.instrument.symbol)
        return round(shares_now(position, history) if history else position.quantity, 8)

    def _note(self, old: Position | None, new: Position | None) -> None:
        shown: dict[str, object] = {"kind": "changed" if old and new else "added" if new else "removed"}
        names = {each.pk: each.name for each in self.destination.accounts}
        for position, ending in ((old, "_before"), (new, "")):
            if position:
                shares = self._shares(position)
                shown |= {
                    "symbol": position.instrument.symbol,
                    "account": names.get(position.account_id, self.destination.account.name),
                    f"quantity{ending}": shares,
                    f"cost_per_share{ending}": None if position.cost is None else per_share(position.cost, shares),
                    f"currency{ending}": position.paid_in,
                }
        self.difference.changes.append(PositionDifference.model_validate(shown))

    def _plan_cash(self, balances: list[Balance], before: list[CashBalance], base: str) -> None:
        after: dict[str, Decimal] = defaultdict(Decimal)
        for balance in balances:
            amount, currency = in_major_unit(balance.amount, balance.currency or base)
            after[currency] += amount
        self.drop += before
        self.put += [CashBalance(currency=currency, amount=amount) for currency, amount in after.items() if amount]
        for currency in sorted(after.keys() | {each.currency for each in before}):
            was = sum((each.amount for each in before if each.currency == currency), ZERO)
            if abs(after[currency] - was) > _NOISE:
                self.cash_moved[currency] += after[currency] - was
                self._say(f"Cash in {self.destination.account}", was, after[currency], currency)

    def _plan_unpriced(self, assets: list[Unpriced], before: list[UnpricedAsset], base: str) -> None:
        after: dict[str, UnpricedAsset] = {}
        valued_on = min(self.resolved.holdings.as_of or self.now.date(), self.now.date())
        for asset in assets:
            value, currency = in_major_unit(asset.value, asset.currency or base)
            name = one_line(asset.name, 190)
            name += f" ({currency})" if name in after and after[name].currency != currency else ""
            blank = UnpricedAsset(name=name, kind=asset.kind, value=ZERO, currency=currency, valued_on=valued_on)
            row = after.setdefault(name, blank)
            row.value += value
            row.quantity = asset.quantity and asset.quantity + (row.quantity or ZERO)
        for old in before:
            new = after.get(old.name)
            is_own = old.account_id == self.destination.account.pk
            if new and is_own and (new.value, new.quantity, new.currency) == (old.value, old.quantity, old.currency):
                del after[old.name]
            elif new or self.destination.replaces:
                self.drop.append(old)
                if not new:
                    self._say(old.name, old.value, None, old.currency)
        was = {each.name: each.value for each in before}
        for row in after.values():
            self.put.append(row)
            self._say(row.name, was.get(row.name), row.value, row.currency)

    def _say(self, what: str, before: Decimal | None, after: Decimal | None, currency: str) -> None:
        self.difference.other_changes.append(
            f"{what}: {amount_or_none(before, currency)} → {amount_or_none(after, currency)}"
        )
