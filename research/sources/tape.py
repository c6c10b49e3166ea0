"""A folder of CSV files that stands in for every vendor, revealing only what was known at `now`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property
from html import escape
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import Any, TypeVar

from research.core.calendar import calendar_for
from research.core.clock import end_of, morning_of
from research.core.money import as_traded
from research.core.symbols import normalise, normalise_or_none, venue_of
from research.sources import records, tape_documents, tape_rows
from research.sources.base import NotCoveredError, Source, SourceError
from research.sources.records import Listing
from research.sources.tape_files import TapeRow, read_rows

T = TypeVar("T")
_symbol = cache(normalise)
# A tape does not say when an action was announced. US exchanges ask for ten days' notice.
_NOTICE, _LATE_NOTICE = timedelta(days=10), timedelta(days=90)


class Tape(Source):
    name, label, local = "tape", "the tape", True

    def __init__(self, folder: Path) -> None:
        if not (folder / "bars.csv").is_file():
            raise SourceError(f"There is no bars.csv in {folder}. Set DESK_TAPE to a tape folder.")
        self.folder = folder
        self._tables: dict[str, dict[str, list[Any]]] = {}
        self._ratings: dict[str, list[records.RatingRecord]] = {}

    def first_session(self) -> date:
        return min(rows[0].day for rows in self._bars.values())

    def last_session(self) -> date:
        return max(rows[-1].day for rows in self._bars.values())

    def first_morning(self) -> datetime:
        """Where a new desk starts: the morning after the last headline, or failing that the last bar."""
        last = self._news_times[-1].date() if self._news_times else self.last_session()
        return morning_of(calendar_for().first_after(last))

    def listing(self, symbol: str) -> Listing:
        if symbol not in self._bars:
            raise NotCoveredError(f"The tape has no prices for {symbol}.")
        return self._companies.get(symbol, Listing(symbol))

    def directory(self) -> list[Listing]:
        return list(({symbol: Listing(symbol) for symbol in self._bars} | self._companies).values())

    def prices(self, listing: Listing, since: date, now: datetime) -> records.Prices:
        symbol = self.listing(listing.symbol).symbol
        calendar = calendar_for(venue_of(symbol).calendar)
        last = calendar.last_completed(now)
        bars = list(self._as_traded(symbol, [bar for bar in self._bars[symbol] if since <= bar.day <= last]))
        opened = calendar.next_to_close(now) if calendar.is_open(now) else last
        splits = [each for each in self._splits(symbol) if each.day <= opened]
        dividends = [each for each in self._dividends(symbol) if since <= each.day <= opened]
        return records.Prices(bars, splits, dividends=dividends)

    def announcements(self, listing: Listing, now: datetime) -> list[records.ActionRecord]:
        symbol = listing.symbol
        changes = self._table("symbol_changes", "date,new_symbol", tape_rows.symbol_change).get(symbol, [])
        actions: list[records.ActionRecord] = [*self._splits(symbol), *self._dividends(symbol), *changes]
        # A symbol that was given up long ago may belong to another company by now.
        return [each for each in actions if now.date() - _LATE_NOTICE <= each.day <= now.date() + _NOTICE]

    def quotes(self, listings: list[Listing], now: datetime) -> list[records.QuoteRecord]:
        table = self._table("quotes", "at,price", tape_rows.quote)
        known = ([quote for quote in table.get(each.symbol, []) if quote.at <= now] for each in listings)
        return [max(quotes, key=lambda quote: quote.at) for quotes in known if quotes]

    def headlines(self, listing: Listing, since: datetime, now: datetime) -> list[records.Headline]:
        return [story for story in self.wire(since, now) if listing.symbol in story.symbols]

    def wire(self, since: datetime, now: datetime) -> list[records.Headline]:
        if not self._news:
            raise NotCoveredError("The tape has no headlines.")
        return self._news[bisect_right(self._news_times, since) : bisect_right(self._news_times, now)]

    def news_search(self, query: str, since: datetime, now: datetime) -> list[records.Headline]:
        """As a search engine reads it: every term is needed, but any one of those with OR between them will do."""
        needed: list[list[str]] = []
        for before, term in pairwise(["", *re.findall(r'"[^"]+"|\w+', query)]):
            if term != "OR":
                needed += [[]] * (before != "OR" or not needed)
                needed[-1].append(term.strip('"').casefold().removesuffix("s"))
        found = self.wire(since, now) if needed else []
        texts = self._news_texts[bisect_right(self._news_times, since) :]
        places = list(range(len(found)))
        for terms in needed:
            places = sorted({place for term in terms for place in places if term in texts[place]})
        return [found[place] for place in places]

    @cached_property
    def _news_texts(self) -> list[str]:
        return [f"{story.title} {story.summary}".casefold() for story in self._news]

    def filings(self, listing: Listing, now: datetime) -> list[records.FilingRecord]:
        """A document is a filing even where the list of filings lacks it."""
        rows = [each.filing for each in self._documents(listing) if each.is_filing]
        rows += self._table("filings", "form,filing_date,accession", tape_rows.filing).get(listing.symbol, [])
        if not rows:
            raise NotCoveredError(f"The tape has no filings for {listing.symbol}.")
        return [filing for filing in {each.accession: each for each in rows}.values() if filing.accepted_at <= now]

    def document(self, listing: Listing, filing: records.FilingRecord) -> list[records.DocumentRecord]:
        if files := [each for each in self._documents(listing) if each.filing.accession == filing.accession]:
            return [each.document(self.folder) for each in files]
        table = self._table("filing_text", "accession,text", lambda row: (row["accession"], row["text"]))
        paragraphs = [text for accession, text in table.get(listing.symbol, []) if accession == filing.accession]
        if not paragraphs:
            raise NotCoveredError("The tape does not have the text of this filing.")
        lines = (line for text in paragraphs for line in text.splitlines())
        return [records.DocumentRecord("".join(f"<p>{escape(line)}</p>" for line in lines).encode(), filing.url)]

    def facts(self, listing: Listing, now: datetime) -> list[records.FactRecord]:
        rows = self._of(listing, "facts", "tag,unit,end,value,filed", tape_rows.fact)
        days = {day for day in {fact.filed_on for fact in rows} if end_of(day) <= now}
        return [fact for fact in rows if fact.filed_on in days]

    def earnings(self, listing: Listing, now: datetime) -> list[records.EarningsRecord]:
        return self._of(listing, "earnings", "date", tape_rows.earnings)

    def macro(self, now: datetime) -> list[records.MacroRecord]:
        if not self._macro:
            raise NotCoveredError("The tape has no macro calendar.")
        return self._macro

    def profile(self, listing: Listing) -> records.ProfileRecord:
        return self._of(listing, "profiles", "description", tape_rows.profile)[0]

    def transcript(self, listing: Listing, fiscal_year: int, quarter: int, now: datetime) -> records.TranscriptRecord:
        for each in self._documents(listing):
            if each.period == (fiscal_year, quarter) and each.filing.accepted_at <= now:
                return each.transcript(self.folder, fiscal_year, quarter)
        rows = self._of(listing, "transcripts", "fiscal_year,quarter,held_at,speaker,text", tape_rows.speech)
        parts = [
            part
            for part in rows
            if (part.fiscal_year, part.quarter) == (fiscal_year, quarter) and part.held_at and part.held_at <= now
        ]
        if not parts:
            raise NotCoveredError(f"The tape has no transcript of Q{quarter} FY{fiscal_year}.")
        return replace(parts[0], speeches=tuple(speech for part in parts for speech in part.speeches))

    def ratings(self, listing: Listing, now: datetime) -> list[records.RatingRecord]:
        if listing.symbol not in self._ratings:
            rows = self._of(listing, "ratings", "date,rating", tape_rows.rating)
            self._ratings[listing.symbol] = sorted(map(self._as_published, rows), key=lambda rating: rating.day)
        ratings = self._ratings[listing.symbol]
        return ratings[: bisect_right(ratings, now, key=lambda rating: end_of(rating.day))]

    def rated_symbols(self) -> list[str]:
        return sorted(self._table("ratings", "date,rating", tape_rows.rating))

    def _documents(self, listing: Listing) -> list[tape_documents.Listed]:
        return self._table("documents", tape_documents.COLUMNS, tape_documents.listed).get(listing.symbol, [])

    def _splits(self, symbol: str) -> list[records.SplitRecord]:
        return self._table("splits", "date,ratio", tape_rows.split).get(symbol, [])

    def _dividends(self, symbol: str) -> list[records.DividendRecord]:
        """As paid. A regular and a special dividend may share an ex-date."""
        paid: dict[date, Decimal] = defaultdict(Decimal)
        for each in self._table("dividends", "ex_date,amount", tape_rows.dividend).get(symbol, []):
            paid[each.day] += (each.amount or 0) * self._later_splits(symbol, each.day)
        return [records.DividendRecord(day, amount or None) for day, amount in paid.items()]

    def _later_splits(self, symbol: str, day: date) -> Decimal:
        return prod((split.ratio for split in self._splits(symbol) if split.day > day), start=Decimal(1))

    def _as_traded(self, symbol: str, bars: list[records.BarRecord]) -> Iterator[records.BarRecord]:
        has_splits, ratio = bool(self._splits(symbol)), Decimal(1)
        for day, close, opens, high, low, volume in bars:
            if has_splits:
                ratio = self._later_splits(symbol, day)
            yield records.BarRecord(
                day,
                as_traded(close, ratio),
                opens and as_traded(opens, ratio),
                high and as_traded(high, ratio),
                low and as_traded(low, ratio),
                round(volume / ratio) if has_splits and volume else volume,
            )

    def _as_published(self, rating: records.RatingRecord) -> records.RatingRecord:
        ratio = self._later_splits(rating.symbol, rating.day)
        target, prior = (each and each * ratio for each in (rating.target, rating.prior_target))
        return replace(rating, target=target, prior_target=prior)

    def _table(self, name: str, required: str, parse: Callable[[TapeRow], T]) -> dict[str, list[T]]:
        if name not in self._tables:
            table = defaultdict(list)
            path = self.folder / f"{name}.csv"
            for symbol, value in read_rows(
                path, f"symbol,{required}", lambda row: (_symbol(row["symbol"]), parse(row))
            ):
                table[symbol].append(value)
            self._tables[name] = dict(table)
        return self._tables[name]

    def _of(self, listing: Listing, name: str, required: str, parse: Callable[[TapeRow], T]) -> list[T]:
        if not (rows := self._table(name, required, parse).get(listing.symbol)):
            raise NotCoveredError(f"The tape has no {name.replace('_', ' ')} for {listing.symbol}.")
        return rows

    @cached_property
    def _bars(self) -> dict[str, list[records.BarRecord]]:
        table = self._table("bars", "date,close", tape_rows.bar)
        bars = {symbol: sorted(filter(None, rows), key=lambda bar: bar.day) for symbol, rows in table.items()}
        if not any(bars.values()):
            raise SourceError("The tape's bars.csv has no closes.")
        return {symbol: rows for symbol, rows in bars.items() if rows}

    @cached_property
    def _companies(self) -> dict[str, Listing]:
        rows = read_rows(self.folder / "companies.csv", "symbol,name", lambda row: row)
        return {
            symbol: Listing(symbol, row["name"], row["currency"], int(row["cik"]) if row["cik"].isdigit() else None)
            for row in rows
            if (symbol := normalise_or_none(row["symbol"]))
        }

    @cached_property
    def _news(self) -> list[records.Headline]:
        rows = read_rows(self.folder / "headlines.csv", "published_at,title", tape_rows.headline)
        return [story for _, story in sorted(filter(None, rows), key=lambda pair: pair[0])]

    @cached_property
    def _news_times(self) -> list[datetime]:
        return [story.published_at for story in self._news if story.published_at]

    @cached_property
    def _macro(self) -> list[records.MacroRecord]:
        return list(read_rows(self.folder / "macro.csv", "scheduled_at,name", tape_rows.macro))
