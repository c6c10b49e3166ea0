"""When a specialist has not answered what was asked, the record may. It takes over only where it surely does."""

from dataclasses import replace

from researchers.consult.agents import QUOTING, Agent
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.lookup.clues import clues_in, stemmed
from researchers.consult.lookup.telling import look_up
from researchers.consult.question import Question
from researchers.consult.tasks import asks_why_it_moved
from researchers.consult.wants import Want, want_of

_POINTED = (Want.NAME, Want.AMOUNT)


def or_from_the_record(agent: Agent, inquiry: Inquiry, found: Findings) -> Findings:
    question = inquiry.question
    if inquiry.others or not inquiry.companies or not _falls_short(agent, question, found):
        return found
    if agent is Agent.FACTS:
        found.unused += [each.text for each in question.telling]
    if not (looked_up := look_up(inquiry)):
        return found
    if looked_up.is_whole and (agent in QUOTING or not found.told or _has_what_was_left(question, looked_up)):
        is_of_the_call = agent is Agent.CALL and not looked_up.answered_by and want_of(question) not in _POINTED
        return replace(looked_up, quoted=found.quoted if is_of_the_call else [])
    if looked_up.claims and not looked_up.is_whole and _is_no_nearer(agent, question, found):
        return looked_up
    if agent in (Agent.CALL, Agent.FILINGS) and found.is_whole and want_of(question) in _POINTED:
        found.caveats += looked_up.caveats
    if not found.is_whole:
        found.listed += [ref for each in looked_up.claims for ref in each.sources[:1]]
    return found


def _falls_short(agent: Agent, question: Question, found: Findings) -> bool:
    want = want_of(question)
    match agent:
        case Agent.NEWS:
            return asks_why_it_moved(question) and bool(found.unused)
        case Agent.FILINGS:
            return want in _POINTED and bool(question.telling) and (question.is_of_an_event or not found.quoted)
        case Agent.FACTS:
            return bool(question.telling) or not found.claims
        case Agent.CALL if (Ask.BOSS in found.used and want is not Want.AMOUNT) or question.says("asked"):
            return False  # It is about a speaker, whose passages serve better than single sentences.
        case Agent.CALL if want is Want.ACCOUNT and question.has(Ask.CALL):
            return False
        case Agent.CALL:
            is_unguided = question.has(Ask.GUIDANCE) and Ask.GUIDANCE not in found.used
            return (
                bool(question.telling)
                or want is Want.NAME
                or is_unguided
                or (want is Want.AMOUNT and bool(question.unread or not found.claims))
            )
        case Agent.PORTFOLIO if question.says("my", "our", "i", "we", "me", "us", "book") or question.is_a_what_if:
            return False
    has_more_to_it = question.unread or question.names_a_reported_figure or question.has(Ask.FIRM, Ask.RATINGS)
    return not found.is_whole and bool(has_more_to_it or want is Want.NAME)


def _has_what_was_left(question: Question, looked_up: Findings) -> bool:
    """Otherwise it answers the same easier question as the figure does, and less exactly."""
    left = [
        each for each in clues_in(question, []) if any(each.strength_in(stemmed(part.text)) for part in question.unread)
    ]
    return not question.unread or any(each.strength_in(stemmed(looked_up.claims[0].text)) for each in left)


def _is_no_nearer(agent: Agent, question: Question, found: Findings) -> bool:
    """Neither is sure. The nearest reports are still worth more than a price that nobody asked for."""
    if agent is Agent.MARKET:
        return question.has(Ask.COUNT) or not (
            question.firm_metrics or question.direction or question.has(Ask.PERFORMANCE, Ask.IN_PERCENT)
        )
    return (agent is Agent.FACTS and (len(question.telling) > 1 or not found.claims)) or (
        agent is Agent.CALL and not found.is_whole
    )
