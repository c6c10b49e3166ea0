"""A source on the internet: what the Sources page says about it, and what it needs from the user."""

import csv
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path

from research.core.calendar import calendar_for
from research.core.symbols import venue_of
from research.sources.base import NotCoveredError, NotSetUpError, Source, SourceError, StatusError
from research.sources.client import Client

SETTLING = timedelta(minutes=30)


@dataclass(frozen=True)
class Key:
    name: str  # Its environment variable, and its name among the desk's secrets.
    label: str = "API key"


@dataclass(frozen=True)
class VendorAccess:
    contact: str = ""
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    cache_folder: Path | None = None


def last_settled(symbol: str, now: datetime) -> date:
    """The last session whose bar can be taken as final: closing auctions and delayed feeds run past the bell."""
    return calendar_for(venue_of(symbol).calendar).last_completed(now - SETTLING)


class Vendor(Source):
    about: str  # What it gives the desk, in a line.
    terms: str  # What its owner allows, in a line.
    keys: tuple[Key, ...] = ()  # Until each has a value, the source is never asked.
    signup_url = ""
    needs_contact = False
    rank = 50  # Of two sources of one kind of data, the lower is asked first.
    interval = 0.25  # Seconds between two requests to one host.

    def __init__(self, access: VendorAccess | None = None) -> None:
        self.access = access or VendorAccess()
        self.client = Client(self.interval, self.access.cache_folder)

    @property
    def has_keys(self) -> bool:
        return all(self.access.keys.get(key.name) for key in self.keys)

    def key(self, key: Key) -> str:
        if not (value := self.access.keys.get(key.name)):
            raise NotSetUpError(f"{self.label} needs its {key.label}. Add it on the Sources page.")
        return value

    def contact_headers(self) -> dict[str, str]:
        """For the agencies that refuse a caller who gives no e-mail address."""
        if not self.access.contact:
            raise NotSetUpError(f"{self.label} asks for a contact e-mail address. Add yours on the Sources page.")
        return {"User-Agent": f"research-desk {self.access.contact}"}

    @contextmanager
    def not_covered(self, message: str) -> Iterator[None]:
        """Around a request whose 404 means that the source works but lacks this name."""
        try:
            yield
        except StatusError as error:
            if error.status == 404:
                raise NotCoveredError(message) from None
            raise

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Around the parsing of a reply: one of an unexpected shape is the source failing, not a crash."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, csv.Error):
            raise SourceError(f"{self.label} answered in a form that the desk cannot read.") from None

    def probe(self) -> None:
        """Make one cheap request, raising a SourceError if the source does not work. For `desk doctor`."""
        raise NotImplementedError
