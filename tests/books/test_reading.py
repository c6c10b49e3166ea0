"""Layouts written for these tests, after the shape of real exports."""

import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from research.books.reading import read_holdings
from research.books.reading.choices import Choices
from research.books.reading.listings import spell
from research.books.reading.outline import outline
from research.core.errors import DeskError, InputError, RefusedError


def read(text, **choices):
    return read_holdings(text, Choices(**choices))


def held(text, **choices):
    positions = read(text, **choices).model_dump(mode="json")["positions"]
    return "; ".join(
        f"{each['symbol'] or each.get('isin')} {each['quantity']} at {each['cost_per_share']} {each['currency']}"
        for each in positions
    )


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


LAYOUTS = {
    "plain": ("symbol,quantity,cost\nacme,10,150", "ACME 10 at 150 USD"),
    "typed with spaces": ("ACME 10 150\nBOLT 5 3.5", "ACME 10 at 150 USD; BOLT 5 at 3.5 USD"),
    "markdown": ("| Ticker | Shares | Avg cost |\n|---|---|---|\n| ACME | 10 | $150 |", "ACME 10 at 150 USD"),
    "accounts": ("Account,Symbol,Qty,Total Cost\nA,BRK.B,1,300\nB,brk/b,3,1300", "BRK-B 4 at 400 USD"),
    "cost is a total": ("Symbol,Shares,Cost,Price\nACME,100,15000,190", "ACME 100 at 150 USD"),
    "basis is per share": ("Symbol,Shares,Cost Basis,Price\nACME,100,150,190", "ACME 100 at 150 USD"),
    "the gain decides": ("Symbol,Shares,Cost,Value,Gain\nACME,10,100,1000,900", "ACME 10 at 10 USD"),
    "a renamed heading": ("Symbol,Owned quantity,Average Acquisition Price\nACME,2,9", "ACME 2 at 9 USD"),
    "one lot has no cost": ("symbol,quantity,cost\nACME,1,5\nACME,1,--", "ACME 2 at None USD"),
    "short by side": ("Symbol,Side,Quantity,Avg price\nACME,Short,5,20", "ACME -5 at 20 USD"),
    "short by group": ("Symbol,Quantity,Cost\nShort positions\nACME,5,20", "ACME -5 at 20 USD"),
    "pence": ("symbol,quantity,cost\nVOD.L,100,72", "VOD.L 100 at 72 GBp"),
    "pounds beside pence": (
        'Code,Stock,Units held,Price (pence),Value (£),Cost (£)\nVOD,Vodafone plc,"1,000",72.5,725,"1,100.00"',
        "VOD.L 1000 at 1.1 GBP",
    ),
    "pence called pounds": (
        "Symbol,Qty,Avg price,Price,Value,Currency\nVOD.L,100,70,72,72,GBP",
        "VOD.L 100 at 70 GBp",
    ),
    "cost in another currency": (
        "Symbol,MIC,Quantity,Price,Currency,Book Value (CAD)\nACME,XNAS,10,190,USD,2000",
        "ACME 10 at 200 CAD",
    ),
    "French": (
        "Nom;Code ISIN;Quantité;PRU;Cours\nTOTAL SE;FR0000120271;1 200;55,20 €;62,10 €\nTotal;;;;",
        "FR0000120271 1200 at 55.2 EUR",
    ),
    "Swedish": ("Kortnamn;Volym;GAV;Valuta;Marknad\nVOLV B;10;250,50;SEK;XSTO", "VOLV-B.ST 10 at 250.5 SEK"),
    "Chinese, zeros lost": ("证券代码\t股票余额\t成本价\n1\t2000\t10.25", "000001.SZ 2000 at 10.25 CNY"),
    "pledged shares": (
        "Symbol,ISIN,Quantity Available,Quantity Pledged (Margin),Average Price\nINFY,INE009A01021,10,20,1400.5",
        "INFY.NS 30 at 1400.5 INR",
    ),
    "the value settles the mark": ("Symbol;Qty;Price;Value\nACME;2,000;1,500;3", "ACME 2 at None USD"),
    "a summary and its lots": (
        "Symbol,Quantity,Cost price,LevelOfDetail\nACME,10,5,SUMMARY\nACME,10,5,LOT",
        "ACME 10 at 5 USD",
    ),
    "a rating is no trade": ("Symbol,Qty,Cost,Rating\nACME,1,5,Sell", "ACME 1 at 5 USD"),
    "tickers like words": ("symbol,quantity,cost\nCASH,9,50\nSUM,3,30", "CASH 9 at 50 USD; SUM 3 at 30 USD"),
    "a bond fund": ("Symbol,Qty,Cost,Asset class\nBND,5,70,Fixed Income", "BND 5 at 70 USD"),
    "a coin": ("Symbol,Qty,Cost,Asset type\nBTC,0.5,60000,Crypto", "BTC-USD 0.5 at 60000 USD"),
    "a comma in a name": ("Symbol,Name,Qty,Cost\nACME,Acme, Inc.,10,5", "ACME 10 at 5 USD"),
    "sections": (
        "Open Positions,Header,Currency,Symbol,Quantity,Cost Basis,Value\nOpen Positions,Data,EUR,SAP,2,300,400\n"
        "Open Positions,Total,EUR,,,300,400\nTrades,Header,Symbol,Date/Time,Quantity,Proceeds\n"
        "Trades,Data,SAP,2024-01-02,2,-300\nInfo,Header,Symbol,Listing Exch\nInfo,Data,SAP,IBIS",
        "SAP.DE 2 at 150 EUR",
    ),
    "trades, newest first": (
        "Date,Action,Symbol,Quantity,Price\n3/15/2024,Sell,ACME,5,170\n2/20/2024,Dividend,ACME,20,0.2\n"
        "2/1/2024,Deposit,,,\n1/20/2024,Buy,ACME,10,200\n1/10/2024,Market buy,ACME,10,100",
        "ACME 15 at 150 USD",
    ),
    "trades, sold out and bought again": (
        "Datum;Typ;Symbol;Stück;Kurs\n02.01.2024;Kauf;SAP.DE;10;100,5\n03.01.2024;Verkauf;SAP.DE;10;110\n"
        "04.01.2024;Kauf;SAP.DE;2;120",
        "SAP.DE 2 at 120 EUR",
    ),
    "phrases": (
        "ACME 10 @ 150.25\n5 shares of BOLT at $3\nCOG 2",
        "ACME 10 at 150.25 USD; BOLT 5 at 3 USD; COG 2 at None USD",
    ),
    "bold": ("| Ticker | Shares |\n|---|---|\n| **ACME** | 10 |", "ACME 10 at None USD"),
    "a cell to a line": (
        "Name\nSymbol\nShares\nAverage cost\nEquity\nAcme, Inc.\nACME\n10\n$150\n$1,900\nBolt\nBOLT\n2\n$3\n$8",
        "ACME 10 at 150 USD; BOLT 2 at 3 USD",
    ),
    "headings on two lines": (",,Cost,Market\nSymbol,Shares,Per share,Price\nACME,10,150,190", "ACME 10 at 150 USD"),
    "a subtotal": (
        "Symbol,Account,Qty,Total cost\nACME,A,4,480\nACME,B,6,1020\nACME,Total,10,1500",
        "ACME 10 at 150 USD",
    ),
    "a position above its lots": (
        "Symbol,Acquired,Qty,Cost\nACME,,10,150\nACME,2023-01-05,4,120\nACME,2023-06-05,6,170",
        "ACME 10 at 150 USD",
    ),
    "a lot as large as the rest": ("Symbol,Qty,Cost\nACME,10,100\nACME,10,200\nACME,20,150", "ACME 40 at 150 USD"),
    "closed by status": ("Ticker,Shares,Entry,Status\nACME,1,5,Open\nBOLT,2,3,Closed", "ACME 1 at 5 USD"),
    "closed by group": ("Symbol,Qty,Cost\nACME,1,5\nSOLD\nBOLT,2,3", "ACME 1 at 5 USD"),
    "closed by title": ("Symbol,Qty,Cost\nACME,1,5\n\nClosed positions\nTicker,Qty\nBOLT,2", "ACME 1 at 5 USD"),
    "short term is no short": ("Symbol,Qty,Cost,Holding period\nACME,4,5,Long\nACME,6,5,Short", "ACME 10 at 5 USD"),
    "a plan is no trade": ("Symbol,Qty,Cost,Action\nACME,1,5,Hold\nBOLT,2,3,Sell", "ACME 1 at 5 USD; BOLT 2 at 3 USD"),
    "a position's number": ("Position,Symbol,Volume,Open price,Purchase value\n70412,ACME,3,18,54", "ACME 3 at 18 USD"),
    "a quantity in any language": ("Symbol,Darab,Price,Value\nACME,3,20,60", "ACME 3 at None USD"),
    "cost from the gain": ("Symbol,Qty,Price,Value,Unrealized Gain/Loss ($)\nACME,20,48,960,(40)", "ACME 20 at 50 USD"),
    "the price traded at": ("Symbol,Qty,Trade Price,Mark\nACME,+10,150,190", "ACME 10 at 150 USD"),
    "exchanges under any heading": (
        "Symbol,Qty,Listed\nBHP,1,ASX\nACME,2,NYSE",
        "BHP.AX 1 at None AUD; ACME 2 at None USD",
    ),
    "an exchange in the name": ("Name,Ticker,Qty,Cost (£)\nAcme (NYSE:ACME),ACME,1,5", "ACME 1 at 5 GBP"),
    "an exchange's long name": ("Symbol,Qty,Exchange\nNOKIA,1,Nasdaq OMX Helsinki", "NOKIA.HE 1 at None EUR"),
    "a class of products": ("Symbol,Qty,Product type\nACME,1,Stocks / Options", "ACME 1 at None USD"),
    "cash by other names": (
        "Symbol,Name,Qty,Price,Value\nACME,Acme,1,5,5\n--,Direct deposit program,70,1,70\nUSD,USD CASH,30,100,30",
        "ACME 1 at None USD",
    ),
    "an export's unclear date": ("Symbol,Qty,Value,As of\nACME,1,5,07/11/2024", "ACME 1 at None USD"),
    "an order filled in part": (
        "Symbol,Side,Status,Filled,Total Qty,Avg Price\nACME,Buy,Cancelled,3,10,5\nACME,Buy,Working,0,9,",
        "ACME 3 at 5 USD",
    ),
    "sold on another exchange": (
        "Symbol,ISIN,Exchange,Trade type,Qty,Price\nINFY,INE009A01021,NSE,buy,10,9\nINFY,INE009A01021,BSE,sell,4,8",
        "INFY.NS 6 at 9 INR",
    ),
    "income named in another column": (
        "Type,Buy / Sell,Ticker,Qty,Price\nORDER,BUY,ACME,5,9\nDIVIDEND,,ACME,5,",
        "ACME 5 at 9 USD",
    ),
    "a cancelled order": (
        "Symbol,Side,Qty,Price,Status\nACME,Buy,1,5,Filled\nACME,Buy,9,4,Cancelled",
        "ACME 1 at 5 USD",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read_by_what_it_means(name):
    text, expected = LAYOUTS[name]
    assert held(text.encode()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "date,symbol,quantity,price\n2024-01-02,ACME,10,150\n2024-02-02,ACME,5,160",
        "Date,ISIN,Quantity,Price,Order ID\n2024-01-02,US0378331005,10,180,a1",
        "Symbol,Quantity,Date Sold,Proceeds,Cost Basis\nACME,10,2024-03-14,1900,1500",
        "Symbol,Side,Qty,Price\nACME,Vétel,10,150\nACME,Eladás,4,170",
        "Symbol,Irány,Quantity,Price\nACME,Vétel,10,150\nACME,Eladás,4,170",
        "Symbol,Action,Qty,Price\nACME,Buy,1,5\nACME,Sell,4,6",
        "Symbol,Action,Qty,Price\nACME,Buy,1,5\nACME,Stock Split,9,",
        "Symbol,Action,Qty,Price\nACME,Buy,1,5\nACME,Transfer in,9,",
        "Symbol,Action,Qty,Price,Status\nACME,Buy,1,5,Working",
        "symbol,quantity,cost,date\nACME,10,5,2024-01-02\nACME,-4,6,2024-02-02",
    ],
)
def test_transactions_that_cannot_be_added_up_are_refused_as_such(text):
    with pytest.raises(DeskError, match="list of transactions"):
        read(text)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Buy,4,6", "line 3 has a quantity of 4 and no symbol"),
        (",Sell,4,6", "line 3 has a quantity of 4 and no symbol"),
        (",Sell,4,1", "line 3 has a quantity of 4 and no symbol"),
        (",Transfer in,4,", "line 3 has a quantity of 4 and no symbol"),
        ("ACME,Dividend reinvested,0.5,6", "line 3 changes the shares of ACME"),
        ("ACME,Reinvest Dividend,0.5,6", "line 3 changes the shares of ACME"),
        ("ACME,,4,6", "line 3 does not say whether ACME was bought or sold"),
        ("ACME,Scrip dividend,2,", "line 3 changes the shares of ACME"),
        ("ACME,Recordkeeping fee,-0.01,6", "line 3 changes the shares of ACME"),
    ],
)
def test_a_transaction_that_may_move_shares_is_never_passed_over(row, cause):
    with pytest.raises(RefusedError, match=cause):
        read(f"Symbol,Action,Qty,Price\nACME,Buy,10,5\n{row}")


