"""Gather everything that a brief starts from, as of one instant."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property

from research.analysts.sync import failures as rating_failures
from research.books.models import Book
from research.books.review import Review
from research.books.valuation import Valuation, ValuedPosition, value_book
from research.briefs import triggers
from research.briefs.models import Brief, BriefKind, Idea, Pin, WatchItem
from research.briefs.pins import open_pins
from research.briefs.reading import LONGEST_WINDOW, briefs_of
from research.calls.make import awaits_reaction
from research.calls.models import Call
from research.calls.record import calls_of, settled_between, still_open, track_record
from research.core.calendar import Calendar
from research.core.clock import end_of
from research.core.scoring import TrackRecord
from research.core.symbols import BROAD_MARKET
from research.decisions.models import Decision
from research.decisions.reading import decisions_of
from research.documents.developments import Development, developments
from research.feed.models import Item
from research.feed.reading import coming, outside_stories
from research.feed.stories import stories_about
from research.feed.story import MAJOR, Story
from research.market.attribution import Parts, parts_of_move
from research.market.history import RECENT, History
from research.market.models import Instrument
from research.market.notices import actions_ahead
from research.market.regime import Regime, regime_at
from research.sync.context import Extras, extras
from research.sync.gaps import gaps_of
from research.theses.standing import ThesisStanding, standings
from researchers.briefing.news import BookStory, Told, news_for, told_before
from researchers.briefing.reporting import Reporting, just_reported

SESSIONS_AHEAD = 3


@dataclass(frozen=True)
class Dossier:
    book: Book
    kind: str
    focus: str
    author: str
    since: datetime
    now: datetime
    valuation: Valuation
    regime: Regime
    extras: Extras
    stories: list[Story]  # On its names and the market, back to the close that its first move is measured from.
    told: Told
    news: list[BookStory]
    repeats: int  # Stories that are left out of `news` because an earlier brief told them.
    events: list[Item]  # Macro releases and unusual moves in the window.
    flagged: list[Item]  # Those that read like instructions to a model.
    reporting: list[Reporting]
    developments: list[Development]
    coming: list[Item]
    pins: list[Pin]
    previous: Brief | None
    waiting: list[WatchItem]
    fired: list[WatchItem]
    settled_calls: list[Call]
    theses: list[ThesisStanding]
    gaps: list[str]
    _parts: dict[tuple[str, date], Parts | None] = field(default_factory=dict)

    @cached_property
    def histories(self) -> dict[str, History]:
        """The book's names, and SPY and QQQ."""
        return {
            trend.history.instrument.symbol: trend.history for trend in self.regime.trends
        } | self.valuation.histories

    @cached_property
    def held(self) -> dict[str, ValuedPosition]:
        return {line.symbol: line for line in self.valuation.lines}

    @cached_property
    def review(self) -> Review:
        return Review(self.book, self.now, self.valuation)

    @cached_property
    def previous_day(self) -> Brief | None:
        """The last brief before the last close, so that one written again says what the first did."""
        if not self.previous or self.previous.as_of < self.last_close:
            return self.previous
        return briefs_of(self.book, self.now).filter(as_of__lt=self.last_close).first()

    @cached_property
    def previous_ideas(self) -> list[Idea]:
        return list(self.previous.ideas.select_related("instrument")) if self.previous else []

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(decisions_of(self.book, self.now)[:5])

    @cached_property
    def open_calls(self) -> list[Call]:
        return list(calls_of(self.book, self.now).filter(still_open(self.now), author=self.author))

    @cached_property
    def record(self) -> TrackRecord:
        return track_record(calls_of(self.book, self.now).filter(author=self.author), self.now)

    @cached_property
    def unpriced_news(self) -> list[BookStory]:
        """Major stories that broke after the last close."""
        return [each for each in self.news if each.pull >= MAJOR and each.story.main_wave.first_at > self.last_close]

    @property
    def market(self) -> History | None:
        return self.histories.get(BROAD_MARKET)

    @property
    def calendar(self) -> Calendar:
        return self.valuation.calendar

    @property
    def last_close(self) -> datetime:
        return self.calendar.close_at(self.calendar.last_completed(self.now))

    @cached_property
    def stories_on(self) -> defaultdict[str, list[Story]]:
        """So that a writer's work grows with the feed, not with the feed times the names."""
        about = defaultdict(list)
        for story in self.stories:
            for symbol in story.symbols:
                about[symbol].append(story)
        return about

    @cached_property
    def news_on(self) -> defaultdict[str, list[BookStory]]:
        about = defaultdict(list)
        for each in self.news:
            for symbol in each.symbols:
                about[symbol].append(each)
        return about

    @cached_property
    def news_by_story(self) -> dict[int, BookStory]:
        return {each.story.id: each for each in self.news}

    def sessions_of(self, history: History) -> list[date]:
        """Those that closed inside the window."""
        return [day for day in history.days[-LONGEST_WINDOW:] if history.instrument.calendar.close_at(day) > self.since]

    def awaits_reaction(self, history: History) -> bool:
        """A midday brief's `reporting` leaves out the night's results. Any other has them all."""
        has_reported = any(each.history is history for each in self.reporting)
        return (has_reported or self.kind == BriefKind.MIDDAY) and awaits_reaction(history)

    def parts_of(self, history: History, day: date) -> Parts | None:
        key = history.instrument.symbol, day
        if key not in self._parts:
            self._parts[key] = parts_of_move(history, self.market, day) if self.market else None
        return self._parts[key]

    @cached_property
    def actions_ahead(self) -> list[str]:
        names = [history.instrument for history in self.valuation.histories.values()]
        zone = self.calendar.zone
        today = end_of(self.now.astimezone(zone).date(), zone)  # Those of this morning are notices.
        return [line for at, line in actions_ahead(names, self.now, SESSIONS_AHEAD, self.calendar) if at > today]


