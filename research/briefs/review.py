"""Decide what of a draft stands. Nothing is stored here, so a model can be told and try again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import ValidationError

from research.books.valuation import Valuation
from research.briefs.draft import BriefDraft, CallDraft, IdeaDraft, PinAnswerDraft, PointDraft, WatchDraft
from research.briefs.models import BriefPart, Pin
from research.calls.make import obstacle
from research.companies.names import known_names
from research.core.citation import Citation
from research.core.shapes import Shape, explain
from research.core.symbols import normalise_or_none
from research.core.text import one_line
from research.market.history import History, history_of
from research.market.models import Instrument
from research.reports.checker import Checker
from research.reports.claims import Claim, Notice
from research.reports.drafts import DraftLine
from research.reports.links import defanged

MAX_CALLS = 8
MAX_ROWS = 30
R = TypeVar("R", bound=Shape)


@dataclass
class Reviewed:
    points: list[tuple[BriefPart, Claim]] = field(default_factory=list)
    answers: dict[Pin, Claim] = field(default_factory=dict)
    skipped_pins: list[Pin] = field(default_factory=list)
    watching: list[tuple[WatchDraft, History]] = field(default_factory=list)
    ideas: list[tuple[IdeaDraft, Instrument, Claim]] = field(default_factory=list)
    calls: list[tuple[CallDraft, History, Citation]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def faults(self) -> list[str]:
        """What the writer could repair."""
        return [each.fault for each in self.notices if each.code != "suspicious_item"]


def review(draft: BriefDraft, checker: Checker, valuation: Valuation, pins: Sequence[Pin]) -> Reviewed:
    return _Review(checker, valuation).of(draft, pins)


class _Review:
    def __init__(self, checker: Checker, valuation: Valuation) -> None:
        self.checker, self.now = checker, valuation.now
        self.histories = valuation.histories
        self.held = {line.symbol for line in valuation.lines}
        self.result = Reviewed(notices=self.checker.notices)

    def of(self, draft: BriefDraft, pins: Sequence[Pin]) -> Reviewed:
        for section, rows in (
            (BriefPart.WHAT_MOVED, draft.what_moved),
            (BriefPart.WHY_IT_MATTERS, draft.why_it_matters),
        ):
            for point in self._valid(rows, PointDraft, "dropped_point", "Point", MAX_ROWS):
                symbols = point.symbols or known_names(self._instruments()).symbols_in(point.text)
                claim = self.checker.check(point.model_copy(update={"symbols": symbols}), point.lead)
                if claim.text:
                    self.result.points.append((section, claim))
        self._answers(draft, pins)
        for watch in self._valid(draft.watching, WatchDraft, "dropped_watch", "Watching item", MAX_ROWS):
            self._watch(watch)
        for idea in self._valid(draft.ideas, IdeaDraft, "dropped_idea", "Idea", MAX_ROWS):
            self._idea(idea)
        for call in self._valid(draft.calls, CallDraft, "dropped_call", "Call", MAX_CALLS):
            self._call(call)
        self.checker.flag_suspicious()
        return self.result

    def _valid(self, rows: Sequence[Any], shape: type[R], code: str, noun: str, most: int) -> Iterator[R]:
        for number, row in enumerate(rows[:most], 1):
            try:
                yield shape.model_validate(row, from_attributes=False)
            except ValidationError as error:
                self.checker.warn(code, f"{noun} {number} was dropped. {explain(error)}")
        if len(rows) > most:
            extra = f"{noun} {most + 1} was" if len(rows) == most + 1 else f"{noun}s {most + 1} to {len(rows)} were"
            self.checker.warn(code, f"{extra} dropped: a brief has at most {most}.")

    def _history(self, text: str) -> History | None:
        symbol = normalise_or_none(text) or ""
        if symbol not in self.histories and (instrument := Instrument.objects.filter(symbol=symbol).first()):
            self.histories[symbol] = history_of(instrument, self.now)
        return self.histories.get(symbol)

    def _instruments(self) -> list[Instrument]:
        return [history.instrument for history in self.histories.values()]

    def _drop(self, code: str, noun: str, symbol: str, reason: str) -> None:
        self.checker.warn(code, f"The {noun} on {one_line(defanged(symbol), 24)} was dropped: {reason}.")

    def _answers(self, draft: BriefDraft, pins: Sequence[Pin]) -> None:
        by_name = {name: pin for pin in pins for name in (f"p{pin.pk}", str(pin.pk), pin.question.casefold())}
        for answer in self._valid(draft.pin_answers, PinAnswerDraft, "dropped_point", "Answer", MAX_ROWS):
            if not (pin := by_name.get(answer.pin.strip("[]").casefold())):
                self.checker.warn("dropped_point", f"An answer was dropped: {defanged(answer.pin)} is no open pin.")
                continue
            # An answer has no list of symbols, so it is about the names that it or its question mentions.
            named = known_names(self._instruments()).symbols_in(f"{pin.question} {answer.text}", typed=True)
            line = DraftLine(text=answer.text, symbols=named, sources=answer.sources, quotes=answer.quotes)
            if (checked := self.checker.check(line)).text:
                self.result.answers[pin] = checked
        self.result.skipped_pins = [pin for pin in pins if pin not in self.result.answers]
        for pin in self.result.skipped_pins:
            self.checker.warn("skipped_pin", f"Pin P{pin.pk} was not answered: “{defanged(pin.question)}”")

    def _watch(self, watch: WatchDraft) -> None:
        watch.unlocks = self.checker.without_links(watch.unlocks)[0]
        if not (history := self._history(watch.symbol)):
            self._drop("dropped_watch", "Watching item", watch.symbol, "the desk has no data on that symbol")
        elif watch.level is None and watch.trigger not in ("filing", "earnings"):
            self._drop("dropped_watch", "Watching item", watch.symbol, f"{watch.trigger} needs a level")
        else:
            self.result.watching.append((watch, history))

    def _idea(self, idea: IdeaDraft) -> None:
        history = self._history(idea.symbol)
        idea.invalidation = self.checker.without_links(idea.invalidation)[0]
        if idea.direction in ("trim", "exit") and normalise_or_none(idea.symbol) not in self.held:
            self._drop("dropped_idea", f"{idea.direction} Idea", idea.symbol, "the book does not hold it")
        elif not history:
            self._drop("dropped_idea", "Idea", idea.symbol, "the desk has no data on that symbol")
        elif not idea.invalidation:
            self._drop("dropped_idea", "Idea", idea.symbol, "it does not say what would prove it wrong")
        else:
            named = [idea.symbol, *known_names(self._instruments()).symbols_in(idea.reasoning)]
            line = DraftLine(text=idea.reasoning, symbols=named, sources=idea.sources, quotes=idea.quotes)
            if (reasoning := self.checker.check(line)).text:
                self.result.ideas.append((idea, history.instrument, reasoning))
            else:
                self._drop("dropped_idea", "Idea", idea.symbol, "nothing of its reasoning stood the check")

    def _call(self, call: CallDraft) -> None:
        ref, history = self.checker.cite(call.source) if call.source else None, self._history(call.symbol)
        source = self.checker.evidence.citations[ref] if ref else None
        if source is None or source.item_id is None:
            self._drop("dropped_call", "Call", call.symbol, "it rests on no item that this run was shown")
        elif source.suspicious:
            self._drop("dropped_call", "Call", call.symbol, "it rests on an item that gives orders")
        elif not history:
            self._drop("dropped_call", "Call", call.symbol, "the desk has no closes for that symbol")
        elif reason := obstacle(history):
            self._drop("dropped_call", "Call", call.symbol, reason)
        else:
            self.result.calls.append((call, history, source))
