"""Decide which listing a name means. Where it could mean several companies, the user is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research.companies import directory
from research.companies.names import known_names
from research.core import words
from research.core.errors import InputError, NotFoundError
from research.core.symbols import VENUES, normalise, normalise_or_none
from research.core.text import plain
from research.language.names import NameMention, aliases
from research.language.spellings import name_key, short_name
from research.language.tokens import words as words_in
from research.language.vocabulary import is_reserved, well_known
from research.market.instruments import UnknownSymbolError, instrument_for, store_listing
from research.market.models import Instrument
from research.market.providers import ask_first
from research.sources.base import SourceError
from research.sources.records import Listing

MOST_OPTIONS = 5
# The fund that tracks an index, for a desk whose sources do not carry the index itself.
_TRACKERS = {"^GSPC": "SPY", "^NDX": "QQQ", "^DJI": "DIA"}
_EXCHANGES = {"nse": "NS", "bse": "BO", "lse": "L", "tsx": "TO", "asx": "AX", "hkex": "HK", "nyse": "", "nasdaq": ""}


class SeveralListingsError(InputError):
    def __init__(self, typed: str, options: list[Listing]) -> None:
        self.typed, self.options = typed, options[:MOST_OPTIONS]
        *first, last = map(described, self.options)
        super().__init__(f"Which “{typed}” do you mean: {', '.join(first)} or {last}?")


@dataclass(frozen=True)
class ResolvedCompany:
    instrument: Instrument
    note: str  # Which listing was taken.


def described(listing: Listing) -> str:
    name = plain(short_name(listing.name), 80)
    return f"{name} ({listing.symbol})" if name not in ("", listing.symbol) else listing.symbol


def exchange_in(text: str) -> str | None:
    """The suffix of the one exchange that the text names; empty for the US."""
    named = {_EXCHANGES[word] for word in words_in(text) if word in _EXCHANGES}
    return named.pop() if len(named) == 1 else None


def resolve(mention: NameMention, own: Sequence[Instrument] = (), exchange: str | None = None) -> ResolvedCompany:
    """`own` are the book's names. Raises SeveralListingsError or NotFoundError."""
    directory.refresh_directory()
    held = [each.listing for each in own if _is_called(each, mention) and not _is_exact(mention.text)]
    held = [each for each in held if exchange in (None, _suffix(each.symbol))]
    options = _by_longer_name(mention) or held or next(filter(None, _candidates(mention)), [])
    if not options:
        raise NotFoundError(f"No listing was found for “{mention.text}”. What is its ticker, such as AAPL or VOD.L?")
    markets = {_suffix(each.symbol) for each in own} if exchange is None else {exchange}
    options = [each for each in options if _suffix(each.symbol) in markets] or options
    companies: dict[str, Listing] = {}
    for listing in options:
        companies.setdefault(name_key(short_name(listing.name)) or listing.symbol, listing)
    if len(companies) > 1:
        raise SeveralListingsError(mention.text, list(companies.values()))
    instrument = _instrument(options[0])
    note = f"“{mention.text.removeprefix('$')}” is taken as {described(instrument.listing)}"
    if instrument.symbol != options[0].symbol:
        note += ", a fund that tracks it: the index itself is not on this desk"
    elif others := list(dict.fromkeys(each.symbol for each in options if each.symbol != instrument.symbol))[:3]:
        note += f"; it is also listed as {words.listed(others)}"
    return ResolvedCompany(instrument, f"{note}.")


def resolve_symbol(text: str) -> Instrument:
    """Exactly this ticker, even one that the directory lists and no source has prices for."""
    typed = f"${normalise(text)}"
    return resolve(NameMention(typed, 0, len(typed))).instrument


def companies_in(text: str, own: Sequence[Instrument] = ()) -> list[Instrument]:
    """Every company that the text names beyond doubt, in order. The rest are passed over, not asked about."""
    found = []
    for mention in known_names(own).find(text, typed=True)[:12]:
        try:
            instrument = resolve(mention, own, exchange_in(text)).instrument
        except (SeveralListingsError, NotFoundError):
            continue
        if mention.listing or mention.text.isupper() or _is_called(instrument, mention):
            found.append(instrument)
    return list(dict.fromkeys(found))


