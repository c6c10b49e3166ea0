"""The admin of accounts. A new account or a new password would be a way round the code, so each asks for it."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from desk.accounts import codes
from desk.accounts.access import record_revocations
from desk.accounts.owner import LAST_OWNER, OWNER, is_last_owner
from research.admin import ReadOnly
from research.core import clock
from research.core.errors import RefusedError

UNLOCKED_FOR = timedelta(minutes=5)
_SESSION_KEY = "accounts_unlocked_until"


def _is_unlocked(request: HttpRequest) -> bool:
    return bool(request.session.get(_SESSION_KEY, 0) > clock.wall_now().timestamp())


class KeepsAnOwnerForm(UserChangeForm):
    def clean(self) -> None:
        super().clean()
        stays_owner = all(self.cleaned_data.get(name) for name in OWNER)
        if not stays_owner and is_last_owner([self.instance.pk]):
            raise ValidationError(LAST_OWNER)


class GuardedUserAdmin(UserAdmin):
    """Accounts can be read at any time, and changed for a few minutes after the code was given."""

    form = KeepsAnOwnerForm
    change_list_template = "accounts/admin_users.html"
    change_form_template = "accounts/admin_user.html"
    filter_horizontal = ()  # That widget fails screen readers.
    fieldsets = [(None, {"fields": ["username"]}), *list(UserAdmin.fieldsets or ())[1:]]  # No password hash.

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _is_unlocked(request) and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _is_unlocked(request) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _is_unlocked(request) and super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        if is_last_owner([user.pk for user in objs]):
            protected = [*protected, LAST_OWNER]
        return deleted, counts, lacking, protected

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        record_revocations()

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        record_revocations(closing=[obj])
        super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        record_revocations(closing=queryset)
        super().delete_queryset(request, queryset)

    def get_urls(self) -> list[URLPattern]:
        unlock = path("unlock/", self.admin_site.admin_view(self.unlock), name="unlock_accounts")
        return [unlock, *super().get_urls()]

    def unlock(self, request: HttpRequest) -> HttpResponse:
        user, error = User.objects.get(username=request.user.get_username()), ""
        if request.method == "POST":
            try:
                codes.verify(user, request.POST.get("code", ""))
            except RefusedError as refusal:
                error = str(refusal)
            else:
                request.session[_SESSION_KEY] = (clock.wall_now() + UNLOCKED_FOR).timestamp()
                return redirect("admin:auth_user_changelist")
        return render(request, "accounts/unlock.html", {"proof": codes.proof_of(user), "error": error})


class DeviceAdmin(ReadOnly):
    """Takes the place of django-otp's, which shows the secret and its QR code, and lets either be replaced."""

    fields = ["user", "name", "confirmed", "last_used_at", "throttling_failure_count"]
    list_display = ["user", "name", "confirmed", "last_used_at"]
    list_filter = ["confirmed"]
    search_fields = ["user__username"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only along with its account, which needs the code."""
        deleting_users = "/auth/user/" in request.path
        return deleting_users and _is_unlocked(request)
