"""What the Research hub's tabs share: a book, and the Regime strip above them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from desk.web.frame import frame_of
from research.books.kept import kept
from research.books.models import Book
from research.market.models import Instrument
from research.market.regime import RULE, Regime, regime_at

Tab = Callable[[HttpRequest, Book], dict[str, Any] | HttpResponseBase]


def hub_page(template: str) -> Callable[[Tab], Callable[[HttpRequest], HttpResponseBase]]:
    """The view returns its tab's context, or a response of its own."""

    def decorate(tab: Tab) -> Callable[[HttpRequest], HttpResponseBase]:
        def view(request: HttpRequest) -> HttpResponseBase:
            book, now = frame_of(request).book, frame_of(request).now
            if book is None:
                return no_book(request)
            context = tab(request, book)
            if isinstance(context, HttpResponseBase):
                return context
            shared = {"book": book, "regime": _regime(book, now), "regime_rule": RULE}
            return render(request, template, shared | context)

        return view

    return decorate


@kept
def _regime(book: Book, now: datetime) -> Regime:
    return regime_at(now, Instrument.objects.filter(positions__book=book))


def no_book(request: HttpRequest) -> HttpResponse:
    return render(request, "research/no_book.html")
