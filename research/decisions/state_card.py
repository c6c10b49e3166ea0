"""The state card: all that the portfolio manager needs to pick up a book, as of one instant."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from research.books.kept import kept, valued
from research.books.models import Book
from research.books.review import Review
from research.books.risk_words import risk_in_words
from research.books.valuation import Valuation
from research.briefs import triggers
from research.briefs.models import Brief, BriefKind, Pin, WatchItem
from research.briefs.pins import open_pins
from research.briefs.reading import briefs_of, window_start
from research.core import words
from research.decisions.models import Decision
from research.decisions.reading import decisions_of
from research.feed.models import Item, Kind
from research.feed.reading import outside_stories
from research.feed.stories import for_book, stories_about
from research.feed.story import Story
from research.sync.gaps import gaps_of
from research.theses.standing import ThesisStanding, present_standings

FRESH_HOURS = 6
RECENT_DECISIONS = 10
RECENT_TRIGGERS = timedelta(days=5)
HEADLINES_PER_NAME, MOST_HEADLINES = 5, 60
BriefStatus = Literal["fresh", "stale", "missing"]


@dataclass(frozen=True)
class CardStory:
    """The best headline of one story."""

    item: Item
    symbols: list[str]
    story: Story


@dataclass(frozen=True)
class StateCard:
    valuation: Valuation
    brief_status: BriefStatus
    last_brief: Brief | None
    headlines: list[CardStory]  # Only while there is no fresh brief.
    decisions: list[Decision]
    fired: list[WatchItem]
    pins: list[Pin]
    theses: list[ThesisStanding]
    risk: list[str]
    flags: list[str]

    @property
    def brief(self) -> Brief | None:
        """The news baseline. A stale brief is not one."""
        return self.last_brief if self.brief_status == "fresh" else None


def brief_status(brief: Brief | None, now: datetime) -> BriefStatus:
    if brief is None:
        return "missing"
    return "stale" if now - brief.as_of > timedelta(hours=FRESH_HOURS) else "fresh"


def headlines_since(book: Book, now: datetime) -> datetime:
    return window_start(book, BriefKind.REQUESTED, now)


def state_card(book: Book, now: datetime) -> StateCard:
    valuation, last = valued(book, now), briefs_of(book, now).first()
    status = brief_status(last, now)
    headlines, flags = ([], []) if status == "fresh" else _in_place_of_a_brief(valuation, last)
    theses = present_standings(book, now)
    return StateCard(
        valuation=valuation,
        brief_status=status,
        last_brief=last,
        headlines=headlines,
        decisions=list(decisions_of(book, now)[:RECENT_DECISIONS]),
        fired=triggers.fired(book, now - RECENT_TRIGGERS, now),
        pins=list(open_pins(book, now)),
        theses=theses,
        risk=_risk(book, now),
        flags=[*flags, *(f"The thesis on {each.symbol} is broken." for each in theses if each.broken)],
    )


@kept
def _risk(book: Book, now: datetime) -> list[str]:
    return risk_in_words(Review(book, now, valued(book, now)))


def _in_place_of_a_brief(valuation: Valuation, last: Brief | None) -> tuple[list[CardStory], list[str]]:
    now, names = valuation.now, valuation.weights
    since = headlines_since(valuation.book, now)
    instruments = [history.instrument for history in valuation.histories.values()]
    stories = for_book(stories_about(instruments, since, now), names, since)
    found = [
        CardStory(reports[0].item, symbols, story)
        for story in filter(None, (each.between(since) for each in stories))
        if (reports := [part for part in story.best if part.item.kind == Kind.HEADLINE]) and story.is_event
        if (symbols := [symbol for symbol in story.symbols if symbol in names])
    ]
    cause = (
        f"The latest brief is stale: it is from {words.moment(last.as_of)}, over {FRESH_HOURS} hours ago."
        if last
        else "The brief is missing: none has been written for this book."
    )
    flags = [f"{cause} Raw headlines since {words.moment(since)} stand in for it."]
    # The card may be read by an agent that can act, so such text does not get as far as the card.
    if withheld := outside_stories(instruments, since, now).filter(suspicious=True).count():
        flags.append(f"Left out for reading like an instruction to a model: {words.count(withheld, 'headline')}.")
    return _fair_share(found), [*flags, *gaps_of(valuation, since)]


def _fair_share(ranked: list[CardStory]) -> list[CardStory]:
    """Every name's best headline comes before any name's second. Newest first."""
    seen: Counter[str] = Counter()
    places = []
    for rank, each in enumerate(ranked):
        seen[each.symbols[0]] += 1
        if seen[each.symbols[0]] <= HEADLINES_PER_NAME:
            places.append((seen[each.symbols[0]], rank))
    chosen = [ranked[rank] for _, rank in sorted(places)[:MOST_HEADLINES]]
    return sorted(chosen, key=lambda each: (each.item.dated, each.item.at), reverse=True)
