"""Match what a file says to listings that exist. This may ask the sources, so it comes before any transaction."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from research.books.closes import check_prices
from research.books.holdings import MAX_POSITIONS, Balance, Holding, Holdings, Unpriced
from research.books.lookup import Lookup
from research.books.lots import merged
from research.books.models import Book
from research.books.share_basis import FetchPrices, in_shares_of_now
from research.core import words
from research.core.errors import InputError, RefusedError
from research.core.symbols import normalise
from research.market.models import Instrument

_SEARCHED = "found by its ISIN: check that it is the listing you hold"


class MissingSymbolsError(InputError):
    """The file names its holdings by ISIN or by name, and the user has to give their symbols."""


@dataclass
class ResolvedHoldings:
    holdings: Holdings
    instruments: dict[str, Instrument]
    lots: list[Holding] = field(default_factory=list)  # In the file's order, each with its account.
    positions: list[Holding] = field(default_factory=list)  # One for each name.
    unpriced: list[Unpriced] = field(default_factory=list)
    watchlist: list[str] = field(default_factory=list)
    unresolved: list[Holding] = field(default_factory=list)  # `needs` says why. One to watch has no quantity.
    notices: list[str] = field(default_factory=list)

    @property
    def found(self) -> dict[str, str]:
        """The symbols that a search gave, by what the file writes."""
        return {each.written: each.key for each in self.positions if each.needs == _SEARCHED}

    @property
    def balances(self) -> list[Balance]:
        holdings = self.holdings
        if holdings.balances or holdings.cash is None:
            return holdings.balances
        return [Balance(amount=holdings.cash, currency=holdings.cash_currency)]

    @property
    def skipped(self) -> list[str]:
        return [*self.holdings.skipped, *(str(each.needs) for each in self.unresolved)]

    def require_something(self) -> None:
        usable = (self.positions or self.unpriced) if self.holdings.positions else self.watchlist
        if self.unresolved and not usable:
            reasons = " ".join(str(each.needs) for each in self.unresolved[:10])
            error = RefusedError if all(each.symbol for each in self.unresolved) else MissingSymbolsError
            raise error(f"No holding could be used. {reasons}")


def resolve(
    holdings: Holdings, book: Book | None, now: datetime, lookup: Lookup, fetch: FetchPrices
) -> ResolvedHoldings:
    if max(len(holdings.positions), len(holdings.watchlist)) > MAX_POSITIONS:
        raise RefusedError(f"A book holds at most {MAX_POSITIONS:,} positions, and watches as many names.")
    remembered = (
        dict(book.positions.exclude(imported_as="").values_list("imported_as", "instrument__symbol")) if book else {}
    )
    symbols: dict[str, Holding] = {}
    lots = [_with_symbol(lot, symbols, remembered, lookup) for lot in holdings.dated_lots or holdings.positions]
    watched = [normalise(symbol) for symbol in holdings.watchlist]
    instruments = lookup.instruments([*(lot.symbol for lot in lots if lot.symbol), *watched])
    resolved = ResolvedHoldings(holdings, instruments, notices=list(holdings.notices))
    unknown = [lot for lot in lots if lot.symbol not in instruments]
    unvalued = {lot.key for lot in unknown if not (lot.symbol and lot.price)}
    resolved.unresolved = [_unresolved(each, lookup) for each in merged(x for x in unknown if x.key in unvalued)]
    resolved.unpriced = [*holdings.unpriced, *(_priced_by_the_file(x) for x in unknown if x.key not in unvalued)]
    if valued := sorted({lot.key for lot in unknown} - unvalued):
        resolved.notices.append(f"No source prices {words.listed(valued)}: the file's value counts in the book.")
    known = [_with_currency(lot, instruments[lot.key]) for lot in lots if lot.symbol in instruments]
    resolved.lots, notices = in_shares_of_now(known, instruments, holdings.as_of, now, fetch)
    check_prices(resolved.lots, instruments, holdings.as_of, now, accept=holdings.is_accepted)
    resolved.positions = merged(resolved.lots)
    resolved.notices += notices
    for symbol in watched:
        if symbol in instruments:
            resolved.watchlist.append(symbol)
        else:
            resolved.unresolved.append(_unresolved(Holding(symbol=symbol, quantity=Decimal(0), written=symbol), lookup))
    if lookup.unchecked:
        resolved.notices.append(
            f"{words.listed(sorted(lookup.unchecked), 5)} could not be checked yet. "
            "A symbol that turns out not to exist will show no price."
        )
    return resolved


def _with_symbol(lot: Holding, seen: dict[str, Holding], remembered: dict[str, str], lookup: Lookup) -> Holding:
    """What the user said at an earlier import comes before a search, and before a guess."""
    if lot.key not in seen:
        symbol, needs = lot.symbol and normalise(lot.symbol), lot.needs
        if (needs or not symbol) and lot.written in remembered:
            symbol, needs = remembered[lot.written], None if remembered[lot.written] != symbol else needs
        elif not symbol and lot.isin and (symbol := lookup.symbol_for(lot.isin)):
            needs = _SEARCHED
        seen[lot.key] = lot.model_copy(update={"symbol": symbol, "needs": needs})
    return lot.model_copy(update={"symbol": seen[lot.key].symbol, "needs": seen[lot.key].needs})


def _unresolved(holding: Holding, lookup: Lookup) -> Holding:
    if holding.symbol:
        why = lookup.why_unknown(holding.symbol)
    else:
        name = f" ({holding.name})" if holding.name and holding.name != holding.written else ""
        why = f"No listing was found for {holding.key}{name}. Give its symbol."
    return holding.model_copy(update={"needs": why})


def _priced_by_the_file(lot: Holding) -> Unpriced:
    """A fund whose symbol no source knows still counts, where the file says what it is worth."""
    return Unpriced(
        name=lot.key if lot.name in ("", lot.key) else f"{lot.key} ({lot.name})"[:200],
        quantity=lot.quantity,
        value=lot.quantity * (lot.price or 0),
        currency=lot.price_currency or lot.currency,
        account=lot.account,
    )


def _with_currency(lot: Holding, instrument: Instrument) -> Holding:
    if lot.currency and not lot.currency_assumed:
        return lot
    return lot.model_copy(update={"currency": instrument.currency, "currency_assumed": True})
