"""From a question to what each specialist finds. Consult, pins and a brief's focus all come this way."""

from collections.abc import Callable
from dataclasses import replace

from research.companies.names import known_names
from research.companies.resolve import exchange_in, resolve
from research.core.errors import DeskError
from research.core.symbols import BROAD_MARKET, TECH_MARKET
from research.facts import NoFactError
from research.language.subjects import Subject
from research.sync.refresh import available, refresh_for_review
from researchers.consult.agents import QUOTING, Agent
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.leftovers import leftovers
from researchers.consult.lookup.falling_back import or_from_the_record
from researchers.consult.occasions import with_its_occasion
from researchers.consult.question import NamedSubject, Question
from researchers.consult.reader import read_question
from researchers.consult.routing import route
from researchers.consult.specialists import calls, figures, filings, news, portfolio, profile, valuation
from researchers.engine.tools.context import ToolContext

_BY_TICKER = (BROAD_MARKET, TECH_MARKET)
_SPECIALISTS: dict[Agent, Callable[[Inquiry, Findings], None]] = {
    Agent.CALL: calls.gather,
    Agent.STATEMENTS: figures.gather,
    Agent.MARKET: figures.gather,
    Agent.NEWS: news.gather,
    Agent.FACTS: profile.gather,
    Agent.FILINGS: filings.gather,
    Agent.PORTFOLIO: portfolio.gather,
    Agent.VALUATION: valuation.gather,
}


class UnsettledNameError(DeskError):
    """No listing, or several, go by a name in the question."""

    def __init__(self, named: NamedSubject, error: DeskError) -> None:
        self.named, self.options = named, getattr(error, "options", [])
        super().__init__(str(error))


def freshly_read(text: str, context: ToolContext) -> Question:
    """The book's sectors are words too, so a question on the book is read again once they are known."""
    question = read_question(text, context.facts)
    if not (context.book and question.is_ours):
        return question
    refresh_for_review(context.book, context.now)
    context.facts.forget()
    return read_question(text, context.facts)


def settle(question: Question, context: ToolContext) -> tuple[list[Subject], list[str]]:
    """The subjects, and a note on which listing each name was taken to be."""
    own, facts = context.book.instruments() if context.book else [], context.facts
    # A listing that the desk only looked up once has no claim on a name that several go by.
    usual = {(each.start, each.end): each for each in known_names(own).find(question.text, typed=True)}
    subjects, notes = [], []
    for named in question.named:
        if named.subject and (not named.mention or (named.subject.stands_in and not available([named.mention.symbol]))):
            available(named.subject.symbols)
            subjects.append(
                replace(named.subject, name=named.subject.symbol) if named.subject.stands_in else named.subject
            )
            notes += [f"The fund {named.subject.symbol} stands in for “{named.text}”."] * named.subject.stands_in
        elif named.mention:
            try:
                resolved = resolve(
                    usual.get((named.start, named.end), named.mention),
                    own,
                    exchange_in(question.text.replace(named.text, "")),
                )
            except DeskError as error:
                raise UnsettledNameError(named, error) from None
            notes.append(resolved.note)
            facts.forget()
            subject = facts.subject(resolved.instrument.symbol)
            subjects.append(replace(subject, name=subject.symbol) if subject.symbol in _BY_TICKER else subject)
    facts.forget()
    return list(dict.fromkeys(subjects)), notes


def gather(agent: Agent, inquiry: Inquiry) -> Findings:
    found = Findings(inquiry.evidence)
    try:
        if agent in (Agent.MARKET, Agent.PORTFOLIO, Agent.NEWS):
            inquiry = with_its_occasion(inquiry, found)
        _SPECIALISTS[agent](inquiry, found)
    except NoFactError as error:
        found.lack(str(error))
    if agent not in (*QUOTING, Agent.FACTS) and found.claims:
        found.unused += leftovers(inquiry, found)
    if found.is_empty and not (found.lacks or found.caveats):
        found.lack(f"The desk has nothing on {agent.subject} for that.")
    return found


def answer_to(agent: Agent, inquiry: Inquiry) -> Findings:
    return or_from_the_record(agent, inquiry, gather(agent, inquiry))


def whole_answer(text: str, context: ToolContext) -> Findings | None:
    """For a writer who cannot ask back. None unless every part of the question was used."""
    question = freshly_read(text, context)
    if not (agent := route(question, context.facts).agent):
        return None
    try:
        found = answer_to(agent, Inquiry(question, settle(question, context)[0], context))
    except UnsettledNameError:
        return None
    return found if found.is_whole else None