def test_a_trackers_lot_with_no_symbol_is_never_passed_over():
    with pytest.raises(RefusedError, match="line 3 has a quantity of -4 and no symbol"):
        read("Symbol,Current Price,Trade Date,Purchase Price,Quantity\nACME,7,2024-01-02,5,10\n,7,2024-02-02,6,-4")


@pytest.mark.parametrize(
    "row",
    [
        ",Deposit,500,",
        ",Withdrawal,-500,1",
        "Cash,Journal,500,1",
        ",Transfer,0,",
        ",Interest,3,",
        "ACME,Dividend,10,0.24",
        "ACME,Reinvest Dividend,,",
        "SPAXX,Dividend reinvested,3,1",
    ],
)
def test_a_transaction_that_moves_only_money_changes_no_position(row):
    assert held(f"Symbol,Action,Qty,Price\nACME,Buy,10,5\n{row}") == "ACME 10 at 5 USD"


@pytest.mark.parametrize(
    ("text", "question", "answer", "expected"),
    [
        ("Symbol,Darab\nACME,10", "the quantity", {"columns": {"darab": "quantity"}}, "ACME 10 at None USD"),
        ("Jel,Darab\nACME,10", "the symbol", {"columns": {"1": "symbol", "2": "quantity"}}, "ACME 10 at None USD"),
        ("Symbol,Shares (000s)\nACME,1", "the quantity", {"columns": {"2": "quantity"}}, "ACME 1 at None USD"),
        ("symbol;quantity\nACME;1.250", "1.25 or 1250", {"decimal_mark": ","}, "ACME 1250 at None USD"),
        ("symbol,qty,date\nACME,1,01/02/2024", "day or the month", {"date_order": "dmy"}, "ACME 1 at None USD"),
        ("symbol,qty,qty\nACME,1,2", "Columns 2 and 3", {"columns": {"2": "ignore"}}, "ACME 2 at None USD"),
        (
            "Symbol,Qty,Cost,Price\nACME,100,10,10\nBOLT,100,1000,10",
            "total cost or the cost per share",
            {"columns": {"Cost": "total_cost"}},
            "ACME 100 at 0.1 USD; BOLT 100 at 10 USD",
        ),
    ],
)
def test_what_is_ambiguous_is_asked_and_can_be_answered(text, question, answer, expected):
    with pytest.raises(InputError, match=question):
        read(text)
    assert outline(text, Choices()).columns
    assert held(text, **answer) == expected


