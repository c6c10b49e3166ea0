"""The leaderboard, and the pages of one stock, one analyst and one report."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from desk.actions.analyst_choices import chosen_analyst, chosen_horizon, chosen_stock
from desk.actions.analyst_shapes import AuthorRequest, NeedsInput, RankRequest, StockRequest
from desk.web import analyst_data
from desk.web.frame import frame_of, page_of
from research.analysts import reading, standings, workings
from research.analysts.consensus import consensus_of
from research.analysts.exchanges import BENCHMARKS
from research.analysts.models import Report
from research.analysts.plot import ratings_on_price
from research.analysts.scores import SMALL_SAMPLE, SPANS, AnalystRecord, ranked
from research.core.text import storable
from research.market.history import history_of
from research.market.models import Instrument

ON_A_SYMBOL_PAGE = 8
RANKINGS = {"total": "Overall", **SPANS}


def _asked(request: HttpRequest, *names: str) -> dict[str, Any]:
    return {name: storable(request.GET[name]) for name in names if request.GET.get(name, "").strip()}


def _question(request: HttpRequest, needs: NeedsInput) -> HttpResponse:
    return render(request, "analysts/question.html", {"needs": needs})


def _ranking(request: HttpRequest, asked: RankRequest, rank_by: str, records: list[AnalystRecord]) -> dict[str, Any]:
    group, members = reading.in_group(records, asked.group)
    page = page_of(request, ranked(members, rank_by, asked.min_reports), min(asked.limit, 100))
    return {
        "page": page,
        "rows": [{"record": each, "score": each.score(rank_by)} for each in page],
        "rank_by": rank_by,
        "rankings": RANKINGS,
        "min_reports": asked.min_reports,
        "group": group,
        "members": members,
        "both_groups": len({each.is_firm for each in records}) > 1 or (records and not members),
        "small_sample": SMALL_SAMPLE,
    }


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    now = frame_of(request).now
    asked = RankRequest(**{"limit": 25} | _asked(request, *RankRequest.model_fields))
    if isinstance(rank_by := chosen_horizon("rank", asked), NeedsInput):
        return _question(request, rank_by)
    records = standings.records(now)
    context = _ranking(request, asked, rank_by, records) | analyst_data.freshness(now)
    return render(
        request,
        "analysts/rank.html",
        context | {"anyone": bool(records), "pooled": workings.pooled(context["members"])},
    )


@require_safe
def stock(request: HttpRequest) -> HttpResponse:
    now = frame_of(request).now
    asked = StockRequest(**_asked(request, *StockRequest.model_fields))
    if isinstance(rank_by := chosen_horizon("stock-reports", asked), NeedsInput):
        return _question(request, rank_by)
    if isinstance(found := chosen_stock("stock-reports", asked), NeedsInput):
        return _question(request, found)
    records = reading.covering(found.symbol, now)
    context = _ranking(request, asked, rank_by, records) | analyst_data.freshness(now)
    latest = reading.latest_on(found.symbol, context["page"], now, 10)
    for row in context["rows"]:
        row["on_stock"] = latest[row["record"].pk]
    context |= {
        "stock": found,
        "anyone": bool(records),
        "consensus": consensus_of(found.symbol, now),
        "has_page": Instrument.objects.filter(symbol=found.symbol).exists(),
    }
    return render(request, "analysts/stock.html", context)


@require_safe
def find(request: HttpRequest) -> HttpResponse:
    asked = AuthorRequest(**_asked(request, *AuthorRequest.model_fields))
    if isinstance(found := chosen_analyst("author-reports", asked, frame_of(request).now), NeedsInput):
        return _question(request, found)
    return redirect("analyst", found.author_id)


@require_safe
def analyst(request: HttpRequest, author_id: str) -> HttpResponse:
    now = frame_of(request).now
    if isinstance(record := chosen_analyst("author-reports", AuthorRequest(author_id=author_id), now), NeedsInput):
        return render(request, "analysts/question.html", {"needs": record}, status=404)
    shares, bylines = workings.by_stock(record, now), reading.known_bylines(now).filter(analyst=record.pk)
    chosen = next((each.symbol for each in shares if each.symbol == request.GET.get("symbol")), None)
    plotted = chosen or shares[0].symbol
    page = page_of(request, bylines.filter(report__symbol=chosen) if chosen else bylines, 25)
    context = {
        "record": record,
        "firms": reading.firms_of(record.pk, now),
        "shares": [each for place, each in enumerate(shares) if place < 30 or each.symbol == chosen],
        "without_best": workings.without_best_stock(record, shares),
        "unpriced": workings.unpriced_count(record, now),
        "main_sector": workings.main_sector(shares),
        "chosen": chosen,
        "plotted": plotted,
        "chart": ratings_on_price(record, plotted, now),
        "page": page,
        "lines": reading.lines(page, now),
    }
    return render(request, "analysts/analyst.html", context)


@require_safe
def report(request: HttpRequest, pk: int) -> HttpResponse:
    now = frame_of(request).now
    found = get_object_or_404(Report.objects.known(now), pk=pk)
    bylines = list(found.bylines.select_related("analyst").order_by("analyst__name"))
    context = {
        "report": found,
        "authors": list(zip((each.analyst for each in bylines), reading.lines(bylines, now), strict=True)),
        "steps": workings.steps_of(found, now),
        "benchmark": BENCHMARKS.get(found.benchmark),
    }
    return render(request, "analysts/report.html", context)


def symbol_context(instrument: Instrument, now: datetime) -> dict[str, Any]:
    """For `analysts/on_symbol.html`. Those with the best records come first."""
    members = reading.in_group(reading.covering(instrument.symbol, now), None)[1]
    if not members:
        return {"coverage": {"symbol": instrument.symbol, "count": 0, "rows": [], "consensus": None}}
    best = ranked(members, "total", 0)[:ON_A_SYMBOL_PAGE]
    latest = reading.latest_on(instrument.symbol, best, now, 1)
    reports, history = [latest[each.pk].latest[0].report for each in best], history_of(instrument, now, 1)
    targets = [each.target and each.target / history.price_factor(each.known_at) for each in reports]
    coverage = {
        "symbol": instrument.symbol,
        "count": len(members),
        "rows": list(zip(best, reports, targets, strict=True)),
        "consensus": consensus_of(instrument.symbol, now),
    }
    return {"coverage": coverage}


urlpatterns = [
    path("analysts/", leaderboard, name="analysts"),
    path("analysts/stock/", stock, name="analysts_stock"),
    path("analysts/find/", find, name="analysts_find"),
    path("analysts/by/<str:author_id>/", analyst, name="analyst"),
    path("analysts/reports/<int:pk>/", report, name="analyst_report"),
    *analyst_data.urlpatterns,
]
