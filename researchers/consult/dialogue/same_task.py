"""A follow-up that fills some slots of the last question and keeps the rest."""

from dataclasses import replace
from itertools import pairwise

from dateutil.relativedelta import relativedelta

from research.core.calendar import calendar_for
from research.language.periods import Frame, Period
from research.language.reading import Tag
from research.language.tokens import words
from research.language.vocabulary import is_reserved
from researchers.consult.agents import QUOTING, Cause
from researchers.consult.asks import Ask
from researchers.consult.dialogue.slots import filled, period_slot, words_in
from researchers.consult.dialogue.turn import Turn, Understood
from researchers.consult.question import Question
from researchers.consult.reader import read_question
from researchers.consult.shapes import Answer
from researchers.consult.tasks import tasks_in


def as_the_same_task(turn: Turn) -> Understood | None:
    new, merged = turn.new, turn.last
    is_asked_for = turn.previous.cause in (Cause.NO_COMPANY, Cause.WHICH_COMPANY, Cause.SEVERAL_COMPANIES)
    is_continued = new.has(Ask.CONTINUES, Ask.COMPARE) or is_asked_for
    if (new.named and new.periods and not is_continued) or (new.unread and not is_a_topic(turn)):
        name = bare_name(turn) if is_asked_for else ""
        return Understood(filled(merged, merged.listings, name), turn.chosen) if name else None
    for fill in (_subject, _period, _size, _end, _topic):
        if text := fill(turn, merged):
            merged = read_question(text, turn.facts)
    return Understood(merged.text, turn.chosen) if merged is not turn.last else None


def bare_name(turn: Turn) -> str:
    """Asked for a company, a person may type a name that is also a word."""
    typed = words(turn.new.text)
    is_name = len(typed) < 4 and all(each.isalpha() and not is_reserved(each) for each in typed)
    name = turn.new.text.strip(".!? ")
    return "" if not is_name else name.title() if name.islower() else name


def is_a_topic(turn: Turn) -> bool:
    """ "What about margins?" after a question on a call is still about the call."""
    new, was = turn.new, set(tasks_in(turn.last))
    is_bare = all(each.ask in (Ask.CONTINUES, Ask.FILLER) for each in new.asked) and new.has(Ask.CONTINUES)
    is_word = new.unread and not new.firm_metrics
    return bool(is_bare and (is_word or (new.firm_metrics and turn.last.has(Ask.SAID) and was <= set(QUOTING))))


def _subject(turn: Turn, last: Question) -> str:
    new = turn.new
    if not new.named:
        return ""
    names = " vs ".join(each.text for each in new.named)
    if new.has(Ask.COMPARE) and len(new.named) == 1:
        rivals = last.listings if last.is_ours and last.has(Ask.COMPARE) else last.listings[1:]
        return filled(last, rivals, names, "vs")
    listed = [each for each in last.listings if each.subject]
    if listed and len(listed) < len(last.listings) and not turn.previous.cause:  # The others were only topics.
        return filled(last, listed[:1], names)
    if len(new.named) == 1 and len(last.listings) > 1 and not turn.previous.cause:
        return filled(last, last.listings[1:], names)
    groups = [each for each in last.named if each.subject and each.subject.is_group]
    return filled(last, last.listings or groups, names, "on" if last.is_ours else "for")


