"""A time given by an event: "after its results", "since earnings", "the day before the split"."""

from dataclasses import replace
from datetime import date, timedelta

from research.companies.results import quarterly_results
from research.core import words
from research.facts import NoFactError
from research.language.periods import Frame, Period
from research.language.reading import Part, Tag
from research.market.models import Instrument
from research.sync import kinds
from researchers.consult.asks import Ask, Placed, overlaps
from researchers.consult.findings import Findings, Inquiry

_SLACK = timedelta(days=1)


def with_its_occasion(inquiry: Inquiry, found: Findings) -> Inquiry:
    """The event's own sessions become the question's period. Raises NoFactError."""
    question = inquiry.question
    is_of_results = question.has(Ask.REACTION) and question.says("earnings", "results", "print", "report*", "q", "er")
    is_of_a_split = question.has(Ask.SPLIT) and question.says("since", "before", "after", "day", "pre", "post")
    asked = tuple(replace(each, ask=Ask.FILLER) if each.ask is Ask.SPLIT else each for each in question.asked)
    is_of_now = not question.says("since", "before", "pre", "day", "did", "was")
    if (
        question.has(Ask.SPLIT)
        and is_of_now
        and question.is_ours
        and not (question.direction or question.has(Ask.WHEN))
    ):  # "How many do I own after it?"
        return replace(inquiry, question=replace(question, asked=asked))
    if len(inquiry.listings) != 1 or not (is_of_results or is_of_a_split) or not inquiry.instruments:
        return inquiry
    instrument = inquiry.instruments[0]
    if is_of_results and inquiry.period.frame is Frame.DAY and not _has_results(inquiry, instrument):
        return inquiry  # The day is given, so it does not matter that the desk lacks their date.
    day = _after_results(inquiry, instrument, found) if is_of_results else _of_the_split(inquiry, instrument, found)
    if question.says("since"):
        period = Period(Frame.TO_DATE, day, inquiry.facts.today)
    else:
        period = Period.on(instrument.calendar.shift(day, -question.says("before", "pre", "ahead")))
    said = question.where(Ask.REACTION if is_of_results else Ask.SPLIT)[0]
    gone: list[Placed] = [said, *question.tagged(Tag.PERIOD), *question.where(Ask.RESULTS)]
    parts = [each for each in question.parts if not overlaps(each, gone)]
    parts.append(Part(Tag.PERIOD, period, question.text[said.start : said.end], said.start, said.end))
    return replace(inquiry, question=replace(question, parts=tuple(parts), asked=asked))


def _has_results(inquiry: Inquiry, instrument: Instrument) -> bool:
    inquiry.fetch(kinds.FILINGS, kinds.EARNINGS)
    return bool(quarterly_results(instrument, inquiry.now))


def _after_results(inquiry: Inquiry, instrument: Instrument, found: Findings) -> date:
    """The first close after them. With no hour on record, that is the next day's."""
    period, subject = inquiry.period, inquiry.listings[0]
    inquiry.fetch(kinds.PRICES, kinds.FILINGS, kinds.EARNINGS, *[kinds.FACTS] * bool(period.quarters))
    known = quarterly_results(instrument, inquiry.now)
    if period.frame is Frame.QUARTER and not (period.quarters or period.ends_near):
        pass  # "Last quarter's results" are the latest.
    elif period.frame is Frame.QUARTER and period.end:
        figure = inquiry.facts.get("revenue", subject, period)
        known = [each for each in known if each.day > ((figure and figure.period.end) or period.end)][:1]
    elif period.start and period.end:
        known = [each for each in known if period.start - _SLACK <= each.day <= period.end]
    if not known:
        raise NoFactError(f"The desk knows of no results of {instrument} for that period.")
    found.reads(f"by its results of {words.day(known[-1].day, year=True)}")
    return instrument.calendar.shift(instrument.calendar.last_completed(known[-1].at), 1)


def _of_the_split(inquiry: Inquiry, instrument: Instrument, found: Findings) -> date:
    inquiry.fetch(kinds.PRICES)
    splits = [each for each in inquiry.facts.history(instrument).splits if each.effective_at <= inquiry.now]
    if not splits:
        raise NoFactError(f"The desk knows of no split of {instrument}.")
    found.reads(f"by its split of {words.day(splits[-1].day, year=True)}")
    return splits[-1].day
