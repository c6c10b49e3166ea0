"""A reply to a question that the desk asked back."""

from research.language.spellings import name_key
from research.language.tokens import words
from researchers.consult.agents import Agent, Cause
from researchers.consult.dialogue.slots import filled
from researchers.consult.dialogue.turn import Turn, Understood
from researchers.consult.routing import Choice
from researchers.consult.tasks import tasks_in

_ALL = frozenset("both combined combine all together everything compare compared each yes yeah yep sure".split())
PLACES = ("first 1 1st former", "second 2 2nd latter", "third 3 3rd", "fourth 4 4th", "fifth 5 5th")


def as_choice(turn: Turn) -> Understood | None:
    choices, last = [Choice.model_validate(each) for each in turn.previous.choices], turn.last
    if not choices or not (choice := _picked(turn, choices)):
        return None
    match turn.previous.cause:
        case Cause.WHICH_BOOK:
            return Understood(last.text, book=choice.value)
        case Cause.WHICH_COMPANY:
            doubted = [each for each in last.named if each.text == turn.previous.doubt] or last.named[:1]
            return Understood(filled(last, doubted, f"${choice.value}"), turn.chosen)  # That listing exactly.
        case Cause.SEVERAL_COMPANIES:
            text = filled(last, last.listings, choice.value) if choice.value else f"Compare: {last.text}"
            return Understood(text, turn.chosen)
    picked = [choice] if choice.value else choices[:-1]
    return Understood(last.text, tuple(Agent(each.value) for each in picked))


def _picked(turn: Turn, choices: list[Choice]) -> Choice | None:
    typed = [word for word in words(turn.new.text) if word not in ("the", "one", "please", "pls", "number")]
    key, tasks = name_key("".join(typed)), tasks_in(turn.new)
    if exact := [each for each in choices if name_key(turn.new.text) in (name_key(each.label), name_key(each.value))]:
        return exact[0]
    if not choices[-1].value and _ALL.intersection(typed) and not turn.new.named:
        return choices[-1]
    fitting = [each for each in choices if len(key) > 2 and key in name_key(each.label)]
    fitting += [each for place, each in zip(PLACES, choices, strict=False) if key in place.split()]
    if turn.previous.cause == Cause.TWO_TASKS and not turn.new.named:
        fitting += [each for each in choices if each.value in tasks]
    return fitting[0] if fitting and all(each == fitting[0] for each in fitting) else None
