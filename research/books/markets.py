"""The exchange whose days and hours a book keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Count

from research.books.models import Book, Position, WatchlistEntry
from research.core.calendar import US, Calendar, calendar_for

_NEVER_CLOSE = ("24/5", "24/7")


def markets_of(books: Iterable[Book]) -> dict[int, list[str]]:
    """By book, the calendar codes of its names: where most are held first, then where most are watched.

    An empty book is left out. One of coins and currencies alone keeps New York's days.
    """
    books = list(books)
    held, watched = _names_by_market(Position, books), _names_by_market(WatchlistEntry, books)
    return {pk: ranked_markets(held[pk], watched[pk]) for pk in {*held, *watched}}


def ranked_markets(held: Counter[str], watched: Counter[str]) -> list[str]:
    codes = {*held, *watched}.difference(_NEVER_CLOSE) or {US}
    return sorted(codes, key=lambda code: (-held[code], -watched[code], code != US, code))


def home_calendar(book: Book) -> Calendar:
    return calendar_for(markets_of([book]).get(book.pk, [US])[0])


def _names_by_market(table: type[Position | WatchlistEntry], books: list[Book]) -> defaultdict[int, Counter[str]]:
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    rows = table.objects.filter(book__in=books).values_list("book", "instrument__calendar_code")
    for pk, code, names in rows.annotate(names=Count("instrument", distinct=True)):
        counts[pk][code] = names
    return counts
