"""A small tape that a test can add to."""

import csv
import math
from collections import defaultdict
from datetime import date

from research.core.calendar import calendar_for

COMPANIES = {"ACME": "Acme Rockets Inc.", "BOLT": "Boltworks Corp", "SPY": "Broad Fund", "QQQ": "Tech Fund"}


class TapeFiles:
    """ACME near 100, BOLT near 50, SPY and QQQ, wobbling by about 1% a day from 2023-06-01 to 2024-06-28."""

    def __init__(self, folder):
        self.folder, self.tables = folder, defaultdict(list)
        folder.mkdir(parents=True, exist_ok=True)
        for symbol, level in {"ACME": 100, "BOLT": 50, "SPY": 500, "QQQ": 400}.items():
            self.company(symbol, COMPANIES[symbol], level)

    def company(self, symbol, name, level, first=date(2023, 6, 1), last=date(2024, 6, 28)):
        days = calendar_for().between(first, last)
        self.tables["companies"].append({"symbol": symbol, "name": name, "cik": len(self.tables["companies"]) + 1})
        self.tables["bars"] += [
            {
                "symbol": symbol,
                "date": str(day),
                "close": f"{level * (1 + 0.008 * math.sin(2 * n)):.2f}",
                "volume": 1000,
            }
            for n, day in enumerate(days)
        ]
        return self.save("companies", "bars")

    def closes(self, symbol, closes):
        """By ISO date. None removes the bar."""
        for row in self.tables["bars"]:
            if row["symbol"] == symbol and row["date"] in closes:
                row["close"] = closes[row["date"]] or ""
        return self.save("bars")

    def add(self, table, **row):
        self.tables[table].append(row)
        return self.save(table)

    def headline(self, published_at, title, url=None, summary="", symbols="ACME", publisher="news.example"):
        url = url or f"https://news.example/{len(self.tables['headlines'])}"
        row = {"published_at": published_at, "symbols": symbols, "title": title, "summary": summary}
        return self.add("headlines", **row, publisher=publisher, url=url)

    def filing(self, accepted_at, form="8-K", items="2.02,9.01", symbol="ACME"):
        accession = f"0000000001-24-{len(self.tables['filings']):06}"
        row = {
            "symbol": symbol,
            "cik": 1,
            "form": form,
            "filing_date": accepted_at[:10],
            "accepted_at": accepted_at,
        }
        return self.add("filings", **row, items=items, accession=accession, primary_document="main.htm")

    def save(self, *tables):
        for table in tables:
            rows = self.tables[table]
            with (self.folder / f"{table}.csv").open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
                writer.writeheader()
                writer.writerows(rows)
        return self
