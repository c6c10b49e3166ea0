"""SEC EDGAR: who is registered, what they filed, and the figures in it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from research.core.symbols import is_us_security, normalise_or_none
from research.sources import edgar, edgar_pages, records, sic
from research.sources.base import NotCoveredError, SourceError, StatusError
from research.sources.client import VendorReply
from research.sources.records import Listing
from research.sources.vendor import Vendor

SITE, DATA = "https://www.sec.gov", "https://data.sec.gov"
TICKERS = f"{SITE}/files/company_tickers.json"
MAX_BYTES = 40_000_000  # An annual report, or a bank's year of filings.
DAY = 24 * 3600
# Insiders' older trades and banks' structured notes are most of the rows, and would bury the rest.
_ROUTINE = frozenset(("3", "4", "5", "144", "424B2", "FWP"))
_RESULTS_ITEM = "2.02"
_ITEMS_WITH_EXHIBITS, _MOST_EXHIBITS = frozenset((_RESULTS_ITEM, "7.01", "8.01", "9.01")), 3
_INSIDERS_FOR = timedelta(days=190)
_RECENT = timedelta(days=4)


class Sec(Vendor):
    name, label, rank = "sec", "SEC EDGAR", 10
    about = "Filings, earnings releases and reported figures of companies listed in the US."
    terms = "Public data. The SEC asks for a contact address and at most ten requests a second."
    needs_contact = True
    interval = 0.2

    def probe(self) -> None:
        self._get(f"{DATA}/submissions/CIK{320193:010}.json", conditional=True).json()

    def directory(self) -> list[Listing]:
        return list(self._registered.values())

    def registration(self, listing: Listing) -> Listing:
        if is_us_security(listing.symbol) and listing.symbol in self._registered:
            return self._registered[listing.symbol]
        raise NotCoveredError(f"{listing.symbol} is not in the SEC's list of companies.")

    def industry_code(self, listing: Listing) -> records.ProfileRecord:
        url, absent = (
            f"{DATA}/submissions/CIK{self._cik(listing):010}.json",
            f"The SEC has no code for {listing.symbol}.",
        )
        with self.not_covered(absent):
            reply = self._get(url, conditional=True)
        with self.reading():
            filer = reply.json()
            if not (sector := sic.sector_of(filer.get("sic") or "")):
                raise NotCoveredError(absent)
            industry = sic.industry_of(filer["sic"], filer["sicDescription"])
        return records.ProfileRecord(sector=sector, industry=industry, url=url)

    def filings(self, listing: Listing, now: datetime) -> list[records.FilingRecord]:
        cik = self._cik(listing)
        with self.not_covered(f"The SEC has no filings by {listing.symbol}."):
            reply = self._get(f"{DATA}/submissions/CIK{cik:010}.json", conditional=True)
        with self.reading():
            columns = reply.json()["filings"]["recent"]
            rows = [dict(zip(columns, cells, strict=False)) for cells in zip(*columns.values(), strict=True)]
            lately = str((now - _INSIDERS_FOR).date())
            wanted = [
                row
                for row in rows
                if row["form"].removesuffix("/A") not in _ROUTINE
                or (row["form"] == "4" and row["filingDate"] >= lately)
            ]
            filings = [self._timed(_filing(cik, row), cik, row["acceptanceDateTime"], now) for row in wanted]
        return [filing for filing in filings if filing.accepted_at <= now]

    def document(self, listing: Listing, filing: records.FilingRecord) -> list[records.DocumentRecord]:
        if filing.form == "4":
            # The list names a page that a style sheet makes of the form. The form itself is one folder up.
            url = edgar.filing_url(self._cik(listing), filing.accession, filing.url.rpartition("/")[2])
            return [records.DocumentRecord(self._get(url).content, filing.url)]
        urls = (
            {"": filing.url} if filing.url.startswith(f"{SITE}/Archives/") and edgar_pages.is_text(filing.url) else {}
        )
        # The news in a current report is often in its exhibits, and the body only says that they are attached.
        if filing.form.startswith("6-K") or _ITEMS_WITH_EXHIBITS & set(filing.items):
            exhibits = list(self._index(self._cik(listing), filing).exhibits.items())
            urls |= {kind: SITE + path for kind, path in exhibits[:_MOST_EXHIBITS]}
        if not urls:
            raise NotCoveredError("The SEC does not have this filing as text.")
        return [records.DocumentRecord(self._get(url).content, url, kind) for kind, url in urls.items()]

    def facts(self, listing: Listing, now: datetime) -> list[records.FactRecord]:
        absent = f"The SEC has no reported figures for {listing.symbol}."
        with self.not_covered(absent):
            reply = self._get(f"{DATA}/api/xbrl/companyfacts/CIK{self._cik(listing):010}.json")
        with self.reading():
            found = [fact for fact in _facts(reply.json()["facts"]) if fact.filed_on <= now.date()]
        if not found:
            raise NotCoveredError(absent)
        return found

    def _get(self, url: str, **options: Any) -> VendorReply:
        try:
            return self.client.get(url, headers=self.contact_headers(), max_bytes=MAX_BYTES, **options)
        except StatusError as error:
            if error.status == 403:
                raise SourceError(f"{error} Check the contact address, or wait ten minutes.") from None
            raise

    @cached_property
    def _registered(self) -> dict[str, Listing]:
        reply = self._get(TICKERS, conditional=True, keep_for=DAY)
        try:
            with self.reading():
                return {
                    symbol: Listing(symbol, row["title"], cik=int(row["cik_str"]))
                    for row in reply.json().values()
                    if (symbol := normalise_or_none(row["ticker"]))
                }
        except SourceError:
            self.client.discard(TICKERS)
            raise

    def _cik(self, listing: Listing) -> int:
        return listing.cik or self.registration(listing).cik or 0

    def _index(self, cik: int, filing: records.FilingRecord) -> edgar_pages.Index:
        url = edgar.filing_url(cik, filing.accession)
        reply = self._get(url, keep_for=7 * DAY)
        try:
            with self.reading():
                return edgar_pages.read_index(reply.content)
        except SourceError:
            self.client.discard(url)
            raise

    def _timed(self, filing: records.FilingRecord, cik: int, stamp: str, now: datetime) -> records.FilingRecord:
        """A stamp may be UTC or New York time. For fresh results the hour matters, and the index page settles it."""
        if not stamp.endswith("Z") or now - filing.accepted_at > _RECENT:
            return filing
        earlier = datetime.fromisoformat(stamp)
        if earlier == filing.accepted_at or earlier > now:
            return filing
        if _RESULTS_ITEM in filing.items:
            try:
                return replace(filing, accepted_at=self._index(cik, filing).accepted_at or filing.accepted_at)
            except SourceError:
                pass
        # It is in the list already, so a reading that lies ahead is the wrong one.
        return replace(filing, accepted_at=earlier) if filing.accepted_at > now else filing


def _filing(cik: int, row: dict[str, Any]) -> records.FilingRecord:
    filed_on = date.fromisoformat(row["filingDate"])
    return records.FilingRecord(
        accession=row["accessionNumber"],
        form=row["form"],
        filed_on=filed_on,
        accepted_at=edgar.accepted_instant(row["acceptanceDateTime"], row["form"], filed_on),
        url=edgar.filing_url(cik, row["accessionNumber"], row["primaryDocument"]),
        items=tuple(filter(None, row["items"].split(","))) if row["form"].startswith("8-K") else (),
        period=date.fromisoformat(row["reportDate"]) if row["reportDate"] else None,
        description=row.get("primaryDocDescription") or "",
    )


def _facts(taxonomies: dict[str, Any]) -> Iterator[records.FactRecord]:
    for taxonomy in ("us-gaap", "ifrs-full"):
        for tag, concept in taxonomies.get(taxonomy, {}).items():
            for unit, rows in concept["units"].items():
                for row in rows:
                    yield records.FactRecord(
                        tag=tag,
                        unit=unit,
                        start=date.fromisoformat(row["start"]) if "start" in row else None,
                        end=date.fromisoformat(row["end"]),
                        value=Decimal(row["val"]),
                        fiscal_year=row.get("fy"),
                        fiscal_period=row.get("fp") or "",
                        form=row["form"],
                        filed_on=date.fromisoformat(row["filed"]),
                        accession=row["accn"],
                    )
