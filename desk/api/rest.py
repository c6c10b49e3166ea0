"""The operations as a JSON API with an OpenAPI description."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import Body, NinjaAPI, Path, Query
from ninja.errors import HttpError
from ninja.errors import ValidationError as RequestError
from ninja.security import HttpBearer
from pydantic import ValidationError
from pydantic_core import to_json

from desk.accounts.tokens import TokenError, admit
from desk.api.operations import OPERATIONS, Operation
from research.analysts.fetch import VendorPermissionError
from research.core.errors import DeskError, InputError, NotFoundError, RefusedError
from research.core.shapes import explain, fault_in_words

DESCRIPTION_PATH = "/api/openapi.json"


class Bearer(HttpBearer):
    """This tells OpenAPI of the token. `_guarded` has checked it, before the method, the path or the body."""

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        return True


api = NinjaAPI(title="Research Desk", version="1", auth=Bearer(), docs_url=None, openapi_url=DESCRIPTION_PATH)


def _error(status: int, message: str, headers: dict[str, str] | None = None) -> JsonResponse:
    return JsonResponse({"error": message}, status=status, headers=headers)


def _refusal(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, RequestError):
        return _error(422, " ".join(fault_in_words(fault, fault["loc"][-1:], True) for fault in error.errors[:8]))
    if isinstance(error, ValidationError):
        return _error(422, explain(error, exact_names=True))
    if isinstance(error.__cause__, RequestDataTooBig):
        raise error.__cause__
    if isinstance(error, HttpError):
        return _error(error.status_code, str(error))
    statuses = {VendorPermissionError: 403, InputError: 422, NotFoundError: 404, RefusedError: 409}
    return _error(next((status for kind, status in statuses.items() if isinstance(error, kind)), 400), str(error))


def _view_of(operation: Operation) -> Callable[..., HttpResponse]:
    def view(request: HttpRequest, **given: Any) -> HttpResponse:
        # Written by pydantic, so that the API and the command line give the very same JSON.
        return HttpResponse(to_json(operation.do(*given.values())), "application/json")

    parameters = [inspect.Parameter("request", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    if operation.takes:
        place: Any = Path if "{" in operation.path else Body if operation.writes else Query
        optional = place is Body and not any(field.is_required() for field in operation.takes.model_fields.values())
        default = place(operation.takes() if optional else ...)
        parameters.append(
            inspect.Parameter("given", inspect.Parameter.KEYWORD_ONLY, default=default, annotation=operation.takes)
        )
    view.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return view


def _guarded(view: Callable[..., Any]) -> Callable[..., Any]:
    @login_not_required
    @csrf_exempt
    @wraps(view)
    def guard(request: HttpRequest, *arguments: Any, **named: Any) -> Any:
        try:
            reading_description = request.path == DESCRIPTION_PATH and request.user.is_authenticated
            can_write = not reading_description and admit(request.headers.get("Authorization", "")).can_write
        except TokenError as error:
            return _error(error.status, str(error), error.headers)
        if request.method not in ("GET", "HEAD") and not can_write:
            return _error(403, "This token is read-only.")
        return view(request, *arguments, **named)

    return guard


def _index(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"openapi": DESCRIPTION_PATH})


def _unknown(request: HttpRequest) -> JsonResponse:
    return _error(404, f"There is no such operation. {DESCRIPTION_PATH} lists them.")


for _kind in (DeskError, ValidationError, RequestError, HttpError):
    api.add_exception_handler(_kind, _refusal)
for _each in OPERATIONS:
    (api.post if _each.writes else api.get)(
        _each.path, response=_each.gives, operation_id=_each.name, summary=_each.description, url_name=_each.name
    )(_view_of(_each))

_urls = api.urls
for _pattern in _urls[0]:
    if isinstance(_pattern, URLPattern):
        _pattern.callback = _guarded(_pattern.callback)
urlpatterns = [
    path("", _urls),
    path("api/", _guarded(_index)),
    re_path("^api/", _guarded(_unknown)),
]
