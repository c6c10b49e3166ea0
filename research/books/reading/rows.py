"""What one row is: a holding, cash, a total, a line of words, or something that the desk cannot price."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from research.books.holdings import AssetKind, Holding
from research.books.reading import listings
from research.books.reading.choices import Meaning
from research.books.reading.currencies import CODES, DOLLAR, currency_of
from research.books.reading.table import HoldingsTable
from research.books.reading.vocabulary import CELLS, HOMES, folded
from research.core.cells import close_to, is_absent, is_number
from research.core.symbols import normalise_or_none
from research.core.tables import Row

# A side and a strike beside an expiry, in any order: AB 17JAN25 50 C, AB250117C50, CALL AB $50 EXP 01/17/25.
_OPTION = re.compile(r"(?i)\d ?[CP]\d+(\.\d+)?$|\d (C|P)$|\d ?(CE|PE)$|^(CALL|PUT) .*\d|\d.* (CALL|PUT)( \$?[\d.]+)?$")
_FUTURE = re.compile(r"(?i)^/\w|\d[A-Z]{3}FUT$|\d!$")
_CUSIP = re.compile(r"\d{3}[A-Z0-9]{5}\d|\d(\.\d+)?E\+\d+")
# A contract is for 100 shares, a bond is quoted per 100 of face value, and a Japanese fund per 10,000 units.
_QUOTED_FOR: dict[str, AssetKind] = {"100": "option", "0.01": "bond", "0.0001": "fund"}
ONE = Decimal(1)


@dataclass
class TableContext:
    """What a table, and the rest of its file, say about all of its rows."""

    table: HoldingsTable
    directory: dict[str, tuple[str, str | None]] = field(default_factory=dict)  # The exchange and ISIN of a symbol.
    account: str = ""

    def __post_init__(self) -> None:
        table = self.table
        self.home = next((code for code, words in HOMES.items() if words.occur_in(*table.header.cells)), "")
        # Where some symbols carry a suffix, the bare ones are American.
        self.uses_suffixes = any(listings.has_suffix(table.cell(row, Meaning.SYMBOL)) for row in table.rows)
        self.fixes = {written.casefold(): symbol for written, symbol in table.choices.symbols.items()}
        self.kinds, self.pledged = table.every(Meaning.KIND), table.every(Meaning.PLEDGED)


class ReadRow:
    def __init__(self, context: TableContext, row: Row, *, is_aligned: bool = True) -> None:
        self.context, self.table, self.row, self.is_aligned = context, context.table, row, is_aligned
        self.place = self.table.place(row)
        self.code, self.name = self.cell(Meaning.SYMBOL), self.cell(Meaning.NAME)
        self.isin = listings.isin_in(f"{self.cell(Meaning.ISIN)} {self.code} {self.name}")
        if self.isin == self.code.upper():
            self.code = ""
        if not self.isin and (ticker := listings.ticker_in_name(self.code or self.name)):
            self.name, self.code = self.name or self.code, ticker
        self.kinds = [row[column] for column in context.kinds]
        self.filled = [cell for cell in row.cells if not is_absent(cell)]
        self.account = self.cell(Meaning.ACCOUNT)[:80] or context.account
        self.group = self.table.title  # The last line of words above it, such as "Short positions".
        self.is_lot = False  # It takes its symbol from a row above.
        self.quantity, self.price = self.figure(Meaning.QUANTITY), self.figure(Meaning.PRICE)
        self.value = self.figure(Meaning.VALUE)

    def cell(self, meaning: Meaning) -> str:
        return self.table.cell(self.row, meaning)

    def number(self, meaning: Meaning) -> Decimal | None:
        return self.table.number(self.row, self.table.columns.get(meaning))

    def figure(self, meaning: Meaning) -> Decimal | None:
        return self.table.figure(self.row, self.table.columns.get(meaning))

    def currency(self, meaning: Meaning) -> str:
        return self.table.currency(self.row, meaning)

    @property
    def label(self) -> str:
        return (self.code or self.name or self.isin or self.cell(Meaning.ISIN))[:100]

    @property
    def caption(self) -> str:
        """The words of a line such as `Total` or `Cash`, which may stand in any column."""
        return self.label or next((cell[:100] for cell in self.filled if not is_number(cell)), "")

    @cached_property
    def quoted_in(self) -> str:
        own = self.currency(Meaning.PRICE)
        return own if len(own) == 3 else currency_of(self.cell(Meaning.CURRENCY)) or own

    @cached_property
    def scale(self) -> Decimal | None:
        """The value over quantity times price: 1, or else a contract's size, pence, or a rate of exchange."""
        return abs(self.value / (self.quantity * self.price)) if self.value and self.quantity and self.price else None

    @cached_property
    def only_figure(self) -> Decimal | None:
        """The one figure of a line such as `Cash balance, 1200`. Bare digits before the words are only a number."""
        cells = self.row.cells
        start = cells.index(self.caption) if self.caption in cells else 0
        places = [at for at, cell in enumerate(cells) if is_number(cell) and not (at < start and cell.isdigit())]
        places = [at for at in places if "%" not in cells[at] and at != self.table.columns.get(Meaning.ACCOUNT)]
        return self.table.figure(self.row, places[0]) if len(places) == 1 else None

    @cached_property
    def is_total(self) -> bool:
        if self.isin or (self.quantity and self.price and self.label):
            return False
        if self.quantity and self.label:
            return CELLS["total"].make_up(self.label)
        is_held = listings.is_ticker(self.code) and self.code.isupper() and self.code not in CELLS["total"]
        return CELLS["total"].occur_in(self.caption, *self.filled[:1]) and not is_held

    @property
    def is_words(self) -> bool:
        """No figure and no symbol: a title, a footnote, the name of a group of rows."""
        if self.isin or any(is_number(self.cell(each)) for each in (Meaning.QUANTITY, Meaning.VALUE)):
            return False
        is_word = self.code in CELLS["group"] or (self.code.isalpha() and (self.code.istitle() or len(self.code) > 6))
        return not listings.is_ticker(self.code.upper()) or (len(self.filled) == 1 and is_word)

    def cash(self) -> Decimal | None:
        """CASH and USD are also tickers, and `Cash` is also a kind of account, so the price has to agree."""
        is_named = CELLS["cash"].make_up(self.caption) or self.code.upper() in CODES
        is_fund = self._is_money_fund or CELLS["cash"].make_up(self.name)
        is_fund = is_fund or CELLS["cash_fund"].occur_in(self.caption, self.name)
        if not (is_named or is_fund or (not self.code and any(map(CELLS["cash"].make_up, self.kinds)))):
            return None
        quantity, value = self.quantity, self.number(Meaning.VALUE)
        unit, total = self.figure(Meaning.UNIT_COST), self.figure(Meaning.TOTAL_COST)
        if not quantity or (is_named and quantity == 1 and (self.price or unit or 0) > 500):
            amounts = (value, self.figure(Meaning.AMOUNT), total, self.price, unit, quantity, self.only_figure)
            return next((each for each in amounts if each is not None), None)
        worth = self.price or (value and value / quantity) or unit or (total and total / quantity)
        if worth and value != quantity and not close_to(worth, ONE, "0.005"):
            return value if is_named and not self.code.isupper() and not self.isin else None
        is_own_currency = value is None or self.code.upper() in CODES
        return (quantity if is_own_currency else value) if is_named or is_fund or worth else None

    def cash_currency(self) -> str:
        named = next((word.upper() for word in folded(self.caption).split() if word.upper() in CODES), "")
        written = named if self.code.upper() in CODES else self.currency(Meaning.VALUE)
        if len(written) < 3:
            written = self.quoted_in.strip(DOLLAR) or named or self.context.home or written
        return "USD" if not written and self._is_money_fund else written

    @property
    def _is_money_fund(self) -> bool:
        return self.code.endswith("**") or (len(self.code) == 5 and self.code.upper().endswith("XX"))

    @cached_property
    def unpriced_kind(self) -> AssetKind | None:
        """None for a share, a listed fund or a coin."""
        code, is_fund = self.code.upper(), CELLS["fund"].occur_in(*self.kinds, self.name)
        is_listed = listings.is_ticker(code) and len(code.partition(".")[0]) <= 6
        kinds = [kind for kind in self.kinds if not (CELLS["fund"].occur_in(kind) or CELLS["shares"].begin(kind))]
        is_named_option = _OPTION.search(code) or (_OPTION.search(self.name) and not is_fund)
        if CELLS["option"].occur_in(*kinds) or is_named_option or self.figure(Meaning.STRIKE):
            return "option"
        if CELLS["derivative"].occur_in(*kinds) or _FUTURE.search(code) or (self.figure(Meaning.MULTIPLIER) or 1) != 1:
            return "other"
        is_bond = CELLS["bond"].occur_in(*kinds) or CELLS["bond_name"].occur_in(self.name, self.code)
        is_per_hundred = self.scale and close_to(self.scale, Decimal("0.01")) and self.quoted_in != "GBp"
        has_terms = is_per_hundred or ("%" in self.name and code[-1:].isdigit())
        is_indian_bond = code.endswith(("-GB", "-GS")) or (code.startswith("SGB") and len(code) > 7)
        if (
            (is_bond and not is_fund and (not is_listed or has_terms))
            or is_indian_bond
            or "%" in self.cell(Meaning.PRICE)
        ):
            return "bond"
        if is_listed or self.label.casefold() in self.context.fixes:
            return None
        is_british = self.quoted_in in ("GBp", "GBP") or (not self.quoted_in and (self.isin or "").startswith("GB"))
        for size, kind in _QUOTED_FOR.items():
            if self.scale and close_to(self.scale, Decimal(size)) and not (is_british and kind == "bond"):
                return kind
        has_no_ticker = self.name and not (code or self.isin) and self.table.has(Meaning.SYMBOL)
        if (has_no_ticker or _CUSIP.fullmatch(code)) and (self.scale or (is_fund and self.value)):
            return "fund"
        return "bond" if _CUSIP.fullmatch(code) else None

    @cached_property
    def holding(self) -> Holding | None:
        """With no quantity yet. None if the user left it out."""
        exchange, isin = self.context.directory.get(self.code.upper(), (self.cell(Meaning.EXCHANGE), None))
        if not exchange and (named := listings.ticker_in_name(self.name)).endswith(f":{self.code}"):
            exchange = named.partition(":")[0]
        isin, written = self.isin or isin, (self.code or self.isin or self.label)[:100]
        if not self.code:
            spelled = listings.Spelled(None, "ISIN only: look up the listing" if isin else "name only: give the symbol")
        elif CELLS["coin"].occur_in(*self.kinds):
            spelled = listings.Spelled(listings.coin_symbol(self.code))
        else:
            spelled = listings.spell(self.code, exchange, self._listing_currency(), isin)
        if spelled.symbol in ("BTC", "ETH", "XRP", "SOL", "LTC"):
            spelled = spelled._replace(needs=f"the US listing assumed: the coin is {spelled.symbol}-USD")
        names = (name.casefold() for name in (written, isin, spelled.symbol) if name)
        fix = next((self.context.fixes[name] for name in names if name in self.context.fixes), None)
        symbol, needs = spelled if fix is None else (normalise_or_none(fix), None)
        needs = needs or (None if symbol else "not a symbol: give the ticker")
        about = {"isin": isin, "name": self.name[:200], "written": written, "account": self.account}
        return None if fix == "" else Holding.model_validate({"symbol": symbol, "quantity": 0, "needs": needs} | about)

    def _listing_currency(self) -> str:
        if self.context.uses_suffixes:
            return ""
        if len(self.quoted_in) == 3 and (self.quoted_in != "USD" or self.table.has(Meaning.CURRENCY)):
            return self.quoted_in
        is_converted = self.scale and not any(close_to(self.scale, Decimal(size)) for size in ("1", "0.01"))
        amounts = (self.currency(Meaning.UNIT_COST), "" if is_converted else self.currency(Meaning.VALUE))
        return self.context.home or ("" if self.quoted_in else next((each for each in amounts if len(each) == 3), ""))
