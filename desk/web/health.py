"""For a service manager or a monitor. It needs no credentials, so it says only what works."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from desk.jobs.leases import workers_are_alive


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        checks = {"database": "ok", "worker": "ok" if workers_are_alive() else "no recent heartbeat"}
    except DatabaseError:
        checks = {"database": "failing", "worker": "unknown"}
    healthy = set(checks.values()) == {"ok"}
    return JsonResponse({"status": "ok" if healthy else "failing", **checks}, status=200 if healthy else 503)


urlpatterns = [path("healthz", health, name="health")]