def _candidates(mention: NameMention) -> Iterator[list[Listing]]:
    """From the surest reading to the loosest. Each step is tried only if those before it found nothing."""
    typed, ticker = mention.text, normalise_or_none(mention.text) or ""
    stored = [each.listing for each in Instrument.objects.filter(symbol=ticker)]
    if _is_exact(typed):
        named = [*stored, *(each.listing for each in directory.with_ticker(ticker)), *well_known().values()]
        yield [next((each for each in named if each.symbol == ticker), Listing(ticker))]
    usual = [mention.listing] if mention.listing else []
    by_ticker = [*(each.listing for each in directory.with_ticker(ticker)), *stored]
    if usual and name_key(typed) in well_known() and _root(usual[0].symbol) != ticker:
        yield [each for each in by_ticker if _same(each, usual[0]) and typed.isupper()] or usual
    if usual:
        yield [*by_ticker, *(each for each in usual if each.symbol not in {other.symbol for other in by_ticker})]
    by_name = [each.listing for each in directory.with_name(typed)]
    yield by_ticker if typed.isupper() else by_name
    yield by_name or by_ticker
    yield [each.listing for each in directory.starting_with(typed)]
    yield [each.listing for each in Instrument.objects.filter(name__istartswith=typed[:3]) if _is_called(each, mention)]
    yield _searched(typed, ticker)
    yield [each.listing for each in directory.spelt_like(typed)]


def _by_longer_name(mention: NameMention) -> list[Listing]:
    """`apple hospitality` is not Apple."""
    if not mention.longer or is_reserved(mention.longer.split()[-1].casefold()):
        return []
    entries = directory.with_name(mention.longer) or directory.starting_with(mention.longer)
    others = [each.listing for each in entries if each.key.count(" ") > mention.text.count(" ")]
    return [] if mention.identity in {each.symbol for each in others} else others


def _searched(typed: str, ticker: str) -> list[Listing]:
    try:
        found = ask_first("search", lambda source: source.search(typed))
    except SourceError:
        return []
    exact = [each for each in found if _root(each.symbol) == ticker]
    return exact or [each for each in found if name_key(each.name).startswith(name_key(typed))]


def _instrument(listing: Listing) -> Instrument:
    for symbol in filter(None, (listing.symbol, _TRACKERS.get(listing.symbol))):
        try:
            instrument = instrument_for(symbol)
        except UnknownSymbolError:
            continue
        return store_listing(listing) if symbol == listing.symbol and not instrument.name else instrument
    if not listing.name:
        raise NotFoundError(f"No source knows {listing.symbol}. Check the spelling and the exchange's suffix.")
    # A company with no prices here may still have filings, headlines or an uploaded call.
    return store_listing(listing)


def _is_exact(typed: str) -> bool:
    """`$TCS` and `TCS.NS` each name one listing; `TCS` does not."""
    ticker = normalise_or_none(typed) or ""
    return bool(ticker) and (typed[0] in "$^" or _suffix(ticker) in VENUES or "=" in ticker)


def _is_called(instrument: Instrument, mention: NameMention) -> bool:
    if mention.listing and mention.listing.symbol == instrument.symbol:
        return True
    names = aliases(instrument.symbol, instrument.name)
    first_words = [] if mention.listing else [name.split()[0] for name in names[:1]]
    keys = set(map(name_key, (instrument.symbol, _root(instrument.symbol), *names, *first_words)))
    return name_key(mention.text) in keys


def _same(one: Listing, other: Listing) -> bool:
    return name_key(one.name)[:5] == name_key(other.name)[:5]


def _root(symbol: str) -> str:
    return symbol.partition(".")[0]


def _suffix(symbol: str) -> str:
    return symbol.partition(".")[2]
