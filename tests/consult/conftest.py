import pytest

from desk.actions import consult
from tests.support.companies import add_company_record


@pytest.fixture
def acme(tape):
    return add_company_record(tape)


@pytest.fixture
def ask(db):
    """Ask, then give any replies in the same conversation. Returns the last answer."""

    def ask(question, *replies, **options):
        out = consult.ask(consult.QuestionIn(question=question, **options))
        for reply in replies:
            out = consult.ask(consult.QuestionIn(question=reply, conversation=out.conversation))
        return out

    return ask


@pytest.fixture
def wrong(ask):
    """Those of the questions whose answers lack the expected words, or have a warning. " > " parts follow-ups."""

    def wrong(expected):
        answers = {question: ask(*question.split(" > ")) for question in expected}
        texts = {question: " ".join((out.answer or out.reason).split()) for question, out in answers.items()}
        return {each: text for each, text in texts.items() if expected[each] not in text or answers[each].warnings}

    return wrong
