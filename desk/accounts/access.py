"""Who may get in. A restore brings back the desk's records, but never access that has been taken away since.

Revoked tokens and closed accounts are also listed in a file, since a restore often follows the loss of the database.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import DatabaseError
from django_otp.plugins.otp_totp.models import TOTPDevice
from filelock import FileLock
from pydantic import BaseModel

from desk.accounts.models import Token
from research.core.files import whole_file

_ACCOUNT = ("username", "password", "is_active", "is_staff", "is_superuser", "date_joined")
_DEVICE = ("name", "confirmed", "key", "last_t", "drift")


class Revocations(BaseModel):
    version: int = 1
    tokens: dict[str, datetime] = {}  # By digest.
    accounts: set[str] = set()


@dataclass
class Access:
    revoked: Revocations
    accounts: list[dict[str, Any]] = field(default_factory=list)
    devices: list[dict[str, Any]] = field(default_factory=list)


def record_revocations(closing: Iterable[User] = ()) -> Revocations:
    """Add to the file what the database says now, and the accounts that are about to be deleted."""
    with FileLock(_path().with_suffix(".lock")):
        recorded = Revocations.model_validate_json(_path().read_bytes()) if _path().exists() else Revocations()
        revoked = recorded.model_copy(deep=True)
        with suppress(DatabaseError):
            revoked.tokens |= dict(Token.objects.exclude(revoked_at=None).values_list("digest", "revoked_at"))  # type: ignore[arg-type]
        with suppress(DatabaseError):
            revoked.accounts -= set(map(_identity, User.objects.filter(is_active=True)))
            revoked.accounts |= set(map(_identity, User.objects.filter(is_active=False)))
        revoked.accounts |= set(map(_identity, closing))
        if revoked != recorded:
            with whole_file(_path(), durable=True) as file:
                file.write(revoked.model_dump_json().encode())
    return revoked


def present_access() -> Access:
    """As much as can still be read."""
    revoked = record_revocations()
    try:
        devices = list(TOTPDevice.objects.values("user__username", *_DEVICE))
        return Access(revoked, [dict(each) for each in User.objects.values(*_ACCOUNT)], devices)
    except DatabaseError:
        return Access(revoked)


def reapply(access: Access, *, same_desk: bool) -> None:
    """Give a restored database the present passwords, rights and authenticators."""
    for token in Token.objects.filter(revoked_at=None, digest__in=access.revoked.tokens):
        token.revoked_at = access.revoked.tokens[token.digest]
        token.save(update_fields=["revoked_at"])
    present, restored = {_identity(User(**each)) for each in access.accounts}, list(User.objects.all())
    # An account that is missing from this desk was deleted. One from another desk's backup was never here.
    knows_all = bool(present) and (same_desk or not present.isdisjoint(map(_identity, restored)))
    closed = [
        user.pk
        for user in restored
        if _identity(user) in access.revoked.accounts or (knows_all and _identity(user) not in present)
    ]
    User.objects.filter(pk__in=closed).update(is_active=False)
    for account in access.accounts:
        user, _ = User.objects.update_or_create(username=account["username"], defaults=account)
        TOTPDevice.objects.filter(user=user).delete()
        for device in (each for each in access.devices if each["user__username"] == user.username):
            TOTPDevice.objects.create(user=user, **{name: device[name] for name in _DEVICE})


def _identity(user: User) -> str:
    """Ids are used again after a restore, and a name may pass to someone else."""
    return f"{user.date_joined.timestamp():.0f} {user.username}"


def _path() -> Path:
    return Path(settings.DESK_HOME) / "revoked.json"
