"""Sort the words of a test by what each does in it."""

from dataclasses import dataclass, field, replace

from research.facts import Facts
from research.facts.vocabulary import reading_of
from research.language.cues import Cue
from research.language.figures import Figure
from research.language.periods import Period
from research.language.precision import Hedge
from research.language.reading import Part, Tag
from research.language.tokens import stem
from research.theses.reading.marks import Keyword, Marked, marks_in, spelled_out

MOST_CLAUSES = 4
_SIDES = {
    Keyword.OVER: 1, Keyword.AT_LEAST: 1, Keyword.FASTER: 1, Cue.ABOVE: 1, Cue.BEAT: 1, Hedge.OVER: 1,
    Keyword.UNDER: -1, Keyword.AT_MOST: -1, Keyword.SLOWER: -1, Keyword.MISSES: -1,
    Cue.BELOW: -1, Cue.LAGGED: -1, Hedge.UNDER: -1,
}  # fmt: skip
_IGNORED = {Cue.IT, Cue.STOCK, Cue.WE, Cue.OPEN, Cue.CLOSE, Cue.COMMA}
_UNDERSTOOD = {Cue.HOLDING, Cue.VERSUS, Cue.MOVED, Cue.PER_SHARE, Cue.FORECAST, Cue.NOT, Cue.ADJUSTED, *_SIDES}
# A statement is as true without these, but a test would not be the same test.
_NOT_SMALL = frozenset(
    "average flat net gross total day week month year quarter session sessions sharply steeply modestly slightly far "
    "well big large huge sharp steep small weak strong between within than since until before after only except "
    "without unless near same peak worst best down up rate run spend spent pay pays record "
    "combined together = + / *".split()
)


class UnreadError(Exception):
    """Says what stands in the way, in a sentence."""


@dataclass
class ConditionClause:
    metrics: list[Part] = field(default_factory=list)
    subjects: list[Part] = field(default_factory=list)  # Other than the thesis's own name.
    periods: list[Period] = field(default_factory=list)
    figure: Figure | None = None
    hedge: str = ""  # The words that lead the figure: "more than".
    sides: list[int] = field(default_factory=list)
    directions: list[int] = field(default_factory=list)
    is_growth: bool = False
    signs: set[Keyword | Cue] = field(default_factory=set)
    small: set[str] = field(default_factory=set)
    unread: list[str] = field(default_factory=list)
    run: Marked | None = None

    def has(self, *signs: Keyword | Cue) -> bool:
        return not self.signs.isdisjoint(signs)

    @property
    def direction(self) -> int:
        return self.directions[0] if self.directions else 0

    @property
    def side(self) -> int:
        return self.sides[-1] if self.sides else 0


def clauses_of(text: str, symbol: str, facts: Facts) -> tuple[list[ConditionClause], bool]:
    """With whether all of them must be met."""
    marks, rest = marks_in(spelled_out(text, symbol))
    pieces: list[Part | Marked] = [*marks, *reading_of(rest, facts, typed=True).parts]
    clauses, joins = [ConditionClause()], set()
    for piece in sorted(pieces, key=lambda each: each.start):
        if isinstance(piece, Marked):
            _add_mark(clauses[-1], piece)
        elif piece.tag is Tag.CUE and piece.word in ("or", "and", "&", "while"):
            joins.add(piece.word != "or")
            clauses.append(ConditionClause())
        elif piece.tag is not Tag.SUBJECT or piece.value.symbols != (symbol,) or piece.value.is_group:
            _add_part(clauses[-1], piece)
    if len(joins) > 1 or len(clauses) > MOST_CLAUSES:
        raise UnreadError(f"Join at most {MOST_CLAUSES} conditions, all by “or” or all by “and”.")
    return clauses, True in joins


def _add_mark(clause: ConditionClause, marked: Marked) -> None:
    clause.signs.add(marked.mark)
    if marked.mark is Keyword.RUN:
        clause.run = marked
    elif marked.mark in (Keyword.CUT, Keyword.RAISED):
        clause.directions.append(1 if marked.mark is Keyword.RAISED else -1)
    elif marked.mark in _SIDES:
        clause.sides.append(_SIDES[marked.mark])
    clause.is_growth |= marked.mark in (Keyword.FASTER, Keyword.SLOWER)


def _add_part(clause: ConditionClause, part: Part) -> None:
    match part.tag:
        case Tag.METRIC:
            clause.metrics.append(part)
        case Tag.SUBJECT:
            clause.subjects.append(part)
        case Tag.PERIOD:
            clause.periods.append(part.value)
        case Tag.FIGURE:
            _add_figure(clause, part)
        case Tag.DIRECTION if stem(part.word) in ("grow", "growth", "grew"):
            clause.is_growth = True
            clause.small.add("growth" if part.word == "growth" else "grows")
        case Tag.DIRECTION if part.word in ("loss", "losses") and not clause.figure:
            clause.signs.add(Keyword.LOSS)
        case Tag.DIRECTION:
            clause.directions.append(part.value)
        case Tag.CUE:
            _add_cue(clause, part)
        case Tag.SMALL if part.word not in _NOT_SMALL:
            clause.small.add(part.word)
        case Tag.BAD_DATE:
            raise UnreadError(part.value)
        case _:
            clause.unread.append(part.text)


def _add_figure(clause: ConditionClause, part: Part) -> None:
    figure: Figure = part.value
    if clause.figure:
        raise UnreadError("It has two figures in one condition. Join conditions by “or” or “and”.")
    clause.hedge = part.text[: figure.start - part.start].strip().casefold()
    if clause.hedge == "within" or figure.hedge not in (Hedge.NONE, Hedge.UNDER, Hedge.OVER):
        raise UnreadError(f"“{part.text}” gives no level that is either passed or not.")
    # The words before a figure are read here, so only a sign that is written belongs to it.
    clause.figure = replace(figure, sign=-1 if any(sign in figure.written[:2] for sign in "-−–") else 0)
    if figure.hedge in _SIDES:
        clause.sides.append(_SIDES[figure.hedge])
    if figure.sign and not figure.written[:1].isdigit() and figure.written.isalpha():  # "Halved"
        clause.directions.append(figure.sign)


def _add_cue(clause: ConditionClause, part: Part) -> None:
    cue, last = part.value, part.word.split()[-1]
    if cue is Cue.IF and last in ("above", "below", "under"):  # "A close below"
        clause.sides.append(1 if last == "above" else -1)
    elif cue is Cue.IF and part.word.startswith("stop"):
        clause.signs.add(Keyword.REACHES if last == "loss" else Keyword.NOT)
    elif cue is Cue.ADJUSTED and part.word not in ("adjusted", "non-gaap", "non gaap", "segment"):
        clause.unread.append(part.text)
    elif cue is Cue.FORECAST:
        is_guidance = part.word.startswith(("guid", "outlook"))
        clause.small.add("guidance" if is_guidance else "consensus")
        clause.signs.add(cue)
        clause.unread += [part.text] * part.word.startswith(("forward", "target", "project"))
    elif cue in _UNDERSTOOD:
        clause.signs |= {cue} - ({Cue.ADJUSTED} if part.word == "segment" else set())
        clause.sides += [_SIDES[cue]] if cue in _SIDES else []
        clause.small.add(part.word.split()[0])
    elif cue not in _IGNORED:
        clause.unread.append(part.text)
