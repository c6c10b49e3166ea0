"""What a column can mean, and what the user can say about a file."""

from datetime import date
from enum import StrEnum

from pydantic import Field

from research.core.cells import DateOrder, Mark
from research.core.errors import InputError
from research.core.shapes import Shape


class Meaning(StrEnum):
    SYMBOL = "symbol"
    ISIN = "isin"
    NAME = "name"
    QUANTITY = "quantity"
    UNIT_COST = "cost_per_share"
    TOTAL_COST = "total_cost"
    PRICE = "price"
    VALUE = "value"
    CURRENCY = "currency"
    EXCHANGE = "exchange"
    KIND = "asset_type"
    SIDE = "long_or_short"
    ACTION = "buy_or_sell"
    AS_OF = "as_of"
    TRADED = "trade_date"
    ACCOUNT = "account"
    GAIN = "gain"
    IGNORE = "ignore"
    # The reader finds the rest by itself, and settles the first five from the cells.
    COST = "cost"
    DATE = "date"
    SECURITY = "security"
    AMOUNT = "amount"
    VOLUME = "volume"
    PLEDGED = "pledged"
    COST_CURRENCY = "cost_currency"
    ACCOUNT_CURRENCY = "account_currency"
    GAIN_PERCENT = "gain_percent"
    MULTIPLIER = "multiplier"
    STRIKE = "strike"
    DETAIL = "detail"
    STATUS = "status"
    COMMENT = "comment"
    FEE = "fee"
    DEAL = "deal"
    SOLD = "sold"
    OTHER = "other"


NAMING = (Meaning.SYMBOL, Meaning.ISIN, Meaning.NAME)
COSTS = (Meaning.UNIT_COST, Meaning.TOTAL_COST, Meaning.COST)
LABELS = {
    Meaning.SYMBOL: "Symbol",
    Meaning.ISIN: "ISIN",
    Meaning.NAME: "Name",
    Meaning.QUANTITY: "Quantity",
    Meaning.UNIT_COST: "Cost per share",
    Meaning.TOTAL_COST: "Total cost",
    Meaning.PRICE: "Price",
    Meaning.VALUE: "Market value",
    Meaning.GAIN: "Unrealised gain",
    Meaning.ACCOUNT: "Account",
    Meaning.CURRENCY: "Currency",
    Meaning.EXCHANGE: "Exchange",
    Meaning.KIND: "Asset type",
    Meaning.SIDE: "Long or short",
    Meaning.ACTION: "Buy or sell",
    Meaning.AS_OF: "Date of the quantity",
    Meaning.TRADED: "Trade date",
    Meaning.IGNORE: "Not used",
}
ALL_SHEETS = "*"


class ColumnsError(InputError):
    """The file is a table, but the user has to say what a column or a sheet is."""


class UnreconciledError(InputError):
    """The reading does not fit the file's own figures. The user corrects it, or accepts it as it is."""


class Choices(Shape):
    columns: dict[str, Meaning] = Field({}, description="By heading, or by the column's number from 1.")
    symbols: dict[str, str] = Field({}, description="The symbol for what the file writes. Empty: leave it out.")
    decimal_mark: Mark | None = None
    date_order: DateOrder | None = None
    as_of: date | None = Field(None, description="The day whose shares undated quantities are in.")
    sheet: str = Field("", description="The one sheet to read, or * to add up all of them.")
    accept: bool = Field(False, description="Take the reading although it does not fit the file's own figures.")
