"""News: the stories that bear on the question, each told once."""

from dataclasses import replace
from datetime import datetime, timedelta

from research.companies.names import known_names
from research.core import words
from research.core.calendar import calendar_for
from research.core.clock import end_of
from research.documents.query import topic_words
from research.documents.ranking import best_matches
from research.facts import NoFactError
from research.feed.models import Genre, Item, Kind, StoryKind
from research.feed.reading import due_in_words, scheduled
from research.feed.search import holding
from research.feed.stories import for_book, stories_about, stories_of
from research.feed.story import Story
from research.feed.titles import ideas_in, read_title
from research.language.periods import Frame, span_in_words
from research.language.tokens import stem, stems
from research.market.models import Instrument
from research.sync import kinds
from research.sync.gaps import absence
from research.sync.refresh import refresh
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.specialists import moves, stories
from researchers.consult.tasks import asks_why_it_moved
from researchers.engine.tools.context import ToolContext

USUAL_DAYS, TOPIC_DAYS, FURTHEST_DAYS, TOLD, LISTED = 7, 30, 120, 3, 5
_BY_AN_IDEA, _BY_KIND_ALONE = 0.8, 0.5
_COMMENT = 0.4  # A column has no weight as an event, and may still be the answer.
_ASKING = (Ask.NEWS, Ask.HAPPENED, Ask.CONTINUES, Ask.OURS, Ask.HOLDINGS, Ask.FILLER, Ask.MOST, Ask.WHY, Ask.SAID)
_NO_TOPICS = """buzz word scoop chatter catch fill markets financial related significant major interesting fresh missed
earlier exposure hit hits affect affects hurt mean matter""".split()


def gather(inquiry: Inquiry, found: Findings) -> None:
    question = inquiry.question
    if inquiry.listings and (asks_why_it_moved(question) or (question.has(Ask.HAPPENED) and question.says("stock"))):
        return moves.explain(inquiry, found)
    if question.has(Ask.WHEN) and question.says("fed", "fomc") and not question.says("last", "did", "was"):
        return _tell_next_meeting(inquiry, found)
    inquiry.fetch(kinds.PRICES, kinds.HEADLINES, kinds.WIRE, kinds.FILINGS)
    is_combined = bool(inquiry.others)
    topic = (
        []
        if is_combined
        else [word for word in topic_words(question.words_without(*_ASKING)) if word not in _NO_TOPICS]
    )
    if question.is_of_a_relation and len(inquiry.listings) == 2:
        inquiry, other = _with_one_company(inquiry)
        topic = [*topic_words(other), *topic]
    since, until = _span(inquiry, _days_for(inquiry, topic))
    if since >= until:
        return found.lack(f"That is after {words.day(inquiry.now, year=True)}, so there is no news of it yet.")
    found.reads(f"stories on “{' '.join(topic)}”" if topic else "stories")
    found.covers(
        span_in_words(
            (since + timedelta(seconds=1)).date(), min(until.date(), inquiry.period.end or inquiry.facts.today)
        )
    )
    if inquiry.listings and question.has(Ask.HAPPENED) and not topic:
        moves.tell_the_move(inquiry, found)
    companies: list[Instrument | None] = [each for each in inquiry.instruments if inquiry.listings and each.is_company]
    for instrument in companies or [None]:
        stories.fetch_span(instrument, since, until, inquiry.now, " ".join(topic[:2]))
        every = _stories(inquiry, [instrument] if instrument else [], since, until)
        name = (
            inquiry.facts.subject(instrument.symbol).name
            if instrument
            else "the book"
            if question.is_ours
            else "the market"
        )
        if not every:
            has_any = instrument and not instrument.mentions.exists()
            found.lack(
                absence(kinds.HEADLINES, instrument)
                if instrument and has_any
                else f"The desk has no stories on {name} for that span."
            )
            continue
        on_topic = _on_topic(every, topic, question.text)
        if question.says("latest", "newest", "update", "now") and on_topic:
            on_topic = sorted(on_topic[: 2 * TOLD], key=lambda story: (story.is_event, story.last_at), reverse=True)
        if topic and not on_topic:
            found.caveats.append(f"No story on {name} in that span mentions “{' '.join(topic)}”. These are the others.")
        elif on_topic and not any(_bears_on(each, topic, question.text) for each in on_topic[:TOLD]):
            found.caveats.append(
                f"No story on {name} in that span has most of “{' '.join(topic)}”. These come nearest."
            )
        chosen = on_topic or every
        for story in chosen[:TOLD]:
            stories.tell_story(story, instrument, found)
            if on_topic and story is on_topic[0] and question.says("who", "whom", "which", "how"):
                stories.tell_its_opening(story, instrument, found, wants_an_amount=question.says("how"))
        for story in on_topic[:1] if question.has(Ask.WHY) else ():
            stories.tell_the_cause(next(each for each in every if each.id == story.id), instrument, found)
        for story in on_topic[:1] if len(on_topic) < TOLD else ():
            stories.tell_more(story, instrument, TOLD - len(on_topic), found)
        found.listed += [inquiry.evidence.show_item(each.lead) for each in chosen[TOLD : TOLD + LISTED]]
    return None


