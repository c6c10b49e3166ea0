"""The same kind of holdings in seeded random layouts. Each is read right or asked about, and never misread."""

import csv
import io
from collections import defaultdict
from decimal import Decimal
from random import Random

import pytest

from research.books.reading import read_holdings
from research.core.errors import InputError

# The last of each list is a heading that the reader does not know.
HEADINGS = {
    "account": ["Account", "Account Number", "Konto"],
    "symbol": ["Symbol", "Ticker", "Stock code", "Instrument", "Kürzel", "Jel"],
    "name": ["Description", "Security name", "Bezeichnung", "Megnevezés"],
    "quantity": ["Quantity", "Qty", "Shares held", "Anzahl", "Position", "Darab"],
    "price": ["Last price", "Price", "Mark", "Kurs", "Cours actuel", "Árfolyam"],
    "value": ["Market value", "Value", "Mkt Val", "Kurswert", "Valorisation", "Érték"],
    "unit": ["Avg. cost", "Price paid", "Cost", "Cost basis", "Einstandskurs", "PRU", "Bekerülés"],
    "total": ["Total cost", "Book value", "Cost basis", "Invested", "Kaufwert", "Befektetett"],
    "gain": ["Gain/Loss", "Unrealized P&L", "Total gain $", "Gewinn/Verlust", "Eredmény"],
    "percent": ["Gain %", "P/L %", "Return (%)", "Hozam"],
    "day gain": ["Day's gain", "Today's gain/loss", "Change", "Napi"],
    "before": ["Previous close", "Prev. close", "Vortag", "Előző"],
    "type": ["Type", "Account type"],
}
CENT = Decimal("0.01")


def some_lots(random, accounts):
    for account in accounts:
        for symbol in random.sample(["ACME", "BOLT", "COG", "DYN", "EMBR", "FLUX", "GRID"], random.randint(1, 5)):
            own = Random(symbol)
            price = own.randint(300, 250_000) * CENT
            before = round(price * Decimal(own.uniform(0.95, 1.05)), 2)
            quantity = random.choice([Decimal(random.randint(1, 3000)), random.randint(1, 90_000) / Decimal(1000)])
            quantity *= -1 if symbol == "GRID" else 1
            unit = round(price * Decimal(random.uniform(0.4, 1.8)), 2)
            value, total = round(quantity * price, 2), round(quantity * unit, 2)
            yield {
                "account": account,
                "symbol": symbol,
                "name": f"{symbol.title()} Holdings, Inc.",
                "quantity": quantity,
                "price": price,
                "value": value,
                "unit": unit,
                "total": random.choice([total, abs(total)]),
                "gain": value - total,
                "percent": round(100 * (value - total) / abs(total), 2),
                "day gain": round(quantity * (price - before), 2),
                "before": before,
                "type": "Short" if quantity < 0 else random.choice(["Cash", "Margin"]),
            }


def number_writer(random):
    marks, grouping = random.choice([",.", ".,", " ,"]), random.choice(["", ","])
    negative, sign = random.choice(["-{}", "({})", "{}-"]), random.choice(["", "$"])

    def write(column, number):
        digits = format(abs(number), grouping + "f").translate(str.maketrans(",.", marks))
        digits = digits + "%" if column == "percent" else digits if column == "quantity" else sign + digits
        return negative.format(digits) if number < 0 else digits

    return write


def random_file(random):
    """The text, the lots and the cash in it, its columns, and whether a row was lost above a total."""
    optional = [each for each in HEADINGS if each not in ("symbol", "quantity") and random.random() < 0.6]
    columns = random.sample(both := ["symbol", "quantity", *optional], len(both))
    header = []
    for column in columns:
        is_unknown = random.random() < 0.1 and column not in ("account", "type")
        known = [each for each in HEADINGS[column][:-1] if each not in header]
        if column == "unit" and not {"price", "value"} & set(columns):
            known = [each for each in known if each != "Cost basis"]  # Alone, that is the total.
        header.append(HEADINGS[column][-1] if is_unknown else random.choice(known))
    accounts = ["Brokerage ...101", "Roth IRA ...202"][: random.randint(1, 2)]
    lots, write = list(some_lots(random, accounts)), number_writer(random)
    has_totals, has_cash = ("value" in columns and random.random() < 0.6 for _ in range(2))
    is_torn = has_totals and len(lots) > 3 and random.random() < 0.15 and HEADINGS["value"][-1] not in header
    rows, cash = [["Positions as of 2024-05-14"], []], 0
    for account in accounts:
        own = [lot for lot in lots if lot["account"] == account]
        if has_cash:
            own.append({"account": account, "symbol": "Cash", "value": random.randint(1, 900_000) * CENT})
            cash += own[-1]["value"]
        if has_totals:
            own.append({"symbol": "Total", "value": sum(lot["value"] for lot in own)})
        rows += [[], [account], header] if "account" not in columns else [header] * (account == accounts[0])
        for lot in own[is_torn and account == accounts[0] :]:
            cells = ((column, lot.get(column, "")) for column in columns)
            rows.append([cell if isinstance(cell, str) else write(column, cell) for column, cell in cells])
    csv.writer(text := io.StringIO(), delimiter=random.choice(",;\t")).writerows(rows)
    return text.getvalue(), lots, cash, dict(zip(columns, header, strict=True)), is_torn


def is_read_right(seed):
    """False if it was asked about."""
    text, lots, cash, columns, is_torn = random_file(Random(seed))
    try:
        holdings = read_holdings(text)
    except InputError:
        return False
    if not all(each.symbol for each in holdings.positions):
        return False  # An import asks for the symbol of a name.
    assert not is_torn, text
    by_symbol = defaultdict(list)
    for lot in lots:
        by_symbol[lot["symbol"]].append(lot)
    assert {each.symbol: each.quantity for each in holdings.positions} == {
        symbol: sum(lot["quantity"] for lot in own) for symbol, own in by_symbol.items()
    }, text
    assert (holdings.cash or 0, holdings.watchlist, holdings.unpriced) == (cash, [], []), text
    for position in holdings.positions:
        paid = sum(lot["quantity"] * lot["unit"] for lot in by_symbol[position.symbol])
        if position.cost_per_share is not None or {"unit", "total"} & set(columns):
            assert position.cost_per_share is not None, text
            assert position.cost_per_share * position.quantity == pytest.approx(paid, abs=Decimal("0.03")), text
    assert {lot.account for lot in holdings.dated_lots or holdings.positions} == {lot["account"] for lot in lots}, text
    return True


def test_a_random_layout_is_read_right_or_asked_about():
    assert sum(map(is_read_right, range(300))) > 240
