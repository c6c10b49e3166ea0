"""Why did it move? Find the move that is meant, split off the market's part, and give the stories whose timing fits."""

from datetime import date, datetime
from decimal import Decimal
from math import sqrt

from research.companies.results import quarterly_results
from research.core import symbols, words
from research.core.calendar import calendar_for
from research.core.charts import Mark
from research.core.clock import end_of
from research.facts import Fact, Facts, NoFactError
from research.facts.fetching import fetch_for
from research.feed.models import Item, Kind, StoryKind
from research.feed.stories import stories_about, stories_behind, stories_of
from research.feed.story import Story, says_little
from research.language.periods import Frame, Period
from research.language.reading import Tag
from research.language.subjects import BOOK, Subject
from research.market.models import Instrument
from research.sync import kinds
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.specialists import ranking, sessions, stories
from researchers.consult.specialists.figures import fact_for
from researchers.consult.specialists.meanings import declared, periods_meant
from researchers.consult.specialists.wording import during, period_of, tell_fact

SPANS = (1, 5, 20, 60)  # In sessions.
DAYS_TOLD, _MOST_READ = 3, 200
_GRAVE = {
    False: (StoryKind.LEGAL, StoryKind.OUTAGE, StoryKind.GUIDANCE, StoryKind.MANAGEMENT),
    True: (StoryKind.DEAL, StoryKind.CAPITAL, StoryKind.GUIDANCE, StoryKind.PRODUCT),
}  # By whether it rose.
_OF_A_MOVE = ("sharply", "suddenly", "cause", "caused", "trigger", "triggered", "gap", "gapped", "moon", "pump")


def explain(inquiry: Inquiry, found: Findings) -> None:
    inquiry.fetch(kinds.PRICES, kinds.HEADLINES, kinds.WIRE, kinds.FILINGS, kinds.EARNINGS)
    fetch_for(inquiry.facts, [inquiry.facts.subject(symbols.BROAD_MARKET)])
    found.reads("why it moved")
    found.uses(Ask.WHY, Ask.MOST, Tag.UNREAD, Tag.FIGURE, Tag.METRIC)
    verbs = {each.end + 1 for each in inquiry.question.named if not inquiry.question.text[: each.end].endswith("'s")}
    is_a_verb = bool(inquiry.question.direction)  # "Why did it explode higher?"
    unread = [each for each in inquiry.question.unread if not (is_a_verb and each.start in verbs)]
    found.unused += [each.text for each in unread if each.word not in _OF_A_MOVE]
    for subject, instrument in zip(inquiry.listings, inquiry.instruments, strict=False):
        if _tell_the_night(inquiry, instrument, found):
            continue
        try:
            change = _move_meant(inquiry, subject, found)
        except NoFactError as error:
            found.lack(str(error))
            continue
        if change.value * inquiry.question.direction < 0:
            found.caveats.append(f"{subject.name} did not {'fall' if change.value > 0 else 'rise'} in that period.")
        tell_fact(found, inquiry.facts, change)
        found.covers(period_of(change))
        days = _largest_days(inquiry.facts, change)
        for day in days:
            _tell_day(inquiry, instrument, day, found, is_one_of_several=day.when != change.when)
        _tell_the_market(inquiry.facts, change, found)
        marks = [Mark(each.period.end, each.shown) for each in days if each.period.end]
        found.chart = sessions.price_chart(inquiry.facts, change, marks)
    found.lack("A story is given where its timing and direction fit the move. That does not prove it the cause.")


def _tell_the_night(inquiry: Inquiry, instrument: Instrument, found: Findings) -> bool:
    """Before today has a price, "why is it up this morning?" is about what has come since the close."""
    period, facts, calendar = inquiry.period, inquiry.facts, instrument.calendar
    is_of_today = period.frame is Frame.LIVE or period.start == facts.today
    if not is_of_today or facts.get("change", instrument.symbol, period):
        return False
    close = calendar.close_at(calendar.last_completed(inquiry.now))
    every = (each.between(close) for each in stories_about([instrument], close, inquiry.now))
    if not (since := [each for each in every if each and instrument.symbol in each.symbols]):
        return False
    found.say(
        f"{facts.subject(instrument.symbol).name} has no price yet today. This has come since its last close.",
        instrument,
    )
    for story in since[:2]:
        stories.tell_story(story.on_the_move(Decimal(inquiry.question.direction)) or story, instrument, found)
    found.covers("since the last close")
    found.uses(Tag.PERIOD)
    return True


