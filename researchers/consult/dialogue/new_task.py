"""A follow-up that asks for something else of the same subject."""

from itertools import pairwise

from research.facts import Of, Timing
from research.language.reading import Tag
from research.language.tokens import Token, words
from researchers.consult.agents import Agent, Cause
from researchers.consult.asks import Ask
from researchers.consult.dialogue.slots import filled, period_slot, words_in
from researchers.consult.dialogue.turn import Turn, Understood, first_claim
from researchers.consult.question import Question
from researchers.consult.reader import read_question
from researchers.consult.routing import route
from researchers.consult.tasks import tasks_in

_FISCAL = {Agent.STATEMENTS, Agent.CALL}
_OF_ONE_HOLDING = "much cost weight paid pay entry that there position unrealized unrealised gain stake shares"


def as_a_new_task(turn: Turn) -> Understood | None:
    """It keeps the subject, and the period too where that suits it."""
    new, last = turn.new, turn.last
    tasks, earlier = set(tasks_in(new)), set(tasks_in(last))
    is_whole = new.named and not (new.has(Ask.CONTINUES) or new.says("that", "then", "same"))
    if last.is_ours and new.says("those", "these") and new.listings and not new.is_ours:
        return Understood(filled(new, new.listings[:1], f"my {new.listings[0].text}"))
    if is_whole and (new.listings or not new.has(Ask.IT)):
        return None
    refers_back = new.has(Ask.IT) or new.says("that", "then", "this")
    leader = _leader(turn) if new.has(Ask.IT) and (not last.listings or last.has(Ask.WHICH)) else ""
    is_a_pick = not last.listings and (last.has(Ask.MOST, Ask.LEAST, Ask.WHICH) or last.sides)
    if not leader and is_a_pick and _is_of_one_holding(new):
        leader = _leader(turn)
    is_of_the_book = new.named and not (new.has(Ask.IT) or new.says("that"))
    if not new.listings and not is_of_the_book and (leader or _needs_the_subject(turn)):
        whose = leader or " vs ".join(each.text for each in last.listings) or "my book"
        is_a_holding = _is_of_a_position(new) or new.has(Ask.SHARES) or (new.says("that") and new.has(Ask.IN_MONEY))
        is_a_holding = is_a_holding or (new.says("gain", "loss", "profit") and not (new.periods or new.says("stock")))
        if last.is_ours and whose != "my book" and not new.is_ours and is_a_holding:
            whose = f"my {whose}"
        if last.has(Ask.FIRM) and new.has(Ask.RATINGS) and not new.says("consensus", "street", "mean", "average"):
            whose += f" from {words_in(last, last.where(Ask.FIRM))}"
        pronouns = [each for each in new.where(Ask.IT) if new.text[each.start : each.end].casefold() in ("it", "they")]
        new = read_question(filled(new, pronouns[:1], whose), turn.facts)
    elif not new.named and not (new.is_ours and (new.has(Ask.CONTINUES) or refers_back or is_of_a_move(new))):
        return None
    tasks = set(tasks_in(new)) or tasks
    if not new.periods and (dated := last.tagged(Tag.PERIOD)) and (then := _since_then(new)):
        return Understood(filled(new, then, f"since {dated[0].text}"))
    is_fiscal = tasks | earlier <= _FISCAL and not new.has(Ask.WHEN, Ask.GUIDANCE, Ask.HISTORY)
    is_over_time = tasks | earlier <= {Agent.MARKET, Agent.PORTFOLIO, Agent.NEWS} and (
        new.has(Ask.WHY, Ask.COMPARE)
        or (new.has(Ask.MOST, Ask.LEAST, Ask.WHICH) and (is_of_a_move(new) or not new.is_ours))
        or (new.says("that", "then") and (is_of_a_move(new) or not new.is_ours))
        or (tasks == earlier and (new.has(Ask.CONTINUES) or bool(new.metrics)) and _is_over_time(new))
        or (new.has(Ask.IT) and new.is_ours and is_of_a_move(new) and is_of_a_move(last))
    )
    is_dated = new.periods or new.says("now", "latest", "current*", "recent") or _is_of_the_price(new)
    if (is_fiscal or is_over_time) and not is_dated and (slot := period_slot(last)):
        return Understood(filled(new, [], words_in(last, slot), ""))
    return Understood(new.text)


def as_why(turn: Turn) -> Understood | None:
    last = turn.last
    whose = words_in(last, last.listings[:1] or last.named) if last.named else "my book"
    whose = whose if last.listings else _leader(turn) or whose
    when = " ".join(words_in(each, slot) for each in (turn.new, last)[::-1] if (slot := period_slot(each)))
    if Agent.STATEMENTS in tasks_in(last) and last.firm_metrics:
        return Understood(f"What did {whose} say about {words_in(last, last.firm_metrics)} {when}".strip() + "?")
    return Understood(f"Why did {whose} move {when}".strip() + "?") if last.named or last.is_ours else None


def _leader(turn: Turn) -> str:
    """After "my biggest position", "it" is the name that the answer gave."""
    first = first_claim(turn.previous)
    return first.symbols[0] if first and len(first.symbols) == 1 else ""


def _needs_the_subject(turn: Turn) -> bool:
    new, last = turn.new, turn.last
    companies = [each for each in last.listings if each.mention and not each.mention.symbol.startswith("^")]
    if not last.listings or (last.is_ours and not companies):
        return last.is_ours and not new.is_ours
    if new.is_ours or new.has(Ask.ADVICE):
        is_of_each = bool(new.metrics) and not any(Of.BOOK in each.of for meant in new.metrics for each in meant)
        is_unranked = is_of_each and not new.has(Ask.MOST, Ask.LEAST, Ask.WHICH)
        return new.has(Ask.IT, Ask.ADVICE) or _is_of_one_holding(new) or is_unranked
    return route(new, turn.facts).cause in (Cause.NO_COMPANY, Cause.OFF_TOPIC, Cause.OPINION)


def _since_then(question: Question) -> list[Token]:
    """The words "since then", or a "since" that nothing follows."""
    for word, after in pairwise(question.wording.tokens):
        if word.word == "since" and after.word in ("then", "that", ",", "<end>", "in"):
            return [word, *[after] * (after.word in ("then", "that"))]
    return []


def is_of_a_move(question: Question) -> bool:
    is_a_change = any(meant[0].is_change for meant in question.metrics)
    is_said = question.has(Ask.PERFORMANCE, Ask.FELL) or question.says(
        "make", "made", "best", "worst", "help*", "contribut*"
    )
    return bool(is_a_change or is_said or question.tagged(Tag.DIRECTION))


def _is_over_time(question: Question) -> bool:
    """A holding's weight or cost is today's, whichever month's return was last asked about."""
    return not question.is_ours or is_of_a_move(question) or not question.metrics


def _is_of_a_position(question: Question) -> bool:
    return any(Of.POSITION in each.of for meant in question.metrics for each in meant) or question.says("pay")


def _is_of_one_holding(question: Question) -> bool:
    is_said = question.has(Ask.SHARES, Ask.BREAKEVEN) or question.says(*_OF_ONE_HOLDING.split())
    is_of_all = question.says("cash", "total", "overall", "whole") and {"position", "that"}.isdisjoint(
        words(question.text)
    )
    return is_said and not is_of_all and not question.has(Ask.MOST, Ask.LEAST, Ask.WHICH)


def _is_of_the_price(question: Question) -> bool:
    """A multiple is of today's close, whichever year's earnings were last asked about."""
    return any("facts" in meant[0].needs and meant[0].timing is Timing.AT for meant in question.metrics)
