"""Put each new item in its story."""

from collections import defaultdict
from datetime import timedelta
from operator import attrgetter

from django.db import transaction

from research.companies.names import known_names
from research.feed.grouping import OPEN_FOR, Grouping
from research.feed.models import Genre, Item, Kind, Mention, StoryItem, StoryKind
from research.feed.publishers import origin_of
from research.feed.subjects import IN_SUMMARY
from research.feed.titles import COMPANY, IDEA, Title, read_title
from research.language.names import Names
from research.market.bulk import update_rows

_BATCH, _BATCH_SPAN = 2000, timedelta(days=30)
_READ = ["story", "origin", "genre", "kind", "direction", "is_denial", "terms"]
# What an 8-K's item reports, and the idea by which headlines would say so.
_FILED = {
    "1.03": (StoryKind.LEGAL, "insolvency"), "4.02": (StoryKind.LEGAL, "insolvency"),
    "3.01": (StoryKind.LEGAL, "insolvency"), "4.01": (StoryKind.LEGAL, "insolvency"),
    "2.02": (StoryKind.RESULTS, "results"), "1.05": (StoryKind.OUTAGE, "breach"),
    "5.01": (StoryKind.DEAL, "purchase"), "2.01": (StoryKind.DEAL, "purchase"),
    "2.05": (StoryKind.MANAGEMENT, "layoffs"), "5.02": (StoryKind.MANAGEMENT, "exit appointment"),
    "1.01": (StoryKind.BUSINESS, "pact"), "3.02": (StoryKind.CAPITAL, "offering"),
}  # fmt: skip


def place_items() -> None:
    """Every item that waits for a story, oldest first. The reading is done before each short write."""
    waiting = StoryItem.objects.filter(story=None).select_related("item__filing").order_by("item__at", "item__key")
    while due := list(waiting[:_BATCH]):
        names, start = known_names(), 0
        while start < len(due):
            batch = [each for each in due[start:] if each.item.at - due[start].item.at <= _BATCH_SPAN]
            _place(batch, names)
            start += len(batch)
        with transaction.atomic():
            update_rows(StoryItem, _READ, list(map(attrgetter(*_READ, "pk"), due)))
        if len(due) < _BATCH:
            return


def _place(batch: list[StoryItem], names: Names) -> None:
    span = (batch[0].item.at - OPEN_FOR, batch[-1].item.at + OPEN_FOR)
    grouping = Grouping()
    placed = StoryItem.objects.filter(item__at__range=span, story__isnull=False, genre=Genre.NEWS).order_by("item__at")
    for story, at, kind, terms in placed.values_list("story", "item__at", "kind", "terms"):
        grouping.add(story or 0, at, Genre.NEWS, kind, terms.split())
    subjects = defaultdict(list)
    mentions = Mention.objects.filter(item__in=[each.pk for each in batch], relevance__gt=IN_SUMMARY)
    for item_id, symbol in mentions.values_list("item_id", "instrument__symbol"):
        subjects[item_id].append(symbol)
    for each in batch:
        item, title = each.item, _read(each.item, names, subjects[each.pk])
        each.origin = origin_of(item.publisher, item.title, item.summary)
        each.genre, each.kind, each.terms = title.genre.value, title.kind.value, " ".join(title.terms)
        each.direction, each.is_denial = title.direction, title.is_denial
        if item.suspicious:  # Text that gives orders must not ride on a real story.
            each.story, each.terms = item.pk, ""
        else:
            each.story = grouping.story_of(item.at, title.genre, title.kind, title.terms) or item.pk
            grouping.add(each.story, item.at, title.genre, title.kind, title.terms)


def _read(item: Item, names: Names, subjects: list[str]) -> Title:
    if item.kind == Kind.HEADLINE:
        return read_title(item.title, names, subjects)
    companies = [COMPANY + symbol for symbol in subjects]
    if item.kind == Kind.RATING:
        said = [term for term in read_title(item.title, names, subjects).terms if term[0] != COMPANY]
        return Title(Genre.NEWS, StoryKind.RATING, (*companies, *said))
    numbers = item.filing.item_numbers if item.filing else ()
    kind, ideas = next((_FILED[number] for number in _FILED if number in numbers), (StoryKind.OTHER, ""))
    if item.filing and item.filing.form in ("10-Q", "10-K", "20-F", "40-F"):
        kind, ideas = StoryKind.RESULTS, "results"
    genre = Genre.NEWS if item.importance >= 1 else Genre.NOTICE
    return Title(genre, kind, (*companies, *(IDEA + idea for idea in ideas.split())))
