"""Every member's own page: their password, and where they are signed in."""

from django import forms
from django.contrib import messages
from django.contrib.auth import authenticate, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from desk.accounts import codes
from desk.accounts.sessions import other_sessions
from desk.actions import account
from desk.web.frame import user_of
from research.core import words


class PasswordForm(PasswordChangeForm):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(user_of(request), request.POST or None)
        self.request = request
        self.fields["old_password"].label = "Current password"
        self.fields["old_password"].widget.attrs.pop("autofocus")
        self.fields["new_password1"].help_text = "At least 8 characters, not all digits, and not a common password."
        self.fields["new_password2"].label = "New password, again"
        self.fields["new_password2"].help_text = ""

    def clean_old_password(self) -> str:
        """Checked as a sign-in is, so that wrong tries count towards the same pause."""
        given: str = self.cleaned_data["old_password"]
        if not authenticate(self.request, username=self.user.get_username(), password=given):
            raise forms.ValidationError("That is not your current password.")
        return given


@sensitive_post_parameters()
def account_page(request: HttpRequest) -> HttpResponse:
    user, form, session_key = user_of(request), PasswordForm(request), request.session.session_key
    if form.is_valid():
        account.change_password(user, form.cleaned_data["new_password1"], session_key)
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and every other browser is signed out.")
        return redirect("account")
    context = {"form": form, "elsewhere": len(other_sessions(user, session_key)), "enrolled": codes.is_enrolled(user)}
    return render(request, "accounts/account.html", context)


@require_POST
def sign_out_elsewhere(request: HttpRequest) -> HttpResponse:
    count = account.sign_out_elsewhere(user_of(request), request.session.session_key)
    messages.success(request, f"Signed out of {words.count(count, 'other browser')}.")
    return redirect("account")
