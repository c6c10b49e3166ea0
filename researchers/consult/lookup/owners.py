"""A question may name only a product, a person or a private company. The reports that have the name say whose it is."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from research.companies.names import known_names
from research.language.vocabulary import word_list
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.lookup import lines
from researchers.consult.lookup.clues import Clue, clues_in
from researchers.consult.lookup.lines import Line
from researchers.consult.lookup.sought import LOOKED_BACK
from researchers.consult.lookup.telling import look_up

_COUNTED, _LEAST, _SHARE = 60, 2, 0.5


class LookedUp(NamedTuple):
    inquiry: Inquiry
    found: Findings


def by_its_names(inquiry: Inquiry, *, is_financial: bool) -> LookedUp | None:
    """None unless it is about a company's affairs. A question that may be on anything is not sent to a news source."""
    question, names = inquiry.question, [each for each in clues_in(inquiry.question, []) if each.is_name][:2]
    span = inquiry.now - LOOKED_BACK, inquiry.now
    every = lines.from_the_feed([], names, *span) if names else []
    is_financial = is_financial or question.is_of_an_event or any(each.typed in word_list("products") for each in names)
    if not (is_financial or _owner(every, names)):
        return None
    owner = _owner([*every, *lines.from_the_press(names, *span)], names) if names else ""
    inquiry = replace(inquiry, subjects=[inquiry.facts.subject(owner)] if owner else [])
    found = look_up(inquiry)
    return LookedUp(inquiry, found) if found and (found.is_whole or (owner and is_financial)) else None


def _owner(every: list[Line], names: list[Clue]) -> str:
    """The company on the desk that most reports with these names speak of, if there is one."""
    holding = {each.head: each for each in every if all(name.strength_in(" ".join(each.stems)) for name in names)}
    latest, known = sorted(holding.values(), key=lambda each: each.at)[-_COUNTED:], known_names()
    owners = Counter(symbol for each in latest for symbol in known.symbols_in(each.quotable))
    return next((symbol for symbol, count in owners.most_common(1) if count >= max(_LEAST, _SHARE * len(latest))), "")
