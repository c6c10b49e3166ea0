"""One figure, with all that its sentence says about it."""

from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto

from research.language.assertions.place import Place
from research.language.figures import Figure
from research.language.periods import LATEST, Period
from research.language.subjects import Subject

Keys = tuple[str, ...]  # The metrics that one phrase can mean.


class Role(Enum):
    LEVEL = auto()  # "Closed at $5"
    CHANGE = auto()  # "Fell 3%"
    EARLIER = auto()  # "From $6"
    DISTANCE = auto()  # "3% below its high"
    SHARE = auto()  # "3% of the book"
    MULTIPLE = auto()  # "Three times what we paid"
    LEAD = auto()  # "Beat the market by 3 points"


@dataclass(frozen=True)
class Assertion:
    figure: Figure
    place: Place = field(compare=False, repr=False)
    subjects: tuple[Subject, ...] = ()  # It is about one of these. Empty where the desk does not know who.
    is_ours: bool = False  # It speaks of the book's position in the subject.
    side: int = 0  # 1 or -1 where it says that the position is long or short.
    metrics: tuple[Keys, ...] = ()  # Nearest first. The first that can take such a figure is meant.
    or_unnamed: bool = True  # It may as well be what goes without saying: the price, or the position.
    needs_a_metric: bool = False  # Other words say what it is about, so it is not what goes without saying.
    qualifier: str = ""  # Words that narrow the metric: "cloud" revenue, "adjusted" EPS.
    roles: tuple[Role, ...] = (Role.LEVEL,)
    reference: Keys = ()  # What it is a distance from, or a share of.
    reference_period: Period | None = None
    rival: Subject | None = None  # Whose reference it is, or whom the subject beat.
    periods: tuple[Period, ...] = (LATEST,)  # It is for one of these.
    is_dated: bool = False  # Its own clause gives the period.
    basis: Period | None = None  # What a change is measured from.
    direction: int | None = 0  # None where either will do: "moved 3%".
    went: int = 0  # Which way a level is said to have come: "narrowed to 30%".
    went_since: Period | None = None
    is_open: bool = False  # No word that the desk knows says what it is: "chipped in $9".
    is_negative: bool = False  # Of a level: "a net loss of".
    is_per_share: bool = False
    is_for_each: bool = False
    is_forecast: bool = False
    is_supposed: bool = False
    is_denied: bool = False
    is_plain: bool = True  # Every word that could change its meaning was read, and nothing was guessed.
    day: date | None = None  # The session of the fact that confirmed it, if that is of one session.
    others: tuple["Assertion", ...] = ()  # Other fair ways to read it.