def is_in_the_headlines(name: str, context: ToolContext) -> bool:
    return holding(Item.objects.happened(context.now), name.split()).exists()


def _with_one_company(inquiry: Inquiry) -> tuple[Inquiry, str]:
    """The stories of the one that is held, or else of the first, are searched for the other as it was typed."""
    pairs = zip(inquiry.listings, inquiry.question.listings, strict=False)
    (subject, _), (_, other) = sorted(pairs, key=lambda pair: pair[0].symbol not in inquiry.facts.held)
    return replace(inquiry, subjects=[subject]), other.text


def _days_for(inquiry: Inquiry, topic: list[str]) -> int:
    """A topic that the last month does not have is looked for further back."""
    if not topic or inquiry.question.periods or not inquiry.listings:
        return TOPIC_DAYS if topic else USUAL_DAYS
    span = _span(inquiry, TOPIC_DAYS)
    for instrument in inquiry.instruments:
        stories.fetch_span(instrument, *span, inquiry.now, " ".join(topic[:2]))
    found = _on_topic(stories_about(inquiry.instruments[:1], *span, events_only=False), topic, inquiry.question.text)
    return TOPIC_DAYS if found and _bears_on(found[0], topic, inquiry.question.text) else FURTHEST_DAYS


def _bears_on(story: Story, topic: list[str], text: str) -> bool:
    """It is the kind of event asked about, or has half the topic's words. One word in four is a coincidence."""
    has = {word for item in story.items for word in stems(f"{item.title} {item.summary}")}
    is_the_kind = any(part.kind == _kind_asked(text) for part in story.reports)
    return is_the_kind or 2 * len(has.intersection(map(stem, topic))) >= len(topic)


def _tell_next_meeting(inquiry: Inquiry, found: Findings) -> None:
    refresh([], inquiry.now, [kinds.MACRO])
    found.reads("the Fed's next meeting")
    due = [each for each in scheduled([], inquiry.now, inquiry.now + timedelta(days=366)) if "FOMC" in each.title]
    if not due:
        raise NoFactError("The desk knows of no coming meeting of the Fed.")
    found.say(f"{due_in_words(due[0])}.", None, [inquiry.evidence.show_item(due[0])])


def _span(inquiry: Inquiry, usual_days: int) -> tuple[datetime, datetime]:
    """ "Today" and "overnight" run from the last close."""
    period, today = inquiry.period, inquiry.facts.today
    if period.frame is Frame.LIVE or period.start == today:
        calendar = calendar_for()
        return calendar.close_at(calendar.last_completed(end_of(today - timedelta(days=1)))), inquiry.now
    days = period.count * 7 // 5 + 1 if period.frame is Frame.SESSIONS else usual_days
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
    items = holding(items, inquiry.question.unlisted.split()).order_by("-at")
    every = {story.id: story for story in stories_of(items[:500], until).values()}
    return sorted(every.values(), key=lambda story: -story.weight)


def _kind_asked(text: str) -> StoryKind | None:
    """By its name, or as a title in these words would be filed. The loosest kinds take in too much to help."""
    named = [each for each in StoryKind if stem(each.value) in stems(text)]
    kind = named[0] if named else read_title(text, known_names()).kind
    return None if kind in (StoryKind.OTHER, StoryKind.PRICE, StoryKind.BUSINESS) else kind


def _on_topic(every: list[Story], topic: list[str], text: str) -> list[Story]:
    """A story is cut to its reports that have the topic's words. One of the kind asked about fits without them."""
    parts = [part for story in every for part in story.parts] if topic else []
    texts = [f"{part.item.title} {part.item.title} {part.item.summary}" for part in parts]
    fit = {parts[place].pk: score for place, score in best_matches(texts, " ".join(topic), 25).items()}
    kind, ideas, scored = _kind_asked(text), ideas_in(text), []
    for part in parts:  # "Upgraded" and "raised to Buy" are one idea.
        if kind and part.genre == Genre.NEWS and ideas.intersection(part.terms.split()):
            fit[part.pk] = max(fit.get(part.pk, 0), _BY_AN_IDEA)
    for story in every if topic else ():
        is_the_kind = any(part.kind == kind for part in story.reports)
        ways = [((_COMMENT + story.weight) * _BY_KIND_ALONE, story)] * is_the_kind
        if (cut := replace(story, parts=[part for part in story.parts if part.pk in fit])).parts:
            best = max(fit[part.pk] for part in cut.parts)
            ways.append((best**2 * (_COMMENT + cut.weight) * (1 + is_the_kind), cut))
        scored += sorted(ways, key=lambda way: way[0])[-1:]
    return [story for _, story in sorted(scored, key=lambda way: -way[0])]
