"""What a decision's name has done since, beside the benchmark. Which of the two was hoped for is the owner's to say."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from math import isnan

from research.books.models import Book
from research.decisions.models import Decision
from research.market.models import Instrument


@dataclass(frozen=True)
class DecisionOutcome:
    """With dividends, in the book's currency."""

    since: date  # The last close before the decision.
    until: date
    change: float
    benchmark: str
    benchmark_change: float | None

    @property
    def excess(self) -> float | None:
        return None if self.benchmark_change is None else self.change - self.benchmark_change


def outcomes_of(decisions: Iterable[Decision], book: Book, now: datetime) -> dict[int, DecisionOutcome]:
    """By id, for those on a name that has a close from both before and after."""
    named = [
        (each.pk, name, name.calendar.last_completed(each.made_at)) for each in decisions if (name := each.instrument)
    ]
    if not named:
        return {}
    from research.market.panel import Panel

    benchmark = Instrument.objects.filter(symbol=book.benchmark).first()
    instruments = [*(name for _, name, _ in named), *filter(None, [benchmark])]
    panel, found = Panel(instruments, min(day for _, _, day in named), now, book.currency), {}
    for pk, name, day in named:
        start = panel.column(day)
        traded = panel.traded[panel.rows[name.pk], start:].nonzero()[0]
        if len(traded) < 2 or traded[0] or isnan(own := panel.growth(name, start)[traded[-1]]):
            continue
        rival = float(panel.growth(benchmark, start)[traded[-1]]) - 1 if benchmark else None
        rival = None if rival is None or isnan(rival) else rival
        found[pk] = DecisionOutcome(day, panel.days[start + traded[-1]], float(own) - 1, book.benchmark, rival)
    return found
