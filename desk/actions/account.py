"""What a member may do to their own account."""

from django.contrib.auth.models import User

from desk.accounts.sessions import other_sessions


def change_password(user: User, password: str, session_key: str | None) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    sign_out_elsewhere(user, session_key)


def sign_out_elsewhere(user: User, session_key: str | None) -> int:
    sessions = other_sessions(user, session_key)
    for session in sessions:
        session.delete()
    return len(sessions)
