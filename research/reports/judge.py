"""Give each sentence of a text its verdict: by the desk's facts, and where those leave it open by its sources."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from research.facts import Facts
from research.facts.vocabulary import reading_of
from research.language.names import Names
from research.language.quotes import quoted_spans
from research.reports.claims import Quotation, Verdict
from research.reports.figure_check import FigureVerdict, judge_figures
from research.reports.moves import ruling_on_move
from research.reports.ranks import rulings_on_ranks
from research.reports.support.rulings import SourceCheck, WordsVerdict, best_of
from research.reports.support.sources import CitedSource, company_sense
from research.reports.support.statements import Proposition, Propositions
from research.reports.support.terms import COMPANY, TermSentence, sentences_in

_NO_SOURCE = "It cites no source."


@dataclass(frozen=True)
class Grounds:
    """What a text may rest on, besides the desk's facts."""

    symbols: Sequence[str] = ()  # Whom it is about until it names another.
    cited: Sequence[CitedSource] = ()
    records: Sequence[CitedSource] = ()  # What code worked out or recalled for the writer. These only ever confirm.
    search: Callable[[TermSentence], Sequence[CitedSource]] | None = None  # For a text that could cite nothing.
    by_code: bool = False  # Code wrote it from its records, and quotes whatever it takes from a source.
    figures_only: bool = False  # A title, or a remark on what is missing.


@dataclass(frozen=True)
class Judged:
    text: str
    start: int
    end: int
    rulings: list[WordsVerdict]

    @property
    def verdict(self) -> Verdict:
        return Verdict.worst(ruling.verdict for ruling in self.rulings)

    @property
    def deciding(self) -> list[WordsVerdict]:
        return [ruling for ruling in self.rulings if ruling.verdict is self.verdict]


def judge(text: str, facts: Facts, names: Names, grounds: Grounds) -> list[Judged]:
    return list(_Judge(text, facts, names, grounds).sentences())


def _without_quotations(text: str) -> str:
    """Code copies a title whole. The names and words in it must not change whom the next sentence is about."""
    for start, end in quoted_spans(text):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