def test_every_row_that_is_not_held_is_cash_or_is_named_with_its_line():
    holdings = read(
        "Positions as of today\n\nSymbol,Description,Quantity,Price,Value,Cost basis\n"
        "ACME,Acme,10,100,1000,900\nZZZXX,Sweep,250,1,250,\nCash,,,,50.5,\n"
        "ACME 01/17/2025 120.00 C,Call,1,2,200,150\n912797AA1,Bill,1000,99,990,980\n"
        "BOLT,Bolt,ten,5,50,40\nBOLT,Bolt,3,5,15,12\nGONE,Gone,0,5,0,0\nAccount Total,,,,2555.5,\n"
        '"Prices are delayed, and nothing here is advice."'
    )
    assert [each.symbol for each in holdings.positions] == ["ACME"]
    assert (holdings.cash, holdings.cash_currency) == (Decimal("300.5"), "USD")
    assert holdings.skipped == [
        "option: ACME 01/17/2025 120.00 C, which counts at the file's value (line 7)",
        "bond: 912797AA1, which counts at the file's value (line 8)",
        "BOLT: “ten” is not a number (line 9)",
        "closed position: GONE (line 11)",
        "BOLT: its other rows are left out too, as they are only part of the position",
    ]


@pytest.mark.parametrize("row", ["ACME,1,250,150,note", "ACME,1,000,150", "ACME,1,250,150,"])
def test_a_number_split_by_its_own_comma_is_never_read_as_two(row):
    holdings = read(f"symbol,quantity,cost,tag\nBOLT,5,3,\n{row}")
    assert [each.symbol for each in holdings.positions] == ["BOLT"]
    assert "quotes around numbers" in holdings.skipped[0]


