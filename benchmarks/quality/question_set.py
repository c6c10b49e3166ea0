"""Questions, each with its right value worked out from the tape's CSV files by none of the desk's code."""

import csv
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import linear_regression, mean

NOW, LAST = "2024-09-10T07:45:00-05:00", "2024-09-09"
CASH = 250_000
HELD = {
    "NVDA": (5000, 70), "AAPL": (2500, 190), "MSFT": (1000, 380), "GOOGL": (2000, 165), "AVGO": (1500, 120),
    "COST": (200, 700), "AMGN": (400, 290), "QCOM": (900, 205), "TSLA": (-600, 240),
}  # fmt: skip
Expected = str | float | tuple[str | float, ...]


class Tape:
    """Percentages are in per cent. A period runs from the close of its first date."""

    def __init__(self, folder: Path) -> None:
        def rows(name: str) -> list[dict[str, str]]:
            with (folder / f"{name}.csv").open(encoding="utf-8") as file:
                return list(csv.DictReader(file))

        self.bars: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
        for row in (each for each in rows("bars") if each["date"] <= LAST):
            self.bars[row["symbol"]][row["date"]] = row
        self.dividends = {(each["symbol"], each["ex_date"]): float(each["amount"]) for each in rows("dividends")}
        self.facts = [each for each in rows("facts") if each["filed"] <= LAST]

    def close(self, symbol: str, day: str = LAST, column: str = "close") -> float:
        return float(self.bars[symbol][day][column])

    def closes(self, symbol: str, after: str = "") -> list[float]:
        return [self.close(symbol, day) for day in self.bars[symbol] if day > after]

    def change(self, symbol: str, start: str, end: str = LAST) -> float:
        return 100 * (self.close(symbol, end) / self.close(symbol, start) - 1)

    def filed(self, symbol: str, tag: str, start: str, end: str) -> float:
        wanted = (symbol, start, end)
        found = [
            each
            for each in self.facts
            if (each["symbol"], each["start"][:7], each["end"][:7]) == wanted and each["tag"].startswith(tag)
        ]
        return float(max(found, key=lambda each: each["filed"])["value"])

    def value(self, *symbols: str, day: str = LAST) -> float:
        """Of these holdings, or of the whole book with its cash."""
        return sum(HELD[each][0] * self.close(each, day) for each in symbols or HELD) + (0 if symbols else CASH)

    def weight(self, *symbols: str) -> float:
        return 100 * self.value(*symbols) / self.value()

    def on_cost(self, *symbols: str) -> float:
        return sum(HELD[each][0] * (self.close(each) - HELD[each][1]) for each in symbols or HELD)

    def gain(self, start: str, end: str = LAST, *symbols: str) -> float:
        held = symbols or tuple(HELD)
        paid = sum(
            HELD[each][0] * cash for (each, day), cash in self.dividends.items() if each in held and start < day <= end
        )
        return self.value(*held, day=end) - self.value(*held, day=start) + paid

    def book_return(self, start: str, end: str = LAST) -> float:
        days, worth = [day for day in self.bars["SPY"] if start <= day <= end], 1.0
        for before, day in pairwise(days):
            worth *= 1 + self.gain(before, day) / self.value(day=before)
        return 100 * (worth - 1)

    def book_beta(self, index: str) -> float:
        def returns(symbol: str) -> list[float]:
            closes = self.closes(symbol)[-253:]
            return [after / before - 1 for before, after in pairwise(closes)]

        return sum(self.weight(each) / 100 * linear_regression(returns(index), returns(each)).slope for each in HELD)


def questions(tape: Tape) -> dict[str, Expected]:
    """ " > " parts a question from its follow-ups."""
    return _on_the_book(tape) | _on_prices(tape) | _on_statements(tape) | _ON_NEWS | _follow_ups(tape)


