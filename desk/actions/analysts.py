"""Rank analysts, list their reports, and bring in ratings.

A reading action first catches up with a tape, which costs little. With `vendors=True` it also asks the vendors
of a live desk for what is stale. That can take minutes, so a door that must answer at once uses `queue_sync`.
"""

from datetime import date, datetime
from pathlib import PurePath

from django.db.models import Q

from desk.actions import analyst_shapes as shapes
from desk.actions.analyst_choices import chosen_analyst, chosen_horizon, chosen_stock, unclear_selector
from desk.actions.analyst_shapes import AuthorRequest, NeedsInput, RankRequest, ReportsRequest, StockRequest
from desk.jobs.analysts import queue_sync_job
from desk.jobs.models import Job
from research.analysts import reading, standings, sync
from research.analysts.consensus import consensus_of
from research.analysts.exchanges import typed_symbol
from research.analysts.fetch import Progress, quietly
from research.analysts.files import DateOrder, read_ratings
from research.analysts.models import FILE, Report
from research.analysts.outcomes import rescore, undecided
from research.analysts.scores import ranked
from research.analysts.stocks import stock_with
from research.analysts.store import remove_file, store_reports
from research.companies.names import known_names
from research.core import words
from research.core.errors import NotFoundError
from research.core.shapes import Shape
from research.core.text import one_line
from research.market.clock import market_now

REPORTS_ON_A_STOCK = 10
PAGE_OF_REPORTS = 50


class SyncRequest(Shape):
    symbols: list[shapes.Typed] = []
    a_shares_since: date | None = None


class SyncOut(Shape):
    added: int
    updated: int
    unchanged: int
    unknown_ratings: dict[str, int]
    skipped: list[str]
    warnings: list[str]
    source_failed: bool


class SyncStatus(Shape):
    id: int
    status: str
    step: str
    error: str
    result: SyncOut | None


def rank(request: RankRequest, *, vendors: bool = False, progress: Progress = quietly) -> shapes.RankOut | NeedsInput:
    if isinstance(rank_by := chosen_horizon("rank", request), NeedsInput):
        return rank_by
    now = market_now()
    warnings = _caught_up(now, vendors, progress)
    group, everyone = reading.in_group(standings.records(now), request.group)
    found = ranked(everyone, rank_by, request.min_reports)
    return shapes.RankOut(
        action="rank",
        as_of=now,
        warnings=warnings,
        rank_by=rank_by,
        group=group,
        total=len(found),
        researchers=[shapes.score_row(each) for each in found[: request.limit]],
    )


def stock_reports(
    request: StockRequest, *, vendors: bool = False, progress: Progress = quietly
) -> shapes.StockOut | NeedsInput:
    """Each researcher's score is their whole record, not only that on this stock."""
    if isinstance(rank_by := chosen_horizon("stock-reports", request), NeedsInput):
        return rank_by
    if isinstance(stock := chosen_stock("stock-reports", request, ask=vendors), NeedsInput):
        return stock
    now = market_now()
    warnings = _caught_up(now, vendors, progress, stock.symbol)
    stock = stock_with(stock.symbol) or stock  # Its reports may have brought its name.
    group, everyone = reading.in_group(reading.covering(stock.symbol, now), request.group)
    found = ranked(everyone, rank_by, request.min_reports)
    shown = found[: request.limit]
    latest, consensus = reading.latest_on(stock.symbol, shown, now, REPORTS_ON_A_STOCK), consensus_of(stock.symbol, now)
    return shapes.StockOut(
        action="stock-reports",
        as_of=now,
        warnings=warnings,
        instrument=shapes.instrument_out(stock),
        forecast=shapes.forecast_out(stock, consensus) if consensus else None,
        rank_by=rank_by,
        group=group,
        total=len(found),
        total_reports=Report.objects.filter(symbol=stock.symbol).known(now).count(),
        researchers=[
            shapes.StockResearcher(
                **dict(shapes.score_row(each)),
                total_reports=latest[each.pk].total,
                reports=shapes.reports_out(latest[each.pk].latest, {stock.symbol: stock.name}),
            )
            for each in shown
        ],
    )


