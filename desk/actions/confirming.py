"""Ask for the user's code where a change of settings needs it, and log the change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from desk.accounts import codes
from research.core.errors import RefusedError
from researchers.engine import budget
from researchers.engine.changes import ProposedChange, log_change


@contextmanager
def confirmed(user: User, code: str, find_changes: Callable[[], list[ProposedChange]]) -> Iterator[list[str]]:
    """Check the code if a change needs it, then let the caller store the changes, and log them."""
    if not user.is_staff:
        raise RefusedError("Only staff can change the Researcher's settings.")
    guarded, proof = [change.what for change in find_changes() if change.needs_code], ""
    if guarded and not code and user.has_usable_password():
        raise RefusedError(f"Nothing was changed. This needs your {codes.proof_of(user)}: {'; '.join(guarded)}.")
    if guarded:
        with logging_wrong_code(user, "; ".join(guarded)):
            proof = codes.verify(user, code)
    with transaction.atomic():
        budget.lock_limits()
        changes = find_changes()
        if not proof and any(change.needs_code for change in changes):
            raise RefusedError("Someone else has just changed these settings. Look at them, and try again.")
        yield [change.what for change in changes]
        for change in changes:
            log_change(user.username, change.what, proof if change.needs_code else "")


@contextmanager
def logging_wrong_code(user: User, what: str) -> Iterator[None]:
    try:
        yield
    except codes.WrongCodeError:
        log_change(user.username, what, codes.proof_of(user), refused=True)
        raise
