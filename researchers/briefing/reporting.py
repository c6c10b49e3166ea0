"""The names in a book that have just reported."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from research.books.valuation import Valuation
from research.companies.models import Filing
from research.companies.results import Results, latest_results
from research.documents.results.quarters import ReleasedQuarter, quarter_in
from research.facts import Fact, Facts
from research.facts.changes import growth
from research.facts.metrics.results import expectations
from research.feed.events import earnings_key
from research.feed.models import Item
from research.language.periods import Frame, Period
from research.market.history import History, Move
from researchers.engine.tools.company import release_passages

# Results follow their quarter's end within this long, so an older quarter is not the one just reported.
_REPORTING_LAG = timedelta(days=85)
_RELEASE_TO_REPORT = timedelta(days=45)


@dataclass(frozen=True)
class Reporting:
    """A name that has just reported, or whose figures have just been filed."""

    history: History
    results: Results | None
    item: Item | None  # The 8-K, the 10-Q or the earnings date.
    passages: dict[str, str]
    period: str  # Of the filed figures, which are given only where there is no card.
    figures: list[str]
    facts: list[Fact]  # Those of `figures`, or what the card expected and expects.
    consensus: Item | None
    periodic: Item | None = None  # The 10-Q or 10-K, once it is filed.
    quarter: ReleasedQuarter | None = None  # The card, where the release made one.

    @property
    def symbol(self) -> str:
        return self.history.instrument.symbol

    @property
    def reaction(self) -> Move | None:
        """The move of the first session to close after the results."""
        if self.results is None:
            return None
        return self.history.move_on(self.history.instrument.calendar.next_to_close(self.results.at))


def just_reported(valuation: Valuation, since: datetime) -> list[Reporting]:
    now, histories = valuation.now, valuation.histories
    instruments = [history.instrument for history in histories.values()]
    results = latest_results(instruments, since, now)
    periodic = Filing.objects.filter(
        instrument__in=instruments, form__in=("10-Q", "10-K"), accepted_at__range=(since, now)
    )
    filed = {filing.instrument.symbol: filing for filing in periodic.select_related("instrument")}
    reports, facts = [], Facts(now)
    facts.take(valuation)
    for symbol, history in histories.items():
        filing = filed.get(symbol)
        periodic_item = Item.objects.filter(filing=filing).first() if filing else None
        if each := results.get(symbol):
            consensus = Item.objects.filter(key=earnings_key(each.scheduled)).first() if each.scheduled else None
            item = Item.objects.filter(filing=each.filing).first() if each.filing else consensus
            quarter = quarter_in(each.filing) if each.filing else None
            passages = release_passages(each.filing) if each.filing and not quarter else {}
            period, figures, told = _told(facts, [] if each.interim or quarter else _filed(facts, symbol, each.day))
            told = expectations(facts, symbol) if quarter else told
            reports.append(
                Reporting(history, each, item, passages, period, figures, told, consensus, periodic_item, quarter)
            )
        elif filing and not _was_released(filing) and (latest := _filed(facts, symbol, filing.filed_on)):
            reports.append(Reporting(history, None, periodic_item, {}, *_told(facts, latest), None))
    return reports


def _was_released(report: Filing) -> bool:
    """Its figures are no news if the desk has had them from the company's release."""
    released = latest_results([report.instrument], report.accepted_at - _RELEASE_TO_REPORT, report.accepted_at)
    return any(each.filing and quarter_in(each.filing) for each in released.values())


def _filed(facts: Facts, symbol: str, day: date) -> list[Fact]:
    latest = (facts.get(key, symbol, Period(Frame.QUARTER)) for key in ("revenue", "eps"))
    return [each for each in latest if each and each.period.end and day - each.period.end < _REPORTING_LAG]


def _told(facts: Facts, filed: list[Fact]) -> tuple[str, list[str], list[Fact]]:
    """Their period, their words, and the facts in those."""
    changes = [growth(facts, each) for each in filed]
    texts = [
        f"{each.what} {each.shown}" + (f" ({change.shown} on the year)" if change else "")
        for each, change in zip(filed, changes, strict=True)
    ]
    return filed[0].when.partition(" (")[0] if filed else "", texts, [*filed, *filter(None, changes)]
