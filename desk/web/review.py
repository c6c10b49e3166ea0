"""Review: how am I doing, and what could hurt?"""

from datetime import date, datetime, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta
from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from desk.actions import book_edits
from desk.actions.review import SectorChange, correct_sector, move_of
from desk.web.book_forms import date_field
from desk.web.errors import errors_into
from desk.web.frame import attachment, back, frame_of
from research.books import export, plots
from research.books.findings import ReviewFindings, look_at
from research.books.holdings_map import holdings_map
from research.books.kept import kept, valued
from research.books.models import Book
from research.books.review import Review
from research.core.symbols import BROAD_MARKET, TECH_MARKET
from research.market.history import history_of
from research.market.instruments import stored_instrument

MOST_NAMES_ON_DESK = 100
WIDE_MAP, NARROW_MAP = (1000, 400), (350, 480)


class PeriodForm(forms.Form):
    since = date_field("From the close of")


class ShockForm(forms.Form):
    shock = forms.CharField(label="If", max_length=24, widget=forms.TextInput({"list": "shocked", "size": 8}))
    move = forms.CharField(label="Moves by, in per cent", max_length=12, widget=forms.TextInput({"size": 8}))


def _periods(review: Review) -> dict[str, date]:
    last, recorded = review.last_close, review.recorded_since
    periods = {
        "Last session": last - timedelta(days=1),
        "1 month": last - relativedelta(months=1),
        "3 months": last - relativedelta(months=3),
        "This year": date(last.year - 1, 12, 31),
        "1 year": last - relativedelta(years=1),
        "3 years": last - relativedelta(years=3),
    }
    return periods | ({"Since first recorded": recorded} if recorded and recorded < last else {})


@kept
def _reviewed(
    book: Book, now: datetime, since: date | None, shock: tuple[str, float] | None
) -> tuple[ReviewFindings, dict[str, Any]]:
    """With its charts."""
    review = Review(book, now, valued(book, now))
    found = look_at(review, since, shock and (stored_instrument(shock[0]), shock[1]))
    charts = _charts(found)
    review.unload()
    return found, charts


def _findings(
    book: Book, now: datetime, period: PeriodForm, what_if: ShockForm
) -> tuple[ReviewFindings, dict[str, Any]]:
    """A mistake in either form is shown on it, beside a review that goes without."""
    since = period.cleaned_data["since"] if period.is_valid() else None
    if since and since > now.date():
        period.add_error("since", "That day is in the future.")
        since = None
    if what_if.is_valid():
        with errors_into(what_if):
            asked = what_if.cleaned_data
            return _reviewed(book, now, since, (asked["shock"], move_of(asked["move"])))
    return _reviewed(book, now, since, None)


def _forms(request: HttpRequest, book: Book) -> tuple[PeriodForm, ShockForm]:
    usual = {"shock": book.benchmark, "move": "-10"}
    return PeriodForm(request.GET), ShockForm(usual | request.GET.dict())


@require_safe
def review_page(request: HttpRequest) -> HttpResponse:
    if (book := frame_of(request).book) is None:
        return redirect("new_book")
    period, what_if = _forms(request, book)
    found, charts = _findings(book, frame_of(request).now, period, what_if)
    review = found.review
    context = {
        "book": book,
        "review": review,
        "found": found,
        "made": found.performance,
        "since": found.asked_since or review.usual_since,
        "periods": _periods(review),
        "period": period,
        "what_if": what_if,
        "shocked": list(dict.fromkeys([book.benchmark, BROAD_MARKET, TECH_MARKET])),
    }
    return render(request, "review/page.html", context | charts)


def _charts(found: ReviewFindings) -> dict[str, Any]:
    made, exposure, risk = found.performance, found.review.exposure, found.review.risk
    held, charts = list(found.review.valuation.histories), dict[str, Any]()
    if made:
        charts["growth"] = plots.growth_chart(made, found.review.book.benchmark)
        charts["drawdown"] = plots.drawdown_chart(made)
        charts["gains"] = plots.bars([(x.symbol, (float(x.amount), x.points)) for x in made.contributions], held)
    if exposure:
        changes = made.changes if made else {}
        charts["wide_map"] = holdings_map(exposure, changes, *WIDE_MAP)
        charts["narrow_map"] = holdings_map(exposure, changes, *NARROW_MAP)
        charts["sectors"] = plots.bars([(each.name, (each.weight,)) for each in exposure.sectors])
        charts["currencies"] = plots.bars([(each.name, (each.weight,)) for each in exposure.currencies])
    if risk:
        charts["risks"] = plots.bars([(each.symbol, (each.share, each.weight)) for each in risk.shares], held, drawn=2)
    if found.shock:
        charts["hardest_hit"] = sorted(found.shock.amounts.items(), key=lambda pair: -abs(pair[1]))[:5]
    return charts


@kept
def against_benchmark(book: Book, now: datetime) -> dict[str, Any]:
    """For the Desk. A large book's year of prices would slow that page, and is left to this one."""
    review = Review(book, now, valued(book, now))
    shown: dict[str, Any] = {"benchmark_move": review.benchmark and history_of(review.benchmark, review.now, 2).move}
    if 0 < len(review.valuation.lines) <= MOST_NAMES_ON_DESK and (
        made := review.performance(max(review.usual_since, review.a_year_ago))
    ):
        is_assumed = review.recorded_since and made.since < review.recorded_since
        shown |= {"made": made, "growth": plots.growth_chart(made, review.book.benchmark), "is_assumed": is_assumed}
    return shown


@require_safe
def review_csv(request: HttpRequest, table: str) -> HttpResponse:
    if table not in export.TABLES or (book := frame_of(request).book) is None:
        raise Http404
    found, _ = _findings(book, frame_of(request).now, *_forms(request, book))
    return attachment(export.as_csv(table, found), f"review-{table}.csv", "text/csv; charset=utf-8")


@require_POST
def set_benchmark(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    book_edits.change_book(book_edits.DetailsChange(book=book.name, benchmark=request.POST.get("benchmark", "")))
    return back(request)


@require_POST
def set_sector(request: HttpRequest) -> HttpResponse:
    change = SectorChange.model_validate({"symbol": ""} | request.POST.dict())
    now = correct_sector(change)
    messages.success(request, f"{change.symbol.upper()} counts under {now.sector}, {now.industry}.")
    return back(request)


urlpatterns = [
    path("review/", review_page, name="review"),
    path("review/<slug:table>.csv", review_csv, name="review_csv"),
    path("review/sector/", set_sector, name="set_sector"),
    path("books/<int:pk>/benchmark/", set_benchmark, name="set_benchmark"),
]
