"""Add, edit and remove the model connections that Settings lists."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from desk.accounts.codes import proof_of
from desk.actions import connections as actions
from desk.web.errors import errors_into
from desk.web.settings import saved, staff_user
from desk.web.settings_forms import ConnectionForm
from research.core.errors import NotFoundError
from research.core.money import trimmed
from researchers.engine.keys import KeyPlace, loose_keys, stored_key
from researchers.engine.llm.presets import PRESETS


def _form(request: HttpRequest, provider: str, initial: dict[str, Any], has_key: bool) -> ConnectionForm:
    proof = proof_of(staff_user(request))
    return ConnectionForm(request.POST or None, proof=proof, preset=PRESETS[provider], has_key=has_key, initial=initial)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    """The provider is chosen before the form opens, so that no field is left over from another."""
    user = staff_user(request)
    loose = next((slot for slot in loose_keys() if slot.name == request.GET.get("stored")), None)
    at_home = (name for name, each in PRESETS.items() if loose and each.url == loose.address)
    if (provider := request.GET.get("provider") or next(at_home, "compatible")) not in PRESETS:
        raise NotFoundError("There is no such provider.")
    preset = PRESETS[provider]
    initial = {"name": next(iter(preset.models), ""), "url": loose.address if loose else preset.url}
    form = _form(request, provider, initial, has_key=bool(loose))
    if form.is_valid():
        with errors_into(form):
            details, code = actions.ConnectionDetails(provider=provider, **form.cleaned_data), form.cleaned_data["code"]
            return saved(request, actions.add_connection(user, details, code, loose_key=loose.name if loose else ""))
    return render(request, "settings/connection.html", {"form": form, "preset": preset})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    user, connection = staff_user(request), actions.find_connection(pk)
    choice = connection.as_choice()
    initial = {name: getattr(choice, name) for name in ("name", "effort", "context_tokens")} | {"url": choice.address}
    initial |= zip(("price_in", "price_out"), map(trimmed, choice.price or ()), strict=False)
    form = _form(request, choice.provider, initial, has_key=bool(stored_key(KeyPlace.of(connection))))
    form.fields["code"].help_text = "Not needed for a model with a lower listed price, a lower effort or the window."
    if form.is_valid():
        with errors_into(form):
            details = actions.ConnectionDetails(provider=choice.provider, **form.cleaned_data)
            return saved(request, actions.edit_connection(user, pk, details, form.cleaned_data["code"]))
    context = {"form": form, "preset": choice.preset, "connection": connection}
    return render(request, "settings/connection.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    return saved(request, actions.remove_connection(staff_user(request), pk))


@require_POST
def forget_key(request: HttpRequest) -> HttpResponse:
    return saved(request, actions.forget_key(staff_user(request), request.POST.get("stored", "")))


urlpatterns = [
    path("researcher/settings/connections/new/", add, name="add_connection"),
    path("researcher/settings/connections/<int:pk>/", edit, name="edit_connection"),
    path("researcher/settings/connections/<int:pk>/remove/", remove, name="remove_connection"),
    path("researcher/settings/keys/forget/", forget_key, name="forget_key"),
]
