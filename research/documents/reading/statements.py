"""Tell the three financial statements from other tables, by their titles and the rows that they must have."""

from collections.abc import Sequence

from research.documents.reading.blocks import TABLE, Block

INCOME, BALANCE, CASH_FLOW = "income", "balance", "cash_flow"
NAMES = {INCOME: "Income statement", BALANCE: "Balance sheet", CASH_FLOW: "Cash flow statement"}
# Written without spaces, since a PDF's text may break a word or join two.
_TITLES = {
    CASH_FLOW: ("ofcashflow", "cashflowstatement", "cashflowsstatement", "consolidatedcashflow"),
    BALANCE: ("balancesheet", "offinancialposition", "offinancialcondition", "consolidatedfinancialposition"),
    INCOME: (
        *(f"{noun}of{scope}{what}" for noun in ("statement", "statements") for scope in ("", "consolidated")
          for what in ("income", "operations", "earnings", "profit", "loss", "netincome", "comprehensive")),
        "incomestatement", "earningsstatement", "consolidatedresultsofoperations", "profitandloss",
    ),
}  # fmt: skip
_ROWS = {
    CASH_FLOW: (("operatingactivities", "fromoperations", "financingactivities"),),
    BALANCE: (("totalassets", "totalliabilities", "totalcurrent"),),
    INCOME: (("revenue", "sales", "interestincome"), ("tax",), ("netincome", "netearnings", "netloss", "profit")),
}
_FEWEST_ROWS, _CAPTIONS = 8, 8
_TOGETHER = 8  # Pages.


def statements_in(blocks: Sequence[Block]) -> dict[int, str]:
    """By place. A report prints parts of them again, in its discussion and its notes: the real ones stand together."""
    found = {
        number: statement
        for number, block in enumerate(blocks)
        if block.kind == TABLE and (statement := _statement(block, blocks[max(0, number - _CAPTIONS) : number]))
    }
    runs = [{n: found[n] for n in found if 0 <= blocks[n].page - blocks[first].page <= _TOGETHER} for first in found]
    return max(runs, key=lambda run: len(set(run.values())), default={})


def _statement(table: Block, above: Sequence[Block]) -> str:
    lines = table.text.split("\n")
    if len(lines) < _FEWEST_ROWS:
        return ""
    captions = [
        each.text for each in above if each.page == table.page and (each.kind != TABLE or "\n" not in each.text)
    ]
    titles = [_letters(text) for text in (*captions, *lines[:4]) if len(text) < 200 and not text.endswith(".")]
    body = _letters(table.text).replace("netlossincome", "netincome")
    for statement, names in _TITLES.items():
        is_titled = any(name in title for title in titles for name in names)
        if is_titled and all(any(row in body for row in choices) for choices in _ROWS[statement]):
            return statement
    return ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()
