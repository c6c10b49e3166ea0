"""Settings › API tokens."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from desk.actions import tokens
from desk.web.errors import errors_into
from desk.web.frame import require_staff


class TokenForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="What will use it, such as “portfolio agent”.")
    read_only = forms.BooleanField(
        label="Read-only", required=False, initial=True, help_text="It cannot change the desk or spend money."
    )


@never_cache
def tokens_page(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    form, issued = TokenForm(request.POST or None), None
    if form.is_valid():
        # Django masks the CSRF token afresh for each page, so it tells one showing of the form from another.
        submission = f"{request.session.session_key} {request.POST.get('csrfmiddlewaretoken')}"
        with errors_into(form):
            issued, form = tokens.create_token(tokens.NewToken(**form.cleaned_data), submission), TokenForm()
    return render(request, "settings/tokens.html", {"form": form, "issued": issued, "tokens": tokens.list_tokens()})


@require_POST
def revoke(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    tokens.revoke_token(request.POST.get("name", ""))
    return redirect("tokens")


urlpatterns = [
    path("researcher/settings/tokens/", tokens_page, name="tokens"),
    path("researcher/settings/tokens/revoke/", revoke, name="revoke_token"),
]
