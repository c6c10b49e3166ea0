"""The desk's companies by name."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import Any

from research.companies.models import DirectoryEntry
from research.language.names import Directory, Names
from research.language.spellings import short_name
from research.market.models import Instrument
from research.sources.records import Listing

_LISTED = ("symbol", "name", "currency", "cik")


def display_name(instrument: Instrument) -> str:
    return short_name(instrument.name) or instrument.symbol


def known_names(own: Iterable[Instrument] | None = None) -> Names:
    """The index of these instruments, by default every stored one, over the well-known names and the directory."""
    # Plain rows, because a refresh asks for this once for each name, and a model of every name each time is slow.
    listings = tuple(Instrument.objects.values_list(*_LISTED) if own is None else map(attrgetter(*_LISTED), own))
    # The directory is replaced whole, so any one row tells which copy it is.
    return _names(listings, DirectoryEntry.objects.order_by("pk").values_list("pk", "fetched_at").first())


@lru_cache(maxsize=16)
def _names(own: tuple[tuple[Any, ...], ...], edition: tuple[int, datetime] | None) -> Names:
    return Names([Listing(*row) for row in own], _directory(edition))


@lru_cache(maxsize=1)
def _directory(edition: tuple[int, datetime] | None) -> Directory:
    rows = DirectoryEntry.objects.values_list(*_LISTED)
    return Directory(Listing(*row) for row in rows) if edition else Directory()
