"""A book as the doors show it."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated

from pydantic import Field, StringConstraints

from research.books.difference import Difference
from research.books.holdings import Balance, Holding
from research.books.models import BookChange
from research.books.valuation import UnpricedLine, Valuation, ValuedPosition
from research.core import words
from research.core.shapes import Exact, Shape

Currency = Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z]{3}$")]


class PositionOut(Holding):
    close: Exact | None
    close_currency: str
    close_date: date | None
    stale: bool
    value: Exact | None
    gain: Exact | None
    weight: float | None


class UnpricedOut(Shape):
    name: str
    kind: str
    account: str
    quantity: Exact | None
    value: Exact | None = Field(description="In the book's currency, at the value that its file gave.")
    valued_on: date
    weight: float | None


class AccountOut(Shape):
    name: str
    value: Exact
    cash: list[Balance]
    positions: list[Holding]


class ChangeOut(Shape):
    id: int
    at: datetime
    summary: str
    details: list[str]
    undone_at: datetime | None


class BookOut(Shape):
    name: str
    as_of: datetime
    currency: str
    cash: Exact
    value: Exact
    day_gain: Exact | None
    positions: list[PositionOut]
    unpriced: list[UnpricedOut]
    accounts: list[AccountOut]
    benchmark: str
    watchlist: list[str]
    skipped: list[str] = []
    notices: list[str] = []


class ImportOut(BookOut):
    difference: Difference


def book_out(valuation: Valuation) -> BookOut:
    book = valuation.book
    accounts = {each.pk: each.name for each in book.accounts.all()}
    parts = {name: valuation.of_account(pk) for pk, name in accounts.items()}
    left = valuation.unvalued
    return BookOut(
        name=book.name,
        as_of=valuation.now,
        currency=book.currency,
        cash=round(valuation.cash, 2),
        value=round(valuation.total, 2),
        day_gain=_cents(valuation.day_gain),
        positions=[_position_out(line) for line in valuation.lines],
        unpriced=[_unpriced_out(each, accounts[each.asset.account_id]) for each in valuation.unpriced],
        accounts=[_account_out(name, part) for name, part in parts.items() if part.contents.rows],
        benchmark=book.benchmark,
        notices=[f"The value leaves out {words.listed(left)}: no price or rate is known."] if left else [],
        watchlist=sorted(book.watchlist.values_list("instrument__symbol", flat=True)),
    )


def change_out(change: BookChange) -> ChangeOut:
    details = change.details.splitlines()
    return ChangeOut(id=change.pk, at=change.at, summary=change.summary, details=details, undone_at=change.undone_at)


def _share(weight: Decimal | None) -> float | None:
    return None if weight is None else round(float(weight), 6)


def _cents(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else round(amount, 2)


def _position_out(line: ValuedPosition) -> PositionOut:
    history = line.history
    return PositionOut(
        symbol=line.symbol,
        name=history.instrument.name,
        quantity=round(line.quantity, 8),
        cost_per_share=line.cost_per_share,
        currency=line.cost_currency,
        close=history.close and round(history.close, 8),
        close_currency=history.instrument.currency,
        close_date=history.close_day,
        stale=not history.fresh,
        value=_cents(line.value),
        gain=_cents(line.gain),
        weight=_share(line.weight),
    )


def _unpriced_out(line: UnpricedLine, account: str) -> UnpricedOut:
    asset = line.asset
    return UnpricedOut(
        name=asset.name,
        kind=asset.kind,
        account=account,
        quantity=asset.quantity,
        value=_cents(line.value),
        valued_on=asset.valued_on,
        weight=_share(line.weight),
    )


def _account_out(name: str, part: Valuation) -> AccountOut:
    return AccountOut(
        name=name,
        value=round(part.total, 2),
        cash=[Balance.model_construct(amount=each.amount, currency=each.currency) for each in part.contents.balances],
        positions=[
            Holding(
                symbol=line.symbol,
                quantity=round(line.quantity, 8),
                cost_per_share=line.cost_per_share,
                currency=line.cost_currency,
            )
            for line in part.lines
        ],
    )