def _move_meant(inquiry: Inquiry, subject: Subject, found: Findings) -> Fact:
    """With no period: the last session if it went that way by enough, and otherwise the most unusual run that did."""
    facts, question, change = inquiry.facts, inquiry.question, declared("change")[0]
    if question.periods:
        return fact_for(inquiry, change, subject, periods_meant(inquiry, change)[0], found)
    last, normal = facts.require("change", subject), facts.get("normal_day", subject)
    if not normal or not normal.value:
        return last

    def surprise(count: int) -> float:
        fact = facts.get("change", subject, Period.sessions(count))
        size = float(fact.value / normal.value) / sqrt(count) if fact else 0
        return size * question.direction if question.direction else abs(size)

    is_long = question.says("much", "lately", "recently", "keep*", "been")
    count = 1 if surprise(1) >= 1 and not is_long else max(SPANS, key=surprise)
    return facts.require("change", subject, Period.sessions(count)) if surprise(count) > 0 else last


def _tell_the_market(facts: Facts, change: Fact, found: Findings) -> None:
    market = facts.get("change", symbols.BROAD_MARKET, change.period)
    if market and market.subject.symbol != change.subject.symbol:
        lead = f"{change.subject.name} {words.lead(change.value - market.value)}"
        found.tell(
            f"The market ({symbols.BROAD_MARKET}) moved {market.shown} {during(market)}, which leaves {lead}.", market
        )


def _largest_days(facts: Facts, change: Fact) -> list[Fact]:
    """Those that did most to make the move, the largest first. One of a fifth its size explains nothing."""
    if not (change.period.start and change.period.end) or not facts.get("close", change.subject, change.period):
        return []
    if change.period.end == facts.today and not facts.get("volume", change.subject, change.period):
        return [change]
    moves = sorted(
        sessions.moves_over(facts, change.subject, change.period), key=lambda each: -each.change * change.value
    )
    along = [each for each in moves[:DAYS_TOLD] if each.change * change.value >= 0]
    days = [each.day for each in along if 5 * abs(each.change) >= abs(along[0].change)]
    return [facts.require("change", change.subject, Period.on(day)) for day in days]


def _tell_day(
    inquiry: Inquiry, instrument: Instrument, move: Fact, found: Findings, *, is_one_of_several: bool
) -> None:
    day: date = move.period.end or inquiry.facts.today
    calendar = instrument.calendar
    start, end = calendar.close_at(calendar.shift(day, -1)), min(calendar.close_at(day), inquiry.now)
    stories.fetch_span(instrument, start, end, inquiry.now)
    is_recent = inquiry.now - start <= kinds.NEWS_HISTORY
    if not (behind := stories_behind(instrument, day, float(move.value), inquiry.now)) and is_recent:
        stories.search_span(instrument, start, end, inquiry.now)  # Before saying that nothing explains it.
        behind = stories_behind(instrument, day, float(move.value), inquiry.now)
    results = [each for each in quarterly_results(instrument, inquiry.now) if start < each.at <= end]
    nearest = [] if behind else _nearest_stories(instrument, start, end, move.value)
    after_results = f", the first session after its results of {words.day(results[0].day)}" if results else ""
    if is_one_of_several:
        unexplained = "" if behind or results else ", and no news that the desk has explains it"
        found.tell(f"{move.subject.name} moved {move.shown} {during(move)}{after_results}{unexplained}.", move)
    elif not (behind or results):
        found.say(f"No news that the desk has on {move.subject.name} explains {words.day(day)}.", instrument)
    for story in behind[: 1 if is_one_of_several else 3]:
        on_the_move = story.on_the_move(move.value) if story.is_results_of(instrument.symbol) else None
        stories.tell_story(on_the_move or story, instrument, found)
        if story is behind[0] and not is_one_of_several and len(behind) == 1:
            stories.tell_more(on_the_move or story, instrument, 1, found)
    for story in nearest if not is_one_of_several else nearest[-1:] * bool(results):
        stories.tell_story(story, instrument, found, "" if results else "Only its timing fits: ")
    if results and not is_one_of_several:
        found.say(f"That was the first session after its results of {words.day(results[0].day)}.", instrument)


