"""Create, list and revoke API tokens."""

from datetime import datetime

from pydantic import Field

from desk.accounts.access import record_revocations
from desk.accounts.models import Token
from desk.accounts.tokens import issue
from research.core import clock
from research.core.errors import NotFoundError
from research.core.shapes import Shape
from research.core.text import one_line


class NewToken(Shape):
    name: str = Field(min_length=1, max_length=80)
    read_only: bool = False


class IssuedToken(Shape):
    name: str
    token: str


class TokenOut(Shape):
    name: str
    can_write: bool
    created_at: datetime
    revoked_at: datetime | None


def create_token(new: NewToken, submission: str = "") -> IssuedToken:
    """The only time that the token itself is seen."""
    name = one_line(new.name, 80)
    return IssuedToken(name=name, token=issue(name, not new.read_only, submission))


def list_tokens() -> list[TokenOut]:
    return [TokenOut.model_validate(token) for token in Token.objects.all()]


def revoke_token(name: str) -> None:
    if not (token := Token.objects.filter(name=one_line(name, 80), revoked_at=None).first()):
        raise NotFoundError(f"There is no live token called “{one_line(name, 80)}”.")
    token.revoked_at = clock.wall_now()
    token.save(update_fields=["revoked_at"])
    record_revocations()