def later_questions(tape: Tape) -> dict[str, Expected]:
    """Written after the rules had been mended by the misses of the others."""
    nvidia, apple, google = ("2024-01", "2024-04"), ("2023-12", "2024-03"), ("2024-04", "2024-06")
    return {
        "total portfolio value": tape.value(),
        "how much of the book is in apple": tape.weight("AAPL"),
        "size of the amgen position in dollars": tape.value("AMGN"),
        "what's our tech weighting": tape.weight("NVDA", "AAPL", "MSFT", "AVGO", "QCOM"),
        "what did we make in july": tape.gain(JUNE, JULY),
        "are we up on the year": tape.book_return(YEAR),
        "book vs qqq since june 28": tape.book_return(JUNE),
        "how much am I down on google": tape.on_cost("GOOGL"),
        "what did the tsla short cost me yesterday": tape.gain(FRIDAY, LAST, "TSLA"),
        "biggest winner since I bought": "NVDA|Nvidia",
        "what hurt most last week": "NVDA|Nvidia",
        "gross exposure?": 100 * (tape.value() - CASH - 2 * tape.value("TSLA")) / tape.value(),
        "entry price on avgo": 120,
        "a 20% rally in tesla would cost me how much": 0.2 * tape.value("TSLA"),
        "do I own any intel": "does not hold",
        "pep close friday": tape.close("PEP", FRIDAY),
        "how's qualcomm been over the past 5 sessions": tape.change("QCOM", AUGUST),
        "honeywell in august": tape.change("HON", JULY, AUGUST),
        "what did adobe open at yesterday": tape.close("ADBE", LAST, "open"),
        "crwd 52 week low": min(tape.closes("CRWD")[-252:]),
        "spy mtd": tape.change("SPY", AUGUST),
        "which did better in july, meta or amazon": (tape.change("META", JUNE, JULY), tape.change("AMZN", JUNE, JULY)),
        "nvidia's q1 fy25 operating income": tape.filed("NVDA", "OperatingIncome", *nvidia),
        "apple sales in the march quarter": tape.filed("AAPL", "Revenue", *apple),
        "how much did google make last quarter": tape.filed("GOOGL", "NetIncome", *google),
        "alphabet total assets at the end of 2023": tape.filed("GOOGL", "Assets", "", "2023-12"),
        "nvda eps most recent quarter": tape.filed("NVDA", "EarningsPer", "2024-04", "2024-07"),
        "what's behind the drop in nvidia last week": tape.change("NVDA", AUGUST, FRIDAY),
        "any headlines on the new iphone": "iPhone",
        "when do micron report": "25 Sep",
        "meta in july > how about amazon": tape.change("AMZN", JUNE, JULY),
        "apple eps q2 fy24 > revenue too": tape.filed("AAPL", "Revenue", *apple),
        "how much have I made on costco > and amgen?": tape.on_cost("AMGN"),
        "my pnl in august > july?": tape.gain(JUNE, JULY),
        "msft price > 50 day average?": mean(tape.closes("MSFT")[-50:]),
        "worst performer in august > why?": "Tesla|Alphabet|Qualcomm",
    }


FRIDAY, AUGUST, JULY, JUNE, YEAR = "2024-09-06", "2024-08-30", "2024-07-31", "2024-06-28", "2023-12-29"


def _on_the_book(tape: Tape) -> dict[str, Expected]:
    chips = ("NVDA", "AVGO", "QCOM")
    return {
        "where's my nav": tape.value(),
        "how much dry powder have we got": CASH,
        "what % of the portfolio is cash": 100 * CASH / tape.value(),
        "how big is nvda in the book": tape.weight("NVDA"),
        "msft weight?": tape.weight("MSFT"),
        "what do I have in chips": tape.weight(*chips),
        "how much healthcare do we own": tape.weight("AMGN"),
        "pnl mtd": tape.gain(AUGUST),
        "how'd we do yesterday": tape.book_return(FRIDAY),
        "what did the book do in august": tape.book_return(JULY, AUGUST),
        "portfolio return qtd": tape.book_return(JUNE),
        "am I beating the market this year?": tape.book_return(YEAR),
        "how much did I lose last week": tape.gain(AUGUST, FRIDAY),
        "how's the tesla short working out": tape.on_cost("TSLA"),
        "am i up or down on qualcomm": tape.on_cost("QCOM"),
        "total unrealized gains": tape.on_cost(),
        "what's my avg cost on costco": 700,
        "how many avgo shares do we have": 1500,
        "top 3 holdings": ("AAPL", "NVDA", "MSFT"),
        "what's my smallest position": "TSLA|AMGN",
        "which position lost me the most money this month": ("NVDA", tape.gain(AUGUST, LAST, "NVDA")),
        "best performer ytd": "NVDA",
        "which holdings are below cost": ("GOOGL", "QCOM"),
        "portfolio beta": tape.book_beta("SPY"),
        "net exposure": 100 - 100 * CASH / tape.value(),
        "what am I short": "TSLA|Tesla",
        "if the S&P drops 5% what do I lose": tape.book_beta("SPY") * 0.05 * tape.value(),
        "nvda down 15%, what's the hit to the book?": 0.15 * tape.value("NVDA"),
        "where is my risk concentrated": "Nvidia",
        "what drove the portfolio last week": "Nvidia",
        "how much has apple contributed this quarter": tape.gain(JUNE, LAST, "AAPL"),
    }