def _nearest_stories(instrument: Instrument, start: datetime, end: datetime, change: Decimal) -> list[Story]:
    """The gravest event that does not cut the other way, and the fullest account of the move itself."""
    every = [cut for each in stories_about([instrument], start, end, events_only=False) if (cut := each.between(start))]
    grave = [each for each in every if each.is_event and each.kind in _GRAVE[change > 0]]
    accounts = [cut for each in every if (cut := each.on_the_move(change)) and not says_little(cut.best[0])]
    return [*grave[:1], *[each for each in accounts if each.id not in [one.id for one in grave[:1]]][:1]]


def explain_the_book(inquiry: Inquiry, found: Findings) -> None:
    """By the holdings that made the move, and for one session by their stories too."""
    facts, (change, gain) = inquiry.facts, declared("return", "gain")
    subject = next(iter(inquiry.subjects), BOOK)
    found.reads("why it moved")
    found.uses(Ask.WHY, Ask.MOST, Ask.LEAST, Tag.METRIC)
    try:
        made = fact_for(inquiry, change, subject, periods_meant(inquiry, change)[0], found)
    except NoFactError as error:
        return found.lack(str(error))
    amount = facts.get("gain", subject, made.period)
    found.tell(
        f"{subject.name} returned {made.shown} {during(made)}" + (f", or {amount.shown}." if amount else "."), made
    )
    found.covers(period_of(made))
    if made.value * inquiry.question.direction < 0:
        hint = "" if inquiry.question.periods else " Name another, such as “this month”."
        found.caveats.append(f"It did not {'fall' if made.value > 0 else 'rise'} in that period.{hint}")
    if rival := facts.get("benchmark_return", BOOK, made.period):
        found.tell(f"Its benchmark, {rival.note}, returned {rival.shown}.", rival)
    inquiry.fetch(kinds.HEADLINES, kinds.WIRE)
    _tell_what_they_shared(inquiry, made, found)
    ranked = ranking.add_table(inquiry, [gain, change, *declared("contribution")], found)
    leaders = [each for each in (ranked if made.value > 0 else ranked[::-1])[:DAYS_TOLD] if each.value * made.value > 0]
    if leaders:
        named = words.listed(f"{each.subject.name} ({each.shown})" for each in leaders)
        found.tell(f"Most came from {named}.", *leaders)
    for leader in leaders:
        instrument, move = facts.instrument(leader.subject.symbol), facts.get("change", leader.subject, made.period)
        days = _largest_days(facts, move) if move else []
        if instrument and days:
            day = max(days, key=lambda each: abs(each.value))
            _tell_day(inquiry, instrument, day, found, is_one_of_several=True)
    return None


def _tell_what_they_shared(inquiry: Inquiry, made: Fact, found: Findings) -> None:
    """A whole sector may move on one story, which is about none of the holdings in particular."""
    day, calendar, way = made.period.end, calendar_for(), made.value
    if not day or made.period.start != day or len(inquiry.instruments) < 2:
        return
    start, end = calendar.close_at(calendar.shift(day, -1)), min(end_of(day), inquiry.now)
    for word in (each.text for each in inquiry.question.named if each.subject and each.subject.is_group):
        stories.search_words(f"{word.split()[0].removesuffix('s')} stocks", start, end, inquiry.now)
    headlines = Item.objects.filter(
        kind=Kind.HEADLINE, at__gt=start, at__lte=end, in_story__direction=1 if way > 0 else -1
    )
    every = {each.id: each.between(start, end) for each in stories_of(headlines[:_MOST_READ], inquiry.now).values()}
    agreeing = [cut for each in every.values() if each and (cut := each.on_the_move(way)) and cut.is_event]
    broad = [each for each in agreeing if len(each.symbols) != 1 or len(set(each.about) & set(inquiry.members)) > 1]
    for story in sorted(broad, key=lambda each: -each.voices)[:1]:
        stories.tell_story(story, None, found, "Of that day: ")


def tell_the_move(inquiry: Inquiry, found: Findings) -> None:
    """Beside what happened, what the price did."""
    period = inquiry.period if inquiry.question.periods else Period.sessions(5)
    for subject in inquiry.listings:
        if change := inquiry.facts.get("change", subject, period) or inquiry.facts.get("change", subject):
            tell_fact(found, inquiry.facts, change)
