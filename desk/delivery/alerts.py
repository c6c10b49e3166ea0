"""Major stories on a holding that no brief has told yet. No model is involved."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from research.books.models import Book
from research.books.valuation import ValuedPosition, value_book
from research.briefs.models import BriefSource
from research.core import words
from research.feed.models import StoryItem
from research.feed.stories import top_stories
from research.feed.story import MAJOR, Story
from research.feed.titles import bare_title

NEWS_FOR = timedelta(hours=18)
MOST_AT_ONCE = 5


@dataclass(frozen=True)
class Alert:
    key: str  # The same for every book that holds the name, so that it is sent once.
    at: datetime
    symbol: str
    title: str
    text: str


def alerts(now: datetime) -> Iterator[Alert]:
    for book in Book.objects.all():
        valuation = value_book(book, now)
        held = [line.history.instrument for line in valuation.lines]
        for story in top_stories(held, valuation.weights, now - NEWS_FOR, now, MOST_AT_ONCE):
            line = next((each for each in valuation.lines if story.weight_for(each.symbol) >= MAJOR), None)
            # A denial is news again, even of a story that has been told.
            latest = story.denial or story.best[0]
            items = [latest.item] if story.denial else story.items
            is_told = BriefSource.objects.filter(brief__book=book, brief__as_of__lte=now, item__in=items).exists()
            if line and not is_told:
                key, at = f"story:{story.id}{':denied' * bool(story.denial)}", _broke_at(story)
                yield Alert(
                    key, at, line.symbol, f"{line.symbol}: {bare_title(latest.item.title)}", _text(story, line, book)
                )


def _broke_at(story: Story) -> datetime:
    return story.denial.item.at if story.denial else story.first_at


def _text(story: Story, line: ValuedPosition, book: Book) -> str:
    lines = [f"{story.label}, first reported {words.when_known(story.first_at)}.", _source(story.best[0], story.credit)]
    if story.denial and story.denial != story.best[0]:
        lines.append(f"Denied or corrected: {_source(story.denial, story.denial.origin)}")
    if line.value is not None and line.weight is not None:
        size = f"{words.percent(abs(line.weight))} of {book.name} ({words.money(abs(line.value), book.currency)})"
        lines.append(f"{'The short in ' * (line.quantity < 0)}{line.symbol} is {size}.")
    return "\n".join(lines)


def _source(part: StoryItem, credit: str) -> str:
    return f"“{bare_title(part.item.title)}” ({credit}) {part.item.url}".rstrip()
