"""After a question on an event, "for how much?" and "who else?" are about that event."""

from research.language.reading import Tag
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask
from researchers.consult.dialogue.slots import words_in
from researchers.consult.models import Exchange
from researchers.consult.question import ASIDE, Question
from researchers.consult.tasks import asks_why_it_moved
from researchers.consult.wants import Want, rating_changes_asked, want_of


def on_the_same_story(new: Question, last: Question, previous: Exchange) -> str:
    """The new question with the earlier one in brackets, or nothing if it turns to something else."""
    if previous.cause or not _was_looked_up(new, last, previous) or _turns_away(new, last):
        return ""
    asked, story = last.text[: last.aside].strip(), last.text[last.aside + len(ASIDE) :].strip(" )") or last.text
    is_of_another_event = new.has(Ask.CONTINUES) and new.has_a_name and want_of(new) is Want.ACCOUNT
    if is_of_another_event:
        whose = words_in(last, last.listings[:1]) if last.listings else ""
        return f"{asked.rstrip('?') if last.is_on_a_story else ''} {new.text} {ASIDE} {whose})".strip()
    return f"{new.text} {ASIDE} {story.rstrip('?.! ')})"


def _was_looked_up(new: Question, last: Question, previous: Exchange) -> bool:
    """Or was on a rating, whose reasons only the press has."""
    if rating_changes_asked(last) and want_of(new) in (Want.NAME, Want.CAUSE):
        return True
    if previous.agents == [Agent.CALL]:
        return bool(last.unread) and want_of(new) is Want.AMOUNT and not new.firm_metrics and new.says("they")
    has_a_topic = (
        last.unread
        or last.firm_metrics
        or last.has(Ask.BOSS, Ask.FILING)
        or len(last.listings) > 1
        or last.is_on_a_story
    )
    return previous.agents == [Agent.NEWS] and bool(has_a_topic) and not asks_why_it_moved(last)


def _turns_away(new: Question, last: Question) -> bool:
    """To another company, to the book, to the share or a figure, or to the same question for another time."""
    known = {each.mention.symbol for each in last.listings if each.mention}
    if any(each.mention and each.mention.listing and each.mention.symbol not in known for each in new.listings):
        return True
    if new.has(Ask.ADVICE) and not new.says("did"):
        return True
    if new.has(Ask.OURS, Ask.TRADE, Ask.RATINGS, Ask.CALL, Ask.FILING, Ask.GUIDANCE) or (
        new.has(Ask.VALUATION) and not new.says("at")
    ):
        return True
    if new.periods and new.has(Ask.CONTINUES) and not new.unread:
        return True
    is_of_the_share = new.says("stock", "share", "trade*", "react*", "move*") or new.has(Ask.RESULTS)
    if is_of_the_share or (
        (new.firm_metrics or new.tagged(Tag.DIRECTION)) and not (new.unread or new.says("anything"))
    ):
        return not (want_of(new) is Want.AMOUNT and new.says("they", "that", "pay*", "cost") and not is_of_the_share)
    is_whole = (new.listings or (new.has_a_name and any(each.text.istitle() for each in new.unread))) and not (
        new.has(Ask.IT, Ask.CONTINUES) or new.says("that", "this")
    )
    return bool(is_whole) or (
        want_of(new) is Want.ACCOUNT
        and not (new.unread or new.has(Ask.SAID) or new.metrics or new.says("they", "he", "she", "it"))
    )
