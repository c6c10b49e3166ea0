"""What a text asserts with each figure: whose it is, of what, when, and which way.

A clause gives a figure what it can. What it leaves out is carried over from the clauses before, as a reader would.
"""

from collections.abc import Sequence

from research.language.assertions.assertion import Assertion, Keys, Role
from research.language.assertions.clauses import sentences_of
from research.language.assertions.doubt import Doubt
from research.language.assertions.implied import with_implied_figures
from research.language.assertions.rereading import rereadings
from research.language.assertions.thread import Thread
from research.language.quotes import quoted_spans
from research.language.reading import Part, Reading
from research.language.subjects import Subject

__all__ = ["Assertion", "Doubt", "Keys", "Role", "assertions_in", "rereadings"]


def assertions_in(reading: Reading, about: Sequence[Subject] = ()) -> list[Assertion]:
    """One for each figure. A text that is `about` one subject need not name it."""
    # A quotation has a thread of its own: whom a headline names is not whom the writer goes on about.
    quotations = [
        [part for part in reading.parts if start <= part.start < end] for start, end in quoted_spans(reading.text)
    ]
    quoted = {part.start for parts in quotations for part in parts}
    found: list[Assertion] = []
    for parts in ([part for part in reading.parts if part.start not in quoted], *quotations):
        found += _followed(reading.text, parts, about)
        if len(fuller := with_implied_figures(parts)) > len(parts):
            found += [each for each in _followed(reading.text, fuller, about) if each.figure.is_implied]
    return sorted(found, key=lambda each: each.figure.start)


def _followed(text: str, parts: list[Part], about: Sequence[Subject]) -> list[Assertion]:
    thread = Thread(list(about) if len(about) == 1 else [])
    return [each for sentence in sentences_of(text, parts) for each in thread.follow(sentence)]
