"""Write the dossier out within a size, and record in the evidence exactly what it shows."""

from collections.abc import Iterable, Iterator

from research.books.risk_words import risk_in_words
from research.briefs.models import BriefKind
from research.calls.record import in_words
from research.core import symbols, words
from research.core.text import fenced, one_line
from research.decisions.reading import describe_decision
from research.feed.stories import is_of_the_market
from research.feed.story import MAJOR
from research.language.periods import LATEST, Frame, Period
from research.language.subjects import BOOK as THE_BOOK
from research.language.subjects import Subject
from research.market.notices import notices
from research.reports.evidence import BOOK
from research.theses.standing import ThesisStanding
from researchers.briefing.dossier import SESSIONS_AHEAD, Dossier
from researchers.briefing.reporting import Reporting
from researchers.briefing.thesis_text import thesis_lines
from researchers.engine.tools.company import release_lines
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.figures import facts_row
from researchers.engine.tools.news import story_lines
from researchers.engine.tools.prices import PRICES

_NAMES_SHARE, _EVENTS_SHARE = 0.55, 0.75  # Of the size, counted from the start. The stories get the rest.
_LEAST_NAMES = 2  # However small the window, a brief needs something of the book to be about.
_THESES_SHARE = 0.2
_MOST_EVENTS, _MOST_ON_THE_MARKET, _ROOM_FOR_A_STORY = 15, 4, 900


def _latest(*keys: str) -> list[tuple[str, Period]]:
    return [(key, LATEST) for key in keys]


_PARTS = _latest("market_part", "own_part")
_ACCOUNT = [*_latest("value", "book_cash", "gain", "return", "gain_on_cost"), *_PARTS, ("gain", Period(Frame.LIVE))]
_A_NAME = [*PRICES[:2], *_PARTS, *PRICES[2:]]
_A_HOLDING = [
    *_A_NAME,
    *_latest("quantity", "value", "weight", "gain", "cost_per_share", "gain_on_cost", "return_on_cost"),
    *_latest("normal_day_amount"),
]
_GAUGES = {
    **dict.fromkeys((symbols.BROAD_MARKET, symbols.TECH_MARKET), (*PRICES, *_latest("average_200"))),
    symbols.VOLATILITY: _latest("close", "change", "year_percentile"),
    **dict.fromkeys((symbols.TEN_YEAR, symbols.TWO_YEAR), _latest("close")),
}


def usual_size(dossier: Dossier) -> int:
    """Characters. This keeps the first request under 12,000 tokens for ten names and 30,000 for any book."""
    return min(12_000 + 700 * len(dossier.valuation.histories), 84_000)


def write_out(dossier: Dossier, context: ToolContext, size: int) -> tuple[str, list[str]]:
    """The text, and a phrase for each thing that did not fit."""
    page = _Page(dossier, context, size)
    return page.write(), page.left_out


def _is_quiet(thesis: ThesisStanding) -> bool:
    return not any(each.is_broken or each.found.evidence for each in thesis.tests)


