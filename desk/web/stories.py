"""Stories on the Desk and on a symbol's page."""

from datetime import date, datetime, timedelta
from typing import Any

from django.http import HttpRequest

from desk.web.feed import feed_rows
from research.books.valuation import Valuation
from research.core.charts import Mark
from research.core.clock import end_of
from research.feed.browse import browse, without_comment
from research.feed.models import StoryKind
from research.feed.stories import pull_on, top_stories
from research.feed.story import Story
from research.market.models import Instrument

ON_THE_DESK, ON_A_SYMBOL, ON_A_CHART = 4, 24, 8
_WORTH_A_LINE = 0.9


def for_the_desk(valuation: Valuation) -> list[Story]:
    """Since the last session opened, so that what broke after the morning's brief is there too."""
    now, calendar, weights = valuation.now, valuation.calendar, valuation.weights
    since = calendar.open_at(calendar.last_completed(now))
    stories = top_stories([each.instrument for each in valuation.histories.values()], weights, since, now, ON_THE_DESK)
    return [story for story in stories if pull_on(story.between(since) or story, weights) >= _WORTH_A_LINE]


def symbol_context(request: HttpRequest, instrument: Instrument, now: datetime) -> dict[str, Any]:
    wanted = without_comment(browse(now, [instrument]))
    return feed_rows(request, wanted, list(wanted[:ON_A_SYMBOL]))


def chart_marks(instrument: Instrument, first: date, now: datetime) -> list[Mark]:
    """The major stories, each on the first session that could react. Results have a mark of their own."""
    since, symbol = end_of(first - timedelta(days=1)), instrument.symbol
    return [
        Mark(min(instrument.calendar.next_to_close(story.first_at), now.date()), story.headline, "strong", "S")
        for story in top_stories([instrument], {symbol: 1}, since, now, ON_A_CHART)
        if story.is_major and story.kind != StoryKind.RESULTS
    ]
