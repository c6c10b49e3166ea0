"""Holdings as read from a file, before anything is stored."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from research.core.money import major_unit
from research.core.shapes import Exact, Shape
from research.core.symbols import venue_of

MAX_POSITIONS = 2000
MAX_FILE_BYTES = 5 * 1024 * 1024
MAX_AMOUNT = 10**13
MAX_TOTAL = 10**16
CURRENCY = r"^[A-Z]{2}[A-Za-z]$"

Amount = Annotated[Exact, Field(gt=-MAX_AMOUNT, lt=MAX_AMOUNT)]
AssetKind = Literal["option", "bond", "fund", "other"]


def _is_absent(value: object) -> bool:
    return value in (None, "", [])


class Holding(Shape):
    symbol: str | None
    quantity: Exact
    cost_per_share: Exact | None = None
    currency: str | None = Field(None, pattern=CURRENCY, description="Of the cost. Null: the listing's.")
    isin: str | None = Field(None, exclude_if=_is_absent)
    needs: str | None = Field(None, exclude_if=_is_absent, description="What the file leaves open.")
    as_of: date | None = Field(None, description="The day whose shares the quantity is in. Null: the file's day.")
    name: str = ""
    written: str = Field("", max_length=100, exclude_if=_is_absent, description="The file's word for it.")
    account: str = Field("", max_length=80, exclude_if=_is_absent, description="Empty: the account imported into.")
    price: Exact | None = Field(None, exclude_if=_is_absent, description="The file's own price for one share.")
    price_currency: str | None = Field(None, pattern=CURRENCY, exclude_if=_is_absent)
    currency_assumed: bool = Field(False, exclude=True)

    @property
    def key(self) -> str:
        """What the lots of one holding share."""
        return self.symbol or self.isin or self.written


class Balance(Shape):
    """Cash in one currency. Negative for a loan."""

    amount: Amount
    currency: str | None = Field(None, pattern=CURRENCY, description="Null: the book's.")
    account: str = Field("", max_length=80, exclude_if=_is_absent)


class Unpriced(Shape):
    """An option, a bond or a fund that no source prices. It counts at the value that the file gives."""

    name: str = Field(min_length=1, max_length=200)
    kind: AssetKind = "other"
    quantity: Amount | None = None
    value: Amount = Field(description="Of the whole holding. Negative for a short.")
    currency: str | None = Field(None, pattern=CURRENCY, description="Of the value. Null: the book's.")
    account: str = Field("", max_length=80, exclude_if=_is_absent)


class Holdings(Shape):
    positions: list[Holding] = []
    watchlist: list[str] = []
    cash: Exact | None = Field(None, description="All cash in the main currency. Stored only if `balances` is empty.")
    cash_currency: str | None = None
    balances: list[Balance] = Field([], exclude_if=_is_absent, description="Cash by account and currency.")
    unpriced: list[Unpriced] = Field([], exclude_if=_is_absent)
    as_of: date | None = Field(None, exclude_if=_is_absent, description="The day that the file says it was made.")
    skipped: list[str] = []
    notices: list[str] = Field([], description="What was assumed about the file as a whole.")
    reconciliation: str = Field("", exclude_if=_is_absent, description="Whether the rows make the file's total.")
    is_accepted: bool = Field(False, exclude_if=lambda value: not value, description="Even if its figures do not fit.")
    # The rows behind `positions`, in order, where one name's rows differ in their day or their account.
    dated_lots: list[Holding] = Field([], exclude=True)
    # Symbols whose rows could not be read. An import leaves them as they are.
    unread: list[str] = Field([], exclude=True)

    @property
    def usual_currency(self) -> str:
        listed = {
            major_unit(venue_of(each.symbol).currency if each.symbol else each.currency or "USD")
            for each in self.positions
        }
        return self.cash_currency or (listed.pop() if len(listed) == 1 else "USD")


def per_share(total: Decimal, quantity: Decimal) -> Decimal:
    """To six places, or to seven significant digits where that is more."""
    share = abs(total / quantity)
    return round(share, min(16, max(6, 6 - share.adjusted()))) if share < MAX_AMOUNT else share
