"""Whether results cards give revenue, EPS and revenue guidance as the releases do. The answers are model-labelled."""

import csv
import sys
from collections.abc import Iterator
from decimal import Decimal

from benchmarks.quality.bench import Bench, Result, share
from research.documents.results.card import CardContents
from research.documents.results.store import read_release
from research.market.clock import market_now
from research.market.instruments import instrument_for
from research.sources.base import NotCoveredError
from research.sync import kinds
from research.sync.refresh import refresh

HELD_OUT = ("META", "PEP")
DELIVERIES = "TSLA"  # The tape has its reports of deliveries, and none of its results.
_COLUMNS = {"revenue_millions": 10**6, "diluted_eps": 1, "next_revenue_low": 10**6, "next_revenue_high": 10**6}


def measure(bench: Bench) -> Iterator[Result]:
    with bench.path("results/results.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    instruments = {symbol: instrument_for(symbol) for symbol in {DELIVERIES, *(row["symbol"] for row in rows)}}
    refresh(list(instruments.values()), market_now(), [kinds.FILINGS])
    figures = []
    for row in rows:
        filing = instruments[row["symbol"]].filings.get(filed_on=row["filing_date"], items__contains="2.02")
        for (column, scale), read in zip(_COLUMNS.items(), _figures(read_release(filing).content), strict=True):
            right = Decimal(row[column]) * scale if row[column] else None
            figures.append((row["symbol"], read, right))
            if bench.show_misses and read != right:
                print(filing, column, read, right, sep=" | ", file=sys.stderr)
    wanted = [each for each in figures if each[2] is not None]
    yield share("Revenue, EPS and the ends of guidance that are right", (read == right for _, read, right in wanted))
    yield share("for the companies that were held out", (read == right for s, read, right in wanted if s in HELD_OUT))
    given = [read != right for _, read, right in figures if read is not None]
    yield Result("Figures that are wrong", str(sum(given)), len(given))
    yield share("Reports of deliveries that make no card", _are_interim(instruments[DELIVERIES]))


def _figures(content: dict | None) -> list[Decimal | None]:
    if not content:
        return [None] * len(_COLUMNS)
    card = CardContents.model_validate(content)
    eps, guidance = card.figure("eps"), card.guided("revenue")
    return [card.figures[0].value, eps and eps.value, guidance and guidance.low, guidance and guidance.high]


def _are_interim(instrument) -> Iterator[bool]:
    for filing in instrument.filings.filter(items__contains="2.02"):
        try:
            yield read_release(filing).is_interim
        except NotCoveredError:
            continue
