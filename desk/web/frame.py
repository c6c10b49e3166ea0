"""What every page has around it: the book, the clock and the side bar."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

from research.books.models import Book
from research.core import clock
from research.market.clock import desk_state
from research.market.models import DeskState

# The label, the route, and the letter that follows `g`.
SECTIONS = (
    ("Desk", "desk", "d"),
    ("Review", "review", "v"),
    ("Research", "research", "r"),
    ("Documents", "documents", "o"),
    ("Consult", "consult", "c"),
    ("Check", "check", "h"),
    ("Deep research", "studies", "e"),
    ("Topics", "topics", "t"),
    ("Analysts", "analysts", "a"),
    ("Researcher", "researcher", "u"),
    ("Sources", "sources", "s"),
)


@dataclass
class PageFrame:
    request: HttpRequest

    @cached_property
    def state(self) -> DeskState:
        return desk_state()

    @cached_property
    def now(self) -> datetime:
        return self.state.market_time or clock.wall_now()

    @cached_property
    def books(self) -> list[Book]:
        return list(Book.objects.all())

    @property
    def named_id(self) -> str:
        """The book that the request names: in its path, its form or its query."""
        match = self.request.resolver_match
        if match and match.route.startswith("books/<int:"):
            return str(next(iter(match.kwargs.values())))
        return self.request.POST.get("book") or self.request.GET.get("book", "")

    @cached_property
    def named_book(self) -> Book | None:
        return self._book_with(self.named_id)

    @property
    def book(self) -> Book | None:
        """The one that is named, else the one that this browser last had open, else the first."""
        last = self._book_with(self.request.COOKIES.get(book_cookie(), ""))
        return self.named_book or last or next(iter(self.books), None)

    def open(self, book: Book) -> Book:
        """For the page of something that belongs to a book."""
        self.named_book = book
        return book

    @property
    def book_query(self) -> str:
        """What a link adds to stay in this book, whatever another tab has opened since."""
        return f"?book={self.book.pk}" if self.book and len(self.books) > 1 else ""

    @property
    def and_book(self) -> str:
        """The same, for a link that has a query already."""
        return self.book_query.replace("?", "&")

    @property
    def sections(self) -> list[tuple[str, str, str, bool]]:
        path = self.request.path
        return [
            (label, url + self.book_query, key, path == url or (url != "/" and path.startswith(url)))
            for label, route, key in SECTIONS
            if (url := reverse(route))
        ]

    def _book_with(self, pk: str) -> Book | None:
        return next((book for book in self.books if str(book.pk) == pk), None)


def book_cookie() -> str:
    return f"{settings.SESSION_COOKIE_NAME}_book"


def frame_of(request: HttpRequest) -> PageFrame:
    found: PageFrame = request.__dict__.setdefault("frame", PageFrame(request))
    return found


def frame(request: HttpRequest) -> dict[str, PageFrame]:
    return {"frame": frame_of(request)}


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def user_of(request: HttpRequest) -> User:
    """Every page but the sign-in has one."""
    return cast(User, request.user)


def require_staff(request: HttpRequest) -> None:
    if not request.user.is_staff:
        raise PermissionDenied


def back(request: HttpRequest, otherwise: str = "/") -> HttpResponse:
    """To the page that a form was on."""
    return redirect(_if_ours(request, request.POST.get("next") or page_before(request, "")) or otherwise)


def page_before(request: HttpRequest, otherwise: str = "/") -> str:
    return _if_ours(request, request.headers.get("Referer", "")) or otherwise


def _if_ours(request: HttpRequest, address: str) -> str:
    return address if url_has_allowed_host_and_scheme(address, {request.get_host()}) and "/" in address else ""


def page_of(request: HttpRequest, rows: Any, size: int = 50, parameter: str = "page") -> Page:
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def attachment(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})
