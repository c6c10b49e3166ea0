"""How far a line is to be believed for a question, whatever words they share."""

from math import sqrt

from research.documents.models import DocumentKind
from research.feed import publishers
from research.feed.models import Genre
from research.feed.titles import genre_of, is_news
from research.language.figures import find_figures
from research.language.tokens import words
from research.reports.support.senses import is_tentative
from researchers.consult.lookup.clues import stemmed
from researchers.consult.lookup.lines import Line
from researchers.consult.lookup.sought import Sought
from researchers.consult.wants import Want

AHEAD = stemmed("expect guide guidance outlook anticipate forecast project will sees target").split()
_PAST = frozenset("was were came grew exceeded".split())
_NOT_YET = frozenset("nears close set ahead faces reportedly considering begin".split())
_OF_A_YEAR = ("full year", "fiscal year", "for the year", "annual", "this year", "for fiscal", "for 20", "in 20")
_LONG = 45  # Words. A longer sentence has many of any question's by chance.


def standing(sought: Sought, line: Line) -> float:
    has_the_price = sought.wants_the_price_too and any(each.currency for each in find_figures(line.quotable))
    source = _of_a_passage(sought, line) if line.passages else _of_a_headline(sought, line)
    return source * _tense(sought, line) * _keeps_the_order(sought, line) * (2 if has_the_price else 1)


def can_vouch(sought: Sought, line: Line) -> bool:
    """What "may" happen does not show that it did, nor does a word in passing on a call."""
    if sought.is_of_a_figure:
        return _tense(sought, line) >= (1 if sought.is_of_a_year else 0.5)
    if line.passages:
        return sought.is_of_its_words or not _is_of_results(line) or sought.is_all_in(line)
    genre = genre_of(line.head)
    if genre in (Genre.LIST, Genre.ADVERT) or (genre == Genre.OPINION and sought.want is Want.TIME):
        return False  # Its words may be about several things, and its day is not the event's.
    is_asked_so = any(is_tentative(each.typed) or each.typed in ("offer", "bid") for each in sought.clues)
    return is_asked_so or not (sought.is_of_a_deed and any(map(is_tentative, words(line.head))))


def _is_of_results(line: Line) -> bool:
    document = line.passages[0].document
    return document.kind == DocumentKind.CALL or bool(document.filing and document.filing.has_results)


def _of_a_headline(sought: Sought, line: Line) -> float:
    """A newsroom knows best what happened, and the company its own figures and words."""
    voice = publishers.voice_of(publishers.origin_of(line.publisher, line.head, line.body))
    merit = (0.85 + 0.15 * voice) * (1 if is_news(line.head) else 0.7)
    if sought.is_of_a_deed and is_not_yet(line.head):
        merit *= 0.5 if sought.want is Want.ACCOUNT else 0.75
    return merit * (0.7 if sought.is_of_a_figure else 0.9 if sought.is_of_its_words else 1)


def _of_a_passage(sought: Sought, line: Line) -> float:
    passage = line.passages[0]
    if line.printed and (not sought.is_of_a_figure or sought.is_ahead or sought.is_of_a_year):
        return 0  # A row has only the quarter that was reported.
    if passage.in_questions and not passage.speaker and "you" in words(line.head) and "question" in words(line.head):
        return 0  # An analyst's words, in a transcript that names nobody.
    merit = 1.0 if sought.is_of_a_figure or sought.is_of_its_words or not _is_of_results(line) else 0.65
    merit *= 0.7 if sought.wants_the_price_too else 1  # A contract has many sums, and a headline the one that counts.
    return merit * (0.85 if passage.in_questions else 1) * min(1, sqrt(_LONG / len(line.head.split())))


def _keeps_the_order(sought: Sought, line: Line) -> float:
    """Words that stand together in both name the same thing, and a title opens with whoever did it."""
    text = " ".join(line.stems)
    is_the_doer = line.passages or sought.clues[0].strength_in(stemmed(" ".join(line.head.split()[:3])))
    return 1 + 0.15 * min(2, sum(f" {pair} " in text for pair in sought.pairs)) + 0.15 * bool(is_the_doer)


def is_not_yet(title: str) -> bool:
    """ "To fine" and "may fine" come before "fines", and often with another figure."""
    said = words(title)
    return "to" in said[1:4] or any(is_tentative(word) or word in _NOT_YET for word in said)


def _tense(sought: Sought, line: Line) -> float:
    """A figure is a forecast or it is not, and is for a year or for a quarter."""
    if not sought.is_of_a_figure:
        return 1
    head, body = line.stems
    heading = stemmed(line.passages[0].heading) if line.passages and len(line.passages[0].heading) < 40 else ""
    is_said = any(f" {each} " in head or (sought.is_ahead and f" {each} " in body) for each in AHEAD)
    is_ahead = (is_said or " guidanc " in heading or " outlook " in heading) and _PAST.isdisjoint(words(line.head))
    said = line.head.casefold()
    is_of_a_year = any(each in said for each in _OF_A_YEAR) or ("20" in said and not _names_a_quarter(head))
    is_its_span = is_of_a_year if sought.is_of_a_year else _names_a_quarter(head) or not is_of_a_year
    return (1 if is_ahead == sought.is_ahead else 0.4) * (1 if is_its_span or sought.is_of_a_year is None else 0.55)


def _names_a_quarter(stems: str) -> bool:
    return any(f" {each} " in stems for each in ("quarter", "q1", "q2", "q3", "q4"))
