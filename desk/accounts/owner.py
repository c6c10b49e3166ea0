"""The owner: the first account, and the one that a desk is never without."""

from django.contrib.auth.models import User
from django.utils.crypto import constant_time_compare, salted_hmac

SAMPLE_USER = "visitor"
OWNER = {"is_active": True, "is_staff": True, "is_superuser": True}
LAST_OWNER = "The desk needs one account that is active, staff and a superuser. Give another account all three first."


def setup_token() -> str | None:
    """Derived from the desk's secret, and good only until the first account exists."""
    return None if User.objects.exists() else salted_hmac("owner", "set-up", algorithm="sha256").hexdigest()[:40]


def is_setup_token(given: str) -> bool:
    token = setup_token()
    return token is not None and constant_time_compare(given, token)


def is_last_owner(accounts: list[int]) -> bool:
    """Whether, without these accounts, nobody could manage the desk."""
    owners = set(User.objects.filter(**OWNER).values_list("pk", flat=True))
    return bool(owners) and owners <= set(accounts)


def sample_visitor() -> User:
    """The sample desk's one account. It has no password."""
    return User.objects.filter(username=SAMPLE_USER).first() or User.objects.create_superuser(SAMPLE_USER)
