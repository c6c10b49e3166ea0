"""Whether a finding is about the company and the period of the question that it is offered for."""

from datetime import timedelta

from research.facts.vocabulary import reading_of
from research.language.periods import Period
from research.language.subjects import BOOK
from research.reports.checker import Checker
from research.reports.claims import Claim
from researchers.deep.spans import Timespan, day_of, is_dated, span_of

BOOK_KEY = "book:"  # Of the citation of a book's holdings.
_AROUND = timedelta(days=4)  # Friday evening's news moves Monday, and Friday's move is written up on Monday.


def misfit(finding: Claim, question: str, query: str, checker: Checker) -> str:
    """Why it does not fit; empty if it does. A question that names no period has that of the study's `query`."""
    reading = reading_of(question, checker.facts)
    subjects = [each for each in reading.subjects if each.symbol and not each.is_group]
    # What an index would do to the book is worked out from the book.
    is_of_the_book = BOOK in reading.subjects and any(each.key.startswith(BOOK_KEY) for each in finding.sources)
    if subjects and not is_of_the_book and not {each.symbol for each in subjects} & _symbols(finding, checker):
        return f"none of its sources is about {subjects[0].name}"
    periods = _periods(question, checker)
    if not periods:
        # The evidence on a time to come can only be earlier.
        named = _periods(query, checker, typed=True)
        periods = named if all(span.start <= checker.facts.today for span in _spans(named, finding, checker)) else []
    spans = _spans(periods, finding, checker)
    if spans and not any(_is_of(span, finding, checker) for span in spans):
        return f"nothing in it is of {periods[0].label}"
    return ""


def _symbols(finding: Claim, checker: Checker) -> set[str]:
    """By its sources and its confirmed figures, since a writer can put any ticker on a line."""
    texts = [*(source.title for source in finding.sources), *(each.against or "" for each in finding.figures)]
    named = {mention.symbol for text in texts for mention in checker.names.find(text)}
    return named.union(*(source.symbols for source in finding.sources))


def _periods(text: str, checker: Checker, *, typed: bool = False) -> list[Period]:
    return list(filter(is_dated, reading_of(text, checker.facts, typed=typed).periods))


def _spans(periods: list[Period], finding: Claim, checker: Checker) -> list[Timespan]:
    """By the calendar and by the company's own year."""
    symbols = ["", *finding.symbols]
    spans = (span_of(period, checker.facts, symbol, fiscal=True) for period in periods for symbol in symbols)
    return [span for span in spans if span]


def _is_of(span: Timespan, finding: Claim, checker: Checker) -> bool:
    """A source was published then, or the finding gives a confirmed figure for a time that is mostly inside it."""
    days = [day_of(source.published_at) for source in finding.sources if source.published_at]
    if any(span.start - _AROUND <= day <= span.told_by + _AROUND for day in days):
        return True
    if not any(figure.against for figure in finding.figures):
        return False
    own = _spans(_periods(finding.text, checker), finding, checker)
    return any(2 * (min(span.end, each.end) - max(span.start, each.start)) >= each.end - each.start for each in own)
