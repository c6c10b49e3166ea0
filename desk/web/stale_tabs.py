"""What a browser meets when its page is older than the desk's state: after Back, or after a sign-in has ended."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin

from desk.web.errors import refusal
from desk.web.frame import page_before

_ALREADY_SENT = "This address only receives a form, so there is nothing to show. Nothing was changed."
_PROSE_FIELDS = ("what", "why", "text", "question", "query", "focus")


class SignInFirstMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> HttpResponseRedirect:
        """A form cannot be sent again by a redirect, so signing in leads back to the page that it was on."""
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        return redirect_to_login(page_before(request), self.get_login_url(view_func))


class FreshPagesMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_page = response.get("Content-Type", "").startswith("text/html")
        if is_page and response.status_code == 405:
            explained = refusal(request, "That page is out of date", _ALREADY_SENT, 405)
            explained["Allow"] = response["Allow"]
            return explained
        if is_page and request.method == "GET":
            # Or Back shows the page as it was first sent, without the rating or the pin made on it since.
            response.headers.setdefault("Cache-Control", "no-store")
        return response


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "Nothing was changed. You may have signed in or out in another tab, or cookies may be blocked. "
        "Open the page afresh and try again."
    )
    is_ours = bool(page_before(request, ""))
    typed = [request.POST[name] for name in _PROSE_FIELDS if is_ours and request.POST.get(name)]
    return refusal(request, "That form is out of date", message, 403, typed)
