"""Who did it. A deed is the first term after a run of names: "Acme and Bolt agreed", "was sued by Bolt"."""

from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from research.language.tokens import stem
from research.reports.support.senses import FALL, RISE, Sense, is_past
from research.reports.support.terms import COMPANY, Term, TermSentence

_JOINING_NAMES = frozenset({",", ".", "and", "of", "&"})
_NEW_PHRASE = frozenset("in on at for with from over as that it they he she company".split())
_PASSIVE = frozenset({"was", "were", "been", "being", "be"})


class Deed(NamedTuple):
    term: Term
    actors: list[Term]


def other_actor(terms: list[Term], passages: list[TermSentence]) -> str:
    """Why the terms of a statement are wrong, if they give a deed to one party and the source gives it to another."""
    everything = [*terms, *(term for passage in passages for term in passage.terms)]
    names = {term.sense for term in everything if _is_a_name(term)}
    theirs = [deed for passage in passages for deed in _deeds(passage.terms, names)]
    for deed in (each for each in _deeds(terms, names) if _is_a_verb(each.term)):
        same = [each for each in theirs if each.term.sense == deed.term.sense]
        is_vague = deed.term.sense in (RISE, FALL)
        same = [each for each in same if _root(each.term) == _root(deed.term)] or ([] if is_vague else same)
        if same and _is_distinct(deed, same, terms) and not _comes_before(deed, same, passages):
            actor, other = (" ".join(each.word for each in one.actors) for one in (deed, same[0]))
            return f"Its source says this of {other}, not of {actor}."
    return ""


def _deeds(terms: list[Term], names: Collection[Sense]) -> Iterator[Deed]:
    run: list[Term] = []
    for index, term in enumerate(terms):
        if term.sense in names:
            run = [*run, term] if _JOINING_NAMES.issuperset(term.led_by) else [term]
            continue
        if run and (term.start == run[-1].end or (term.word.endswith("ly") and not term.sense.family)):
            continue  # An adverb, or the digits of a name such as B52.
        after = terms[index + 1 :]
        if after and after[0].led_by[:1] == ("by",):
            run = list(takewhile(lambda each: each.sense in names, after))
        elif _NEW_PHRASE & set(term.led_by) or (_PASSIVE & set(term.led_by) and is_past(term.word.lower())):
            run = []
        if run:
            yield Deed(term, run)
        run = []


def _is_a_name(term: Term) -> bool:
    has_inner_capital = term.word[0].isupper() and not term.word[1:].islower()
    return term.is_name or term.sense.family == COMPANY or (has_inner_capital and not term.sense.family)


def _is_a_verb(term: Term) -> bool:
    """Or what follows one that carries no meaning of its own, such as "announced"."""
    return any(map(is_past, (*term.word.lower().split(), *term.led_by))) or "will" in term.led_by


def _is_distinct(deed: Deed, theirs: list[Deed], terms: list[Term]) -> bool:
    """A person may speak for a company, so a name that is no company differs only if the sentence has both."""
    ours, others = _senses(deed.actors), _senses([actor for each in theirs for actor in each.actors])
    return not ours & others and (any(each.family == COMPANY for each in ours) or bool(others & _senses(terms)))


def _comes_before(deed: Deed, theirs: list[Deed], passages: list[TermSentence]) -> bool:
    """Whether the source has the deed once more, with its actor the nearer of the two before it."""
    ours, others = _senses(deed.actors), _senses([actor for each in theirs for actor in each.actors])
    for passage in passages:
        nearest = None
        for term in passage.terms:
            nearest = term.sense if term.sense in ours | others else nearest
            if nearest in ours and _root(term) == _root(deed.term):
                return True
    return False


def _senses(terms: list[Term]) -> set[Sense]:
    return {term.sense for term in terms}


def _root(term: Term) -> str:
    return stem(term.word.lower())
