"""Tools for the feed."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from research.books.valuation import value_book
from research.core import words
from research.core.text import fenced
from research.feed.browse import browse
from research.feed.models import STORIED
from research.feed.stories import for_book, stories_about
from research.feed.story import Story
from research.reports.evidence import Evidence
from research.sync import kinds
from research.sync.gaps import absence
from researchers.engine.tools.context import ToolContext

Days = Annotated[int, Field(ge=1, le=30)]
Limit = Annotated[int, Field(ge=1, le=30)]


def get_research_feed(
    context: ToolContext,
    symbol: str | None = None,
    kind: Literal["headline", "filing", "earnings", "dividend", "macro", "mover", "rating"] | None = None,
    days: Days = 3,
    limit: Limit = 15,
) -> str:
    """The book's next stories that you have not been shown, weightiest first, optionally of one symbol or kind."""
    valuation, since = value_book(context.required_book(), context.now), context.now - timedelta(days=days)
    names = [context.instrument(symbol)] if symbol else [each.instrument for each in valuation.histories.values()]
    evidence, weights = context.evidence, {each.symbol: 0.0 for each in names} | valuation.weights
    if kind in (None, *STORIED):
        stories = for_book(stories_about(names, since, context.now, events_only=False), weights, since)
        stories = [each for each in stories if not kind or any(item.kind == kind for item in each.items)]
        unseen = [each for each in stories if not evidence.ref_of(each.lead.key)]
        lines, left = [line for each in unseen[:limit] for line in story_lines(each, evidence)], len(unseen) - limit
    else:
        found = browse(context.now, names, kind or "", macro=not symbol).filter(at__gt=since)
        items = [item for item in found if not evidence.ref_of(item.key)]
        lines, left = [evidence.item_line(item) for item in items[:limit]], len(items) - limit
    if not lines:
        return "No further items."
    return fenced("\n".join(lines)) + (f"\n{left} more are left." if left > 0 else "")


def get_news(context: ToolContext, symbol: str, days: Days = 3, limit: Limit = 10) -> str:
    """Stories about one symbol, held or not, weightiest first. Opinion and lists come last."""
    instrument = context.instrument(symbol, kinds.HEADLINES)
    stories = stories_about([instrument], context.now - timedelta(days=days), context.now, events_only=False)
    lines = [line for story in stories[:limit] for line in story_lines(story, context.evidence)]
    return fenced("\n".join(lines)) if lines else absence(kinds.HEADLINES, instrument)


def story_lines(story: Story, evidence: Evidence, others: int = 1) -> list[str]:
    """Its best report with its breadth, any denial, and this many more reports. The caller fences them."""
    breadth = words.count(len(story.publishers), "publisher")
    if story.symbols and story.is_event:
        breadth += f", {story.breadth(story.symbols[0]):.1f}x the name's usual story"
    first = f", first {words.when_known(story.first_at)}" if story.first_at != story.lead.at else ""
    lines = [f"{evidence.item_line(story.lead, story.symbols)} ({story.label}; {breadth}{first})"]
    denial = story.denial if story.denial and story.denial.item != story.lead else None
    if denial:
        lines.append(f"  Denied or corrected: {evidence.item_line(denial.item, story.symbols)}")
    more = [part for part in story.best[1:] if part != denial][:others]
    return lines + [f"  Also: {evidence.item_line(part.item, story.symbols)}" for part in more]
