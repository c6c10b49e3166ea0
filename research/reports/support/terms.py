"""A sentence as the terms that carry its meaning, each with its place, so that two sentences can be lined up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache

from research.language.figures import Figure, find_figures
from research.language.name_index import company_of
from research.language.names import Names
from research.language.phrases import pieces
from research.language.tokens import STOP_WORDS, Token, sentence_spans, words
from research.reports.support.senses import Sense, in_one_word, is_a_refusal, is_tentative, sense_of

COMPANY, AMOUNT, ORDER, WEEKDAY = "company", "amount", "before", "monday"  # Families of senses.


class Break(IntEnum):
    """What parts two clauses. Its value is how far it sets their words apart."""

    NONE = 0
    PAUSE = 1
    TURN = 3
    CAUSE = 4


_BREAKS = {
    **dict.fromkeys(", : ( ) and or with which who".split(), Break.PAUSE),
    **dict.fromkeys("; — but while whereas yet though although despite however so".split(), Break.TURN),
    **dict.fromkeys("after because following amid amidst due thanks when since".split(), Break.CAUSE),
}
_NOT_A_CAUSE_AFTER = frozenset("such well much long far same".split())
_AFTER_HOURS = frozenset({"hours", "close", "bell", "tax"})
_NEGATIONS = frozenset("not no never neither nor without cannot none unable".split())
_KEPT = frozenset("above below before more most".split())
_EMPTY = frozenset(
    """company firm inc corporation corp ltd said say says report reported reports reporting announce announced
    according approximately roughly nearly almost including respectively additionally furthermore meanwhile also
    nevertheless nonetheless notably like one well among across around toward towards note
    compared versus vs s""".split()
)
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_QUARTERS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}
_DENIED_TERMS = 2


@dataclass(eq=False)
class Term:
    sense: Sense
    word: str
    start: int
    end: int
    place: int = 0
    clause: int = 0
    is_denied: bool = False  # A negation stands just before it.
    is_tentative: bool = False  # It comes after "may", "in talks" or "allegedly".
    is_name: bool = False
    led_by: tuple[str, ...] = ()  # The small words and marks since the last term.
    figure: Figure | None = None


@dataclass(eq=False)
class TermClause:
    start: int
    end: int
    joined_by: Break = Break.NONE
    words: list[str] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)

    @cached_property
    def is_negative(self) -> bool:
        return any(map(_is_negation, self.words))

    @cached_property
    def may_deny(self) -> bool:
        return self.is_negative or any(map(is_a_refusal, self.words))


@dataclass(eq=False)
class TermSentence:
    """Its spans count from the start of the text that it is in."""

    text: str
    start: int
    end: int
    clauses: list[TermClause]

    def __post_init__(self) -> None:
        self.terms = [term for clause in self.clauses for term in clause.terms]
        self.senses = {term.sense for term in self.terms}
        self.is_row = self.text.count("|") > 1


@lru_cache(maxsize=512)
def sentences_in(text: str, names: Names, tags: tuple[str, ...] = ()) -> list[TermSentence]:
    """`tags` are the symbols that the text is said to be about."""
    return [_TermReader(text[start:end], start, names, tags).sentence() for start, end in sentence_spans(text)]


class _TermReader:
    def __init__(self, text: str, offset: int, names: Names, tags: tuple[str, ...]) -> None:
        self.text, self.offset, self.tokens = text, offset, pieces(text)
        self.figures = {
            figure.start: figure
            for figure in find_figures(text, bare_numbers=True)
            if not (figure.is_bare and figure.written.isdigit() and "|" not in text)
        }
        self.companies = {each.start: each for each in names.find(text, tags) if each.listing and not each.is_brand}
        capitals = sum(text[token.start].isupper() for token in self.tokens)
        self.is_title_case = capitals > len(self.tokens) / 2

    def sentence(self) -> TermSentence:
        clauses, place, to_deny, taken_to = [TermClause(self.offset, self.offset)], 0, 0, 0
        skipped, is_in_doubt = list[str](), False
        for index, token in enumerate(self.tokens):
            if token.start < taken_to:
                continue
            skipped.append(token.word)
            if gap := self._break_at(index):
                place, to_deny, is_in_doubt = place + gap, 0, is_in_doubt and gap is Break.PAUSE
                if clauses[-1].words:
                    clauses.append(TermClause(0, 0))
                clauses[-1].joined_by = max(gap, clauses[-1].joined_by)
                if (sense := sense_of(token.word)).family == ORDER:
                    start, end = self.offset + token.start, self.offset + token.end
                    clauses[-1].terms.append(Term(sense, token.word, start, end, place, len(clauses) - 1))
                continue
            clause, terms = clauses[-1], list(self._terms_at(index))
            taken_to = max([token.end, *(term.end for term in terms)])
            if token.is_word or terms:
                clause.start = clause.start if clause.words else self.offset + token.start
                clause.end = self.offset + taken_to
                clause.words.append(token.word)
            if _is_negation(token.word) and self._word(index + 1) not in ("only", "just", "."):
                to_deny = _DENIED_TERMS
            for term in terms:
                place, term.is_denied, to_deny = place + 1, to_deny > 0, to_deny - 1
                term.place, term.clause, term.is_tentative = place, len(clauses) - 1, is_in_doubt
                term.led_by, skipped = tuple(skipped[:-1]), []
                term.start, term.end = term.start + self.offset, term.end + self.offset
                clause.terms.append(term)
            if is_a_refusal(token.word) and self._word(index + 1).endswith("ing"):
                to_deny = 1
            is_in_doubt |= is_tentative(token.word) and self.text[token.start : token.end] != "May"
        return TermSentence(
            self.text, self.offset, self.offset + len(self.text), [each for each in clauses if each.words]
        )

    def _word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def _break_at(self, index: int) -> Break:
        word, after = self._word(index), self._word(index + 1)
        if self.tokens[index].start in self.companies or self._is_a_time(index):
            return Break.NONE
        if (
            word == "as"
            and after not in ("of", "well", "a", "an", "much")
            and self._word(index - 1) not in _NOT_A_CAUSE_AFTER
        ):
            return Break.CAUSE
        # "Fell 4% on a report that…", but not "fell 4% on Monday".
        if word == "on" and self._follows_a_move(index) and not sense_of(after).family and after != "the":
            return Break.CAUSE if after not in STOP_WORDS or after in ("a", "an", "its") else Break.NONE
        return _BREAKS.get(word, Break.NONE)

    def _is_a_time(self, index: int) -> bool:
        """As in "after the close", which gives no cause."""
        return self._word(index) == "after" and bool({self._word(index + 1), self._word(index + 2)} & _AFTER_HOURS)

    def _follows_a_move(self, index: int) -> bool:
        before = self._word(index - 1)
        return before == "%" or sense_of(before).family in ("direction", WEEKDAY)

    def _terms_at(self, index: int) -> Iterator[Term]:
        token, before = self.tokens[index], self._word(index - 1)
        if company := self.companies.get(token.start):
            assert company.listing
            yield Term(Sense(COMPANY, company_of(company.listing)), company.text, company.start, company.end)
        elif figure := self.figures.get(token.start):
            yield Term(Sense(AMOUNT, f"{figure.value:f}"), figure.written, figure.start, figure.end, figure=figure)
        elif token.word == "q" and self._word(index + 1) in _QUARTERS:
            for word in (_QUARTERS[self._word(index + 1)], "quarter"):
                yield Term(sense_of(word), self.text[token.start : token.end + 1], token.start, token.end + 1)
        elif as_one := in_one_word(token.word, self._word(index + 1)):
            end = self.tokens[index + 1].end
            yield Term(sense_of(as_one), self.text[token.start : end], token.start, end)
        elif self._carries_meaning(token, before):
            is_name = index > 0 and not self.is_title_case and self.text[token.start].isupper()
            for word in [token.word] if token.word.isascii() else words(token.word):
                sense = sense_of(word, before)
                written = self.text[token.start : token.end]
                yield Term(sense, written, token.start, token.end, is_name=is_name and not sense.family)

    def _carries_meaning(self, token: Token, before: str) -> bool:
        word = token.word
        if not token.is_word or word in _EMPTY or _is_negation(word) or (word in _ORDINAL_ENDINGS and before.isdigit()):
            return False
        return word not in STOP_WORDS or word in _KEPT


def _is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")
