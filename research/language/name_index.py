"""Every name and ticker by which a company can be found, from a book's own, the well-known ones and a directory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from research.language.spellings import name_key, spellings
from research.language.vocabulary import is_reserved, known_companies, well_known, well_known_tickers
from research.sources.records import Listing

_BUCKET = 3


@dataclass(frozen=True)
class NameMention:
    text: str
    start: int
    end: int
    listing: Listing | None = None  # What the name usually means, if it is a known one.
    sure: bool = False  # Otherwise only its place in the sentence makes it a name.
    longer: str = ""  # With the next word, which may make it another company: Apple Hospitality.
    is_brand: bool = False  # It names a part of the company: YouTube's revenue is not Alphabet's.

    @property
    def symbol(self) -> str:
        return self.listing.symbol if self.listing else ""

    @property
    def identity(self) -> str:
        return self.symbol or name_key(self.text)

    @property
    def label(self) -> str:
        is_named = self.listing and self.listing.name and not self.text.isupper()
        return self.listing.name if self.listing and is_named else self.text.lstrip("$")


@dataclass(frozen=True)
class IndexedName:
    listing: Listing
    is_familiar: bool = True  # Followed by the desk or well known, not one of a directory's thousands.
    is_clipped: bool = False  # `Powell` for Powell Industries, which may as well be somebody's name.
    is_brand: bool = False


class Directory:
    """Thousands of listings. Their names are worked out when a text first has a word that starts like one."""

    def __init__(self, listings: Iterable[Listing] = ()) -> None:
        self.tickers: dict[str, Listing] = {}
        self._listings: dict[str, list[Listing]] = defaultdict(list)
        self._entries: dict[str, tuple[dict[str, IndexedName], set[str]]] = {}
        for listing in listings:
            self.tickers.setdefault(name_key(listing.symbol), listing)
            self._listings[name_key(listing.name.removeprefix("The ")[:12])[:_BUCKET]].append(listing)

    def named(self, key: str) -> IndexedName | None:
        return self._starting_like(key)[0].get(key)

    def may_go_on(self, key: str) -> bool:
        return bool(self.tickers) and (len(key) < _BUCKET or key in self._starting_like(key)[1])

    def _starting_like(self, key: str) -> tuple[dict[str, IndexedName], set[str]]:
        start = key[:_BUCKET]
        if start not in self._listings:
            return {}, set()
        if start not in self._entries:
            entries = _by_name(self._listings[start], is_familiar=False)
            self._entries[start] = entries, _beginnings(entries)
        return self._entries[start]


class NameIndex:
    def __init__(self, own: Iterable[Listing] = (), directory: Directory | None = None) -> None:
        self.own = {listing.symbol: listing for listing in own}
        self.directory = directory or Directory()
        self._company: dict[str, str] = {}
        self._listed_as: dict[str, list[str]] = defaultdict(list)
        for listing in self.own.values():
            self._company[listing.symbol] = company = company_of(listing)
            self._listed_as[company].append(listing.symbol)
        self.entries = _by_name(self.own.values(), is_familiar=True)
        for known in known_companies().values():
            listing = self._own_listing(known.listing)
            for name in (*known.names, *known.brands):
                self.entries[name_key(name)] = IndexedName(listing, is_brand=name in known.brands)
        self._beginnings = _beginnings(self.entries)
        self.tickers = {key: self._own_listing(listing) for key, listing in well_known_tickers().items()}
        # A home listing is the one that a bare ticker means, so it comes last.
        for symbol in sorted(self.own, key=lambda symbol: "." not in symbol):
            self.tickers[name_key(symbol)] = self.tickers[name_key(symbol.partition(".")[0])] = self.own[symbol]

    def named(self, key: str) -> IndexedName | None:
        return self.entries.get(key) or self.directory.named(key)

    def may_go_on(self, key: str) -> bool:
        """Whether any name starts so. Most words start none, and this is what makes reading quick."""
        return key in self._beginnings or self.directory.may_go_on(key)

    def listings_of(self, symbol: str) -> list[str]:
        """The own symbols of the same company: GOOG and GOOGL, or a home listing and its receipt."""
        return self._listed_as.get(self._company.get(symbol, symbol), [])

    def _own_listing(self, known: Listing) -> Listing:
        symbols = self._listed_as.get(known.symbol)
        if not symbols or known.symbol in symbols:
            return known
        return replace(known, symbol=symbols[0])


def company_of(listing: Listing) -> str:
    """What all the listings of one company share: its well-known symbol, or else the key of its name."""
    if listing.symbol in known_companies() or not listing.name:
        return listing.symbol
    key = name_key("".join(spellings(listing.name)[:1]))
    return well_known()[key].symbol if key in well_known() else key or listing.symbol


def _beginnings(keys: Iterable[str]) -> set[str]:
    return {key[:length] for key in keys for length in range(1, len(key) + 1)}


def _by_name(listings: Iterable[Listing], *, is_familiar: bool) -> dict[str, IndexedName]:
    """A whole name beats a clipped one, and after that the first listed wins."""
    whole: dict[str, IndexedName] = {}
    clipped: dict[str, IndexedName] = {}
    for listing in listings:
        for place, name in enumerate(spellings(listing.name)):
            if place and is_reserved(name.casefold()):
                continue  # Taiwan Semiconductor is never just Taiwan.
            (clipped if place else whole).setdefault(
                name_key(name), IndexedName(listing, is_familiar, is_clipped=place > 0)
            )
    return clipped | whole
