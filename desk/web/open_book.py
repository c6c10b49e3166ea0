"""Keep a browser in the book that it has open, and never let another stand in for one that is gone."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh

from desk.web.frame import book_cookie, frame_of, is_htmx

GONE = "That book has been deleted, or never existed. Nothing was changed."
_A_YEAR = 365 * 86400


class OpenBookMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> HttpResponse | None:
        frame = frame_of(request)
        is_page = view.__module__.startswith("desk.web.") and request.user.is_authenticated
        if not is_page or not frame.named_id or frame.named_book:
            return None
        if is_htmx(request):
            messages.error(request, GONE)
            return HttpResponseClientRefresh()
        return render(request, "error.html", {"message": GONE}, status=404)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A cookie, since reading a page writes nothing to the database. A background tab's polling does not count."""
        book = vars(frame_of(request)).get("named_book")
        if book and book.pk and not is_htmx(request):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(book_cookie(), str(book.pk), _A_YEAR, secure=secure, httponly=True, samesite="Lax")
        return response
