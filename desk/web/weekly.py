"""The weekly review's page."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from desk.delivery.models import Destination, Topic
from desk.web.frame import frame_of
from research.books.models import Book
from research.core.errors import InputError
from researchers.briefing.weekly import Week, weekly_review

MOST_WEEKS_BACK = 156


@require_safe
def weekly_page(request: HttpRequest, book_id: int) -> HttpResponse:
    book, now = frame_of(request).open(get_object_or_404(Book, pk=book_id)), frame_of(request).now
    typed = request.GET.get("back", "0")
    if not (typed.isdecimal() and len(typed) < 4 and (back := int(typed)) <= MOST_WEEKS_BACK):
        raise InputError(f"A weekly review goes back 0 to {MOST_WEEKS_BACK} weeks.")
    week = Week.last_of(book, now - timedelta(weeks=back))
    context = {
        "book": book,
        "week": week,
        "report": weekly_review(book, week, now),
        "back": back,
        "has_earlier": back < MOST_WEEKS_BACK,
        "is_delivered": any(Topic.WEEKLY in each.topics for each in Destination.objects.all()),
    }
    return render(request, "review/weekly.html", context)


urlpatterns = [path("books/<int:book_id>/week/", weekly_page, name="weekly_review")]
