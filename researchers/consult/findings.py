"""What a specialist is asked, and what it gathers in code before any model is involved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from research.companies.names import display_name
from research.core.charts import Chart
from research.facts import Fact, Facts
from research.language.periods import LATEST, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from research.market.models import Instrument
from research.reports.drafts import DraftLine
from research.reports.evidence import BOOK, Evidence
from research.sync.kinds import DataKind
from research.sync.refresh import refresh
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask
from researchers.consult.question import Question
from researchers.engine.tools.context import ToolContext


@dataclass(frozen=True)
class Inquiry:
    question: Question
    subjects: list[Subject]  # With each company's listing settled.
    context: ToolContext
    others: tuple[Agent, ...] = ()  # The specialists that have the rest of a combined report.

    @property
    def now(self) -> datetime:
        return self.context.now

    @property
    def facts(self) -> Facts:
        return self.context.facts

    @property
    def evidence(self) -> Evidence:
        return self.context.evidence

    @property
    def period(self) -> Period:
        return next(iter(self.question.periods), LATEST)

    @property
    def listings(self) -> list[Subject]:
        return [each for each in self.subjects if not each.is_book and not each.is_group]

    @property
    def members(self) -> list[str]:
        """The symbols of a group that was named, or else all that the book holds, on the side that is named."""
        groups = [each for each in self.subjects if each.is_group]
        if groups:
            return [symbol for each in groups for symbol in each.symbols]
        sides = self.question.sides or {1, -1}
        return [symbol for symbol, line in self.facts.held.items() if (1 if line.quantity > 0 else -1) in sides]

    @property
    def instruments(self) -> list[Instrument]:
        """The companies named or, where the question is about the book, its holdings."""
        symbols = [each.symbol for each in self.listings] or (self.members if self.question.is_ours else [])
        return list(filter(None, map(self.facts.instrument, symbols)))

    @property
    def companies(self) -> list[Instrument]:
        """Those that are named, without any fund or index."""
        named = (self.facts.instrument(each.symbol) for each in self.listings if not each.stands_in)
        return [each for each in named if each and each.is_company]

    def fetch(self, *kinds: DataKind) -> None:
        refresh(self.instruments, self.now, kinds)
        self.facts.forget()


def whose(owner: Instrument | Subject) -> str:
    name = owner.name if isinstance(owner, Subject) else display_name(owner)
    return f"{name}'" if name.endswith("s") else f"{name}'s"


@dataclass(frozen=True)
class Quoted:
    text: str
    by: str
    ref: str


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: list[str]
    rows: list[list[str]]
    refs: list[list[str]] = field(default_factory=list)  # Of each column.
    note: str = ""


@dataclass
class Findings:
    """Sources are still references (S3) here. Publishing checks and numbers them."""

    evidence: Evidence
    read_as: list[str] = field(default_factory=list)  # The kind of answer that the question was taken to want.
    period: str = ""
    unused: list[str] = field(default_factory=list)  # The question's words that no part of the answer speaks to.
    caveats: list[str] = field(default_factory=list)  # What must be read before the answer.
    claims: list[DraftLine] = field(default_factory=list)
    lacks: list[str] = field(default_factory=list)
    said_to_lack: list[str] = field(default_factory=list)  # By a model, so their figures are checked.
    quoted: list[Quoted] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)
    chart: Chart | None = None
    grids: list[Grid] = field(default_factory=list)
    told: list[Fact] = field(default_factory=list)  # Those that the claims rest on.
    used: set[Ask | Tag] = field(default_factory=set)  # The asks that were met, and the kinds of part that were.
    answered_by: Agent | None = None  # Where that is not the specialist that was asked.

    @property
    def is_empty(self) -> bool:
        return not (self.claims or self.said_to_lack or self.quoted or self.listed or self.grids)

    @property
    def is_whole(self) -> bool:
        """It answers the question as it was put, with nothing left out."""
        return bool(self.claims) and not (self.unused or self.caveats)

    def say(self, text: str, instrument: Instrument | None = None, refs: Iterable[str] = ()) -> None:
        """Words whose figures, if any, are in the sources that they cite."""
        line = DraftLine(text=text, symbols=[instrument.symbol] if instrument else [], sources=list(refs))
        self.claims += [line] * (line not in self.claims)

    def tell(self, text: str, *facts: Fact, refs: Iterable[str] = (), about: Instrument | None = None) -> None:
        """A sentence whose figures code has worked out. It cites the sources of these facts."""
        symbols = list(dict.fromkeys(each.subject.symbol for each in facts if each.subject.symbol))
        symbols = [about.symbol] if about else symbols
        self.evidence.show_record(BOOK, "The desk's arithmetic", self.evidence.worded(text, facts))
        line = DraftLine(text=text[:1].upper() + text[1:], symbols=symbols, sources=[*refs, *self.refs_of(*facts)[:4]])
        self.told += facts
        if line not in self.claims:
            self.claims.append(line)

    def add(self, other: "Findings") -> None:
        """What it has that prose can hold, after what is here."""
        self.reads(*other.read_as)
        self.covers(other.period)
        self.caveats += other.caveats
        self.claims += other.claims
        self.lacks += other.lacks
        self.listed += other.listed

    def refs_of(self, *facts: Fact) -> list[str]:
        return list(dict.fromkeys(self.evidence.show(source) for each in facts for source in each.citations()))

    def lack(self, text: str) -> None:
        if text not in self.lacks:
            self.lacks.append(text)

    def covers(self, period: str) -> None:
        if period not in self.period.split("; "):
            self.period = "; ".join(filter(None, [self.period, period]))

    def reads(self, *kinds: str) -> None:
        self.read_as = list(dict.fromkeys([*self.read_as, *kinds]))

    def uses(self, *asks: Ask | Tag) -> None:
        self.used.update(asks)
