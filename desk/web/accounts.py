"""Signing in and out, the owner's one-time link, and the sample desk's entry."""

from ipaddress import ip_address
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from desk.accounts.owner import is_setup_token, sample_visitor
from desk.web import own_account
from desk.web.frame import frame_of

_BACKEND = "django.contrib.auth.backends.ModelBackend"


def _may_enter_sample(request: HttpRequest) -> bool:
    """A proxy on this machine connects from loopback too, so a forwarded request does not count."""
    forwarded = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    return frame_of(request).state.is_sample and ip_address(request.META["REMOTE_ADDR"]).is_loopback and not forwarded


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        extra = {"sample": _may_enter_sample(self.request), "has_owner": User.objects.exists()}
        return super().get_context_data(**context) | extra


@login_not_required
@require_POST
def enter_sample(request: HttpRequest) -> HttpResponse:
    if not _may_enter_sample(request):
        raise PermissionDenied
    login(request, sample_visitor(), _BACKEND)
    return redirect("desk")


@login_not_required
def create_owner(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm = UserCreationForm(request.POST or None)
    with transaction.atomic():
        if not is_setup_token(token):
            raise Http404
        if form.is_valid():
            form.instance.is_staff = form.instance.is_superuser = True
            login(request, form.save(), _BACKEND)
            return redirect("desk")
    return render(request, "accounts/create_owner.html", {"form": form})


urlpatterns = [
    path("account/", own_account.account_page, name="account"),
    path("account/elsewhere/", own_account.sign_out_elsewhere, name="sign_out_elsewhere"),
    path("accounts/login/", SignIn.as_view(), name="sign_in"),
    path("accounts/logout/", LogoutView.as_view(), name="sign_out"),
    path("accounts/sample/", enter_sample, name="enter_sample"),
    path("accounts/setup/<token>/", create_owner, name="create_owner"),
]
