"""Write the sample tape. The same seed always gives the same files."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from random import Random

from desk.sample import news
from desk.sample.cast import COMPANIES, FIRST_DAY, GAUGES, LAST_DAY, NEWS_FROM, SPLIT, Company
from desk.sample.documents import current_report, document_row, insider_rows
from desk.sample.prices import Closes, Row, bar_rows, make_closes
from desk.sample.quarters import at, make_quarters
from desk.sample.results import result_rows
from research.core import calendar
from research.core.calendar import calendar_for

SEED = 7
Jumps = dict[tuple[str, date], float]
DIVIDENDS = {"NOODL": "0.52", "GLINT": "0.15", "WOMBT": "0.40", "SPY": "1.70"}  # Each quarter.


def write_tape(folder: Path) -> None:
    calendar.cache_folder = calendar.cache_folder or folder.parent / "cache"
    tables = defaultdict(list)
    for name, row in _rows(Random(SEED)):
        tables[name].append(row)
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    for row in tables["documents"]:
        (folder / str(row["path"])).write_text(str(row.pop("content")), encoding="utf-8")
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
            writer.writeheader()
            writer.writerows(rows)


def _rows(random: Random) -> Iterator[tuple[str, Row]]:
    days, jumps = calendar_for().between(FIRST_DAY, LAST_DAY), Jumps()
    for company in COMPANIES:
        yield from _company_rows(random, company, days, jumps)
    closes = make_closes(random, days, jumps)
    yield from (("companies", {"symbol": symbol, "name": name}) for symbol, name in GAUGES.items())
    yield from (("bars", row) for row in bar_rows(random, closes))
    yield from (("quotes", row) for row in _early_quotes(random, closes, jumps))
    yield from (("headlines", row) for row in [*news.daily_stories(random, closes), news.split_story(random)])
    yield from (("ratings", row) for row in news.rating_rows(random, closes))
    yield from (("macro", row) for row in news.macro_rows())
    for place, (symbol, amount) in enumerate(DIVIDENDS.items()):
        yield from (
            ("dividends", {"symbol": symbol, "ex_date": day, "amount": amount}) for day in days[40 + 5 * place :: 63]
        )
    yield from (("documents", row) for row in insider_rows())
    yield "splits", dict(zip(("symbol", "date", "ratio"), SPLIT, strict=True))


def _company_rows(random: Random, company: Company, days: list[date], jumps: Jumps) -> Iterator[tuple[str, Row]]:
    """Also adds to `jumps` what each piece of news does to the price."""
    symbol, quarters = company.symbol, make_quarters(random, company)
    yield "companies", {"symbol": symbol, "name": f"{company.name} Inc."}
    yield "profiles", {
        "symbol": symbol,
        "description": f"{company.name} is a fictional company that sells {company.product}.",
        "sector": company.sector,
        "industry": company.industry,
        "headquarters": company.city,
        "employees": round(company.revenue * 6, -2),
        "founded": random.randint(1961, 2014),
        "founders": company.chief,
    }  # fmt: skip
    yield from result_rows(quarters)
    for quarter in quarters:
        jumps[symbol, calendar_for().first_after(quarter.day)] = quarter.surprise * company.volatility * 190
        if NEWS_FROM <= quarter.day <= LAST_DAY:
            yield "headlines", news.results_story(random, quarter)
    for day in random.sample([day for day in days if day >= NEWS_FROM], 4):
        event, when = random.choice(news.EVENTS), at(day, 7, random.randint(0, 50))
        jumps[symbol, day] = event.jump * company.volatility / 0.016
        title, summary = (news.fill(random, text, company) for text in (event.title, event.summary))
        yield "headlines", news.story(random, when, title, summary, symbol)
        if event.item:
            page = current_report(event.item, title, summary)
            yield "documents", document_row(company, "8-K", when, f"{symbol}-{day}-8-K", page, event.item)


def _early_quotes(random: Random, closes: Closes, jumps: Jumps) -> Iterator[Row]:
    """A pre-market price on each morning with news, as traded."""
    for (symbol, day), jump in jumps.items():
        if NEWS_FROM < day <= LAST_DAY:
            last = closes[symbol][calendar_for().shift(day, -1)] * (
                SPLIT[2] if symbol == SPLIT[0] and day <= SPLIT[1] else 1
            )
            price = round(last * (1 + jump * random.uniform(0.6, 1.1)), 2)
            yield {"symbol": symbol, "at": at(day, 8, 30).isoformat(), "price": price}