def author_reports(
    request: ReportsRequest, *, vendors: bool = False, progress: Progress = quietly
) -> shapes.AuthorOut | NeedsInput:
    """Newest first; all of them unless there is a `limit`. `org_name` and `instrument_id` narrow the list."""
    if unclear := unclear_selector("author-reports", request):
        return unclear
    now = market_now()
    warnings = _caught_up(now, vendors, progress)
    if isinstance(record := chosen_analyst("author-reports", request, now), NeedsInput):
        return record
    bylines = reading.known_bylines(now).filter(analyst=record.pk)
    if request.org_name:
        bylines = bylines.filter(report__firm__in=reading.firms_matching(record.pk, request.org_name, now))
    if code := request.instrument_id.upper():
        bylines = bylines.filter(
            Q(report__symbol=typed_symbol(code) or code) | Q(report__symbol__startswith=f"{code}.")
        )
    page = bylines[request.offset : request.limit and request.offset + request.limit]
    return shapes.AuthorOut(
        action="author-reports",
        as_of=now,
        warnings=warnings,
        researcher=shapes.score_row(record),
        total=bylines.count(),
        reports=shapes.reports_out(reading.lines(page, now)),
    )


def reports(request: ReportsRequest) -> shapes.AuthorOut | NeedsInput:
    """One page of `author_reports`."""
    return author_reports(request.model_copy(update={"limit": request.limit or PAGE_OF_REPORTS}))


def detail(request: AuthorRequest) -> shapes.DetailOut | NeedsInput:
    now = market_now()
    warnings = _caught_up(now, False, quietly)
    if isinstance(record := chosen_analyst("detail", request, now), NeedsInput):
        return record
    return shapes.DetailOut(action="detail", as_of=now, warnings=warnings, detail=shapes.score_row(record))


def _caught_up(now: datetime, vendors: bool, progress: Progress, *symbols: str) -> list[str]:
    """The gaps that a reader should know of."""
    if vendors or sync.tape_has_moved(now):
        sync.sync_ratings(now, symbols, progress=progress)
    gaps = sync.gaps()
    if unknown := reading.unknown_ratings(now):
        gaps.append(f"Listed but not scored, because the rating is unknown: {words.listed(unknown)}.")
    return gaps


def sync_now(request: SyncRequest, progress: Progress = quietly) -> SyncOut:
    symbols = [sync.symbol_to_sync(text) for text in request.symbols]
    stored = sync.sync_ratings(
        market_now(), symbols, a_shares_since=request.a_shares_since, force=True, progress=progress
    )
    return SyncOut(**sync.summary(stored))


def queue_sync(request: SyncRequest) -> SyncStatus:
    symbols = [sync.symbol_to_sync(text) for text in request.symbols]
    sync.check_a_shares(request.a_shares_since, market_now())
    return sync_status(queue_sync_job(symbols, request.a_shares_since).pk)


def sync_status(pk: int) -> SyncStatus:
    if job := Job.objects.filter(pk=pk, kind="analysts").first():
        result = SyncOut(**job.result) if job.result else None
        return SyncStatus(id=job.pk, status=job.status, step=job.step, error=job.error, result=result)
    raise NotFoundError("There is no such sync.")


def import_ratings(
    data: bytes, file_name: str, dates: DateOrder | None = None, *, queue: bool = False, progress: Progress = quietly
) -> SyncOut:
    """With `queue`, the closes that score the new reports are fetched by a worker."""
    found, now = read_ratings(data, dates, known_names()), market_now()
    progress(f"Storing {words.count(len(found.reports), 'report')}")
    stored = store_reports(found.reports, FILE, one_line(PurePath(file_name).name, 200) or "Unnamed file")
    if queue:
        queue_sync_job(force=False)
    else:
        sync.score(now, progress=progress)
        sync.rank(now)
    return SyncOut(**sync.summary(stored) | {"skipped": found.skipped})


def remove_import(file_name: str) -> int:
    """Take back the reports that a file added. Returns how many."""
    if not (count := remove_file(file_name)):
        raise NotFoundError(f"No report came from a file called “{one_line(file_name, 80)}”.")
    now = market_now()
    rescore(undecided(), now)
    sync.rank(now)
    return count
