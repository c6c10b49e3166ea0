"""A question may name only a product, a person or a private company. The reports that have the name say whose it is."""

from collections import Counter
from dataclasses import replace

from research.companies.names import known_names
from researchers.consult.findings import Inquiry
from researchers.consult.lookup import lines
from researchers.consult.lookup.clues import clues_in
from researchers.consult.lookup.sought import LOOKED_BACK

_COUNTED, _LEAST, _SHARE = 60, 2, 0.5


def with_its_owner(inquiry: Inquiry) -> Inquiry | None:
    """With the company on the desk that most reports with its names speak of. None if there is no such company."""
    names = [each for each in clues_in(inquiry.question, []) if each.is_name][:2]
    span = inquiry.now - LOOKED_BACK, inquiry.now
    every = [*lines.from_the_feed([], names, *span), *lines.from_the_press(names, *span)] if names else []
    holding = {each.head: each for each in every if all(name.strength_in(" ".join(each.stems)) for name in names)}
    latest, known = sorted(holding.values(), key=lambda each: each.at)[-_COUNTED:], known_names()
    owners = Counter(symbol for each in latest for symbol in known.symbols_in(each.quotable))
    for symbol, count in owners.most_common(1):
        if count >= max(_LEAST, _SHARE * len(latest)):
            return replace(inquiry, subjects=[inquiry.facts.subject(symbol)])
    return None
