"""Find the stories on a topic, and tell each story once."""

from collections.abc import Collection, Iterable
from datetime import datetime

from research.core import words
from research.documents.query import read_query
from research.feed.models import Item, StoryItem
from research.feed.stories import stories_of
from research.feed.story import Story
from research.feed.titles import bare_title
from research.language.tokens import stems
from research.market.models import Instrument
from research.notes.keywords import Keywords, synonyms, terms_of
from researchers.deep.builtin.answer import SubAnswer
from researchers.deep.builtin.topics import Sought, loosened, names_in
from researchers.deep.drafts import FindingDraft
from researchers.deep.spans import Timespan, day_of
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.news_search import HALF_LIFE, find_news, press_names

_HEADLINES_A_SEARCH, _MOST_WORDINGS = 60, 4
_NEAR_THE_BEST = 0.15


def stories_on(
    context: ToolContext, company: Instrument | None, sought: Sought, span: Timespan, most: int
) -> SubAnswer:
    """Comment is given only where there is no event. Only a name or a phrase is looked for in summaries too."""
    since, until = span.instants(context.now)
    gaps: list[str] = []
    for wording in loosened(sought.topic) if since < until else ():
        keywords, names = Keywords(f"{wording} {sought.required}"), press_names(company) if company else [""]
        queries = [f"{name} {each} {sought.required}" for name in names for each in (wording, *synonyms(wording))]
        searches = [find_news(query, since, until, _HEADLINES_A_SEARCH) for query in queries[:_MOST_WORDINGS]]
        gaps += [each.failure for each in searches if each.failure]
        items = {
            item for each in searches for item in each.items if keywords.match(terms_of(f"{item.title} {item.summary}"))
        }
        for item in sorted((item for item in items if item.suspicious), key=lambda item: item.key):
            context.evidence.show_item(item)  # So that it is reported, though never quoted.
        items = {item for item in items if not item.suspicious and not item.title.endswith("?")}
        in_title = {item for item in items if keywords.match(terms_of(item.title))}
        hits = in_title or (items if names_in(wording) or " " in wording else set())
        stories = by_interest(context, hits, company, until, sought.beside)
        if stories := [story for story in stories if story.is_event] or (stories if in_title else []):
            return SubAnswer([story_told(context, x, hits, with_summary=not in_title) for x in stories[:most]], gaps)
    return SubAnswer(gaps=gaps)


def by_interest(
    context: ToolContext, items: Collection[Item], company: Instrument | None, now: datetime, beside: str = ""
) -> list[Story]:
    """The stories of these items that are yet to be told, less any that are slight beside the first."""
    query = read_query(beside)

    def interest(story: Story) -> float:
        """Widely reported in these items, new, chiefly about the company, and on the rest of the question too."""
        titles = [item.title for item in story.items if item in items]
        voices = story.voices * (len(titles) / len(story.parts)) ** 0.5
        fit = 1 + 2 * max((query.weight_in(" ".join(stems(title))) for title in titles), default=0)
        centrality = story.about.get(company.symbol, 0) ** 2 if company else 1
        return float(voices * fit * centrality * 0.5 ** ((now - story.last_at) / HALF_LIFE))

    stories = untold(context, {story.id: story for story in stories_of(items, now).values()}.values())
    scored = [(interest(story), story) for story in stories if not company or company.symbol in story.symbols]
    scored.sort(key=lambda each: (not each[1].is_event, -each[0], each[1].lead.key))
    return [story for worth, story in scored if not company or worth >= _NEAR_THE_BEST * scored[0][0]]


def headlines_on(company: Instrument, since: datetime, until: datetime) -> tuple[list[Item], list[str]]:
    """Brings those that name the company in that time into the feed. Returns them, and what failed."""
    searches = [find_news(name, since, until, _HEADLINES_A_SEARCH) for name in press_names(company) if since < until]
    return [item for each in searches for item in each.items], [each.failure for each in searches if each.failure]


def untold(context: ToolContext, stories: Iterable[Story]) -> list[Story]:
    """A story counts once, whichever of its headlines was cited."""
    return [story for story in stories if not any(context.evidence.ref_of(item.key) for item in story.items)]


def credit_of(story: Story, part: StoryItem) -> str:
    """`CNBC and 6 more`, led by the publisher whose headline is quoted."""
    others = len(story.publishers) - 1
    return (part.origin or "an unnamed publisher") + (f" and {others} more" if others else "")


def story_told(
    context: ToolContext, story: Story, among: Collection[Item] = (), *, with_summary: bool = False
) -> FindingDraft:
    """A story's usual lead may not mention a topic, so its headline can be chosen from `among`."""
    part = next(part for part in (*story.best, *story.parts) if not among or part.item in among)
    item, who = part.item, credit_of(story, part)
    when = f"On {words.day(item.at, year=True)}, " if item.dated else "Undated: "
    text = f"{when}{who} {'reported' if part in story.reports else 'commented'} “{bare_title(item.title)}”"
    text += f", which begins “{item.summary}”" if with_summary and item.summary else ""
    sources = [context.evidence.show_item(item)]
    if (denial := story.denial) and denial.item.at > item.at:
        text += f", and later came “{denial.item.title}”"
        sources.append(context.evidence.show_item(denial.item))
    return FindingDraft(text=f"{text}.", symbols=story.symbols[:3], sources=sources, day=day_of(item.at))
