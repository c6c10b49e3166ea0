"""The stories that a brief may tell: what is new in its window, less what an earlier brief has told."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from research.books.valuation import Valuation
from research.briefs.models import BriefKind, BriefSource
from research.feed.grouping import LONGEST
from research.feed.stories import pull_on
from research.feed.story import Story

Told = dict[int | None, datetime]  # By item, when a brief last cited it.
_STILL_NEW = timedelta(hours=24)  # An untold story's reports from this long before the window count with it.


@dataclass(frozen=True)
class BookStory:
    story: Story  # Only as much of it as there is to tell.
    symbols: list[str]  # The book's names that it is about, the main one first.
    pull: float
    told_at: datetime | None = None  # When a brief last told it, if this is a development.


def news_for(valuation: Valuation, told: Told, stories: list[Story], since: datetime) -> tuple[list[BookStory], int]:
    """The weightiest first, and how many more were told before and have not developed."""
    found, repeats = [], 0
    for whole in stories:
        if not (fresh := whole.between(since)) or not fresh.is_event:
            continue
        told_at = max((told[item.pk] for item in whole.items if item.pk in told), default=None)
        story = whole.development_since(told_at) if told_at else whole.between(since - _STILL_NEW)
        if story is None:
            repeats += 1
        elif symbols := [each for each in story.symbols if each in valuation.weights]:
            pull = pull_on(story, valuation.weights)
            if told_at and story.best[0].is_denial:  # It matters as much as what it denies.
                pull = max(pull, pull_on(whole, valuation.weights))
            elif not told_at:
                pull = (pull + pull_on(fresh, valuation.weights)) / 2
            found.append(BookStory(story, symbols, pull, told_at))
    return sorted(found, key=lambda each: -each.pull), repeats


def told_before(valuation: Valuation, kind: str) -> Told:
    """A brief that is asked for again before the next close tells the same stories again."""
    now, calendar = valuation.now, valuation.calendar
    until = now if kind == BriefKind.MIDDAY else calendar.close_at(calendar.last_completed(now))
    cited = BriefSource.objects.filter(brief__book=valuation.book, brief__as_of__gt=now - LONGEST)
    return dict(cited.filter(brief__as_of__lt=until).order_by("brief__as_of").values_list("item_id", "brief__as_of"))
