"""Read a test as it was typed. Every word is accounted for, or the test is refused."""

from research.core.errors import InputError
from research.facts import Facts
from research.language.tokens import stems
from research.theses.reading.clauses import UnreadError, clauses_of
from research.theses.reading.conditions import condition_of
from research.theses.rules import Condition, Rule

EXAMPLES = (
    "Tests that work: “revenue growth under 20%”, “gross margin falls below 70%”, “close under 90”, "
    "“more than 25% of the book”, “news: export ban to China”."
)


def read_test(text: str, symbol: str, facts: Facts) -> Rule:
    try:
        return _rule(text, symbol, facts)
    except UnreadError as error:
        raise InputError(f"The test “{text}” was not understood. {error}") from None


def _rule(text: str, symbol: str, facts: Facts) -> Rule:
    label, colon, topic = text.partition(":")
    if colon and label.strip().casefold() == "news":
        if not stems(topic):
            raise UnreadError("Say after “news:” what to look for.")
        return Rule(topic=topic)
    clauses, needs_all = clauses_of(text, symbol, facts)
    conditions: list[Condition] = []
    for clause in clauses:
        conditions.append(condition_of(clause, symbol, facts, conditions[-1].quantity if conditions else None))
    return Rule(symbol=symbol, conditions=conditions, needs_all=needs_all)