def gather(book: Book, kind: str, focus: str, author: str, since: datetime, now: datetime) -> Dossier:
    valuation = value_book(book, now, RECENT)
    regime = regime_at(now, Instrument.objects.filter(positions__book=book))
    instruments = [history.instrument for history in valuation.histories.values()]
    calendar = valuation.calendar
    moved_from = calendar.close_at(calendar.last_completed(since))
    in_the_news = [*instruments, *(trend.history.instrument for trend in regime.trends)]
    stories = stories_about(in_the_news, min(since, moved_from), now)
    told = told_before(valuation, kind)
    news, repeats = news_for(valuation, told, stories, since)
    others = list(outside_stories(in_the_news, since, now))
    previous = briefs_of(book, now).first()
    # However long ago the last brief was, what fired or settled since has not been told yet.
    last_told = min(since, previous.as_of) if previous else since
    # Results that came out before the window still belong to it when the last move is the reaction to them.
    reporting = just_reported(valuation, since if kind == BriefKind.MIDDAY else min(since, moved_from))
    # A date with no hour stays in the calendar until midnight, though the results may be out.
    out = {each.consensus for each in reporting}
    due = coming(instruments, now, SESSIONS_AHEAD, calendar)
    return Dossier(
        book=book,
        kind=kind,
        focus=focus,
        author=author,
        since=since,
        now=now,
        valuation=valuation,
        regime=regime,
        extras=extras(now),
        stories=stories,
        told=told,
        news=news,
        repeats=repeats,
        events=[item for item in others if not item.suspicious],
        flagged=[item for item in others if item.suspicious],
        reporting=reporting,
        developments=developments(instruments, since, now),
        coming=[item for item in due if item not in out],
        pins=list(open_pins(book, now)),
        previous=previous,
        waiting=triggers.waiting(book, now),
        fired=triggers.fired(book, last_told, now),
        settled_calls=list(settled_between(book, last_told, now).filter(author=author)),
        theses=standings(book, now),
        gaps=[*gaps_of(valuation, since), *rating_failures()],
    )
