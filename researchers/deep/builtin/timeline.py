"""What happened, day by day: a price's largest moves with their stories, other stories, results and filings."""

from datetime import date, datetime
from decimal import Decimal

from research.companies import forms
from research.companies.names import display_name
from research.companies.results import quarterly_results
from research.core import words
from research.core.symbols import BROAD_MARKET
from research.documents.results.quarters import quarters_of
from research.documents.results.wording import statements
from research.facts import Fact
from research.facts.vocabulary import reading_of
from research.feed.models import Item, Kind, StoryKind
from research.feed.reading import items_about
from research.feed.stories import behind_move, stories_about
from research.feed.story import Story
from research.feed.titles import bare_title
from research.language.periods import Period
from research.language.reading import Tag
from research.market.models import Instrument
from research.reports.drafts import QuoteDraft
from research.sync import kinds
from research.sync.gaps import absence
from researchers.consult.findings import Findings
from researchers.deep.builtin.answer import SubAnswer
from researchers.deep.builtin.figures import market_beside
from researchers.deep.builtin.stories import by_interest, credit_of, headlines_on, story_told, untold
from researchers.deep.drafts import FindingDraft
from researchers.deep.spans import Timespan, day_of
from researchers.engine.tools.context import ToolContext

_SLIGHT = Decimal("0.4")  # Of the largest move. A smaller one is told only where a story goes with it.
_CENTRAL = 0.7  # A name in a list of others is less of a story's subject than this.
_RESULTS = (StoryKind.RESULTS, StoryKind.GUIDANCE)


def largest_moves(context: ToolContext, company: Instrument, span: Timespan, direction: int, most: int) -> SubAnswer:
    """Each with the story whose timing and direction can explain it. Those that have one come first."""
    history = context.facts.history(company, span.start)
    moves = [move for day in history.days if span.start <= day <= span.end and (move := history.move_on(day))]
    if not direction and moves:  # Then the moves that made the span's own.
        direction = -1 if sum(move.change for move in moves) < 0 else 1
    moves = sorted((move for move in moves if move.change * direction > 0), key=lambda move: -abs(move.change))[:most]
    answer = SubAnswer()
    for move in moves:
        if change := context.facts.get("change", company.symbol, Period.on(move.day)):
            told = _move(context, company, change, [each.day for each in moves[: moves.index(move)]])
            is_slight = abs(move.change) < _SLIGHT * abs(moves[0].change)
            if not is_slight or told.findings[0].quotes:
                answer += told
    answer.findings.sort(key=lambda finding: not finding.quotes)
    return answer


def _move(context: ToolContext, company: Instrument, change: Fact, larger_on: list[date]) -> SubAnswer:
    day, calendar, market = change.period.end or context.facts.today, company.calendar, market_beside(context, change)
    since, until = calendar.close_at(calendar.shift(day, -1)), calendar.close_at(day)
    items, gaps = headlines_on(company, since, until)
    text = f"On {words.day(day, year=True)}, {change.subject.name} {words.moved(change.value)}"
    text += f" while {BROAD_MARKET} {words.moved(market.value)}" if market else ""
    quotes = []
    if explanation := _explanation(context, company, change, items, since, until):
        story, link = explanation
        # Results may be a beat to one publisher and a weak outlook to another. The move says which mattered.
        part = max(story.best, key=lambda each: _leaning_of(context, each.item.title) * change.value > 0)
        text += f"{link} {credit_of(story, part)} reported “{bare_title(part.item.title)}”."
        quotes.append(QuoteDraft(source=context.evidence.show_item(part.item), text=bare_title(part.item.title)))
    elif any(since < each.at <= until for each in quarterly_results(company, context.now)):
        text += ", in the first session after its results."
    elif calendar.shift(day, -1) in larger_on:
        text += ", carrying on the move of the session before."
    elif items or items_about(company, since, until).filter(kind=Kind.HEADLINE).exists():
        text += ", and no story that the desk has explains it."
    else:
        text += ", and the desk has no headline on it from that day."
    found = Findings(context.evidence)
    found.tell(text, *filter(None, [change, market]))
    return SubAnswer([FindingDraft(**dict(found.claims[0]) | {"day": day, "quotes": quotes})], gaps)


