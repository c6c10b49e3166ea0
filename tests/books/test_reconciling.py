"""The file's own arithmetic decides how it is read, and whether the reading is taken."""

from datetime import date
from decimal import Decimal

import pytest

from research.books.reading.choices import ColumnsError, UnreconciledError
from research.core.errors import RefusedError
from tests.books.test_reading import held, read, workbook

FULL = "Symbol,Qty,Avg price,Last,Value,Gain\nACME,10,80,100,1000,200\nBOLT,20,50,40,800,-200\n"
BOTH = "ACME 10 at 80 USD; BOLT 20 at 50 USD"
LAYOUTS = {
    "an account's type is no trade": (
        "Symbol,Qty,Last,Value,Total cost,Type\nACME,10,100,1000,800,Margin\nBOLT,-20,40,-800,1000,Short",
        "ACME 10 at 80 USD; BOLT -20 at 50 USD",
    ),
    "open positions called buy and sell": (
        "Symbol,Side,Qty,Open price,Last,P/L\nACME,Buy,10,80,100,200\nCOG,Buy,1,8,9,1\nBOLT,Sell,20,50,40,200",
        "ACME 10 at 80 USD; COG 1 at 8 USD; BOLT -20 at 50 USD",
    ),
    "pounds saved on Windows": ("Symbol,Qty,Price paid\nCOG.L,300,£1.25".encode("cp1252"), "COG.L 300 at 1.25 GBP"),
    "Japanese saved on Windows": (
        "銘柄コード,保有株数,取得単価\n1234,100,950".encode("cp932"),
        "1234.T 100 at 950 JPY",
    ),
    "zero for an unknown cost": (
        "Symbol,Qty,Price paid,Value,Gain %\nACME,10,80,1000,25\nBOLT,20,0.00,800,0.00",
        "ACME 10 at 80 USD; BOLT 20 at None USD",
    ),
    "zero for a gift": ("Symbol,Qty,Price paid,Value,Gain\nBOLT,20,0,800,800", "BOLT 20 at 0 USD"),
    "sections and a balance below": (
        FULL.replace("ACME", "LISTED,,,,,\nACME") + "Subtotal,,,,1800,\n\nMARGIN EXCESS,731.20,,,,",
        BOTH,
    ),
    "an unknown heading that the gain proves": (FULL.replace("Avg price", "Bekerülés"), BOTH),
    "only the quantity and the gain are known": ("Symbol,Qty,A,B,C,Gain" + FULL[FULL.index("\n") :], BOTH),
    "an average that is a total": ("Symbol,Qty,Avg cost,Value,Gain\nACME,10,800,1000,200", "ACME 10 at 80 USD"),
    "the day's gain proves no cost": (
        "Symbol,Qty,Prev close,Last,Day's gain\nACME,10,99,100,10",
        "ACME 10 at None USD",
    ),
    "the ticker above its quantity": (
        "Instrument,Qty,Trade Price,Mark\nACME,,,\nACME CORP COM,+10,80,100\n100 17 JAN 25 120 CALL,-1,2,3\n"
        "BOLT,+20,50,40\nBOLT INC COM,+20,50,40",
        BOTH,
    ),
    "lots named by their date": (
        "Symbol,Last,Qty,Price paid\nACME,100,10,80\n03/15/2023,100,4,50\n04/18/2023,100,6,100",
        "ACME 10 at 80 USD",
    ),
    "the ISIN on a second line": (
        "Name;Stück;Kaufkurs\nApple Inc;10;80,50 €\nUS0378331005;;",
        "US0378331005 10 at 80.5 EUR",
    ),
    "cost in the account's and the listing's currency": (
        "Symbol,Qty,Price,Currency,Book Value (CAD),Book Value (Market),Market Value,Unrealized gain\n"
        "ACME,10,100,USD,1090,800,1000,200",
        "ACME 10 at 80 USD",
    ),
    "values in the account's currency": (
        "Symbol,Qty,Price,Currency,Value,Cost,Gain\nACME,10,100,USD,900,700,200\nCOG.DE,5,20,EUR,100,60,40",
        "ACME 10 at 70 EUR; COG.DE 5 at 12 EUR",
    ),
    "a fund of options, and a bond with a ticker": (
        "Symbol,Type,Qty,Price,Value\nCALLS,Covered call ETF,3,17,51\nGOVT,Bond,5000,99,4950",
        "CALLS 3 at None USD",
    ),
    "a ticker that changed": (
        "Date,Action,Ticker,ISIN,Qty,Price\n2023-03-01,Buy,ACME,US0378331005,6,100\n"
        "2021-03-01,Buy,OLDA,US0378331005,4,50",
        "ACME 10 at 80 USD",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_figures_settle_what_the_headings_do_not(name):
    text, expected = LAYOUTS[name]
    assert held(text) == expected
    assert (read(text).watchlist, read(text).cash) == ([], None)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (FULL + "COG,5,8,10,75,35", "COG on line 4: 5 × 10 is 50.00, but its value is 75.00"),
        (FULL + "COG,5,4,10,50,10", "COG on line 4: it cost 20.00, but its value less its gain is 40.00"),
        ("Symbol,Qty,Avg cost,Total cost\nACME,10,80,1600", "it cost 800.00, but its total cost is 1,600.00"),
        ("Symbol,Qty,Price,Value\nACME,2,10,2000\nBOLT,3,5,1500", "2 × 10 is 20.00, but its value is 2,000.00"),
        (FULL + "Total,,,,2500,", "1,800.00, which is 700.00 less than your file's total of 2,500.00 on line 4"),
        (FULL + "COG,many,8,10,50,10\nTotal,,,,2500,", r"Left out: COG \(line 4\)"),
    ],
)
def test_a_reading_that_does_not_reconcile_is_asked_about_and_can_be_accepted(text, question):
    with pytest.raises(UnreconciledError, match=question):
        read(text)
    assert read(text, accept=True).positions


