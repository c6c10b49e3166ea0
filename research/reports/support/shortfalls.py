"""What a source would have to say, and does not, to bear a statement of events out."""

from research.core import words
from research.reports.support.alignment import Alignment
from research.reports.support.roles import other_actor
from research.reports.support.senses import (
    FALL,
    LAUNCH,
    RISE,
    is_a_refusal,
    is_a_setback,
    is_event,
    is_past,
    is_sweeping,
    is_tentative,
)
from research.reports.support.sources import CitedSource
from research.reports.support.statements import Proposition
from research.reports.support.terms import COMPANY, ORDER, WEEKDAY, Term, TermSentence

LEAST_SHARE = 0.5  # Of a statement's terms, that its passages must have.
LEAST_SHARE_UNCITED = 0.75


def shortfall(
    alignment: Alignment, source: CitedSource, statement: Proposition, terms: list[Term], passages: list[TermSentence]
) -> str:
    """Empty where there is none. `terms` are those of the statement that have no ruling of their own."""
    settled = (COMPANY, ORDER, WEEKDAY) if source.citation.published_at else (COMPANY, ORDER)
    terms = [term for term in terms if term.sense.family not in settled]
    missing = [term for term in terms if not alignment.is_in(term, passages)]
    absent = [term for term in missing if not alignment.has(term)]
    vital = [term for term in absent if _is_vital(term, alignment)] or _added_claim(statement, absent, alignment)
    whole = len(terms) + sum(alignment.has(term) for term in statement.terms if term.figure)
    least = LEAST_SHARE_UNCITED if source.is_uncited else LEAST_SHARE
    if vital or not passages or len(missing) > (1 - least) * whole:
        return f"Its source has nothing on {_named(vital or missing)}." if missing else "Its source does not say this."
    if undoing := _left_out_undoing(alignment, passages[0]):
        return f"It leaves out that its source says “{undoing.word}”."
    if supposed := _only_supposed(terms, absent, alignment):
        return f"Its source gives {_named(supposed)} only as a possibility or a claim."
    in_reach = passages if source.text.is_an_excerpt else source.text.passages
    return other_actor([term for clause in statement.clauses for term in clause.terms], in_reach)


def _named(terms: list[Term]) -> str:
    return words.listed(dict.fromkeys(f"“{term.word}”" for term in terms), 4)


def _is_vital(term: Term, alignment: Alignment) -> bool:
    """No paraphrase of a short item brings in a new name, a new event or a turn for the better or worse."""
    source = alignment.source
    if term.figure or is_sweeping(term.word):
        return True
    if source.is_an_excerpt:
        return False
    if term.is_name:
        return not (len(term.word) > 1 and term.word in source.initials)
    if is_a_refusal(term.word.lower()) and not is_event(term.sense):
        return not any(map(_is_adverse, source.passages))
    if term.sense in (RISE, FALL):
        return any(map(is_a_setback, source.counts)) == (term.sense == RISE)
    return is_event(term.sense) and not _is_put_otherwise(term, alignment)


def _is_put_otherwise(event: Term, alignment: Alignment) -> bool:
    """A sale is told as a cut, a denial as "did not", and a launch as an announcement."""
    passages = alignment.source.passages
    if is_a_refusal(event.sense.name) and any(each.may_deny for passage in passages for each in passage.clauses):
        return True
    if event.sense == LAUNCH:
        return any(word in passage.text.lower() for passage in passages for word in ("announc", "reveal"))
    return bool(event.sense.family) and alignment.has_in_its_place(event, FALL if is_a_setback(event.sense) else RISE)


def _is_adverse(sentence: TermSentence) -> bool:
    """Something in it is denied, ended, lost or cut."""
    is_a_loss = any(each == FALL or is_a_setback(each) for each in sentence.senses)
    return is_a_loss or any(clause.may_deny for clause in sentence.clauses)


def _left_out_undoing(alignment: Alignment, passage: TermSentence) -> Term | None:
    """The sentence keeps the object of "dodges a probe" or "fires an engineer", and has nothing like the verb."""
    if alignment.source.is_an_excerpt or _is_adverse(alignment.sentence):
        return None
    for index, term in enumerate(passage.terms[1:], 1):
        is_undoing = is_a_refusal(term.word.lower()) or is_a_setback(term.sense)
        before, after = passage.terms[index - 1], passage.terms[index + 1 : index + 3]
        is_its_deed = before.sense.family == COMPANY and before.sense in alignment.sentence.senses
        if is_undoing and is_its_deed and any(each.sense in alignment.sentence.senses for each in after):
            return term
    return None


def _added_claim(statement: Proposition, absent: list[Term], alignment: Alignment) -> list[Term]:
    """A further deed, after an "and", of which a short item has not one word."""
    for clause in statement.clauses[1:] if not alignment.source.is_an_excerpt else ():
        told = [term for term in clause.terms if term.sense.family != COMPANY]
        is_new = len(told) > 1 and all(term in absent for term in told)
        if is_new and "and" in clause.terms[0].led_by and (len(told) > 2 or any(map(_is_a_deed, told))):
            return told
    return []


def _only_supposed(terms: list[Term], absent: list[Term], alignment: Alignment) -> list[Term]:
    """What the sentence gives as done, and a short item as discussed, planned or alleged."""
    said = [word for clause in alignment.sentence.clauses for word in clause.words]
    if alignment.source.is_an_excerpt or "will" in said or any(map(is_tentative, said)):
        return []
    supposed = [term for term in terms if alignment.is_only_supposed(term)]
    shared = [term for term in terms if term not in absent and not term.is_name and len(term.word) > 1]
    if any(is_past(term.word.lower()) for term in absent) and 2 * len(set(supposed) & set(shared)) > len(shared):
        return supposed
    return list(filter(_is_a_deed, supposed))


def _is_a_deed(term: Term) -> bool:
    word = term.word.lower()
    return not term.is_name and (is_event(term.sense) or is_past(word) or word.endswith("ing"))
