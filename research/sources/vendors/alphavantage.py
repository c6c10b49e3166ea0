"""Alpha Vantage, for transcripts of earnings calls."""

from datetime import datetime
from typing import Any

from research.sources import hosts, records
from research.sources.base import NotCoveredError, SourceError
from research.sources.records import Listing
from research.sources.vendor import Key, Vendor

KEY = Key("ALPHAVANTAGE_API_KEY")
_URL = "https://www.alphavantage.co/query"
_SLOWER = (2, 4)  # Seconds. Another process may be using the same key.


def speeches_in(turns: Any) -> tuple[records.Speech, ...]:
    return tuple(
        records.Speech(str(turn["speaker"] or ""), str(turn.get("title") or ""), str(turn["content"]))
        for turn in turns
        if turn["content"]
    )


class AlphaVantage(Vendor):
    name, label = "alphavantage", "Alpha Vantage"
    about = "Transcripts of earnings calls of US listings, by speaker."
    terms = "A free key is for personal use, and allows 25 requests a day."
    keys = (KEY,)
    signup_url = "https://www.alphavantage.co/support/#api-key"
    interval = 1.5

    def transcript(self, listing: Listing, fiscal_year: int, quarter: int, now: datetime) -> records.TranscriptRecord:
        """The reply has no date, address or mark of where the Q&A begins."""
        if "." in listing.symbol:
            raise NotCoveredError(f"{self.label} has transcripts of US listings only.")
        reply = self._ask(
            function="EARNINGS_CALL_TRANSCRIPT", symbol=listing.symbol, quarter=f"{fiscal_year}Q{quarter}"
        )
        with self.reading():
            speeches = speeches_in(reply["transcript"])
        if not speeches:
            raise NotCoveredError(f"{self.label} has no transcript of {listing.symbol} for Q{quarter} FY{fiscal_year}.")
        return records.TranscriptRecord(fiscal_year, quarter, None, speeches)

    def probe(self) -> None:
        self._ask(function="MARKET_STATUS")

    def _ask(self, **query: str) -> dict[str, Any]:
        """A refusal comes as a 200, and can repeat the key, so its words are never passed on."""
        for wait in (*_SLOWER, None):
            reply = self.client.get(_URL, query | {"apikey": self.key(KEY)}).json()
            with self.reading():
                said = reply.get("Information") or reply.get("Note") or reply.get("Error Message") or ""
            # The notice about pace also names the daily limit, so it is looked for first.
            if "per second" not in (refusal := str(said).casefold()):
                break
            if wait is None:
                raise SourceError(f"{self.label} takes one request a second with this key. Try again in a moment.")
            hosts.pause(wait)
        if "rate limit" in refusal or "frequency" in refusal:
            raise SourceError(f"{self.label} has refused: the key's requests are used up for now. Try again tomorrow.")
        if "invalid api call" in refusal:
            raise NotCoveredError(f"{self.label} does not know that symbol or quarter.")
        if refusal:
            raise SourceError(f"{self.label} has refused the request. Check its key on the Sources page.")
        return dict(reply)