def test_a_column_that_may_be_the_cost_is_asked_about():
    text = "Symbol,Qty,Bekerülés,Last\nACME,10,80,100"
    with pytest.raises(ColumnsError, match="Is “Bekerülés” the cost"):
        read(text)
    assert held(text, columns={"3": "cost_per_share"}) == "ACME 10 at 80 USD"
    assert held(text, columns={"3": "ignore"}) == "ACME 10 at None USD"


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("", ""),
        ("Cash,,,,50,\nTotal,,,,1850,", "This adds up to your file's total of 1,850.00."),
        ("Total,,,,1800,\nCash,,,,50,\nGrand total,,,,1850,", "This adds up to all 2 of your file's totals."),
        (
            "Pending activity,,,,-30,\nTotal,,,,1770,",
            "This adds up to your file's total but for -30.00 in rows that are not held. "
            "Left out: Pending activity (line 4).",
        ),
    ],
)
def test_the_reading_says_how_it_stands_to_the_total(rest, said):
    assert read(FULL + rest).reconciliation == said


@pytest.mark.parametrize(
    "text",
    [
        "Cash balance,250.50\n\n" + FULL + "Total,,,,2050.50,",
        "Net worth,Cash\n2050.50,250.50\n\n" + FULL,
        FULL + "Cash & equivalents,,,,250.50,\nZZZXX,250.50,1,1,250.50,0",
        "Account," + FULL.replace("\nA", "\n771,A").replace("\nB", "\n771,B") + "771,Cash,,,,,\n771,Cash,,,,250.50,",
    ],
)
def test_cash_is_counted_once_wherever_it_stands(text):
    assert (held(text), read(text).cash) == (BOTH, Decimal("250.50"))


def test_accounts_currencies_unpriced_assets_and_the_date_are_handed_on():
    header = "Symbol,Name,Qty,Price,Value,Currency\n"
    holdings = read(
        f"Positions as of 14 May 2024\n\nJoint ...101\n{header}ACME,Acme,10,100,1000,USD\nCash,,,,70,EUR\n"
        "ACME250117C00120000,Call,-2,3,-600,USD\n912797AA1,Bill,5000,98,4900,USD\n\n"
        f"Roth IRA ...202\n{header}ACME,Acme,5,100,500,USD\n,Target 2050 Trust,4,25,100,USD\nCash,,,,90,USD"
    )
    first, second = "Joint ...101", "Roth IRA ...202"
    assert holdings.as_of == date(2024, 5, 14)
    assert [(each.symbol, each.quantity, each.price) for each in holdings.positions] == [("ACME", 15, 100)]
    assert [(each.account, each.quantity) for each in holdings.dated_lots] == [(first, 10), (second, 5)]
    assert [(each.account, each.amount, each.currency) for each in holdings.balances] == [
        (first, 70, "EUR"),
        (second, 90, "USD"),
    ]
    assert [(each.account, each.kind, each.value) for each in holdings.unpriced] == [
        (first, "option", -600),
        (first, "bond", 4900),
        (second, "fund", 100),
    ]


def test_a_sheet_is_read_to_its_last_row_or_refused():
    rows = [["Symbol", "Qty"], ["ACME", 1], *[[]] * 20_050, ["BOLT", 2]]
    assert held(workbook(A=rows)) == "ACME 1 at None USD; BOLT 2 at None USD"
    with pytest.raises(RefusedError, match="too many rows"):
        read("Symbol,Qty\n" + "ACME,1\n\n" * 20_001)
