"""A symbol's page: what is the story of this name?"""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from desk.web import analysts, corporate_actions, deep, stories, theses
from desk.web.filings import filings_context
from desk.web.frame import frame_of
from desk.web.results import results_context
from research.books.models import Book
from research.books.valuation import line_of
from research.briefs.models import Idea
from research.calls.record import calls_of
from research.companies.models import Profile
from research.companies.statements import Statements
from research.core import words
from research.core.charts import Mark, Series, line_chart
from research.decisions.reading import decisions_of
from research.facts import Facts
from research.facts.changes import growth
from research.facts.metrics.filed import statements_of
from research.feed.models import Item
from research.feed.reading import next_earnings
from research.language.periods import Frame, Period
from research.language.subjects import Subject
from research.market.history import YEAR, History, history_of
from research.market.instruments import stored_instrument
from research.market.models import Instrument

SPANS = {"3m": ("3 months", 63), "1y": ("1 year", YEAR), "3y": ("3 years", 3 * YEAR)}
KEY_LINES = ("revenue", "net_income", "eps")
RECENT_QUARTERS = timedelta(days=550)


@require_safe
def symbol_page(request: HttpRequest, symbol: str) -> HttpResponse:
    book, now, instrument = frame_of(request).book, frame_of(request).now, stored_instrument(symbol)
    span = request.GET.get("span", "") if request.GET.get("span") in SPANS else "1y"
    history = history_of(instrument, now, max(SPANS[span][1], YEAR))
    facts = Facts(now)
    statements = statements_of(facts, instrument, KEY_LINES)
    own = _in_book(book, history) if book else {}
    days, closes = history.days[-SPANS[span][1] :], history.closes[-SPANS[span][1] :]

    def show(value: Decimal | float) -> str:
        return words.price(Decimal(value), instrument.currency)

    marks = [*_marks(history, own), *(stories.chart_marks(instrument, days[0], now) if days else ())]
    description = f"Closes of {instrument}, from {show(closes[0])} to {show(closes[-1])}." if closes else ""
    context = {
        "instrument": instrument,
        "history": history,
        "year_range": history.closes and (min(history.closes[-YEAR:]), max(history.closes[-YEAR:])),
        "chart": line_chart(description, days, [Series("Close", closes)], show, marks=marks),
        "spans": [(key, label, key == span) for key, (label, _) in SPANS.items()],
        "profile": Profile.objects.filter(instrument=instrument).first(),
        "quarters": _quarters(instrument, statements, facts),
        "withheld": [each for each in statements.withheld("revenue") if each.end > now.date() - RECENT_QUARTERS][-1:],
        "next_earnings": next_earnings(instrument, now),
        "book": book,
    }
    return render(
        request,
        "symbol.html",
        context
        | own
        | results_context(instrument, now)
        | filings_context(instrument, now)
        | analysts.symbol_context(instrument, now)
        | corporate_actions.symbol_context(instrument, now)
        | deep.symbol_context(instrument, now)
        | theses.symbol_context(book, instrument, now)
        | stories.symbol_context(request, instrument, now),
    )


def _in_book(book: Book, history: History) -> dict[str, Any]:
    instrument, now = history.instrument, history.now
    ideas = Idea.objects.filter(brief__book=book, brief__as_of__lte=now, instrument=instrument)
    return {
        "line": line_of(book, history),
        "calls": list(calls_of(book, now).filter(instrument=instrument)[:40]),
        "last_split": max((each.effective_at for each in history.splits if each.effective_at <= now), default=None),
        "ideas": list(ideas.select_related("brief", "instrument").order_by("-brief__as_of")[:20]),
        "decisions": list(decisions_of(book, now).filter(instrument=instrument)[:8]),
    }


def _marks(history: History, own: dict[str, Any]) -> Iterator[Mark]:
    instrument, now = history.instrument, history.now
    for call in own.get("calls", ()):
        yield Mark(call.made_at.date(), f"Call: {call}, {call.status_at(now)}", "faint")
    for idea in own.get("ideas", ()):
        yield Mark(idea.brief.as_of.date(), f"Idea: {idea}", "strong", "I")
    filings = Item.objects.filter(filing__instrument=instrument, filing__accepted_at__lte=now, importance__gte=1)
    for title, at in filings.order_by("-filing__accepted_at").values_list("title", "at")[:40]:
        yield Mark(at.astimezone(instrument.calendar.zone).date(), title, "faint", "F")
    for day in instrument.earnings_dates.filter(day__lte=now.date()).values_list("day", flat=True):
        yield Mark(day, f"Earnings, {words.day(day, year=True)}", "main", "E")


def _quarters(instrument: Instrument, statements: Statements, facts: Facts) -> list[dict[str, Any]]:
    revenue, income, eps = map(statements.series, KEY_LINES)
    links = dict(
        instrument.filings.filter(accession__in=[each.accession for each in revenue[-5:]]).values_list(
            "accession", "url"
        )
    )
    return [
        {
            "revenue": figure,
            "growth": _growth(facts, instrument, figure.end),
            "income": next((each for each in income if each.end == figure.end), None),
            "eps": next((each for each in eps if each.end == figure.end), None),
            "url": links.get(figure.accession),
        }
        for figure in reversed(revenue[-5:])
    ]


def _growth(facts: Facts, instrument: Instrument, end: date) -> Decimal | None:
    revenue = facts.get("revenue", Subject((instrument.symbol,), ""), Period(Frame.QUARTER, ends_near=end))
    change = growth(facts, revenue) if revenue else None
    return change.value if change else None


urlpatterns = [path("symbols/<symbol>/", symbol_page, name="symbol"), *corporate_actions.urlpatterns]
