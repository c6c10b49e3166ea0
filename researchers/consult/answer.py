"""The run behind a question: settle the listings, gather, write and check."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from research.companies.resolve import described
from research.core import words
from research.core.errors import NotFoundError
from research.language.subjects import Subject
from research.market.clock import market_now
from researchers.consult.agents import Agent, Cause
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.gathering import UnsettledNameError, answer_to, freshly_read, settle
from researchers.consult.lookup.owners import LookedUp, by_its_names
from researchers.consult.lookup.telling import look_up
from researchers.consult.model_router import route_with_model
from researchers.consult.model_writer import write_with_model
from researchers.consult.models import Exchange
from researchers.consult.publish import checked_section
from researchers.consult.question import NamedSubject, Question
from researchers.consult.reader import read_question
from researchers.consult.routing import OPINION, Choice
from researchers.consult.shapes import Answer
from researchers.consult.specialists import valuation
from researchers.consult.tasks import tasks_in
from researchers.engine.choice import BUILTIN_CHOICE
from researchers.engine.llm.types import ModelChoice
from researchers.engine.models import Run
from researchers.engine.runs import model_for
from researchers.engine.second_reading import checked_twice
from researchers.engine.tools.context import ToolContext
from researchers.engine.work import report

_LOOKED_UP = "No figure answers this, so it was looked up in the news and the filings."


def answer_question(run: Run) -> dict[str, Any]:
    choice = model_for(run)
    if run.params.get("route_only"):
        facts = ToolContext(market_now()).facts
        routing = route_with_model(run, choice, read_question(run.params["question"], facts), facts)
        return {"agent": routing.agent, "reason": routing.reason}
    if not (exchange := Exchange.objects.filter(run=run).first()):
        raise NotFoundError("The conversation was deleted.")
    report(run, "Reading the question")
    context = ToolContext(exchange.asked_at, run.book)
    question = freshly_read(exchange.question, context)
    topic = None
    try:
        subjects, listings = settle(question, context)
        question = read_question(exchange.question, context.facts)  # The whole of each name is known by now.
        if exchange.cause in (Cause.OFF_TOPIC, Cause.NO_COMPANY) and question.has_a_name:
            topic = by_its_names(Inquiry(question, subjects, context), is_financial=exchange.cause != Cause.OFF_TOPIC)
    except UnsettledNameError as error:
        subjects, listings = [], []
        if exchange.cause != Cause.OPINION and not error.options:
            topic = _without_the_name(question, error.named, context, is_financial=exchange.cause != Cause.OFF_TOPIC)
        # A model can make something of a name that the rules only guessed at.
        is_a_name = choice == BUILTIN_CHOICE or error.named.is_known or error.named.text.isupper()
        if exchange.agents and is_a_name and not topic:
            return _ask_which(exchange, error)
    if topic:
        question, subjects = topic.inquiry.question, topic.inquiry.subjects
        exchange.agents, exchange.cause, exchange.choices, exchange.reason = [Agent.NEWS.value], "", [], _LOOKED_UP
    answer = _answer(run, choice, exchange, Inquiry(question, subjects, context), topic.found if topic else None)
    if answer.sections:
        exchange.answer = answer.model_copy(update={"listings": listings}).model_dump(mode="json")
        if exchange.cause and exchange.cause != Cause.OPINION:
            exchange.cause, exchange.choices = "", []
            exchange.reason = "The rules could not read this, so the model answered it with the desk's tools."
    return _saved(exchange)


def _without_the_name(
    question: Question, name: NamedSubject, context: ToolContext, *, is_financial: bool
) -> LookedUp | None:
    """A person or a private company has no listing, and is then only a word to look for."""
    question = replace(question, named=tuple(each for each in question.named if each != name))
    with suppress(UnsettledNameError):
        inquiry = Inquiry(question, settle(question, context)[0], context)
        if not inquiry.companies:
            return by_its_names(inquiry, is_financial=is_financial)
        if (question.unread or question.is_on_a_story or question.has(Ask.NEWS, Ask.HAPPENED)) and (
            found := look_up(inquiry)
        ):
            return LookedUp(inquiry, found)
    return None


def _ask_which(exchange: Exchange, error: UnsettledNameError) -> dict[str, Any]:
    exchange.cause, exchange.reason, exchange.doubt = Cause.WHICH_COMPANY, str(error), error.named.text[:200]
    exchange.choices = [Choice(label=described(each), value=each.symbol).model_dump() for each in error.options]
    return _saved(exchange)


def _saved(exchange: Exchange) -> dict[str, Any]:
    exchange.save(update_fields=["agents", "cause", "reason", "choices", "doubt", "answer"])
    return {"conversation": exchange.conversation_id, "exchange": exchange.pk}


def _answer(run: Run, choice: ModelChoice, exchange: Exchange, asked: Inquiry, looked_up: Findings | None) -> Answer:
    question, subjects, context = asked.question, asked.subjects, asked.context
    agents = [] if exchange.cause else [Agent(each) for each in exchange.agents]
    is_in_the_book = question.is_ours and not any(each.is_book or each.is_group for each in subjects)
    about = " · ".join(filter(None, ["your book" * is_in_the_book, words.listed(map(_described, subjects))]))
    tasks = tasks if len(tasks := tasks_in(question)) > 1 else agents
    sections, notices, used_model = [], [], False
    writers: list[Agent | None] = [*agents]
    for agent in writers or [None]:
        inquiry = replace(asked, others=tuple(each for each in tasks if each != agent))
        found = Findings(context.evidence)
        if agent:
            report(run, f"Reading {agent.subject}")
            found = looked_up or answer_to(agent, inquiry)
            if found.answered_by not in (None, agent):
                agent, exchange.agents = Agent.NEWS, [Agent.NEWS.value]
                exchange.reason = _LOOKED_UP
        elif exchange.cause == Cause.OPINION:
            valuation.bearing_on_an_opinion(inquiry, found)
        # Where all was understood and the record is empty, a model could only repeat that, at a price.
        if by_model := choice != BUILTIN_CHOICE and (not agent or not found.is_empty or bool(question.unread)):
            report(run, "Writing the answer")
            found, used_model = write_with_model(run, choice, agent, inquiry, found), True
        if not agent and found.is_empty:
            continue
        if exchange.cause == Cause.OPINION:
            found.caveats.insert(0, f"{OPINION} These facts bear on it.")
        checker = context.checker(by_code=not by_model)
        section, faults = checked_twice(run, choice, checker, partial(checked_section, agent, about, found))
        sections.append(section)
        notices += [each for each in faults if each not in notices]
    return Answer(
        as_of=exchange.asked_at,
        writer=run.writer if used_model else "Built-in, with no model",
        symbols=[each.symbol for each in subjects if each.symbol and not each.is_group],
        listings=[],
        sections=sections,
        warnings=notices,
    )


def _described(subject: Subject) -> str:
    if subject.is_book or subject.is_group:
        members = f" ({words.listed(subject.symbols, 8)})" if subject.symbols else ""
        return "your book" if subject.is_book else f"your {subject.name.removeprefix('The ')}{members}"
    if subject.stands_in:
        return f"{subject.symbol}, a fund that tracks the index"
    return subject.name if subject.symbol in subject.name else f"{subject.name} ({subject.symbol})"
