"""The kind of thing that would answer a question, by the words that ask it."""

from enum import StrEnum, auto

from research.analysts.ratings import Action
from researchers.consult.asks import Ask, phrases_of
from researchers.consult.question import Question


class Want(StrEnum):
    NAME = auto()
    AMOUNT = auto()
    TIME = auto()
    CAUSE = auto()
    ACCOUNT = auto()  # Of what happened.


_ASKED_BY = phrases_of(
    {
        Want.NAME: """who, whos, whom, whose, which, where did|is|are|will|does|has|<end>, called, name of,
            what <any>? company|firm|broker|bank|startup|city|country|state|law|product|model|app|group|fund""",
        Want.AMOUNT: """how much|many|big|large|fast|high|deep|steep, size, headcount,
            to|at|by|for what <end>, what ratio, number <end>, how long is|was|will|does,
            what <any>? price|percent|percentage|amount|valuation|value|range|rate|multiple|premium,
            what is|are|was|did|does|will? <any>? <any>? <any>? pay*|paid|cost*|worth,
            whats <any>? <any>? pay*|worth,
            what <any>? <any>? hit|charge|loss|milestone|fine|stake did|is|was|does""",
        Want.TIME: "when, what|which day|date|month",
        Want.CAUSE: "why, how come, reason, reasoning, what caused|drove, what is|was? behind",
    }
)
_OF_A_LEVEL = "stand end* land* at now finish* guid* settle* close* trade* open*".split()


def rating_changes_asked(question: Question) -> list[Action]:
    """To cut a rating, or to cut a stock "to Hold", is to downgrade it."""
    is_of_a_rating = (
        question.has(Ask.RATINGS) and question.says("rating", "to") and not question.says("target", "pt", "upside")
    )
    ways = {Action.UP: question.says("raise*", "lift*"), Action.DOWN: question.says("cut", "lower*")}
    return [each for each, is_said in ways.items() if question.says(f"{each}grade*") or (is_said and is_of_a_rating)]


def want_of(question: Question) -> Want:
    """By the first such words of the last sentence that has any. A figure's name asks for the figure."""
    found = [each for each in question.wording.find(_ASKED_BY) if each[1] < question.aside]
    breaks = [place for place, mark in enumerate(question.text[: question.aside].rstrip("?.! ")) if mark == "?"]
    last = [each for each in found if each[1] > max(breaks, default=-1)] or found
    want, _, _ = min(last, key=lambda each: (each[1], -each[2]), default=(Want.ACCOUNT, 0, 0))
    is_of_results = question.has(Ask.GUIDANCE) or any(each.unit == "quarter" for each in question.periods)
    is_of_results = is_of_results or (
        question.has(Ask.RESULTS) and any(each.text.isupper() for each in question.unread)
    )
    is_of_a_figure = is_of_results or (question.names_a_reported_figure and not question.is_of_an_event)
    is_open = want is Want.ACCOUNT or (
        question.says("where") and (question.says(*_OF_A_LEVEL) or question.has(Ask.GUIDANCE))
    )
    speaking = [each.end for each in question.where(Ask.SAID)]
    is_spoken_of = any(" about " in question.text[end:] or question.text[end:].startswith(" on ") for end in speaking)
    is_told = question.has(Ask.HAPPENED, Ask.NEWS, Ask.FILING) or is_spoken_of
    return Want.AMOUNT if is_open and is_of_a_figure and not is_told else Want.ACCOUNT if is_open else want