def _explanation(
    context: ToolContext, company: Instrument, change: Fact, items: list[Item], since: datetime, until: datetime
) -> tuple[Story, str] | None:
    """A story, and the words that link it to the move."""
    stories, day = _stories_within(context, company, since, until), company.calendar.last_completed(until)
    explaining = [each for each in behind_move(stories, company, day, float(change.value)) if len(each.publishers) > 1]
    # A lone report, or one on its whole trade, is too slight to be called the cause. Its words may point the same way.
    passing = [each for story in by_interest(context, items, None, until) if (each := story.between(since))]
    same_way = [
        story
        for story in (*stories, *passing)
        if story.is_event and _leaning_of(context, story.headline) * change.value > 0
    ]
    if not (story := next(iter(explaining or same_way), None)):
        return None
    is_plain = story.kind in _RESULTS or (story in same_way and story.kind != StoryKind.PRICE)
    return story, ", after" if explaining and is_plain else "; that day"


def main_stories(context: ToolContext, company: Instrument, span: Timespan, direction: int, most: int) -> SubAnswer:
    """The weightiest events of the span, its results among them. Those that lean in `direction` come first."""
    since, until = span.instants(context.now)
    gaps = headlines_on(company, since, until)[1]
    stories = [
        each for each in _stories_within(context, company, since, until) if each.about[company.symbol] >= _CENTRAL
    ]
    stories.sort(key=lambda each: _leaning_of(context, each.headline) * direction <= 0)
    return SubAnswer(
        [*_results(context, company, since, until), *(story_told(context, each) for each in stories[:most])], gaps
    )


def _stories_within(context: ToolContext, company: Instrument, since: datetime, until: datetime) -> list[Story]:
    stories = [
        each for story in untold(context, stories_about([company], since, until)) if (each := story.between(since))
    ]
    return [
        each for each in stories if each.is_event and company.symbol in each.symbols and each.lead.kind == Kind.HEADLINE
    ]


def _leaning_of(context: ToolContext, headline: str) -> int:
    """Negative where it speaks of a fall or a setback."""
    return sum(part.value for part in reading_of(headline, context.facts).parts if part.tag is Tag.DIRECTION)


def filings(context: ToolContext, company: Instrument, span: Timespan, most: int) -> SubAnswer:
    filed = items_about(company, *span.instants(context.now)).filter(kind=Kind.FILING, importance__gt=1)
    findings = [
        FindingDraft(
            text=f"On {words.day(item.at, year=True)}, {display_name(company)} filed form {item.filing.form}: "
            f"{forms.meaning(item.filing)}.",
            symbols=[company.symbol],
            sources=[context.evidence.show_item(item)],
            day=day_of(item.at),
        )
        for item in filed.select_related("filing")[:most]
        if item.filing
    ]
    return SubAnswer(findings, [] if findings else [absence(kinds.FILINGS, company)])


def _results(context: ToolContext, company: Instrument, since: datetime, until: datetime) -> list[FindingDraft]:
    findings = []
    for quarter in quarters_of(company, until, 1):
        if (at := quarter.filing.accepted_at) > since:
            revenue = statements(quarter)[0]
            context.evidence.worded(revenue.text)
            text = f"On {words.day(at, year=True)}, {display_name(company)} reported {quarter.period}: "
            text += revenue.text[0].lower() + revenue.text[1:]
            refs = [context.evidence.show(release.citation(place)) for release, place in revenue.places]
            findings.append(FindingDraft(text=text, symbols=[company.symbol], sources=refs, day=day_of(at)))
    return findings
