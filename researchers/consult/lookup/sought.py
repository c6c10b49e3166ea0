"""What a question is after: the kind of answer, the words to find it by, and the time in which it was said."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise

from research.companies.results import quarterly_results
from research.core.clock import end_of
from research.core.words import local_day
from research.documents.calls import transcript_of
from research.facts import Unit
from research.feed.wording import wordings_of
from research.language.directions import direction_of
from research.language.figures import Figure, Measure
from research.language.periods import LATEST, Frame, Period
from research.language.tokens import stem
from research.sources.base import SourceError
from researchers.consult.asks import Ask
from researchers.consult.findings import Inquiry
from researchers.consult.lookup.clues import Clue, clues_in, stemmed
from researchers.consult.lookup.lines import Line
from researchers.consult.question import Question
from researchers.consult.specialists import releases
from researchers.consult.wants import Want, rating_changes_asked, want_of

LOOKED_BACK = timedelta(days=365)
_BEFORE_RESULTS = timedelta(days=24)  # Some figures, such as deliveries, come as soon as the quarter ends.
_NEARLY_A_YEAR = timedelta(days=335)
_OF_A_SUCCESSOR = "taking take takes new next incoming replace* succeed* now".split()
_APPOINTING = "appoint succeed successor replace taps names interim become promote hire".split()
_ORDINALS = ("first", "second", "third", "fourth")
_OF_NOW = "latest newest update now just new recent* any anything next still end outcome through".split()
_EITHER_SIDE, _REPORTED_WITHIN = timedelta(days=2), timedelta(days=75)


@dataclass(frozen=True)
class Sought:
    want: Want
    clues: list[Clue]
    window: tuple[date, date] | None  # When it was published, if the question says.
    its_time: tuple[str, ...]  # A line from any other day must have one of these stems: "May sales", "for 2026".
    measures: dict[Measure, float]  # How well an amount in each would answer.
    is_of_a_figure: bool  # One that a company reports with its results.
    is_ahead: bool
    is_of_a_year: bool | None  # Or of a quarter, where the question says either.
    is_of_its_words: bool
    is_of_now: bool
    is_of_a_deed: bool  # Of what was done, and not of what may be.
    is_of_a_place: bool
    wants_the_price_too: bool

    @property
    def needs_an_offer(self) -> bool:
        """A line on the subject is not enough: it must have a name, an amount, a cause or a date."""
        return self.want in (Want.NAME, Want.AMOUNT, Want.CAUSE) or (self.want is Want.TIME and self.is_ahead)

    @cached_property
    def pairs(self) -> list[str]:
        return [stemmed(f"{one.typed} {other.typed}").strip() for one, other in pairwise(self.clues) if other.searched]

    @property
    def topic(self) -> str:
        return " ".join(each.typed for each in self.clues if each.typed and not each.symbol)

    def span(self, now: datetime) -> tuple[datetime, datetime]:
        """Where to look."""
        if not self.window:
            return now - LOOKED_BACK, now
        late = _REPORTED_WITHIN if self.its_time else timedelta(0)
        return end_of(self.window[0] - timedelta(days=1)), min(now, end_of(self.window[1] + late))

    def is_of_its_time(self, line: Line) -> bool:
        if self.window and self.window[0] <= local_day(line.at) <= self.window[1]:
            return True
        return any(each in line.stems[0] for each in self.its_time) or not (self.window or self.its_time)

    def is_all_in(self, line: Line) -> bool:
        """It has each telling word as the question has it, or nearly so."""
        telling = (each for each in self.clues if each.typed and not each.symbol and each.weight > 0.5)
        return all(each.strength_in(line.stems[0]) >= 0.8 for each in telling)

    def merit_of(self, figure: Figure, *, is_printed: bool) -> float:
        """A table leaves off the currency. In prose, a bare number may be a year, or a count of weeks."""
        if is_printed and figure.measure is Measure.NUMBER:
            return (
                0.1
                if _is_a_year(figure)
                else max(self.measures.get(each, 0) for each in (Measure.MONEY, Measure.NUMBER))
            )
        is_slight = figure.is_bare and figure.value < 100 and figure.value % 1 == 0
        merit = self.measures.get(figure.measure, 0) * (0.3 if is_slight or figure.written.isalpha() else 1)
        return 0 if _is_a_year(figure) or figure.is_implied else merit


def _is_a_year(figure: Figure) -> bool:
    return figure.written.isdigit() and 1990 < figure.value < 2100


def sought_by(inquiry: Inquiry) -> Sought:
    question, want = inquiry.question, want_of(inquiry.question)
    period = _period_meant(question, want)
    is_fiscal = question.names_a_reported_figure and not question.says("announce*", "authorize*", "approve*", "new")
    is_ahead = question.has(Ask.GUIDANCE) or period.frame is Frame.AHEAD or question.says("expect*", "forecast*")
    is_ahead = is_ahead or (want is Want.TIME and question.says("is", "does", "will", "do", "are"))
    is_of_results = question.has(Ask.GUIDANCE) or question.says("headcount")
    is_of_results = is_of_results or (
        (period.frame is Frame.QUARTER or question.says("print")) and not question.is_of_an_event
    )
    is_of_a_figure = want is Want.AMOUNT and (is_of_results or (is_fiscal and not question.is_of_an_event))
    is_of_a_year = period.unit == "year" and period.frame is not Frame.EARLIER
    is_of_a_year = is_of_a_year or (question.says("year", "annual") and not question.periods)
    if is_of_a_figure and period.frame is Frame.YEAR and period.year and inquiry.companies:
        is_ahead = is_ahead or (
            period.year >= inquiry.now.year and not _day_of_results(inquiry, period, is_latest=False)
        )
    window, its_time = _window(period, inquiry.facts.today)
    if is_of_a_figure and window and period.unit == "month" and question.says("sales", "revenue"):
        window = (window[1] + timedelta(days=1), window[1] + _BEFORE_RESULTS)  # A month's sales come out in the next.
    if is_of_a_figure and inquiry.companies and period.unit != "month" and period.frame is not Frame.DAY:
        day = _day_of_results(inquiry, period, is_latest=is_ahead)
        # With no year given, last year's Q2 is not meant once this year's has ended.
        if day and (period.year or period.ends_near or inquiry.facts.today - day < _NEARLY_A_YEAR):
            window, its_time = (day - _BEFORE_RESULTS, inquiry.facts.today if is_ahead else day + _EITHER_SIDE), ()
    # A company says "up 19%" as often as "grew 19%".
    said = [each for each in clues_in(question, inquiry.companies) if not (is_of_a_figure and direction_of(each.typed))]
    clues = [*said, *_implied(question, want, period, is_of_a_figure=is_of_a_figure)]
    return Sought(
        want,
        clues,
        window,
        its_time,
        _measures(inquiry, is_of_a_figure),
        is_of_a_figure,
        is_ahead,
        True if is_of_a_year else False if period.unit == "quarter" else None,
        question.has(Ask.SAID, Ask.CALL) and want is not Want.NAME,
        question.says(*_OF_NOW) or (want is Want.ACCOUNT and question.has(Ask.HAPPENED)) or _is_under_way(question),
        question.says("did", "was", "were") or any(each.is_deed and each.typed.endswith("ed") for each in clues),
        want is Want.NAME and question.says("where", "city", "state", "country"),
        want is Want.NAME and question.says("much"),
    )


def _is_under_way(question: Question) -> bool:
    said = question.text.casefold().split()
    return any(word in ("is", "are") or word.endswith("'s") for word in said[:3]) and any(
        word.endswith("ing") for word in said
    )


def _period_meant(question: Question, want: Want) -> Period:
    """ "Year on year" dates nothing, nor "last night" guidance. An amount at a month's end is its quarter's."""
    dating = (each for each in question.periods if each.frame is not Frame.EARLIER or each.unit in ("week", "day"))
    period = next(dating, LATEST)
    if period.frame is Frame.EARLIER and period.start:
        slack = timedelta(days=6 if period.unit == "week" else 1)
        return Period.between(period.start - slack, period.start + slack)
    if question.has(Ask.GUIDANCE) and (period.frame in (Frame.DAY, Frame.LIVE) or period.unit == "week"):
        return next((each for each in question.periods if each.unit in ("quarter", "year")), LATEST)
    if want is Want.AMOUNT and period.frame is Frame.DAY and period.end and question.says("end", "as", "at"):
        return Period(Frame.QUARTER, period.end, period.end, unit="quarter", ends_near=period.end)
    return period


def _implied(question: Question, want: Want, period: Period, *, is_of_a_figure: bool) -> Iterator[Clue]:
    """What the line that answers is likely to say, though the question does not."""
    is_of_the_chief = question.says("runs", "running", "leads", "leading", "charge") and not question.has(Ask.BOSS)
    if want is Want.NAME and is_of_the_chief:
        yield Clue("CEO", {"ceo": 1, stemmed("chief executive").strip(): 1}, searched=("CEO",))
    if want is Want.NAME and (is_of_the_chief or question.has(Ask.BOSS)) and question.says(*_OF_A_SUCCESSOR):
        yield Clue("", {stem(word): 1 for word in _APPOINTING}, 1.5)
    for change in rating_changes_asked(question) if not question.says("upgrade*", "downgrade*") else ():
        yield Clue("", dict.fromkeys(wordings_of(f"{change}grade"), 1.0), 2, searched=(f"{change}grade",))
    if not is_of_a_figure:
        return
    if not (question.firm_metrics or question.has(Ask.COUNT) or question.says("headcount")):
        yield Clue("", {stem("revenue"): 1, stem("sales"): 1}, 0.4)
    if period.year and not period.quarters:
        yield Clue("", {str(period.year): 1, str(period.year)[2:]: 1, "full year": 0.7, "for the year": 0.7}, 0.8)
    for number in period.quarters[-1:]:
        yield Clue("", {f"q{number}": 1, f"{_ORDINALS[number - 1]} quarter": 1, "quarter": 0.5}, 0.3)


def _window(period: Period, today: date) -> tuple[tuple[date, date] | None, tuple[str, ...]]:
    if period.frame in (Frame.LIVE, Frame.SESSIONS):
        return (today - timedelta(days=period.count * 7 // 5 + 3), today), ()
    if not (period.start and period.end) or period.frame is Frame.EARLIER:
        return None, ()
    named = [str(period.year)] * (period.frame is Frame.YEAR and bool(period.year))
    named += [f"{period.start:%B}"] * (period.unit == "month") + [
        said for each in period.quarters for said in (f"q{each}", f"{_ORDINALS[each - 1]} quarter")
    ]
    its_time = tuple(map(stemmed, named))
    if period.start > today:
        return None, its_time
    slack = _EITHER_SIDE if (period.end - period.start).days < 8 else timedelta(0)
    return (period.start - slack / 2, period.end + slack), its_time


def _day_of_results(inquiry: Inquiry, period: Period, *, is_latest: bool) -> date | None:
    """When the quarter or the year that is asked about was reported. By default, the latest."""
    instrument = inquiry.companies[0]
    days = {each.day for each in quarterly_results(instrument, inquiry.now)}
    with suppress(SourceError):
        days.add(local_day(transcript_of(instrument, inquiry.now).known_at))
    if period.ends_near and not is_latest:
        ended = period.ends_near - timedelta(days=25)
        return min((each for each in days if ended < each < period.ends_near + _REPORTED_WITHIN), default=None)
    if is_latest or not (period.quarters or period.year):
        return max(days, default=None)
    quarter = next(reversed(period.quarters), 4)
    with suppress(SourceError):
        return local_day(transcript_of(instrument, inquiry.now, period.year, quarter).known_at)
    if results := releases.results_of(instrument, period.year, quarter, inquiry):
        return results.day
    return min(
        (each for each in days if period.end and period.end < each < period.end + _REPORTED_WITHIN), default=None
    )


def _measures(inquiry: Inquiry, is_of_a_figure: bool) -> dict[Measure, float]:
    question = inquiry.question
    units = {meant[0].unit for meant in question.metrics if question.firm_metrics}
    is_a_change = question.direction and (is_of_a_figure or units) and not question.says("lose", "lost", "loss")
    if question.unit is Unit.RATIO or units == {Unit.RATIO} or question.says("fast", "growth") or is_a_change:
        return {Measure.PERCENT: 1, Measure.POINTS: 0.6, Measure.TIMES: 0.6, Measure.MONEY: 0.3 * bool(is_a_change)}
    if question.has(Ask.COUNT) or question.says("headcount"):
        return {Measure.NUMBER: 1, Measure.SHARES: 1, Measure.PERCENT: 0.5 * question.has(Ask.COUNT)}
    if is_of_a_figure and units:
        return {Measure.MONEY: 1, Measure.NUMBER: 0.4, Measure.PERCENT: 0.6 if question.has(Ask.GUIDANCE) else 0.1}
    return {Measure.MONEY: 1, Measure.NUMBER: 0.4, Measure.PERCENT: 0.6, Measure.SHARES: 0.5}
