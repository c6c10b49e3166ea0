"""Researcher settings: the model, the limits and the code."""

from base64 import b32encode
from collections.abc import Callable
from datetime import timedelta
from textwrap import wrap
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from desk.accounts import codes
from desk.actions import connections
from desk.actions import settings as actions
from desk.actions.schedule import schedule_state
from desk.web.errors import errors_into
from desk.web.frame import require_staff
from desk.web.settings_forms import ConfirmedForm, EnrolmentForm, LimitsForm, SwitchForm
from research.core import clock
from research.core.errors import DeskError
from research.core.money import trimmed
from researchers.engine import budget
from researchers.engine.keys import KeyPlace, loose_keys
from researchers.engine.llm.presets import PRESETS
from researchers.engine.models import SettingChange

ENROL_WITHIN = timedelta(minutes=10)  # A set-up that was left open must not hand the code to whoever comes next.
_PENDING_SECRET = "pending_authenticator"


def staff_user(request: HttpRequest) -> User:
    require_staff(request)
    return cast(User, request.user)


def _forms(request: HttpRequest, in_use: str, proof: str) -> dict[str, ConfirmedForm]:
    """The one that was sent is bound."""
    limits = budget.limits()
    amounts = {name: trimmed(getattr(limits, name)) for name in ("daily_budget_usd", "run_cap_usd")}
    kinds: dict[str, tuple[type[ConfirmedForm], dict[str, Any]]] = {
        "switch": (SwitchForm, {"ref": in_use}),
        "limits": (LimitsForm, {**amounts, "turn_cap": limits.turn_cap}),
        "authenticator": (ConfirmedForm, {}),
    }
    sent = request.POST.get("form")
    return {
        name: kind(request.POST if name == sent else None, proof=proof, initial=initial, auto_id=f"{name}-%s")
        for name, (kind, initial) in kinds.items()
    }


def saved(request: HttpRequest, changed: list[str]) -> HttpResponse:
    messages.success(request, f"Saved: {'; '.join(changed)}." if changed else "Nothing was different.")
    # Without a fragment of its own, a redirect keeps the form's, and the message would be scrolled out of sight.
    return redirect(f"{reverse('settings')}#main")


def _switch(request: HttpRequest, given: dict[str, Any]) -> HttpResponse:
    return saved(request, connections.switch_to(staff_user(request), given["ref"], given["code"]))


def _save_limits(request: HttpRequest, given: dict[str, Any]) -> HttpResponse:
    return saved(request, actions.set_limits(staff_user(request), actions.NewLimits(**given), given["code"]))


def _start_enrolment(request: HttpRequest, given: dict[str, Any]) -> HttpResponse:
    secret = actions.start_enrolment(staff_user(request), given["code"])
    request.session[_PENDING_SECRET] = [secret, (clock.wall_now() + ENROL_WITHIN).timestamp()]
    return redirect("authenticator")


_HANDLERS: dict[str, Callable[[HttpRequest, dict[str, Any]], HttpResponse]] = {
    "switch": _switch,
    "limits": _save_limits,
    "authenticator": _start_enrolment,
}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def settings_page(request: HttpRequest) -> HttpResponse:
    proof, options = codes.proof_of(staff_user(request)), connections.list_options()
    in_use = next(each for each in options if each.in_use)
    forms = _forms(request, in_use.ref, proof)
    for name, form in forms.items():
        if form.is_valid():
            with errors_into(form):
                return _HANDLERS[name](request, form.cleaned_data)
    owned = [
        (KeyPlace.of(each.connection), each.choice.name) for each in options if each.connection and each.has_stored_key
    ]
    context = {
        "forms": forms,
        "proof": proof,
        "choice": in_use.choice,
        "options": options,
        "providers": PRESETS.items(),
        "keys": [*owned, *((slot, "") for slot in loose_keys())],
        "budget": actions.show_budget(),
        "test": actions.last_connection_test(),
        "changes": SettingChange.objects.all()[:12],
    }
    try:
        context["likely"] = actions.likely_brief_cost()
    except DeskError as error:
        context["problem"] = str(error)
    return render(request, "settings/researcher.html", context | {"schedule": schedule_state()})


@require_POST
def test_connection(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    actions.request_connection_test()
    return redirect("settings")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def authenticator(request: HttpRequest) -> HttpResponse:
    import segno

    user, form = staff_user(request), EnrolmentForm(request.POST or None)
    secret, until = request.session.get(_PENDING_SECRET, ("", 0))
    if clock.wall_now().timestamp() > until:
        messages.warning(request, "Setting up an authenticator is open for ten minutes. Start it again below.")
        return redirect("settings")
    if form.is_valid():
        with errors_into(form):
            actions.finish_enrolment(user, secret, form.cleaned_data["code"])
            del request.session[_PENDING_SECRET]
            messages.success(request, "The authenticator is set up. From now on, its code is what raises a limit.")
            return redirect("settings")
    picture = segno.make(codes.enrolment_url(user, secret)).svg_inline(scale=4, light="#fff")
    letters = " ".join(wrap(b32encode(bytes.fromhex(secret)).decode(), 4))
    return render(request, "settings/authenticator.html", {"form": form, "qr": mark_safe(picture), "letters": letters})


urlpatterns = [
    path("researcher/settings/", settings_page, name="settings"),
    path("researcher/settings/test/", test_connection, name="test_connection"),
    path("researcher/settings/authenticator/", authenticator, name="authenticator"),
]
