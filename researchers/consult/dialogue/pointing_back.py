"""Put in plain words what a message says only by pointing to the one before."""

from research.core.calendar import calendar_for
from research.facts import Facts
from research.language.periods import Frame, Period
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask, AskWords, Wording, ask_phrases, overlaps, phrases_of
from researchers.consult.dialogue.slots import words_in
from researchers.consult.dialogue.turn import first_claim
from researchers.consult.models import Exchange
from researchers.consult.question import Question
from researchers.consult.reader import read_question

_POINTING_BACK = phrases_of(
    {
        "step": "the one before|after",
        "same": "for|in|over|on|during? the same three|six|nine|twelve? quarter|period|month|year|day|week|stretch",
        "object": "on|for it|them|that",
        "metric": "that|this|the same? line|metric|measure item?",
        "reaction": "on? the next|following trading? day|session|morning, on? the day|morning after it|that?",
    }
)


def in_plain_words(message: str, previous: Exchange, facts: Facts) -> str:
    """What points back to the period before: "the one before", "the same quarter", "the day after" results."""
    last = read_question(previous.question, facts)
    units = [each.unit or "day" for each in last.periods]
    for meaning, start, end in sorted(Wording(message).find(_POINTING_BACK), key=lambda each: each[1] - each[2])[:1]:
        if meaning == "step" and units:
            return message.replace("the one ", f"the {units[0]} ")
        if meaning == "same" and units and not Wording(message).says("last", "ago", "earlier", "before", "prior"):
            is_by_dates = previous.agents == [Agent.STATEMENTS] and units == ["quarter"] and "quarter" not in message
            return f"and {message[:start]}{_quarter_answered(previous, facts) * is_by_dates}{message[end:]}"
        if meaning == "metric" and last.firm_metrics:
            return f"{message[:start]}{last.firm_metrics[0].text}{message[end:]}"
        if meaning == "object" and len(last.listings) == 1 and Wording(message).says("target", "rating", "pt"):
            firms = last.where(Ask.FIRM) if Wording(message).says("they", "their") else []
            by = f" from {words_in(last, firms)}" if firms else ""
            return f"{message[:start]}on {last.listings[0].text}{by}{message[end:]}"
        if meaning == "reaction" and (
            days := [each.end for each in last.periods if each.frame is Frame.DAY and each.end]
        ):
            return f"{message[:start]}on {Period.on(calendar_for().first_after(days[0])).label}{message[end:]}"
        if meaning == "reaction" and last.has(Ask.RESULTS) and not last.has(Ask.REACTION):
            return f"{message[:start]}after its results{message[end:]}"
    return _with_the_stock_rated(message, last, facts)


def _with_the_stock_rated(message: str, last: Question, facts: Facts) -> str:
    """After a question on Apple, "what's JPMorgan's target?" is not about JPMorgan's own shares."""
    wording = Wording(message)
    firms = [AskWords(*each) for each in wording.find(ask_phrases()) if each[0] is Ask.FIRM]
    if not (firms and len(last.listings) == 1 and wording.says("target", "rating", "pt")):
        return message
    new = read_question(message, facts)
    # Target is a company too.
    has_its_own = any(not overlaps(each, firms) and each.text.casefold() != "target" for each in new.listings)
    if has_its_own or new.periods:
        return message
    return f"{words_in(new, firms)} rating and price target on {last.listings[0].text}?"


def _quarter_answered(exchange: Exchange, facts: Facts) -> str:
    """By its end, as another company's Q2 may be other months."""
    periods = read_question(claim.text, facts).periods if (claim := first_claim(exchange)) else []
    return next((f"for the quarter ended {each.end:%B %Y}" for each in periods if each.frame is Frame.DAY), "")
