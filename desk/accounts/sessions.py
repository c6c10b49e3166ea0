"""The browsers in which a member is signed in."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone


def other_sessions(user: User, current_key: str | None) -> list[Session]:
    live = Session.objects.filter(expire_date__gt=timezone.now()).exclude(session_key=current_key)
    return [session for session in live if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
