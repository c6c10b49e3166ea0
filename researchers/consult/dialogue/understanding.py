"""A message after another is a reply, a follow-up or a fresh start."""

from research.facts import Facts
from research.language.reading import Tag
from researchers.consult.agents import Cause
from researchers.consult.asks import Ask
from researchers.consult.dialogue.implied import with_its_subject
from researchers.consult.dialogue.new_task import as_a_new_task, as_why
from researchers.consult.dialogue.pointing_back import in_plain_words
from researchers.consult.dialogue.replies import as_choice
from researchers.consult.dialogue.same_task import as_the_same_task, bare_name, is_a_topic
from researchers.consult.dialogue.slots import filled
from researchers.consult.dialogue.storyline import on_the_same_story
from researchers.consult.dialogue.turn import Turn, Understood
from researchers.consult.dialogue.variations import (
    as_a_change,
    as_a_part,
    as_the_books_share,
    from_another_firm,
    in_another_form,
)
from researchers.consult.models import Exchange
from researchers.consult.reader import read_question
from researchers.consult.tasks import tasks_in


def understand(message: str, previous: Exchange | None, facts: Facts) -> Understood:
    plain = in_plain_words(message, previous, facts) if previous else message
    new = read_question(plain, facts)
    turn = Turn(new, read_question(previous.question, facts), previous, facts) if previous else None
    understood = turn and (as_choice(turn) or _as_follow_up(turn))
    return understood or Understood(with_its_subject(new, facts) or plain)


def _as_follow_up(turn: Turn) -> Understood | None:
    new = turn.new
    if new.has(Ask.EVERYDAY):
        return None
    if text := on_the_same_story(new, turn.last, turn.previous):
        return Understood(text)
    if new.has(Ask.WHY) and not (new.named or new.unread or new.metrics or tasks_in(new)):
        return as_why(turn)
    if (
        text := as_the_books_share(turn)
        or in_another_form(turn)
        or as_a_part(turn)
        or as_a_change(turn)
        or from_another_firm(turn)
    ):
        return Understood(text, turn.chosen)
    if turn.previous.cause == Cause.NO_COMPANY and not new.metrics and (name := bare_name(turn)):
        return Understood(filled(turn.last, [], name), turn.chosen)
    if (
        len(new.listings) > 1
        and new.says("did", "does", "is", "was")
        and not (new.has(Ask.CONTINUES, Ask.IT, Ask.COMPARE) or turn.previous.cause)
    ):
        return None  # With a verb and two names of its own, it is a whole question.
    is_a_rival = new.has(Ask.COMPARE) and len(new.listings) == 1 and not new.metrics and not new.is_ours
    is_own_task = (tasks_in(new) or (new.metrics and not new.named)) and not _only_fills_slots(turn)
    if (is_own_task or new.has(Ask.ADVICE, Ask.FORECAST)) and not is_a_rival:
        return as_a_new_task(turn)
    return as_the_same_task(turn)


def _only_fills_slots(turn: Turn) -> bool:
    """ "And last quarter?" and "what about today?" name no task, whatever they would ask for alone."""
    new = turn.new
    asks = {each.ask for each in new.asked} - {Ask.CONTINUES, Ask.FILLER, Ask.MOST, Ask.LEAST, Ask.SUPPOSE}
    asks -= {Ask.IN_MONEY, Ask.IN_PERCENT, *[Ask.IT] * bool(new.listings)}
    asks -= {Ask.SPLIT} if turn.last.is_ours and new.listings else set()
    if new.tagged(Tag.FIGURE) and (turn.last.is_a_what_if or turn.last.has(Ask.TRADE)):
        return not new.firm_metrics
    if is_a_topic(turn):
        return True
    is_same_kind = asks <= {Ask.OURS, Ask.HOLDINGS} and turn.last.is_ours and new.has(Ask.CONTINUES)
    return (not asks or is_same_kind) and not (new.metrics or new.unread or new.tagged(Tag.DIRECTION))