def test_a_total_outside_the_symbol_column_is_dropped_in_silence():
    holdings = read("Account,Symbol,Quantity,Price\nIRA,ACME,10,5\nTotal,,10,5")
    assert (len(holdings.positions), holdings.skipped) == (1, [])


def test_the_same_names_on_several_dates_are_not_added_up():
    with pytest.raises(InputError, match="several dates"):
        read("symbol,qty,as of\nACME,1,2024-01-31\nBOLT,2,2024-01-31\nACME,1,2024-02-29\nBOLT,2,2024-02-29")


def test_sheets_are_added_up_only_where_nothing_can_be_doubled():
    head, acme, bolt = ["Symbol", "Qty"], ["ACME", 1.125], ["BOLT", 2]
    assert held(workbook(A=[head, acme], B=[head, bolt], All=[head, acme, bolt])).startswith("ACME 1.125 at")
    overlapping = workbook(May=[head, acme], June=[head, ["ACME", 4]])
    with pytest.raises(InputError, match="Choose one sheet"):
        read(overlapping)
    assert held(overlapping, sheet="june").startswith("ACME 4 at")
    assert held(overlapping, sheet="*").startswith("ACME 5.125 at")


@pytest.mark.parametrize(
    "text", ["ACME\nbrk.b", "ACME, BRK/B", "Symbol,Price\nACME,1\nBRK B,2", "###A,NYSE:ACME,NYSE:BRK.B"]
)
def test_symbols_with_no_quantities_are_a_watchlist(text):
    assert read(text).watchlist == ["ACME", "BRK-B"]