def _on_prices(tape: Tape) -> dict[str, Expected]:
    return {
        "where did avgo close": tape.close("AVGO"),
        "amd last": tape.close("AMD"),
        "googl ytd": tape.change("GOOGL", YEAR),
        "how much did broadcom drop on friday": tape.change("AVGO", "2024-09-05", FRIDAY),
        "meta since july 31": tape.change("META", JULY),
        "how did netflix trade in Q2": tape.change("NFLX", "2024-03-28", JUNE),
        "tsla 2023 performance": tape.change("TSLA", "2022-12-30", YEAR),
        "msft 200 day moving average": mean(tape.closes("MSFT")[-200:]),
        "is apple above its 50dma": mean(tape.closes("AAPL")[-50:]),
        "52w high on amzn": max(tape.closes("AMZN")[-252:]),
        "how far has micron come off the peak": 100 * (1 - tape.close("MU") / max(tape.closes("MU")[-252:])),
        "what was costco at on june 3rd": tape.close("COST", "2024-06-03"),
        "nvda volume on sept 3": tape.close("NVDA", "2024-09-03", "volume"),
        "where's the vix": tape.close("VIX"),
        "qqq over the last 10 sessions": tape.change("QQQ", "2024-08-23"),
        "has amd outperformed intel since the end of june": (tape.change("AMD", JUNE), tape.change("INTC", JUNE)),
        "intel's lowest close this year": min(tape.closes("INTC", YEAR)),
        "how did nvidia trade after its last earnings": tape.change("NVDA", "2024-08-28", "2024-08-29"),
    }


def _on_statements(tape: Tape) -> dict[str, Expected]:
    apple, nvidia, google = ("2024-03", "2024-06"), ("2024-04", "2024-07"), ("2023-01", "2023-12")
    apple_2023 = ("2022-09", "2023-09")
    return {
        "nvda revs last qtr": tape.filed("NVDA", "Revenues", *nvidia),
        "what did apple earn in fiscal 23": tape.filed("AAPL", "NetIncome", *apple_2023),
        "alphabet 2023 operating profit": tape.filed("GOOGL", "OperatingIncome", *google),
        "aapl eps for the june quarter": tape.filed("AAPL", "EarningsPer", *apple),
        "what's nvidia's gross margin running at": 100
        * tape.filed("NVDA", "Gross", *nvidia)
        / tape.filed("NVDA", "Revenues", *nvidia),
        "how fast is nvidia growing the top line": 100
        * tape.filed("NVDA", "Revenues", *nvidia)
        / tape.filed("NVDA", "Revenues", "2023-05", "2023-07")
        - 100,
        "google capex last year": tape.filed("GOOGL", "Payments", *google),
        "apple fcf FY23": tape.filed("AAPL", "NetCash", *apple_2023) - tape.filed("AAPL", "Payments", *apple_2023),
        "how much cash is on google's balance sheet": tape.filed("GOOGL", "Cash", "", "2024-06"),
        "apple long-term debt": tape.filed("AAPL", "LongTermDebt", "", "2024-06"),
        "who had more net income in 2023, apple or google": tape.filed("AAPL", "NetIncome", *apple_2023),
        "googl op margin q2": 100
        * tape.filed("GOOGL", "OperatingIncome", "2024-04", "2024-06")
        / tape.filed("GOOGL", "Revenue", "2024-04", "2024-06"),
        "what did nvidia guide for next quarter": 32.5e9,
        "when's costco's next print": "26 Sep",
    }


_ON_NEWS: dict[str, Expected] = {
    "why did broadcom tank on friday": "forecast|guidance|outlook|results",
    "what happened to nvda on sept 3": "9.5%",
    "anything on the DOJ and nvidia?": "subpoena|antitrust|DOJ",
    "latest on apple": "iPhone",
    "what's going on with google's antitrust case": "antitrust|trial|monopoly",
    "why did nvidia sell off on aug 29": "results|forecast|earnings",
}


def _follow_ups(tape: Tape) -> dict[str, Expected]:
    return {
        "nvda ytd > and amd?": tape.change("AMD", YEAR),
        "how did msft do in july > august?": tape.change("MSFT", JULY, AUGUST),
        "apple revenue last quarter > net income?": tape.filed("AAPL", "NetIncome", "2024-03", "2024-06"),
        "google revenue 2023 > and the year before": tape.filed("GOOGL", "Revenue", "2022-01", "2022-12"),
        "nvidia net income q1 fy25 > same for q2": tape.filed("NVDA", "NetIncome", "2024-04", "2024-07"),
        "what's my weight in apple > and microsoft": tape.weight("MSFT"),
        "how's the book doing this month > what about ytd": tape.book_return(YEAR),
        "where's qcom trading > what's my p&l on it": tape.on_cost("QCOM"),
        "best performer this month > and the worst?": "AVGO",
        "what if nvda falls 10% > and 25%?": 0.25 * tape.value("NVDA"),
        "amzn close on aug 1 > and the next day?": tape.close("AMZN", "2024-08-02"),
        "avgo last week > why?": "Fri 6 Sep|Tue 3 Sep",
        "tesla this year > vs the nasdaq": tape.change("QQQ", YEAR),
        "my biggest position > how much have I made on it": tape.on_cost("AAPL"),
    }
