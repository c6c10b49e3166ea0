"""Hold one sentence's statements and figures to its sources."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from research.core import words
from research.core.calendar import calendar_for
from research.core.text import one_line
from research.language.figures import Figure
from research.language.periods import Frame
from research.reports.claims import Quotation, Verdict
from research.reports.support.alignment import Alignment, Conflict
from research.reports.support.senses import FALL, RISE, Sense
from research.reports.support.shortfalls import LEAST_SHARE, LEAST_SHARE_UNCITED, shortfall
from research.reports.support.sources import CitedSource
from research.reports.support.statements import Proposition, gives_a_cause
from research.reports.support.terms import COMPANY, Term, TermSentence

MAX_QUOTATION = 400
_REST_OF_DAY = timedelta(hours=12)
_NOT_GIVEN = "Neither the desk's facts nor its source have this figure."
_PREFERRED = (Verdict.CONFIRMED, Verdict.CONTRADICTED, Verdict.UNCONFIRMED, Verdict.OPINION)


@dataclass(frozen=True, eq=False)
class WordsVerdict:
    """The verdict on some words of a text."""

    start: int
    end: int
    verdict: Verdict
    reason: str = ""
    evidence: str = ""  # The fact, or the source's words.
    quotations: tuple[Quotation, ...] = ()
    is_figure: bool = False
    is_disputed: bool = False  # The source says something else in its place.
    turns_on_wording: bool = False  # The source fits, so a reader of both could know better than a count of words.


def best_of(rulings: Iterable[WordsVerdict]) -> WordsVerdict | None:
    """One source that bears a statement out is enough."""
    return min(rulings, key=lambda each: (_PREFERRED.index(each.verdict), not each.turns_on_wording), default=None)


class SourceCheck:
    """One sentence against one source. `topics` are the companies that the text is about where it names none."""

    def __init__(
        self,
        sentence: TermSentence,
        statements: Sequence[Proposition],
        source: CitedSource,
        topics: list[Sense],
        now: datetime,
    ) -> None:
        self.sentence, self.statements, self.source, self.now = sentence, statements, source, now
        self.topics = [term.sense for term in sentence.terms if term.sense.family == COMPANY][:1] or topics

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.sentence, self.source.text)

    def figure(self, figure: Figure, *, as_shown: bool = False) -> WordsVerdict:
        """`as_shown` is for a figure that code copied, so that its value is all there is to check."""
        ruling = WordsVerdict(figure.start, figure.end, Verdict.UNCONFIRMED, _NOT_GIVEN, is_figure=True)
        if not (term := next((each for each in self.sentence.terms if each.figure and each.end == figure.end), None)):
            return ruling
        statement = next(each for each in self.statements if each.start <= term.start < each.end)
        place = self.alignment.place_of(term, denied_or_not=as_shown or statement.is_judgement)
        if place and as_shown:
            return self._resting_on([place.passage], replace(ruling, verdict=Verdict.CONFIRMED, reason=""))
        if not as_shown and (conflict := self.alignment.conflict(term)):
            return self._conflicting(ruling, conflict, statement)
        if not place:
            return ruling
        told = [each for each in statement.terms if not each.figure and each.sense not in (RISE, FALL)]
        is_astray = not place.likeness and len(told) > 1 and self._shares_a_script(place.passage)
        if is_astray or not (self.source.citation.key or self._recalls(told, place.passage)):
            return replace(ruling, reason="Its source gives this figure for something else.")
        if objection := self._objection(statement, [place.passage]):
            return replace(ruling, reason=objection)
        near = (each for each in statement.terms if each.clause == term.clause and not each.figure)
        if conflict := next(filter(None, map(self.alignment.conflict, near)), None):
            return self._conflicting(ruling, conflict, statement)
        return self._resting_on([place.passage], replace(ruling, verdict=Verdict.CONFIRMED, reason=""))

    def statement(self, statement: Proposition, figures: Container[int]) -> WordsVerdict:
        """`figures` are where those start that get rulings of their own."""
        ruling = WordsVerdict(statement.start, statement.end, Verdict.OPINION)
        terms = [term for term in statement.terms if term.start not in figures]
        passages = self.alignment.passages_for(statement.terms)
        if statement.may_be_a_plan and self._repeats(terms, passages):
            statement = replace(statement, needs_a_source=True, is_judgement=False)
        conflicts = [] if statement.is_judgement else list(filter(None, map(self.alignment.conflict, terms)))
        if conflicts:
            return self._conflicting(ruling, max(conflicts, key=lambda each: each.is_firm), statement)
        objection = self._objection(statement, passages)
        lacking = "" if objection else shortfall(self.alignment, self.source, statement, terms, passages)
        if not objection and not lacking:
            return self._resting_on(
                passages, replace(ruling, verdict=Verdict.CONFIRMED, turns_on_wording=statement.needs_a_source)
            )
        if not statement.needs_a_source:
            return ruling
        ruling = replace(
            ruling, verdict=Verdict.UNCONFIRMED, reason=objection or lacking, turns_on_wording=not objection
        )
        return self._resting_on(passages or self.source.text.passages[:1], ruling)

    def _repeats(self, terms: list[Term], passages: list[TermSentence]) -> bool:
        shared = sum(self.alignment.is_in(term, passages) for term in terms)
        return shared > 2 and shared >= LEAST_SHARE_UNCITED * len(terms)

    def _recalls(self, told: list[Term], passage: TermSentence) -> bool:
        """The writer cites no record, and is shown many. So one must have the words around a figure too."""
        shared = [self.alignment.is_in(term, [passage]) for term in told if term.sense.family != COMPANY]
        return any(shared) and sum(shared) >= LEAST_SHARE * len(shared)

    def _objection(self, statement: Proposition, passages: list[TermSentence]) -> str:
        """Why this source cannot bear the statement out, whatever its words."""
        named = [term for term in statement.terms if term.sense.family == COMPANY]
        unmet = (term for term in named if not any(term.word in text for text in self.source.texts))
        if stranger := next((term for term in unmet if not self.source.is_about(term.sense)), None):
            return f"Its source is not about {stranger.word}."
        if (
            not named
            and self.topics
            and not any(map(self.source.is_about, self.topics))
            and self.source.citation.symbols
        ):
            return f"Its source is about {words.listed(self.source.citation.symbols, 3)}, not {self.topics[0].name}."
        said = " ".join(passage.text for passage in passages)
        misdated = self.source.misdated(statement.periods, said, self.now, is_past=statement.is_past)
        return misdated or self._too_late(statement, passages)

    def _too_late(self, statement: Proposition, passages: list[TermSentence]) -> str:
        published, calendar = self.source.citation.published_at, calendar_for()
        move = next((each for each in self.statements if each.is_a_move), None)
        if not (published and move and statement.needs_a_source and gives_a_cause(self.sentence)):
            return ""
        times = move.times or [time for each in self.statements[:1] for time in each.times]
        if any(time.frame is Frame.LIVE for time in times):
            return ""
        ends = [datetime.combine(time.end, datetime.max.time(), calendar.zone) for time in times if time.end]
        closed = calendar.close_at(calendar.last_completed(min([self.now, *ends])))
        # A report of the move itself comes after it, and may well give its cause.
        directions = {
            term.sense for clause in move.clauses for term in clause.terms if term.sense.family == "direction"
        }
        reports_it = any(directions & each.senses and gives_a_cause(each) for each in passages)
        if published <= closed or reports_it or (not words.has_hour(published) and published - closed < _REST_OF_DAY):
            return ""
        return f"Its source came out after the move, on {words.moment(published)}, so it cannot be the cause."

    def _conflicting(self, ruling: WordsVerdict, conflict: Conflict, statement: Proposition) -> WordsVerdict:
        passage, term = conflict.rival.passage, conflict.term
        # News of another company or another day contradicts nothing.
        is_firm = conflict.is_firm and (term.sense.family == COMPANY or not self._objection(statement, [passage]))
        differs = (
            "says the opposite" if conflict.rival.term.sense == term.sense else f"has “{conflict.rival.term.word}”"
        )
        reason = f"Where this has “{term.word}”, its source {differs}."
        verdict = Verdict.CONTRADICTED if is_firm else Verdict.UNCONFIRMED
        return self._resting_on([passage], replace(ruling, verdict=verdict, reason=reason, is_disputed=True))

    def _resting_on(self, passages: list[TermSentence], ruling: WordsVerdict) -> WordsVerdict:
        texts = [one_line(passage.text, MAX_QUOTATION) for passage in passages[:2]]
        quotations = tuple(Quotation(source=self.source.citation.key, text=text) for text in texts)
        return replace(ruling, evidence=self.source.evidence(texts), quotations=quotations)

    def _shares_a_script(self, passage: TermSentence) -> bool:
        return _is_latin(passage) == _is_latin(self.sentence)


def _is_latin(sentence: TermSentence) -> bool:
    return sum(term.word.isascii() for term in sentence.terms) * 2 > len(sentence.terms)
