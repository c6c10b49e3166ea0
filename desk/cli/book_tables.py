"""Books, previews and differences as tables for a terminal."""

from decimal import Decimal
from typing import TYPE_CHECKING

from desk.cli.output import print_table
from research.core import words

if TYPE_CHECKING:
    from desk.actions.book_shapes import BookOut, ChangeOut, ImportOut
    from research.books.holdings import Holdings


def print_book(shown: "BookOut") -> None:
    total, cash = words.money(shown.value, shown.currency), words.money(shown.cash, shown.currency)
    print(f"{shown.name}: {total}, of which cash {cash}, as of {words.moment(shown.as_of, year=True)}")
    print_table(
        ("Symbol", "Quantity", "Close", "On", "Value", "Weight", "Gain"),
        (
            (
                each.symbol,
                words.quantity(each.quantity),
                each.close and words.price(each.close, each.close_currency),
                each.close_date and words.day(each.close_date, year=True) + (" (stale)" if each.stale else ""),
                each.value and words.money(each.value, shown.currency),
                each.weight and words.percent(each.weight),
                each.gain and words.money(each.gain, shown.currency, signed=True),
            )
            for each in shown.positions
        ),
    )
    for asset in shown.unpriced:
        value = "no rate" if asset.value is None else words.money(asset.value, shown.currency)
        print(f"Unpriced: {asset.name}, {value} as its file gave it on {words.day(asset.valued_on, year=True)}")
    if len(shown.accounts) > 1:
        print(f"Accounts: {', '.join(f'{x.name} {words.money(x.value, shown.currency)}' for x in shown.accounts)}")
    for notice in shown.notices:
        print(notice)
    if shown.watchlist:
        print(f"Watching: {', '.join(shown.watchlist)}")


def print_changes(changes: list["ChangeOut"]) -> None:
    for change in changes:
        undone = f" (undone on {words.day(change.undone_at, year=True)})" if change.undone_at else ""
        print(f"{change.id}. {words.moment(change.at, year=True)}: {change.summary}{undone}")
        for line in change.details:
            print(f"     {line}")
    if not changes:
        print("No change is recorded yet.")


def print_holdings(holdings: "Holdings") -> None:
    if holdings.positions:
        print_table(
            ("Symbol", "To check", "Quantity", "Cost per share", "Dated"),
            (
                (
                    each.key,
                    each.needs,
                    words.quantity(each.quantity),
                    _cost(each.cost_per_share, each.currency),
                    each.as_of and words.day(each.as_of, year=True),
                )
                for each in holdings.positions
            ),
            text_columns=2,
        )
    for asset in holdings.unpriced:
        print(f"At the file's value: {asset.name}, {words.money(asset.value, asset.currency or '', places=2)}")
    for balance in holdings.balances:
        account = f" in {balance.account}" if balance.account else ""
        print(f"Cash{account}: {words.money(balance.amount, balance.currency or '', places=2)}")
    if holdings.as_of:
        print(f"Dated: {words.day(holdings.as_of, year=True)}")
    if holdings.reconciliation:
        print(holdings.reconciliation)
    if holdings.watchlist:
        print(f"Watching: {', '.join(holdings.watchlist)}")
    for notice in holdings.notices:
        print(f"Note: {notice}")
    for reason in holdings.skipped:
        print(f"Skipped: {reason}")


def print_difference(imported: "ImportOut") -> None:
    difference = imported.difference
    if difference.is_empty:
        print(f"Nothing changed: “{imported.name}” already matches the file.")
    elif len(imported.accounts) > 1:
        print(f"Imported into {words.listed(difference.accounts)}.")
    if difference.changes:
        print_table(
            ("Symbol", "Change", "Quantity before", "Quantity now", "Cost before", "Cost now"),
            (
                (
                    each.symbol,
                    each.kind,
                    each.quantity_before and words.quantity(each.quantity_before),
                    each.quantity and words.quantity(each.quantity),
                    _cost(each.cost_per_share_before, each.currency_before),
                    _cost(each.cost_per_share, each.currency),
                )
                for each in difference.changes
            ),
            text_columns=2,
        )
        print(f"Unchanged: {words.count(difference.unchanged, 'position')}")
    for line in difference.other_changes:
        print(line)
    if difference.kept:
        print(f"Kept as they were: {words.listed(difference.kept)}")
    if difference.watched:
        print(f"Now watching: {words.listed(difference.watched)}")


def _cost(amount: Decimal | None, currency: str | None) -> str:
    return "" if amount is None else words.price(amount, currency or "")
