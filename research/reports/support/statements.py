"""Cut a sentence into what it states, and tell a statement of events from a judgement or from talk of prices."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile

from research.language.periods import Period
from research.language.reading import Part, Reading, Tag
from research.reports.support.senses import AUXILIARIES, is_event, is_past
from research.reports.support.terms import COMPANY, Break, Term, TermClause, TermSentence

_MODALS = frozenset("could might may should would will".split())
_JUDGING = frozenset(
    """ought likely unlikely probably perhaps possibly arguably maybe if unless whether seem seems look looks appear
    appears feel feels think suspect reckon doubt prefer suggest suggests imply implies argue argues mean means matter
    matters worth watch worry deserve deserves reminder attractive expensive cheap overdone stretched overvalued
    undervalued compelling i'd we'd""".split()
)
_OURSELVES = frozenset("i we our us my you your".split())
_ATTRIBUTING = frozenset(
    "said says say announced report reported reports reportedly news word warned warns told expects plans filed".split()
)
_POINTING_BACK = frozenset("this that these those there nothing no".split())
_CAUSING = frozenset(
    "sent sending drove driving driven triggered sparked caused prompted weighed dragged blamed".split()
)
_ALSO_OF_PRICES = frozenset("win lose buy sell beat miss settle hire expedite approve succeed fail".split())
_EXPECTED = frozenset("estimates expectations consensus forecasts guidance stake".split())
_DESK_WORDS = (Tag.SUBJECT, Tag.METRIC, Tag.DIRECTION, Tag.FIGURE, Tag.PERIOD, Tag.CUE, Tag.SMALL)


@dataclass(frozen=True)
class Proposition:
    """Clauses that hang together, up to a "but" or a "because"."""

    clauses: list[TermClause]
    terms: list[Term]  # Those that a source must bear out. The desk's own facts have settled the others.
    periods: list[Part]
    needs_a_source: bool
    is_judgement: bool = False
    is_a_move: bool = False  # It says only that a price rose or fell.

    @property
    def start(self) -> int:
        return self.clauses[0].start

    @property
    def end(self) -> int:
        return self.clauses[-1].end

    @property
    def is_past(self) -> bool:
        return any(is_past(word) for clause in self.clauses for word in clause.words)

    @property
    def may_be_a_plan(self) -> bool:
        """Only "will" makes it a forecast, and companies announce what they will do."""
        said = {word for clause in self.clauses for word in clause.words}
        return self.is_judgement and said & (_MODALS | _JUDGING | _OURSELVES) == {"will"}

    @property
    def times(self) -> list[Period]:
        return [part.value for part in self.periods]


def gives_a_cause(sentence: TermSentence) -> bool:
    return any(clause.joined_by is Break.CAUSE or _CAUSING & set(clause.words) for clause in sentence.clauses)


class Propositions:
    """`settled` are the places in the text where a figure starts that the desk's facts have judged."""

    def __init__(self, sentence: TermSentence, reading: Reading, settled: Collection[int], *, is_cited: bool) -> None:
        self.sentence, self.settled, self.is_cited = sentence, settled, is_cited
        self.parts = [part for part in reading.parts if sentence.start <= part.start < sentence.end]
        self.tags = {
            term: next((part.tag for part in self.parts if part.start <= term.start < part.end), Tag.UNREAD)
            for term in sentence.terms
        }
        self.has_a_fact = any(term.start in settled for term in sentence.terms)

    def __iter__(self) -> Iterator[Proposition]:
        for run in self._runs():
            stated = list(takewhile(lambda clause: not self._judges(clause), run))
            if stated:
                yield self._statement(stated)
            if judged := run[len(stated) :]:
                yield Proposition(judged, self._open_terms(judged), [], needs_a_source=False, is_judgement=True)

    def _runs(self) -> list[list[TermClause]]:
        runs: list[list[TermClause]] = []
        for clause in self.sentence.clauses:
            if (
                not runs
                or clause.joined_by > Break.PAUSE
                or self._is_priced([clause]) != self._is_priced(runs[-1][-1:])
            ):
                runs.append([])
            runs[-1].append(clause)
        return runs

    def _judges(self, clause: TermClause) -> bool:
        """Whichever comes first decides: a word of judgement, or a verb that says what was done."""
        names = {term.word.lower() for term in clause.terms if term.is_name or term.word == "May"}
        earlier = [word for each in self.sentence.clauses if each.start < clause.start for word in each.words]
        for word in clause.words:
            if word not in names and (word in _JUDGING or (word in _MODALS and not _ATTRIBUTING & set(earlier))):
                return True
            if is_past(word) and word not in AUXILIARIES and not AUXILIARIES & set(earlier[-1:]):
                return False
            earlier.append(word)
        return False

    def _is_priced(self, clauses: list[TermClause]) -> bool:
        return any(term.start in self.settled for clause in clauses for term in clause.terms)

    def _open_terms(self, clauses: list[TermClause]) -> list[Term]:
        terms = [term for clause in clauses for term in clause.terms if term.start not in self.settled]
        return [term for term in terms if self.tags[term] not in _DESK_WORDS] if self._is_priced(clauses) else terms

    def _statement(self, clauses: list[TermClause]) -> Proposition:
        terms, every = self._open_terms(clauses), [term for clause in clauses for term in clause.terms]
        periods = [
            each for each in self.parts if each.tag is Tag.PERIOD and clauses[0].start <= each.start < clauses[-1].end
        ]
        unread = [term for term in terms if self.tags[term] not in _DESK_WORDS]
        tags = {self.tags[term] for term in every}
        is_a_move = Tag.DIRECTION in tags and (self._is_priced(clauses) or not (unread or Tag.METRIC in tags))
        return Proposition(clauses, terms, periods, self._tells_of_events(clauses, terms, unread), is_a_move=is_a_move)

    def _is_a_figure_of_speech(self, term: Term, unread: list[Term], words: list[str]) -> bool:
        """Beside a price, shares "miss the party" and "settle at" a close. An event has more words of its own."""
        if self.is_cited or not self.has_a_fact or term.sense.name not in _ALSO_OF_PRICES:
            return False
        return bool(_OURSELVES & set(words)) or (len(unread) <= 2 and not _EXPECTED & set(words))

    def _tells_of_events(self, clauses: list[TermClause], terms: list[Term], unread: list[Term]) -> bool:
        words = [word for clause in clauses for word in clause.words]
        is_named = any(term.sense.family == COMPANY or term.is_name for term in terms) or words[0] in ("it", "its")
        if clauses[0].is_negative and not is_named and not self.is_cited:
            return False  # "No filing was found" tells of the record, and there is nothing to cite for it.
        if any(is_event(term.sense) and not self._is_a_figure_of_speech(term, unread, words) for term in unread):
            return True
        if self._is_priced(clauses) or words[0] in _POINTING_BACK or _OURSELVES & set(clauses[0].words):
            return False
        gives_a_time = len(unread) < 3 and self.sentence.text[
            : clauses[0].start - self.sentence.start
        ].rstrip().endswith("since")
        if self.has_a_fact and (clauses[0].joined_by is not Break.CAUSE or gives_a_time) and not self.is_cited:
            return False  # Colour around a figure: "Nvidia bore the brunt, falling 6.4%".
        is_a_cause = clauses[0].joined_by is Break.CAUSE
        # "Had a rough day" describes, and tells of nothing that was done.
        was_done = any(
            is_past(word) and (word not in AUXILIARIES or len(unread) > 1 or self.is_cited) for word in words
        )
        if unread and (is_a_cause or was_done) and (is_named or (is_a_cause and self.is_cited)):
            return True
        if is_a_cause and self.is_cited and _ATTRIBUTING & set(words):
            return True
        if len(unread) > 1 and (is_a_cause or (self.is_cited and any(map(is_past, words)))):
            return True
        if any(is_event(term.sense) for term in terms) and len(terms) > 2 and is_named:
            return True
        return self.is_cited and len(unread) >= 3
