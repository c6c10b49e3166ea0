"""Take words out of a question, and put others in their place."""

from collections.abc import Sequence

from research.language.reading import Part, Tag
from researchers.consult.asks import Placed
from researchers.consult.question import Question

_BEFORE_A_PERIOD = ("in", "on", "for", "over", "during", "at", "the")


def filled(question: Question, slot: Sequence[Placed], new: str, joint: str = "for") -> str:
    """The question with `new` in a slot. A slot that was empty is added at the end."""
    text = question.text
    if slot:
        before, after = text[: min(each.start for each in slot)], text[max(each.end for each in slot) :]
        is_misread = new[-1:].isdigit() and after.startswith(" %")  # "Since July 31 %" has no percentage.
        return f"{before}{new}{',' * is_misread}{after}"
    body = text.rstrip("?.! ")
    return " ".join(filter(None, [body, joint, new])) + text[len(body) :]


def words_in(question: Question, slot: Sequence[Placed]) -> str:
    return question.text[min(each.start for each in slot) : max(each.end for each in slot)]


def period_slot(question: Question) -> list[Part]:
    """With the words that lead into it."""
    if not (periods := question.tagged(Tag.PERIOD, Tag.BAD_DATE)):
        return []
    before = list(question.parts[: question.parts.index(periods[0])])
    while before and before[-1].word in _BEFORE_A_PERIOD and before[-1].end + 1 == periods[0].start:
        periods.insert(0, before.pop())
    return periods
