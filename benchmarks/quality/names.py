"""Who a text is about: FinEntity's passages, read with the SEC's list of companies as the directory."""

import csv
from collections.abc import Iterator

from benchmarks.quality.bench import Bench, Result, share
from research.language.names import Directory, Names
from research.sources.records import Listing


def measure(bench: Bench) -> Iterator[Result]:
    with bench.path("tape/companies.csv").open(encoding="utf-8") as file:
        listings = {row["symbol"]: Listing(row["symbol"], row["name"]) for row in csv.DictReader(file)}
    names, passages = Names(directory=Directory(listings.values())), bench.rows("entities/finentity.jsonl")
    for half, label in enumerate(("tuned on", "held out")):
        found, wrong = [], []
        for passage in (each for each in passages if each["id"] % 2 == half):
            mentions = names.find(passage["text_without_codes"])
            # Two classes of a company's shares have one name.
            linked = {listings[each.symbol].name for each in mentions if each.symbol in listings}
            for entity in (each for each in passage["entities"] if each["us_ticker"] in listings):
                found.append(listings[entity["us_ticker"]].name in linked)
                wrong.append(not found[-1] and any(each.text in entity["name"] for each in mentions))
                if bench.show_misses and not half and not found[-1]:
                    print(f"{entity['name']} is {entity['us_ticker']}")
        yield share(f"Company names linked to their ticker, {label}", found)
        yield share(f"Company names linked to another ticker, {label}", wrong)
