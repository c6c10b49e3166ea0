"""The weekly review. Code writes all of it from what is stored, so it costs nothing."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from research.books.markets import home_calendar
from research.books.models import Book
from research.books.review import Review
from research.books.risk_words import risk_in_words
from research.calls.agenda import days_ahead
from research.calls.record import calls_of, in_words, settled_between, track_record
from research.core import words
from research.core.calendar import Calendar
from research.feed.stories import for_book, stories_about
from research.reports.claims import Claim
from research.reports.evidence import citation_of
from research.reports.report import Block, Entries, Entry, Remark, Remarks, Report, Section, Table
from research.sync.gaps import gaps_of
from research.theses.checking import tried_at
from research.theses.models import ThesisStatus
from researchers.briefing.builtin.candidates import WORTH_A_LINE
from researchers.briefing.builtin.wording import sources_of, told

if TYPE_CHECKING:
    from research.books.performance import Performance

_MOST_CAUSES, _MOST_STORIES, _MOST_LINES = 6, 6, 12


@dataclass(frozen=True)
class Week:
    calendar: Calendar
    before: date  # The last session of the week before.
    last: date

    @classmethod
    def last_of(cls, book: Book, now: datetime) -> "Week":
        """The latest whose last session has closed, on the book's own exchange."""
        calendar = home_calendar(book)
        last = calendar.last_completed(now)
        if _sunday(calendar.first_after(last)) == _sunday(last):
            last = _session_before(calendar, _sunday(last))
        return cls(calendar, _session_before(calendar, _sunday(last)), last)

    @property
    def starts_at(self) -> datetime:
        return self.calendar.close_at(self.before)

    @property
    def ends_at(self) -> datetime:
        return self.calendar.close_at(self.last)

    @property
    def title(self) -> str:
        return f"The week to {words.day(self.last, year=True)}"


def _sunday(day: date) -> date:
    """That starts its week. Some exchanges trade on it."""
    return day - timedelta(days=day.isoweekday() % 7)


def _session_before(calendar: Calendar, day: date) -> date:
    return calendar.shift(calendar.first_after(day - timedelta(days=1)), -1)


def weekly_review(book: Book, week: Week, now: datetime) -> Report:
    """It reads the same once the next week has opened."""
    now = min(now, week.calendar.open_at(week.calendar.first_after(week.last)))
    review = Review(book, now)
    review.load(review.peak_since)
    ahead = days_ahead(review.valuation, 5)
    sections = {
        "The week": _returns(review, week),
        "Stories": _stories(review, week) or [_nothing("The desk has no story of weight on these names.")],
        "Theses": _theses(book, week, now),
        "Calls": _calls(book, week, now),
        "The week ahead": [Remarks(texts=_at_most(ahead)) if ahead else _nothing("The desk's calendars list nothing.")],
    }
    return Report(
        sections=[Section(heading=heading, blocks=blocks) for heading, blocks in sections.items()],
        gaps=gaps_of(review.valuation, week.starts_at),
    )


def _nothing(text: str) -> Remark:
    return Remark(text=text, style="muted")


def _at_most(lines: list[str]) -> list[str]:
    return lines[:_MOST_LINES] + [f"And {len(lines) - _MOST_LINES} more."] * (len(lines) > _MOST_LINES)


def _returns(review: Review, week: Week) -> list[Block]:
    made, book = review.performance(week.before, week.last), review.book
    if not made or made.since > week.before or review.last_close <= week.before:
        return [_nothing("The book has no holding with prices for that week.")]
    amount = words.money(abs(made.gain), book.currency)
    span = f"from {words.day(week.before)} to {words.day(min(week.last, review.last_close))}"
    text = f"The book {'lost' if made.gain < 0 else 'gained'} {amount} ({words.change(made.change)}) {span}."
    lead_end = len(text)
    if made.benchmark_change is not None:
        text += f" {book.benchmark} returned {words.change(made.benchmark_change)}."
    if review.recorded_since and review.recorded_since > week.before:
        text += f" Holdings before {words.day(review.recorded_since)} are assumed."
    return [Claim(text=text, lead_end=lead_end), _causes(made, book), Remarks(texts=risk_in_words(review))]


def _causes(made: "Performance", book: Book) -> Table:
    ranked = sorted(made.contributions, key=lambda each: -abs(each.amount))
    rows = [(each.symbol, each.change, each.amount, each.points) for each in ranked[:_MOST_CAUSES]]
    if rest := ranked[_MOST_CAUSES:]:
        amount = made.gain - sum(row[2] for row in rows)
        rows.append((words.count(len(rest), "other"), None, amount, sum(each.points for each in rest)))
    return Table(
        caption="What made it",
        headings=["Holding", "Its return", "Gain", "Of the book's return"],
        rows=[
            [
                name,
                "–" if change is None else words.change(change),
                words.money(amount, book.currency, signed=True),
                words.percent(points, places=2, signed=True),
            ]
            for name, change, amount, points in rows
        ],
    )


def _stories(review: Review, week: Week) -> list[Block]:
    valuation = review.valuation
    names = [history.instrument for history in valuation.histories.values()]
    entries, told_of = list[Entry](), list[str]()
    for story in for_book(stories_about(names, week.starts_at, review.now), valuation.weights, week.starts_at):
        recent = story.between(week.starts_at) or story
        symbol = next((each for each in recent.symbols if each in valuation.weights), "")
        is_wanted = symbol and told_of.count(symbol) < 2 and len(entries) < _MOST_STORIES
        if is_wanted and recent.weight_for(symbol) >= WORTH_A_LINE:
            told_of.append(symbol)
            sources = [citation_of(item, [symbol]) for item in sources_of(recent, 1)]
            claim = Claim(text=told(recent), symbols=[symbol], sources=sources)
            entries.append(Entry(label=f"{symbol}, {words.day(recent.lead.at)}:", claim=claim))
    return [Entries(entries=entries, style="bullets")] if entries else []


def _theses(book: Book, week: Week, now: datetime) -> list[Block]:
    if not (theses := tried_at(book, now)):
        return [_nothing("The book has no thesis, so nothing was tested.")]
    entries = []
    for each in (test for thesis in theses for test in thesis.tests if test.status != ThesisStatus.HOLDS):
        state = "not known"
        if each.since:
            state = f"{'broke on' if each.since > week.starts_at else 'broken since'} {words.day(each.since)}"
        claim = Claim(text=each.found.sentence, symbols=[each.symbol], sources=each.found.sources[:1])
        entries.append(Entry(label=f"{each.symbol}, “{each.test.text}”, {state}:", claim=claim))
    holding = [each.symbol for each in theses if each.status == ThesisStatus.HOLDS]
    blocks: list[Block] = [Entries(entries=entries, style="bullets")] if entries else []
    return blocks + [Remark(text=f"Every test holds for {words.listed(holding)}.")] * bool(holding)


def _calls(book: Book, week: Week, now: datetime) -> list[Block]:
    settled = list(settled_between(book, week.starts_at, week.ends_at))
    if not settled:
        return [_nothing("No Call settled.")]
    tally = ", ".join(
        f"{count} {label}"
        for status, label in (("hit", "hit"), ("miss", "missed"), ("void", "went void"))
        if (count := sum(call.status == status for call in settled))
    )
    record = in_words(track_record(calls_of(book, now), now))
    lines = [f"{call.get_status_display()}: {call}" for call in settled]
    return [Remark(text=f"This week {tally}. The book's whole record: {record}."), Remarks(texts=_at_most(lines))]