class _Judge:
    def __init__(self, text: str, facts: Facts, names: Names, grounds: Grounds) -> None:
        self.text, self.facts, self.names, self.grounds = text, facts, names, grounds
        own_words = _without_quotations(text) if grounds.by_code else text
        self.reading = reading_of(own_words, facts)
        self.figures = {each.figure.start: each for each in judge_figures(own_words, facts, grounds.symbols)}
        self.topics = [company_sense(symbol, names) for symbol in grounds.symbols]
        self.quoted = [self._quotation(start, end) for start, end in quoted_spans(text)]

    def sentences(self) -> Iterator[Judged]:
        for sentence in sentences_in(self.text, self.names, tuple(self.grounds.symbols)):
            rulings = sorted(self._rulings(sentence), key=lambda ruling: ruling.start)
            yield Judged(sentence.text, sentence.start, sentence.end, rulings)
            self.topics = [term.sense for term in sentence.terms if term.sense.family == COMPANY] or self.topics

    def _rulings(self, sentence: TermSentence) -> Iterator[WordsVerdict]:
        grounds = self.grounds
        figures = [each for start, each in self.figures.items() if sentence.start <= start < sentence.end]
        settled = [each.figure.start for each in figures if each.verdict in ("confirmed", "contradicted")]
        statements = list(Propositions(sentence, self.reading, settled, is_cited=bool(grounds.cited)))

        def checks(sources: Sequence[CitedSource]) -> Iterator[SourceCheck]:
            return (SourceCheck(sentence, statements, source, self.topics, self.facts.now) for source in sources)

        wants_a_source = len(settled) < len(figures) or any(each.needs_a_source for each in statements)
        found = grounds.search(sentence) if grounds.search and wants_a_source else ()
        cited = list(checks([*grounds.cited, *found]))
        for figure in figures:
            yield self._figure(figure, cited, checks(grounds.records))
        for ruling in self.quoted:
            is_judged = ruling.verdict is Verdict.CONFIRMED or not (grounds.by_code or grounds.figures_only)
            if is_judged and sentence.start <= ruling.start < sentence.end:
                yield replace(ruling, end=min(ruling.end, sentence.end))
        if not grounds.by_code and not grounds.figures_only:
            for statement in statements:
                yield self._statement(statement, cited, checks(grounds.records))
            parts = [each for each in self.reading.parts if sentence.start <= each.start < sentence.end]
            yield from rulings_on_ranks(self.text, parts, self.facts)

    def _quotation(self, start: int, end: int) -> WordsVerdict:
        """Words in quotation marks are the source's own, or they are unconfirmed."""
        for source in [*self.grounds.cited, *self.grounds.records]:
            if exact := source.exact_words(self.text[start:end]):
                quotations = (Quotation(source=source.citation.key, text=exact),)
                return WordsVerdict(start, end, Verdict.CONFIRMED, "", source.evidence([exact]), quotations)
        verdict = Verdict.UNCONFIRMED if self.grounds.cited else Verdict.OPINION
        return WordsVerdict(start, end, verdict, "Its source does not have these words.")

    def _figure(self, judged: FigureVerdict, cited: list[SourceCheck], records: Iterator[SourceCheck]) -> WordsVerdict:
        figure, by_code = judged.figure, self.grounds.by_code
        evidence = judged.fact.describe() if judged.fact else ""
        ruling = WordsVerdict(
            figure.start, figure.end, Verdict(judged.verdict), judged.reason, evidence, is_figure=True
        )
        for quoted in self.quoted:
            if quoted.verdict is Verdict.CONFIRMED and quoted.start <= figure.start < quoted.end:
                return replace(quoted, start=figure.start, end=figure.end, is_figure=True)
        if ruling.verdict is Verdict.CONFIRMED:
            return ruling
        from_source = best_of(check.figure(figure, as_shown=by_code) for check in cited)
        is_in_source = from_source and from_source.verdict is Verdict.CONFIRMED
        if ruling.verdict is Verdict.CONTRADICTED and not by_code:
            # The source may give a price in mid-session, or on another basis. The reader is shown the doubt.
            return replace(ruling, verdict=Verdict.UNCONFIRMED) if is_in_source and self.grounds.cited else ruling
        # An item that the writer never cited does not overrule the desk's own fact.
        if from_source and is_in_source and (self.grounds.cited or not judged.fact):
            return from_source
        # Where its words name a fact with another value, the same digits somewhere else prove nothing.
        for check in records if by_code or not judged.fact else ():
            if (recorded := check.figure(figure, as_shown=by_code)).verdict is Verdict.CONFIRMED:
                return recorded
        is_told = from_source and from_source.evidence and self.grounds.cited
        if from_source and ruling.verdict is Verdict.UNCONFIRMED and (is_told or (self.grounds.cited and not evidence)):
            return from_source
        return ruling

    def _statement(
        self, statement: Proposition, cited: list[SourceCheck], records: Iterator[SourceCheck]
    ) -> WordsVerdict:
        ruling = best_of(check.statement(statement, self.figures) for check in cited)
        move = ruling_on_move(statement, self.reading, self.facts)
        # With no period given, it may be the move that its source tells of and not the last session's.
        if move and not (move.verdict is Verdict.UNCONFIRMED and ruling and ruling.verdict is Verdict.CONFIRMED):
            return move
        if ruling and (self.grounds.cited or ruling.verdict is Verdict.CONFIRMED):
            return ruling
        if not statement.needs_a_source:
            return WordsVerdict(statement.start, statement.end, Verdict.OPINION)
        for check in records:
            if (recorded := check.statement(statement, self.figures)).verdict is Verdict.CONFIRMED:
                return replace(recorded, turns_on_wording=False)
        # A headline that the writer never cited may be wrong itself, so it casts doubt and no more.
        if ruling and ruling.is_disputed:
            return replace(ruling, verdict=Verdict.UNCONFIRMED)
        reason = "None of the desk's news bears it out." if self.grounds.search else _NO_SOURCE
        return WordsVerdict(statement.start, statement.end, Verdict.UNCONFIRMED, reason)
