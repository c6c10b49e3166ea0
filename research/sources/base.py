"""What a source can be asked. It overrides the methods that it offers, and reveals nothing later than `now`."""

from datetime import date, datetime

from research.core.errors import DeskError
from research.sources import records
from research.sources.records import Listing


class SourceError(DeskError):
    """The source failed. This is never the same as having nothing to report."""


class NotCoveredError(SourceError):
    """The source works, but does not carry this name or kind of data."""


class NotSetUpError(SourceError):
    """The source needs a key or a contact address first."""


class UnreachableError(SourceError):
    """No answer came from the host at all."""


class StatusError(SourceError):
    """The host answered with an error status."""

    def __init__(self, host: str, status: int, retry_after: float | None = None) -> None:
        meaning = {401: "the request was refused", 403: "the request was refused", 404: "not found"}.get(status)
        meaning = "too many requests" if status == 429 else meaning or "an error"
        super().__init__(f"{host} answered {status} ({meaning}).")
        self.status, self.retry_after = status, retry_after


class Source:
    name: str  # Stored with what it fetched, so never renamed.
    label: str
    local = False  # A local source costs nothing to ask, so it is asked every time.
    headlines_held: int | None = None  # Where a name's feed has only its latest few, however short their span.

    def offers(self, kind: str) -> bool:
        return getattr(type(self), kind) is not getattr(Source, kind)

    def covers(self, symbol: str) -> bool:
        """False where the symbol alone shows that asking is pointless."""
        return True

    def prepare(self) -> None:
        """Load what is slow to load, so that the time is not taken for a silent network."""

    def listing(self, symbol: str) -> Listing:
        raise NotImplementedError

    def listings(self, symbols: list[str]) -> list[Listing]:
        """Those of many symbols that the source knows, at less cost than asking for each."""
        raise NotImplementedError

    def registration(self, listing: Listing) -> Listing:
        """The company's registered name and number."""
        raise NotImplementedError

    def directory(self) -> list[Listing]:
        """Every company that the source can name."""
        raise NotImplementedError

    def search(self, query: str) -> list[Listing]:
        """Listings for a name or an ISIN, best first."""
        raise NotImplementedError

    def prices(self, listing: Listing, since: date, now: datetime) -> records.Prices:
        raise NotImplementedError

    def quotes(self, listings: list[Listing], now: datetime) -> list[records.QuoteRecord]:
        raise NotImplementedError

    def headlines(self, listing: Listing, since: datetime, now: datetime) -> list[records.Headline]:
        raise NotImplementedError

    def wire(self, since: datetime, now: datetime) -> list[records.Headline]:
        """General market news."""
        raise NotImplementedError

    def news_search(self, query: str, since: datetime, now: datetime) -> list[records.Headline]:
        raise NotImplementedError

    def filings(self, listing: Listing, now: datetime) -> list[records.FilingRecord]:
        raise NotImplementedError

    def document(self, listing: Listing, filing: records.FilingRecord) -> list[records.DocumentRecord]:
        """A filing, and those of its exhibits that hold news."""
        raise NotImplementedError

    def facts(self, listing: Listing, now: datetime) -> list[records.FactRecord]:
        raise NotImplementedError

    def earnings(self, listing: Listing, now: datetime) -> list[records.EarningsRecord]:
        raise NotImplementedError

    def announcements(self, listing: Listing, now: datetime) -> list[records.ActionRecord]:
        """Corporate actions that are still to come, and any change of symbol."""
        raise NotImplementedError

    def movers(self, now: datetime) -> list[records.MoverRecord]:
        """The whole market's largest gains and losses of the session."""
        raise NotImplementedError

    def macro(self, now: datetime) -> list[records.MacroRecord]:
        raise NotImplementedError

    def industry_code(self, listing: Listing) -> records.ProfileRecord:
        """A sector and an industry alone, from a regulator's register."""
        raise NotImplementedError

    def profile(self, listing: Listing) -> records.ProfileRecord:
        raise NotImplementedError

    def transcript(self, listing: Listing, fiscal_year: int, quarter: int, now: datetime) -> records.TranscriptRecord:
        raise NotImplementedError

    def ratings(self, listing: Listing, now: datetime) -> list[records.RatingRecord]:
        raise NotImplementedError
