"""Whether the check passes true sentences and stops false ones that are made of real numbers.

The values are worked out here from the tape's files, with none of the desk's code.
"""

import csv
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from random import Random
from statistics import mean, median

from benchmarks.quality.bench import Bench, Result, share
from desk.actions.books import NewBook, create_book
from research.books.models import Book
from research.core.clock import morning_of
from research.facts import Facts
from research.market.clock import set_market_time
from research.reports.claims import Verdict
from research.reports.pasted import PastedCheck
from research.sync.refresh import refresh_book

MORNING = date(2024, 8, 6)  # No name splits after it, so the tape's adjusted closes are the prices of the day.
NAMES = {
    "NVDA": "Nvidia", "MSFT": "Microsoft", "AAPL": "Apple", "GOOGL": "Alphabet", "AVGO": "Broadcom", "TSM": "TSMC",
    "AMD": "AMD", "AMZN": "Amazon", "CRWD": "CrowdStrike", "PEP": "PepsiCo",
}  # fmt: skip
LINES = {"revenue": "Revenue", "net income": "NetIncomeLoss", "operating income": "OperatingIncomeLoss"}
SPANS = {"yesterday": 1, "over the last five sessions": 5, "in the past 20 trading days": 20}
CASH = 500_000
Case = tuple[str, str]  # What was planted (empty for a true sentence), and the sentence.


def measure(bench: Bench) -> Iterator[Result]:
    tape, dice = bench.path("tape"), Random(7)
    shares = {symbol: dice.randrange(10, 90) * 100 for symbol in NAMES}
    closes = _closes(tape)
    cases = [*_prices(closes, dice), *_positions(closes, shares, dice), *_filed(tape)]
    positions = [{"symbol": symbol, "quantity": count} for symbol, count in shares.items()]
    yield from judged("Planted", cases, open_book("Planted", positions, CASH), bench)


def open_book(name: str, positions: list[dict], cash: int) -> Facts:
    set_market_time(now := morning_of(MORNING))
    create_book(NewBook(name=name, cash=cash, holdings={"positions": positions}))
    refresh_book(book := Book.objects.get(name=name), now, now)
    return Facts(now, book)


def judged(name: str, cases: list[Case], facts: Facts, bench: Bench) -> Iterator[Result]:
    check, verdicts, seconds = PastedCheck(facts), defaultdict(list), []
    for planted, text in cases:
        start = time.perf_counter()
        verdict = Verdict.worst(each.verdict for each in check.of(text))
        seconds.append(time.perf_counter() - start)
        verdicts[bool(planted)].append(verdict)
        if bench.show_misses and (verdict in (Verdict.CONFIRMED, Verdict.OPINION)) == bool(planted):
            print(planted or "true", verdict, text, sep=" | ", file=sys.stderr)
    true, false = verdicts[False], verdicts[True]
    yield share(f"{name}: false sentences that pass", (each in (Verdict.CONFIRMED, Verdict.OPINION) for each in false))
    yield share(f"{name}: false sentences contradicted", (each is Verdict.CONTRADICTED for each in false))
    yield share(f"{name}: true sentences marked", (each is Verdict.UNCONFIRMED for each in true))
    yield share(f"{name}: true sentences withheld", (each is Verdict.CONTRADICTED for each in true))
    yield Result(f"{name}: median time for a sentence", f"{1000 * median(seconds):.1f} ms", len(seconds))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _closes(tape: Path) -> dict[str, list[float]]:
    closes = defaultdict(list)
    for row in sorted(_rows(tape / "bars.csv"), key=lambda row: row["date"]):
        if row["symbol"] in NAMES and row["date"] < str(MORNING):
            closes[row["symbol"]].append(float(row["close"]))
    return closes


def _cases(template: str, truth: str, **planted: str) -> Iterator[Case]:
    """A planted value that happens to read as the true one is no error."""
    yield "", template.format(truth)
    yield from ((kind, template.format(wrong)) for kind, wrong in planted.items() if wrong != truth)