def _period(turn: Turn, last: Question) -> str:
    if not (slot := period_slot(turn.new)):
        return ""
    asked, typed, before = turn.new.periods[:1], words_in(turn.new, slot), last.tagged(Tag.PERIOD)[:1]
    year = before[0].value.start.year if before and before[0].value.start else None
    year = (before[0].value.year or year) if before else None
    is_year_typed = bool(before and year and (str(year) in before[0].text or before[0].value.year))
    is_a_step = bool(asked) and asked[0].frame in (Frame.EARLIER, Frame.AHEAD) and asked[0].unit == "day"
    if is_a_step and before and before[0].value.frame is Frame.DAY:
        step = asked[0].count * (1 if asked[0].frame is Frame.AHEAD else -1)
        typed = f"on {Period.on(calendar_for().shift(before[0].value.end, step)).label}"
    elif asked and asked[0].frame in (Frame.EARLIER, Frame.AHEAD):
        typed = _stepped(turn, asked[0], last) or typed
    elif asked and is_year_typed and asked[0].frame is Frame.YEAR and before[0].value.quarters and not asked[0].fiscal:
        typed = f"in {replace(before[0].value, year=asked[0].year).label}" if asked[0].year else typed
    elif asked and is_year_typed and _lacks_a_year(asked[0], typed):
        typed += f" {'FY' * bool(before[0].value.fiscal and asked[0].quarters)}{year}"
    is_alike = bool(asked and before) and asked[0].frame is before[0].value.frame and slot[0].tag is Tag.PERIOD
    old = last.tagged(Tag.PERIOD) if is_alike else period_slot(last)
    return filled(last, old or last.where(Ask.VAGUE), typed, "")


def _stepped(turn: Turn, step: Period, last: Question) -> str:
    """The period that "and the year before?" or "the month after?" means, counted from that of the last answer."""
    count = step.count if step.frame is Frame.EARLIER else -step.count
    months = [each.start for each in last.periods if each.frame is Frame.DAYS and each.unit == step.unit == "month"]
    if months and months[0]:
        return f"in {months[0] - relativedelta(months=count):%B %Y}"
    if step.unit not in ("year", "quarter") or (step.frame is Frame.AHEAD and not last.periods):
        return ""
    answered = Answer.model_validate(turn.previous.answer).period if turn.previous.answer else ""
    known = [*last.periods, *read_question(answered, turn.facts).periods]
    known += [replace(each, year=each.start.year) for each in last.periods if each.quarters and each.start]
    if (
        not (period := next((each for each in known if each.year and each.unit in ("quarter", "year")), None))
        or not period.year
    ):
        return ""
    if step.unit == "year":
        return f"in {replace(period, year=period.year - count).label}"
    year, quarter = divmod(4 * period.year + (period.quarters or (1,))[0] - 1 - count, 4)
    return f"in {replace(period, frame=Frame.QUARTER, year=year, quarters=(quarter + 1,)).label}"


def _size(turn: Turn, last: Question) -> str:
    new, old = turn.new.tagged(Tag.FIGURE)[:1], last.tagged(Tag.FIGURE)[:1]
    if not (new and old):
        return ""
    ways, was = turn.new.tagged(Tag.DIRECTION), last.tagged(Tag.DIRECTION)
    return (
        filled(last, [*was[-1:], *old], f"{ways[0].text} {new[0].text}")
        if ways and was
        else filled(last, old, new[0].text)
    )


def _end(turn: Turn, last: Question) -> str:
    new, old = (each.where(Ask.MOST, Ask.LEAST) for each in (turn.new, last))
    return filled(last, old, words_in(turn.new, new)) if new and old else ""


def _topic(turn: Turn, last: Question) -> str:
    if not is_a_topic(turn) or not (topic := [*turn.new.unread, *turn.new.firm_metrics]):
        return ""
    is_quoted = set(tasks_in(last)) <= set(QUOTING)
    old = [*last.unread, *last.firm_metrics] if is_quoted else last.unread
    groups = [each for each in last.named if each.subject and each.subject.is_group]
    together = [each for before, each in pairwise(old) if each.start - before.end < 2]
    old = old if len(together) == len(old) - 1 else old[:1]  # Whatever stands between them must stay.
    return filled(last, old or groups, words_in(turn.new, topic), "about" if is_quoted else "for")


def _lacks_a_year(period: Period, typed: str) -> bool:
    if period.year or not period.start or str(period.start.year) in typed or period.frame is Frame.TO_DATE:
        return False
    return bool(period.quarters) or f"{period.start:%b}".casefold() in typed.casefold()