@pytest.mark.parametrize(
    ("written", "symbol"),
    {
        "brk-b": "BRK-B", "BRKB": "BRK-B", "VOD.L": "VOD.L", "AAPL US Equity": "AAPL", "VOD LN": "VOD.L",
        "AAPL:xnas": "AAPL", "LSE:BP.": "BP.L", "HKEX:700": "0700.HK", "SH600519": "600519.SS", "AAPL.US": "AAPL",
        "TSE:7203": "7203.T", "TSE:RY": "RY.TO", "MOON:ABC": None, "NOVOb:xcse": "NOVO-B.CO", "SAPd:xetr": "SAP.DE",
    }.items(),
)  # fmt: skip
def test_spellings_of_a_listing(written, symbol):
    assert spell(written).symbol == symbol


def test_a_guessed_exchange_says_so_and_can_be_corrected():
    text = "Instrument,Qty.,Avg. cost,LTP\nINFY,4,1400.5,1500\nTCS,1,3000,3100"
    assert read(text).positions[0].needs == "exchange not named: NSE assumed"
    assert held(text, symbols={"infy": "infy.bo", "TCS": ""}) == "INFY.BO 4 at 1400.5 INR"


def test_the_limit_is_on_positions_not_lots():
    rows = [f"S{number}X,1,2" for number in range(2001)]
    assert len(read("\n".join(["symbol,quantity,cost", *rows[:2000], *rows[:5]])).positions) == 2000
    with pytest.raises(RefusedError, match="2,000"):
        read("\n".join(["symbol,quantity,cost", *rows]))
    with pytest.raises(RefusedError, match="too many names"):
        read("\n".join(["symbol,quantity", *(f"S{number}X,1" for number in range(4001))]))