def _moved(change: float, words: tuple[str, str]) -> str:
    return f"{words[change > 0]} {abs(change):.1%}"


def _prices(closes: dict[str, list[float]], dice: Random) -> Iterator[Case]:
    for symbol, name in NAMES.items():
        own, other = closes[symbol], closes[dice.choice(sorted(NAMES.keys() - {symbol}))]
        for span, count in SPANS.items():
            verbs = dice.choice([("fell", "rose"), ("slid", "climbed"), ("gave up", "added"), ("was down", "was up")])
            change, another = own[-1] / own[-1 - count] - 1, dice.choice(sorted({*SPANS.values()} - {count}))
            yield from _cases(
                f"{name} {{}} {span}.",
                _moved(change, verbs),
                direction=_moved(-change, verbs),
                period=_moved(own[-1] / own[-1 - another] - 1, verbs),
                subject=_moved(other[-1] / other[-1 - count] - 1, verbs),
            )
        average = mean(own[-50:])
        wrong = {"metric": f"${average:.2f}", "period": f"${own[-2]:.2f}", "currency": f"€{own[-1]:.2f}"}
        yield from _cases(f"{name} closed at {{}} on Monday.", f"${own[-1]:.2f}", **wrong)
        gap, longer = own[-1] / average - 1, own[-1] / mean(own[-200:]) - 1
        said = [f"{abs(each):.1%} {'above' if each > 0 else 'below'}" for each in (gap, -gap, longer)]
        yield from _cases(f"{name} sits {{}} its 50-day average.", said[0], direction=said[1], metric=said[2])


def _positions(closes: dict[str, list[float]], shares: dict[str, int], dice: Random) -> Iterator[Case]:
    values = {symbol: count * closes[symbol][-1] for symbol, count in shares.items()}
    total = CASH + sum(values.values())
    for symbol, name in NAMES.items():
        other, gain = dice.choice(sorted(NAMES.keys() - {symbol})), values[symbol] - shares[symbol] * closes[symbol][-2]
        weights = [f"{values[each] / total:.1%}" for each in (symbol, other)]
        yield from _cases(f"{name} is {{}} of the book.", weights[0], subject=weights[1])
        amounts = (gain, -gain, -values[symbol])
        said = [f"{'made' if each > 0 else 'lost'} ${abs(each):,.0f}" for each in amounts]
        yield from _cases(f"We {{}} on {name} yesterday.", said[0], direction=said[1], metric=said[2])
        worth = [f"${each:,.0f}" for each in (values[symbol], values[other], values[symbol] * 10)]
        yield from _cases(f"Our {name} position is worth {{}}.", worth[0], subject=worth[1], scale=worth[2])


def _filed(tape: Path) -> Iterator[Case]:
    quarters: dict[tuple[str, str], dict[date, float]] = defaultdict(dict)
    for row in _rows(tape / "facts.csv"):
        line = next((line for line, tag in LINES.items() if row["tag"].startswith(tag)), "")
        if line and row["start"] and row["filed"] < str(MORNING):
            start, end = date.fromisoformat(row["start"]), date.fromisoformat(row["end"])
            if (end - start).days < 100 and (MORNING - end).days < 330:
                quarters[row["symbol"], line][end] = float(row["value"])
    for (symbol, line), by_end in quarters.items():
        for end, value in by_end.items():
            month = date.fromordinal(end.toordinal() - 10)
            another = next(each for each in LINES if each != line)
            yield from _cases(
                f"{NAMES[symbol]}'s {line} in the {month:%B} quarter came to {{}}.",
                f"${value / 1e9:.2f} billion",
                scale=f"${value / 1e9:.2f} million",
                metric=f"${quarters[symbol, another][end] / 1e9:.2f} billion",
                period=f"${next((each for day, each in by_end.items() if day != end), value) / 1e9:.2f} billion",
            )
