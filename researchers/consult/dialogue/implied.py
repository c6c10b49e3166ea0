"""A first question may leave out whom it is about: the book, or the company behind a product."""

from research.companies.names import known_names
from research.facts import Facts, Of
from researchers.consult.agents import Cause
from researchers.consult.asks import Ask
from researchers.consult.dialogue.slots import filled
from researchers.consult.question import Question
from researchers.consult.routing import route


def with_its_subject(question: Question, facts: Facts) -> str:
    """Empty if it names one, or if none is implied."""
    brands = [each for each in facts.kept("names", known_names).find(question.text) if each.is_brand and each.symbol]
    if brands and route(question, facts).cause == Cause.NO_COMPANY:
        return filled(question, [], f"${brands[0].symbol}")
    return filled(question, [], "my book") if _can_only_be_the_book(question, facts) else ""


def _can_only_be_the_book(question: Question, facts: Facts) -> bool:
    """ "How much cash?" and "return this year" name nobody, and the book has such a figure."""
    if not facts.book or question.named or question.is_ours or question.unread or not question.firm_metrics:
        return False
    has_it = all(any(Of.BOOK in each.of for each in meant) for meant in question.metrics)
    return has_it and not question.has(Ask.IT) and route(question, facts).cause == Cause.NO_COMPANY
