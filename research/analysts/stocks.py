"""Find the stock that a name or a ticker means."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from research.analysts.exchanges import typed_symbol
from research.analysts.models import Report
from research.analysts.names import name_key
from research.core.text import plain
from research.language.names import aliases
from research.language.spellings import short_name
from research.market.clock import current_tape
from research.market.models import Instrument
from research.market.providers import ask_first
from research.sources.base import NotCoveredError, NotSetUpError

MOST_CANDIDATES = 10


class Stock(NamedTuple):
    symbol: str
    name: str


class StockMatch(NamedTuple):
    stock: Stock | None
    candidates: list[Stock] = []


def stock_names(symbols: Iterable[str]) -> dict[str, str]:
    found = Instrument.objects.filter(symbol__in=set(symbols)).exclude(name="")
    return {symbol: short_name(name) for symbol, name in found.values_list("symbol", "name")}


def stock_with(symbol: str | None, *, ask: bool = False) -> Stock | None:
    """A stock that the desk knows of. With `ask`, also one that only a vendor knows."""
    if symbol is None:
        return None
    reports = Report.objects.filter(symbol=symbol)
    named = reports.exclude(stock_name="").newest_first().values_list("stock_name", flat=True).first()
    if name := named or stock_names([symbol]).get(symbol):
        return Stock(symbol, name)
    tape = current_tape()
    if ask or tape:
        try:
            listing = ask_first("listing", lambda source: source.listing(symbol))
            return Stock(symbol, short_name(listing.name) or symbol)
        except (NotCoveredError, NotSetUpError):
            if not tape and symbol.endswith(".BJ"):  # Eastmoney has reports on Beijing listings that Yahoo lacks.
                return Stock(symbol, symbol)
    known = reports.exists() or Instrument.objects.filter(symbol=symbol).exists()
    return Stock(symbol, symbol) if known or (tape and symbol in tape.rated_symbols()) else None


def find_stock(text: str, *, ask: bool = False) -> StockMatch:
    """A ticker that the desk knows, else a whole name, else the start of one. Vendors are asked last."""
    ticker = stock_with(typed_symbol(text))
    if ticker and Instrument.objects.filter(symbol=ticker.symbol).exclude(name="").exists():
        return StockMatch(ticker)
    if not (key := name_key(text)):
        return StockMatch(None)
    spellings = _spellings()
    whole = {key, name_key(short_name(text))}
    for fits in (whole.__contains__, lambda name: name.startswith(f"{key} ")):
        if symbols := sorted({symbol for symbol, name in spellings if fits(name)}):
            return StockMatch(ticker) if ticker and ticker.symbol in symbols else _one_of(symbols)
        if ticker:  # One that only a report vouches for gives way to a company's whole name, and to nothing less.
            return StockMatch(ticker)
    if ask and (stock := stock_with(typed_symbol(text), ask=True)):
        return StockMatch(stock)
    return StockMatch(None, _stocks(_near(key, spellings)) or (_searched(text) if ask else []))


def _one_of(symbols: list[str]) -> StockMatch:
    """Of two share classes with one name, the one that is rated is meant."""
    rated = sorted(set(Report.objects.filter(symbol__in=symbols[:200]).values_list("symbol", flat=True).distinct()))
    found = _stocks(rated if len(rated) == 1 else symbols)
    return StockMatch(found[0]) if len(found) == 1 else StockMatch(None, found)


def _stocks(symbols: list[str]) -> list[Stock]:
    return [stock_with(symbol) or Stock(symbol, symbol) for symbol in symbols[:MOST_CANDIDATES]]


def _spellings() -> list[tuple[str, str]]:
    """Each symbol with each of its names."""
    names = {
        *Instrument.objects.values_list("symbol", "name"),
        *Report.objects.filter(stock_name__gt="").values_list("symbol", "stock_name").distinct(),
    }
    if tape := current_tape():
        for listing in tape.directory():
            with suppress(NotCoveredError):  # Most companies in the directory have no prices.
                names.add((listing.symbol, tape.listing(listing.symbol).name))
    return [
        (symbol, name_key(each)) for symbol, name in sorted(names) for each in {name, *aliases(symbol, name)} if each
    ]


def _near(key: str, spellings: list[tuple[str, str]]) -> list[str]:
    from rapidfuzz import fuzz

    near = (symbol for symbol, name in spellings if (len(key) > 1 and key in name) or fuzz.ratio(key, name) >= 75)
    return list(dict.fromkeys(near))


def _searched(text: str) -> list[Stock]:
    try:
        listings = ask_first("search", lambda source: source.search(text))
    except (NotCoveredError, NotSetUpError):
        return []
    return [Stock(each.symbol, plain(each.name, 120) or each.symbol) for each in listings[:MOST_CANDIDATES]]