@given(
    lots=st.lists(
        st.tuples(st.sampled_from(["ACME", "BOLT"]), st.integers(1, 10**5), st.decimals(1, 5000, places=2)), min_size=1
    ),
    order=st.permutations(range(3)),
    separator=st.sampled_from(",;\t"),
    marks=st.sampled_from([",.", ".,"]),
    as_total=st.booleans(),
)
def test_lots_keep_their_shares_and_their_cost_however_they_are_saved(lots, order, separator, marks, as_total):
    def written(number):
        return format(number, ",").translate(str.maketrans(",.", marks))

    rows = [["Ticker", "SHARES", "Total cost" if as_total else "Avg. cost"]]
    rows += [[symbol, written(count), written(cost * count if as_total else cost)] for symbol, count, cost in lots]
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerows([["My account"], [], *([row[at] for at in order] for row in rows)])
    positions = read(text.getvalue()).positions
    assert {each.symbol for each in positions} == {lot[0] for lot in lots}
    for position in positions:
        own = [lot for lot in lots if lot[0] == position.symbol]
        assert position.quantity == sum(lot[1] for lot in own)
        assert abs(position.cost_per_share - sum(lot[1] * lot[2] for lot in own) / position.quantity) < Decimal("1e-6")


HEADINGS = "Symbol Quantity Cost Price Value Date Action ISIN Name Currency Header Data".split()
CELLS = [*HEADINGS, *"ACME Cash Total Buy Sell 0 -1 1,250 1e-99 9e99 2024-01-02 $5 EUR -- A:B US0378331005".split(), ""]


@given(
    st.lists(st.sampled_from(HEADINGS), max_size=5), st.lists(st.lists(st.sampled_from(CELLS), max_size=7), max_size=5)
)
def test_any_table_is_read_or_refused_in_words(more, rows):
    text = "\n".join(";".join(row) for row in [["Symbol", "Quantity", *more], *rows])
    try:
        outline(text, Choices())
        assert all(each.quantity for each in read(text).positions)
    except DeskError as error:
        assert str(error).endswith(".")
