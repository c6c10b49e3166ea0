"""The last step of the first five minutes: an optional model key, then the day-one brief."""

from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from desk.accounts.codes import proof_of
from desk.actions import briefs, connections, settings, sources
from desk.web.errors import errors_into
from desk.web.frame import frame_of
from researchers.engine.choice import current_model
from researchers.engine.llm.presets import PRESETS


class SetupForm(forms.Form):
    contact = forms.EmailField(
        label="Your e-mail address, for the SEC",
        required=False,
        help_text="The SEC and the BLS answer only programs that name a contact. Without one there are no filings.",
    )
    provider = forms.ChoiceField(label="Model provider", required=False)
    key = forms.CharField(
        label="Its API key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Optional. Leave it empty to use the built-in Researcher, which is free.",
    )
    code = forms.CharField(
        required=False, strip=False, widget=forms.PasswordInput(), help_text="Needed only with a key."
    )

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request.POST or None, **options)
        hosted = [
            (name, f"{preset.label}: {next(iter(preset.models))}")
            for name, preset in PRESETS.items()
            if preset.models and preset.needs_key
        ]
        cast(forms.ChoiceField, self.fields["provider"]).choices = hosted
        self.fields["code"].label = f"Your {proof_of(cast(User, request.user))}"
        unasked = ["contact"] if frame_of(request).state.tape_folder else []
        unasked += [] if current_model().is_builtin else ["provider", "key", "code"]
        for name in unasked if request.user.is_staff else list(self.fields):
            del self.fields[name]


def model_step(request: HttpRequest) -> HttpResponse:
    if (book := frame_of(request).book) is None:
        return redirect("new_book")
    form = SetupForm(request, initial={"contact": sources.contact()})
    if form.is_valid():
        given = form.cleaned_data
        with errors_into(form):
            if given.get("contact"):
                sources.set_contact(given["contact"])
            if given.get("key"):
                details = connections.ConnectionDetails(provider=given["provider"], key=given["key"])
                connections.add_connection(cast(User, request.user), details, given["code"])
            return redirect("writing", briefs.request_brief(briefs.BriefRequest(book=book.name)).id)
    return render(
        request, "setup.html", {"form": form, "book": book, "model": current_model(), "budget": settings.show_budget()}
    )


urlpatterns = [path("setup/model/", model_step, name="setup_model")]
