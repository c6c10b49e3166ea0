"""Ask the sources for new ratings, and record how each attempt went."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from research.analysts.drafts import ImportCounts
from research.analysts.exchanges import SHANGHAI, is_a_share
from research.analysts.names import read_authors
from research.analysts.store import store_reports
from research.core import words
from research.core.clock import NEW_YORK, end_of
from research.core.errors import RefusedError
from research.market.providers import active_sources
from research.sources.base import Source, SourceError, StatusError, UnreachableError
from research.sources.records import Listing
from research.sources.reports import ReportRecord, report_of
from research.sources.vendors.eastmoney import Eastmoney
from research.sync import attempts
from research.sync.freshness import edition_of
from research.sync.models import FAILURES, Fetch

KIND = "ratings"
WHOLE_MARKET = ""  # The symbol of the fetch that follows every A-share.
FRESH_FOR = timedelta(hours=4)
A_SHARE_HISTORY = timedelta(days=3 * 366)
_OVERLAP = timedelta(days=7)  # Vendors list some reports late.
_WINDOW = timedelta(days=30)

Progress = Callable[[str], None]


class VendorPermissionError(RefusedError):
    """A vendor answered 401 or 403."""

    def __init__(self, source: Source, status: int) -> None:
        super().__init__(
            f"Permission denied: {source.label} refused the request for ratings (HTTP {status}). "
            "Try again later, or switch it off on the Sources page."
        )
        self.status = status


def quietly(step: str) -> None:
    """The progress of work that nobody is watching."""


def rating_sources() -> list[Source]:
    return [source for source in active_sources() if isinstance(source, Eastmoney) or source.offers(KIND)]


def attempts_for(symbols: Iterable[str]) -> list[tuple[Source, Fetch]]:
    """Each source with each of these names that is its to answer. The stalest come first; one never made has no id."""
    before = {(each.source, each.symbol): each for each in Fetch.objects.filter(kind=KIND)}
    pairs = [
        (source, before.get((source.name, symbol)) or Fetch(kind=KIND, source=source.name, symbol=symbol))
        for source in rating_sources()
        for symbol in sorted(symbols)
        if source.local or isinstance(source, Eastmoney) == (symbol == WHOLE_MARKET or is_a_share(symbol))
    ]
    return sorted(pairs, key=lambda pair: pair[1].tried_at.timestamp() if pair[1].pk else 0)


def is_fresh(attempt: Fetch, now: datetime, fresh_for: timedelta = FRESH_FOR) -> bool:
    return attempt.pk is not None and now - fresh_for < attempt.tried_at <= now


@dataclass
class RatingsFetcher:
    """One round of asking. A failure is recorded and the round goes on; a refusal is also kept, to be raised."""

    now: datetime
    force: bool = False
    progress: Progress = quietly
    fresh_for: timedelta = FRESH_FOR
    seconds: float = math.inf  # For vendors. The names that are left wait for the next round.
    stored: ImportCounts = field(default_factory=ImportCounts)
    refusal: VendorPermissionError | None = None
    _given_up: dict[str, SourceError] = field(default_factory=dict)
    _from_tape: list[ReportRecord] = field(default_factory=list)  # They come at once, so they are stored at once.

    def fetch(self, symbols: Iterable[str], a_shares_since: date | None = None) -> None:
        every, ends, done = attempts_for(symbols), time.monotonic() + self.seconds, []
        editions = {source: edition_of(source) for source in {source for source, _ in every}}
        wanted = [(source, attempt) for source, attempt in every if self._is_due(attempt, editions[source])]
        try:
            for place, (source, attempt) in enumerate(wanted, 1):
                if not source.local and time.monotonic() > ends:
                    break
                self.progress(f"Reading ratings from {source.label}: {place:,} of {len(wanted):,}")
                if attempt.edition != editions[source]:
                    attempt.edition, attempt.succeeded_at = editions[source], None
                done.append(self._attempt(source, attempt, a_shares_since))
        finally:
            if self._from_tape:
                self._store(wanted[0][0], [self._from_tape])
                self._from_tape = []
            attempts.save(done)

    @property
    def _today(self) -> date:
        return self.now.astimezone(SHANGHAI).date()

    def _is_due(self, attempt: Fetch, edition: str) -> bool:
        if self.force or attempt.outcome in FAILURES or attempt.edition != edition:
            return True
        if edition:  # What an unchanged tape held at an earlier instant is already stored.
            return attempt.tried_at < self.now
        return not is_fresh(attempt, self.now, self.fresh_for)

    def _attempt(self, source: Source, attempt: Fetch, a_shares_since: date | None) -> Fetch:
        error = self._given_up.get(source.name)
        if error is None:
            try:
                self._ask(source, attempt, a_shares_since)
            except SourceError as failure:
                error = failure
        if isinstance(error, StatusError) and error.status in (401, 403):
            self.refusal = VendorPermissionError(source, error.status)
            error = self._given_up[source.name] = SourceError(str(self.refusal))
        elif isinstance(error, UnreachableError):
            self._given_up[source.name] = error
        return self._noted(attempt, error, self.now)

    def _ask(self, source: Source, attempt: Fetch, a_shares_since: date | None) -> None:
        last, symbol = attempt.succeeded_at, attempt.symbol
        if not isinstance(source, Eastmoney):
            # These send a name's whole history. A vendor may revise any of it; an unchanged tape cannot.
            ratings = source.ratings(Listing(symbol), self.now)
            if last and source.local and not self.force:
                first = last.astimezone(NEW_YORK).date()
                ratings = [rating for rating in ratings if rating.day >= first]
            reports = [report_of(rating, read_authors(rating.analyst)) for rating in ratings]
            if source.local:
                self._from_tape += reports
            else:
                self._store(source, [reports])
            return
        since = (last - _OVERLAP).date() if last else None
        if symbol == WHOLE_MARKET:
            self._whole_market(source, attempt, a_shares_since or since or self._today - _WINDOW)
        else:
            first = since or self._today - A_SHARE_HISTORY
            self._store(source, source.reports(first, self._today, symbol.partition(".")[0]))

    def _whole_market(self, source: Eastmoney, attempt: Fetch, first: date) -> None:
        """Oldest first, noting each window as it ends, so that a stopped sync resumes where it was."""
        while first <= self._today:
            last = min(first + _WINDOW, self._today)
            self.progress(f"Reading A-share reports from {words.day(first, year=True)}: {self.stored.added:,} new")
            self._store(source, source.reports(first, last))
            attempts.save([self._noted(attempt, None, min(end_of(last, SHANGHAI), self.now))])
            first = last + timedelta(days=1)

    def _store(self, source: Source, pages: Iterable[Sequence[ReportRecord]]) -> None:
        for page in pages:
            store_reports(page, source.name, stored=self.stored)

    def _noted(self, attempt: Fetch, error: SourceError | None, through: datetime) -> Fetch:
        attempt.pk, attempt.tried_at = None, through
        attempt.outcome, attempt.error = attempts.outcome_of(error), str(error or "")
        attempt.failures = attempt.failures + 1 if attempt.outcome in FAILURES else 0
        if error is None:
            attempt.succeeded_at, attempt.first_succeeded_at = through, attempt.first_succeeded_at or through
        return attempt
