"""Show a DeskError to the person, in place of a server error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh
from pydantic import ValidationError

from desk.web.frame import back, is_htmx, page_before
from research.core.errors import DeskError, NotFoundError
from research.core.shapes import explain
from research.core.storage import storage_fault


def _message(error: DeskError | ValidationError) -> str:
    return explain(error) if isinstance(error, ValidationError) else str(error)


@contextmanager
def errors_into(form: forms.BaseForm) -> Iterator[None]:
    """Put an action's refusal on the form, which is then shown again with what was typed."""
    try:
        yield
    except (DeskError, ValidationError) as error:
        form.add_error(None, _message(error))


class DeskErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, DeskError | ValidationError):
            return None
        if request.method == "POST":
            messages.error(request, _message(error))
            return HttpResponseClientRefresh() if is_htmx(request) else back(request)
        return render(
            request,
            "error.html",
            {"message": _message(error)},
            status=404 if isinstance(error, NotFoundError) else 400,
        )


def _is_for_a_program(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/auto_fin"))


def refusal(request: HttpRequest, heading: str, message: str, status: int, typed: Sequence[str] = ()) -> HttpResponse:
    """For a request that reached no view. It reads neither the body nor the database."""
    if _is_for_a_program(request):
        return JsonResponse({"error": message}, status=status)
    context = {"heading": heading, "message": message, "typed": typed, "page_before": page_before(request)}
    return HttpResponse(render_to_string("refused.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = "The desk does not answer to that name. Add it to DESK_ALLOWED_HOSTS, or set DESK_PUBLIC_URL."
        return HttpResponse(advice, "text/plain", status=400)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        limit = f"{(settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) >> 20} MB of text"
        message = f"A request holds at most {limit}, in {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
        return refusal(request, "That is too large", f"{message} Nothing was changed.", 413)
    return refusal(request, "That request could not be read", "Nothing was changed. Try again from its page.", 400)


def server_error(request: HttpRequest) -> HttpResponse:
    """It reads nothing from the database, which may be the fault."""
    cause = storage_fault(sys.exception())
    status = 503 if cause else 500
    if _is_for_a_program(request):
        return JsonResponse({"error": cause or "The desk hit a fault. The details are in its log."}, status=status)
    return HttpResponse(render_to_string("500.html", {"cause": cause}), status=status)