class _Page:
    def __init__(self, dossier: Dossier, context: ToolContext, size: int) -> None:
        self.dossier, self.context, self.evidence, self.size = dossier, context, context.evidence, size
        self.blocks: list[str] = []
        self.length = 0
        self.left_out: list[str] = []

    def write(self) -> str:
        dossier = self.dossier
        self._add("Assignment", self._assignment())
        self._add("Account", self._account())
        self._add("Market", self._market())
        self._add("Gaps in the data", dossier.gaps[:12], untrusted=True)
        self._add("Open pins: answer each", self._pins(), untrusted=True)
        self._add("Names, largest first", self._names(), untrusted=True)
        self._add("Risk", risk_in_words(dossier.review) if self._fits(_EVENTS_SHARE) else (), untrusted=True)
        self._add("The user's theses, broken ones first", self._theses(), untrusted=True)
        self._add("Just reported", self._reports(), untrusted=True)
        self._add("What other filings say", self._filings(), untrusted=True)
        self._add(f"Due in the next {SESSIONS_AHEAD} sessions", self._coming(), untrusted=True)
        self._add("Recent decisions by the user", self._decisions(), untrusted=True)
        self._add("Your earlier work", self._earlier_work(), untrusted=True)
        self._add("The wider market's movers", self._movers(), untrusted=True)
        self._add("Releases, unusual moves and flagged text", self._events(), untrusted=True)
        self._add("Stories on the market", self._market_stories(), untrusted=True)
        self._add("Stories on the book, weightiest first", self._stories(), untrusted=True)
        self._add(
            "Left out",
            [f"{'; '.join([*self.left_out, *self._passed_over()])}. The tools can fetch them."],
        )
        return "\n\n".join(self.blocks)

    def _add(self, heading: str, lines: Iterable[str], *, untrusted: bool = False) -> None:
        body = []
        self.length += len(f"## {heading}\n")
        for line in lines:
            body.append(line)
            self.length += len(line) + 1  # So that `_fits` sees the lines written so far.
        if text := "\n".join(body):
            self.blocks.append(f"## {heading}\n{fenced(text) if untrusted else text}")
        self.length = sum(map(len, self.blocks))

    def _fits(self, share: float = 1.0, more: int = 0) -> bool:
        return self.length + more < self.size * share

    def _assignment(self) -> Iterator[str]:
        dossier = self.dossier
        state = "open" if dossier.calendar.is_open(dossier.now) else "closed"
        yield f"{BriefKind(dossier.kind).label} for the book “{dossier.book.name}”."
        weekday = words.today(dossier.now).strftime("%A")
        yield f"It is {weekday} {words.moment(dossier.now, year=True)}; the book's home market is {state}."
        yield f"Cover the time since {words.moment(dossier.since)}."
        if dossier.kind == BriefKind.MIDDAY:
            yield "Say only what has changed since the open. Use the quotes; the closes are yesterday's."
        if dossier.kind == BriefKind.DAY_ONE:
            yield "This is the book's first brief: also say how it is concentrated and what it is most exposed to."
        if dossier.focus:
            yield f"The user asks, and wants it answered first under why_it_matters: {dossier.focus}"

    def _account(self) -> Iterator[str]:
        valuation = self.dossier.valuation
        yield facts_row(self.context, THE_BOOK, _ACCOUNT)
        yield f"{words.count(len(valuation.lines), 'position')}, {len(valuation.watched)} watched."
        for count in (each for each in (3, 5) if each < len(valuation.lines)):
            largest = Subject(tuple(line.symbol for line in valuation.lines[:count]), "", is_group=True)
            if weight := self.context.facts.get("weight", largest):
                yield f"The {count} largest positions' {weight.what}: {weight.shown}."

    def _market(self) -> Iterator[str]:
        regime = self.dossier.regime
        yield f"Regime, by rule: {regime.label or 'not known'}."
        for symbol, wanted in _GAUGES.items():
            if row := facts_row(self.context, symbol, wanted):
                yield f"{symbol}. {row}"
        for future in self.dossier.extras.futures:
            quote = f"{future.name} {future.price:,.2f} ({words.change(future.change)}) at {words.moment(future.at)}"
            yield self.evidence.show_record(BOOK, "Quoted", quote)
        if regime.measured:
            yield f"{regime.above_50} of {regime.measured} holdings are above their 50-day average."

    def _pins(self) -> Iterator[str]:
        for pin in self.dossier.pins:
            yield f"[P{pin.pk}] {pin.question}" + (f" About: {self.evidence.item_line(pin.item)}" if pin.item else "")

    def _names(self) -> Iterator[str]:
        valuation = self.dossier.valuation
        held = {line.symbol: line for line in valuation.lines}
        # When not all names fit, those with the most important news keep their place.
        in_the_news = {symbol for each in self.dossier.news[:10] for symbol in each.symbols[:1]}
        omitted = 0
        for place, (symbol, history) in enumerate(valuation.histories.items()):
            if place >= _LEAST_NAMES and not self._fits(_EVENTS_SHARE if symbol in in_the_news else _NAMES_SHARE):
                omitted += 1
                continue
            row = facts_row(self.context, symbol, _A_HOLDING if symbol in held else _A_NAME) or "No price is known."
            actions = [each.text for each in notices(history, self.dossier.since)]
            actions += [f"Ahead: {line}." for line in self.dossier.actions_ahead if line.startswith(f"{symbol} ")]
            told = (self.evidence.show_record(symbol, "A corporate action", each) for each in actions)
            name = f"{symbol} ({history.instrument.name or symbol}){'' if symbol in held else ', watched, not held'}."
            yield " ".join([name, row, *told])
        if omitted:
            self.left_out.append(words.count(omitted, "smaller name"))

    def _theses(self) -> Iterator[str]:
        theses, start = sorted(self.dossier.theses, key=_is_quiet), self.length
        for number, thesis in enumerate(theses):
            if self.length - start > self.size * _THESES_SHARE or not self._fits(_EVENTS_SHARE):
                self.left_out.append(words.count(len(theses) - number, "more thesis", "more theses"))
                return
            yield thesis_lines(thesis, self.evidence)

    def _reports(self) -> Iterator[str]:
        for number, report in enumerate(self.dossier.reporting):
            if not self._fits(_EVENTS_SHARE):
                self.left_out.append(
                    f"the results of {words.listed(each.symbol for each in self.dossier.reporting[number:])}"
                )
                return
            yield from self._report(report)

    def _report(self, report: Reporting) -> Iterator[str]:
        if report.results:
            priced = report.results.priced_in(report.history)
            reaction = (
                "prices above include the reaction"
                if priced
                else "NO price since is known, so a Call on it is not counted"
            )
            if move := report.reaction:
                moved = facts_row(self.context, report.symbol, [("change", Period.on(move.day))])
                reaction += f". {moved.removesuffix('.')}"
            what = "released interim figures, not a quarter's results," if report.results.interim else "reported"
            yield f"{report.symbol} {what} on {words.when_known(report.results.at)}; {reaction}."
        for item in dict.fromkeys(filter(None, [report.item, report.consensus, report.periodic])):
            yield self.evidence.item_line(item, [report.symbol])
        if report.results and report.results.filing:
            yield from release_lines(self.evidence, report.results.filing)
        if report.figures:
            yield f"{report.symbol} {report.period}, as filed: {'; '.join(report.figures)}"
        elif not report.passages and not report.quarter:
            yield f"{report.symbol}'s revenue and EPS are not in the desk's filings yet."

    def _filings(self) -> Iterator[str]:
        for number, each in enumerate(self.dossier.developments):
            if not self._fits(_EVENTS_SHARE):
                self.left_out.append(words.count(len(self.dossier.developments) - number, "lesser filing"))
                return
            yield f"[{self.evidence.show(each.citation, each.text)}] {each.filing.instrument}: {each.text}"

    def _coming(self) -> Iterator[str]:
        for number, item in enumerate(self.dossier.coming):
            if not self._fits(_EVENTS_SHARE + 0.05):
                self.left_out.append(words.count(len(self.dossier.coming) - number, "later calendar date"))
                return
            yield self.evidence.item_line(item)

    def _decisions(self) -> Iterator[str]:
        for decision in self.dossier.decisions:
            owner = decision.instrument.symbol if decision.instrument else BOOK
            yield self.evidence.show_record(owner, "Your decision", one_line(describe_decision(decision), 400))

    def _earlier_work(self) -> Iterator[str]:
        dossier = self.dossier
        yield self.evidence.show_record(BOOK, "Track record", f"Your Calls on this book: {in_words(dossier.record)}.")
        entries = [
            *(
                (item.instrument, f"Trigger FIRED: {item}. {item.fired_by}. It opens: {item.unlocks}")
                for item in dossier.fired
            ),
            *(
                (call.instrument, f"Call settled, {call.status}: {call}, made {words.day(call.made_at)}")
                for call in dossier.settled_calls
            ),
            *(
                (idea.instrument, f"Last brief's Idea: {idea}. Wrong if: {idea.invalidation}")
                for idea in dossier.previous_ideas
            ),
            *((call.instrument, f"Call open: {call}, made {words.day(call.made_at)}") for call in dossier.open_calls),
            *((item.instrument, f"Still watching: {item}") for item in dossier.waiting),
        ]
        for number, (instrument, text) in enumerate(entries):
            if number >= 30 or not self._fits(_EVENTS_SHARE + 0.1):
                self.left_out.append(f"{len(entries) - number} of your earlier items")
                return
            yield self.evidence.show_record(instrument.symbol, "An earlier brief", one_line(text, 260))

    def _movers(self) -> Iterator[str]:
        for item in self.dossier.extras.movers:
            if self._fits(_EVENTS_SHARE):
                yield self.evidence.item_line(item, [])

    def _events(self) -> Iterator[str]:
        items = [*self.dossier.flagged, *self.dossier.events]
        for number, item in enumerate(items):
            if number >= _MOST_EVENTS or not self._fits(_EVENTS_SHARE + 0.05):
                self.left_out.append(f"{len(items) - number} more releases and unusual moves")
                return
            yield self.evidence.item_line(item)

    def _market_stories(self) -> Iterator[str]:
        dossier = self.dossier
        recent = (story.between(dossier.since) for story in dossier.stories if is_of_the_market(story))
        for story in [each for each in recent if each and each.is_event][:_MOST_ON_THE_MARKET]:
            if self._fits(_EVENTS_SHARE + 0.1):
                yield from story_lines(story, self.evidence, others=0)

    def _stories(self) -> Iterator[str]:
        news = self.dossier.news
        for number, each in enumerate(news):
            if not self._fits(more=_ROOM_FOR_A_STORY):
                headlines = words.count(sum(len(rest.story.parts) for rest in news[number:]), "headline")
                self.left_out.append(
                    f"{words.count(len(news) - number, 'lesser story', 'lesser stories')} ({headlines})"
                )
                return
            lines = story_lines(each.story, self.evidence, others=2 if each.pull >= MAJOR else 0)
            yield from lines
            if each.told_at:
                yield f"  This is what is new since your brief of {words.day(each.told_at)} told the story."
        if not news:
            yield "No new story on these names is known in this window."

    def _passed_over(self) -> Iterator[str]:
        """What no dossier shows, however much room it has."""
        if repeats := self.dossier.repeats:
            yield f"{words.count(repeats, 'story', 'stories')} that an earlier brief told, with nothing new"
        yield "each story's further headlines, lesser stories on the market, and all opinion, lists and notices"
