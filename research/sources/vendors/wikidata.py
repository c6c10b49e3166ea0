"""Wikidata, for who founded a company, and when."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass

from rapidfuzz import fuzz, utils

from research.sources.base import NotCoveredError
from research.sources.records import Listing
from research.sources.vendor import Vendor

_URL = "https://query.wikidata.org/sparql"
_MONTH = 30 * 86400
# P5531 is the SEC's number for a filer; P414 an exchange, with the ticker as its qualifier P249.
_BY_CIK = "{{ ?company wdt:P5531 {} . BIND(true AS ?filer) }} UNION "
_QUERY = """SELECT ?company ?companyLabel ?filer ?founded ?founderLabel ?seatLabel ?chiefLabel WHERE {{
  {by_cik}{{ ?company p:P414/pq:P249 {ticker} }}
  OPTIONAL {{ ?company wdt:P571 ?founded }}
  OPTIONAL {{ ?company wdt:P112 ?founder }}
  OPTIONAL {{ ?company wdt:P159 ?seat }}
  OPTIONAL {{ ?company p:P169 ?term . ?term ps:P169 ?chief ; a wikibase:BestRank .
             FILTER NOT EXISTS {{ ?term pq:P582 ?ended }} }}
  SERVICE wikibase:label {{ bd:serviceParam wikibase:language "en,mul" }}
}} LIMIT 300"""


@dataclass(frozen=True)
class WikidataCompany:
    name: str
    url: str
    founded: int | None
    founders: list[str]
    headquarters: list[str]
    chiefs: list[str]


class Wikidata(Vendor):
    name, label = "wikidata", "Wikidata"
    about = "Founders, founding year and chief executive, when Consult is asked about a company."
    terms = "Public domain (CC0). Anyone can edit it."
    interval = 1.0

    def entry(self, listing: Listing) -> WikidataCompany:
        by_cik = _BY_CIK.format(json.dumps(f"{listing.cik:010}")) if listing.cik else ""
        ticker = json.dumps(listing.symbol.partition(".")[0].replace("-", "."))
        companies = defaultdict(list)
        for row in self._rows(_QUERY.format(by_cik=by_cik, ticker=ticker), _MONTH):
            companies[row.get("company", "")].append(row)
        # One ticker can belong to several companies, on different exchanges.
        fits = [rows for rows in companies.values() if any("filer" in row for row in rows)] or [
            rows for rows in companies.values() if _is_alike(rows[0].get("companyLabel", ""), listing.name)
        ]
        if len(fits) != 1:
            raise NotCoveredError(f"{self.label} has no entry that is surely {listing.symbol}.")
        rows = fits[0]
        years = [int(year[0]) for row in rows if (year := re.match(r"\d{4}", row.get("founded", "")))]
        return WikidataCompany(
            name=rows[0].get("companyLabel", listing.symbol),
            url=f"https://www.wikidata.org/wiki/{rows[0].get('company', '').rpartition('/')[2]}",
            founded=min(years, default=None),
            founders=_labels(rows, "founderLabel"),
            headquarters=_labels(rows, "seatLabel"),
            chiefs=_labels(rows, "chiefLabel"),
        )

    def probe(self) -> None:
        self._rows("SELECT ?one WHERE { BIND(1 AS ?one) }", 0)

    def _rows(self, query: str, keep_for: int) -> list[dict[str, str]]:
        # Wikimedia asks callers to say how they can be reached.
        headers = self.contact_headers() if self.access.contact else {}
        reply = self.client.get(_URL, {"query": query, "format": "json"}, headers=headers, keep_for=keep_for).json()
        with self.reading():
            return [{name: str(cell["value"]) for name, cell in row.items()} for row in reply["results"]["bindings"]]


def _is_alike(label: str, name: str) -> bool:
    return fuzz.token_set_ratio(label, name, processor=utils.default_process) >= 85


def _labels(rows: list[dict[str, str]], column: str) -> list[str]:
    """An item with no label in English comes back as its own id."""
    return sorted({row[column] for row in rows if column in row and not re.fullmatch(r"Q\d+|https?://.*", row[column])})
