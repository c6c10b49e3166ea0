"""Issue and check bearer tokens."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256

from django.core.cache import cache
from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from desk.accounts.models import Token
from research.core import clock
from research.core.errors import RefusedError

REQUESTS_A_MINUTE = 600
DOUBLE_CLICK = timedelta(seconds=5)


class TokenError(RefusedError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {"Retry-After": "60"} if status == 429 else {"WWW-Authenticate": "Bearer"}


def _digest(secret: str) -> str:
    """A token is 256 random bits, so a fast hash is enough."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def issue(name: str, can_write: bool, submission: str = "") -> str:
    """`submission` identifies one filled-in form. A browser shows only the reply to the second click of a double
    click, so the same submission, repeated at once, is given the same token."""
    seed, now = submission or secrets.token_urlsafe(32), clock.wall_now()
    try:
        with transaction.atomic():
            Token.objects.create(
                name=name, digest=_digest(_secret(seed, name, now)), can_write=can_write, created_at=now
            )
    except IntegrityError:
        taken = Token.objects.filter(name=name, revoked_at=None, created_at__gt=now - DOUBLE_CLICK).first()
        if taken and taken.digest == _digest(repeated := _secret(seed, name, taken.created_at)):
            return repeated
        raise RefusedError(f"There is already a token called “{name}”. Revoke it, or choose another name.") from None
    return _secret(seed, name, now)


def _secret(seed: str, name: str, created_at: datetime) -> str:
    mixed = salted_hmac("token", f"{seed} {name} {created_at.timestamp()}", algorithm="sha256").digest()
    return f"desk_{urlsafe_base64_encode(mixed)}"


def admit(authorization: str) -> Token:
    """The token in an Authorization header, if it is live and within its rate."""
    scheme, _, secret = authorization.partition(" ")
    token = Token.objects.filter(digest=_digest(secret.strip()), revoked_at=None).first()
    if scheme.lower() != "bearer" or token is None:
        raise TokenError(
            401, "Send a valid token as “Authorization: Bearer TOKEN”. Make one with: desk token create NAME"
        )
    minute = f"requests:{token.digest}:{clock.wall_now():%H%M}"
    cache.add(minute, 0, timeout=120)
    if cache.incr(minute) > REQUESTS_A_MINUTE:
        raise TokenError(429, f"A token may make {REQUESTS_A_MINUTE} requests a minute. Wait, then try again.")
    return token
