"""A follow-up that asks for the last answer in another form: in dollars, for one segment, from another firm."""

from research.facts import Unit
from research.language.periods import Frame
from research.language.reading import Tag
from research.language.tokens import tokens
from research.language.vocabulary import word_list
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask, AskWords, Wording, ask_phrases
from researchers.consult.dialogue.new_task import is_of_a_move
from researchers.consult.dialogue.replies import PLACES
from researchers.consult.dialogue.slots import filled, period_slot, words_in
from researchers.consult.dialogue.turn import Turn
from researchers.consult.tasks import tasks_in
from researchers.consult.wants import rating_changes_asked

_IDLE = {Ask.CONTINUES, Ask.FILLER, Ask.IT}
# With only these, a message asks for the last answer in another form.
_OF_A_FORM = {Ask.IN_MONEY, Ask.IN_PERCENT, Ask.SHARE_OF, Ask.COUNT, Ask.WHEN, Ask.RANK, Ask.DIVIDENDS, Ask.TOGETHER}


def in_another_form(turn: Turn) -> str:
    """ "In dollars?", "when was that?", "and the second?", "by how much?" and "what if it rises?"."""
    new, last = turn.new, turn.last
    asks, ways = {each.ask for each in new.asked} - _IDLE, new.tagged(Tag.DIRECTION)
    is_of_that_rating = last.has(Ask.FIRM) and not (new.named or new.periods or new.has(Ask.RATINGS))
    if is_of_that_rating and new.says("before", "previous*", "prior", "analyst"):
        return last.text  # Its answer names the analyst, and has the target before.
    if rating_changes_asked(last) and new.says("target", "pt") and new.has(Ask.IT) and not (new.named or new.periods):
        return last.text
    if turn.previous.cause or new.listings or new.periods or new.firm_metrics or new.unread:
        return ""
    if (
        new.has(Ask.SHARE_OF)
        and not new.has(Ask.COUNT)
        and new.is_ours
        and len(last.listings) == 1
        and not last.periods
        and not is_of_a_move(last)
    ):
        return f"What is the weight of {last.listings[0].text} in my book?"
    if new.tagged(Tag.FIGURE) and not new.has(Ask.RANK):
        return ""
    if ways and last.is_a_what_if and asks <= {Ask.SUPPOSE}:
        return filled(last, last.tagged(Tag.DIRECTION)[:1], ways[0].text, "")
    if new.has(Ask.RANK) and (ends := last.where(Ask.MOST, Ask.LEAST)[:1]):
        place = next(word for word in (*(each.split()[0] for each in PLACES), "") if not word or new.says(word))
        end = words_in(last, ends)
        return filled(last, [*last.where(Ask.RANK), *ends], f"{place or 'second'} {end}")
    if ways or not asks <= _OF_A_FORM or (new.named and not last.is_ours):
        return ""
    if new.says("now", "today") and not asks and (slot := period_slot(last)):
        return filled(last, slot, "now")
    if new.has(Ask.WHEN):
        return f"When was: {last.text}"
    if new.unit:
        said = last.where(Ask.IN_MONEY, Ask.IN_PERCENT)[:1]
        return filled(last, said, "dollars" if new.unit is Unit.MONEY else "percent", "in")
    if asks and not any(last.has(each) for each in asks):
        return filled(last, [], words_in(new, new.where(*asks)), "")
    return last.text if new.says("much", "far") and not new.metrics else ""


def as_the_books_share(turn: Turn) -> str:
    """After a share's move or its dividend, "what's that on my position?" asks what it came to."""
    new, last = turn.new, turn.last
    if (
        len(last.listings) != 1
        or not (new.has(Ask.OURS) and new.says("that"))
        or new.listings
        or new.metrics
        or new.periods
    ):
        return ""
    name, when = last.listings[0].text, words_in(last, slot) if (slot := period_slot(last)) else ""
    if last.says("dividend"):
        return f"How much did we get from the {name} dividend {when}".strip() + "?"
    is_of_a_change = (
        when and turn.previous.agents == [Agent.MARKET] and (is_of_a_move(last) or last.has(Ask.IN_PERCENT))
    )
    return f"How much did we make on {name} {when}?" if is_of_a_change and not new.has(Ask.SHARE_OF) else ""


def as_a_part(turn: Turn) -> str:
    """After a figure, "how much of that was Gaming?" or just "and Gaming?" narrows it."""
    new, last = turn.new, turn.last
    is_named = any(
        each.subject or (each.mention and each.mention.listing and not each.mention.is_brand) for each in new.named
    )
    if is_named or new.periods or new.firm_metrics or not (last.names_a_reported_figure and len(last.listings) == 1):
        return ""
    is_of_it = new.says("that", "it", "which") and new.says("of") and new.says("much", "percent", "share", "part")
    said = [each for each in tokens(new.text) if each.is_word and each.word not in word_list("grammar")]
    is_bare = len(said) < 4 and all(each.ask in _IDLE for each in new.asked) and not last.has(Ask.SAID)
    if not (said and (new.unread or new.named) and (is_of_it or is_bare)):
        return ""
    whose = last.listings[0]
    name = f"${whose.mention.symbol}" if whose.mention and whose.mention.is_brand else whose.text
    when = words_in(last, slot) if (slot := period_slot(last)) else ""
    return f"{name} {words_in(new, said)} {last.firm_metrics[0].text} {when}".strip() + "?"


def as_a_change(turn: Turn) -> str:
    """After a filed figure, "how much is that up on a year ago?" is about the figure and not the share."""
    new, last = turn.new, turn.last
    if tasks_in(last) != [Agent.STATEMENTS] or new.named or new.firm_metrics or new.unread or new.says("stock"):
        return ""
    steps = [each for each in new.tagged(Tag.PERIOD) if each.value.frame is Frame.EARLIER]
    is_a_change = new.tagged(Tag.DIRECTION) or new.has(Ask.COMPARE) or new.says("change*")
    if not is_a_change or new.has(Ask.WHY):
        return ""
    if len(steps) < len(new.periods):
        other = words_in(new, new.tagged(Tag.PERIOD))
        return filled(last, [], other, "compared with") if new.has(Ask.COMPARE) and last.periods else ""
    basis = "quarter on quarter" if steps and steps[0].value.unit == "quarter" else "year on year"
    return filled(last, [], f"growth {basis}", "")


def from_another_firm(turn: Turn) -> str:
    """By itself, "and UBS?" names a company."""
    new, last = turn.new, turn.last
    firms = [AskWords(*each) for each in Wording(new.text).find(ask_phrases()) if each[0] is Ask.FIRM]
    if not firms or not last.has(Ask.FIRM, Ask.RATINGS) or new.has(Ask.FIRM) or new.firm_metrics:
        return ""
    if new.has(Ask.RATINGS) or not last.has(Ask.FIRM):
        return f"{words_in(new, firms)} rating and target on {words_in(last, last.listings)}" if last.listings else ""
    return filled(last, last.where(Ask.FIRM), words_in(new, firms))
