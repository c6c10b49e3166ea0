"""Read decisions as of an instant."""

from datetime import datetime

from django.db.models import QuerySet

from research.books.models import Book
from research.core import words
from research.decisions.models import Decision


def decisions_of(book: Book, now: datetime) -> QuerySet[Decision]:
    """Newest first."""
    made = book.decisions.filter(made_at__lte=now).select_related("instrument", "brief", "idea__instrument")
    return made.order_by("-made_at", "-pk")


def describe_decision(decision: Decision) -> str:
    symbol = f" ({decision.instrument})" if decision.instrument else ""
    why = f" Why: {' '.join(decision.why.split())}" if decision.why else ""
    return f"{words.day(decision.made_at, year=True)}{symbol}: {decision.what.rstrip('.')}.{why}"
