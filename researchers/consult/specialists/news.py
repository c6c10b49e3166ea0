"""News: the weightiest stories of a span, each told once. A question on a topic is looked up."""

from datetime import datetime, timedelta

from research.core import words
from research.core.calendar import calendar_for
from research.core.clock import end_of
from research.facts import NoFactError
from research.feed.models import Item, Kind
from research.feed.reading import due_in_words, scheduled
from research.feed.stories import for_book, stories_about, stories_of
from research.feed.story import Story
from research.language.periods import Frame, span_in_words
from research.market.models import Instrument
from research.sync import kinds
from research.sync.gaps import absence
from research.sync.refresh import refresh
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.lookup.telling import look_up
from researchers.consult.specialists import moves, stories
from researchers.consult.tasks import asks_why_it_moved

USUAL_DAYS, TOLD, LISTED = 7, 3, 5


def gather(inquiry: Inquiry, found: Findings) -> None:
    question = inquiry.question
    if inquiry.listings and (asks_why_it_moved(question) or (question.has(Ask.HAPPENED) and question.says("stock"))):
        return moves.explain(inquiry, found)
    if question.has(Ask.WHEN) and question.says("fed", "fomc") and not question.says("last", "did", "was"):
        return _tell_next_meeting(inquiry, found)
    on_topic = None if inquiry.others else look_up(inquiry)
    if on_topic:
        found.add(on_topic)
    if not on_topic or (on_topic.is_empty and (inquiry.subjects or question.is_ours)):
        _tell_stories(inquiry, found, is_all_there_is=not on_topic)
    return None


def _tell_stories(inquiry: Inquiry, found: Findings, *, is_all_there_is: bool) -> None:
    inquiry.fetch(kinds.PRICES, kinds.HEADLINES, kinds.WIRE, kinds.FILINGS)
    question, (since, until) = inquiry.question, _span(inquiry)
    if since >= until:
        return found.lack(f"That is after {words.day(inquiry.now, year=True)}, so there is no news of it yet.")
    if is_all_there_is:
        first, last = (since + timedelta(seconds=1)).date(), inquiry.period.end or inquiry.facts.today
        found.reads("stories")
        found.covers(span_in_words(first, min(until.date(), last)))
        if inquiry.listings and question.has(Ask.HAPPENED):
            moves.tell_the_move(inquiry, found)
    companies: list[Instrument | None] = [*inquiry.companies]
    for instrument in companies or [None]:
        stories.fetch_span(instrument, since, until, inquiry.now)
        every = _stories(inquiry, [instrument] if instrument else [], since, until)
        if not every:
            found.lack(_why_none(inquiry, instrument))
        told = TOLD if is_all_there_is else 0  # They are no answer to a question on something else.
        for story in every[:told]:
            stories.tell_story(story, instrument, found)
        found.listed += [inquiry.evidence.show_item(each.lead) for each in every[told : told + LISTED]]
    return None


def _why_none(inquiry: Inquiry, instrument: Instrument | None) -> str:
    if instrument and not instrument.mentions.exists():
        return absence(kinds.HEADLINES, instrument)
    name = "the book" if inquiry.question.is_ours else "the market"
    name = inquiry.facts.subject(instrument.symbol).name if instrument else name
    return f"The desk has no stories on {name} for that span."


def _tell_next_meeting(inquiry: Inquiry, found: Findings) -> None:
    refresh([], inquiry.now, [kinds.MACRO])
    found.reads("the Fed's next meeting")
    due = [each for each in scheduled([], inquiry.now, inquiry.now + timedelta(days=366)) if "FOMC" in each.title]
    if not due:
        raise NoFactError("The desk knows of no coming meeting of the Fed.")
    found.say(f"{due_in_words(due[0])}.", None, [inquiry.evidence.show_item(due[0])])


def _span(inquiry: Inquiry) -> tuple[datetime, datetime]:
    """ "Today" and "overnight" run from the last close."""
    period, today = inquiry.period, inquiry.facts.today
    if period.frame is Frame.LIVE or period.start == today:
        calendar = calendar_for()
        return calendar.close_at(calendar.last_completed(end_of(today - timedelta(days=1)))), inquiry.now
    days = period.count * 7 // 5 + 1 if period.frame is Frame.SESSIONS else USUAL_DAYS
    start = period.start or today - timedelta(days=days)
    return end_of(start - timedelta(days=1)), min(inquiry.now, end_of(period.end or today))


def _stories(inquiry: Inquiry, companies: list[Instrument], since: datetime, until: datetime) -> list[Story]:
    """The weightiest first, as they stood at the span's end. Comment comes after events."""
    if companies:
        return stories_about(companies, since, until, events_only=False)
    if inquiry.question.is_ours:
        weights = {symbol: float(inquiry.facts.held[symbol].weight or 0) for symbol in inquiry.members}
        return for_book(stories_about(inquiry.instruments, since, until), weights, since)
    items = Item.objects.filter(kind=Kind.HEADLINE, at__gt=since, at__lte=until, importance__gt=0)
    every = {story.id: story for story in stories_of(items.order_by("-at")[:500], until).values()}
    return sorted(every.values(), key=lambda story: -story.weight)
