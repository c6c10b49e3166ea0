"""Bring in the data that some facts need. `Facts` itself reads only what is stored."""

from collections.abc import Iterable

from research.analysts.sync import catch_up_quietly
from research.facts.catalog import all_metrics
from research.facts.known import Facts
from research.language.subjects import Subject
from research.sync import kinds
from research.sync.refresh import FOR_A_PAGE, available, refresh, refresh_prices

MOST_SYMBOLS = 30


def fetch_for(facts: Facts, subjects: Iterable[Subject], metrics: Iterable[str] = ("close",)) -> None:
    """A source that fails is recorded as a gap, and the facts that needed it are then not known."""
    subjects, needs = list(subjects), {need for key in metrics for need in all_metrics()[key].needs}
    if facts.book and any(each.is_book or each.is_group or each.symbol in facts.held for each in subjects):
        refresh_prices(facts.book, facts.now)
    symbols = list(dict.fromkeys(symbol for each in subjects for symbol in each.symbols))[:MOST_SYMBOLS]
    instruments = available(symbols)
    wanted = needs | {"quotes"} | ({"registration"} if "filings" in needs else set())
    refresh(instruments, facts.now, [kind for kind in kinds.EVERYTHING if kind.name in wanted], FOR_A_PAGE)
    if "ratings" in needs:
        catch_up_quietly([each.symbol for each in instruments], facts.now)
    facts.forget()
