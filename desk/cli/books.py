"""desk book"""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from desk.cli.book_files import SYMBOL_HINT, confirming, hint, read_file
from desk.cli.book_tables import print_book, print_changes, print_difference, print_holdings
from desk.cli.output import Json, note, print_json, print_table, start

if TYPE_CHECKING:
    from desk.actions.book_shapes import BookOut

app, book = typer.Typer(), typer.Typer(help="Create, import and show books.", no_args_is_help=True)
app.add_typer(book, name="book")

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE", help="CSV, TSV, xlsx or text.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="HEADING=MEANING",
        help="What a column is, by heading or number: symbol, isin, name, quantity, cost_per_share, total_cost, "
        "price, value, gain, currency, exchange, account, as_of or ignore.",
    ),
]
Symbols = Annotated[
    list[str] | None,
    typer.Option("--symbol", metavar="WRITTEN=SYMBOL", help="The symbol for an ISIN, name or code. Empty drops it."),
]
DecimalMark = Annotated[Literal[".", ","] | None, typer.Option("--decimal", help="The decimal mark.")]
Dates = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="Whether the day or the month comes first.")]
AsOf = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The day whose shares the quantities are in.")]
Account = Annotated[str, typer.Option(help="The account that the file is for. Default: told from the file.")]
Accept = Annotated[bool, typer.Option("--accept", help="Take a reading that does not fit the file's own figures.")]
Sheet = Annotated[str, typer.Option(help="The sheet to read, or * to add up all of them.")]


@book.command()
def create(
    name: str,
    file: Annotated[Path | None, typer.Option("--from", exists=True, dir_okay=False, help="A holdings file.")] = None,
    watch: Annotated[str, typer.Option(help="Symbols to watch, separated by commas.")] = "",
    cash: Annotated[str | None, typer.Option(help="Cash, in the base currency.")] = None,
    currency: Annotated[str | None, typer.Option(help="The base currency. Default: the file's, or USD.")] = None,
    account: Account = "",
    no_brief: Annotated[bool, typer.Option("--no-brief", help="Skip the day-one brief.")] = False,
    columns: Columns = None,
    symbols: Symbols = None,
    decimal: DecimalMark = None,
    dates: Dates = None,
    as_of: AsOf = None,
    sheet: Sheet = "",
    accept: Accept = False,
    as_json: Json = False,
) -> None:
    """Create a book and write its day-one brief."""
    read = read_file(file, columns, symbols, decimal, dates, as_of, sheet, accept) if file else None
    start()
    from desk.actions import books, briefs
    from research.core.symbols import split_symbols

    given = {"name": name, "cash": cash, "currency": currency, "account": account, "watch": split_symbols(watch)}
    with confirming(read) if read else nullcontext():
        created = books.create_book(books.NewBook.model_validate(given | {"holdings": read.holdings if read else {}}))
    _note_remarks(created)
    note(f"Created the book “{created.name}”.")
    empty = not created.positions and not created.watchlist
    if empty:
        note("It is empty, so it has no brief yet. Add holdings with: desk book import NAME FILE")
    brief = None if no_brief or empty else briefs.write_brief(briefs.BriefRequest(book=created.name))
    if as_json:
        print_json(created.model_dump(mode="json") | {"brief": brief})
    elif brief:
        print(briefs.brief_markdown(brief.id))


@book.command()
def preview(
    file: File,
    columns: Columns = None,
    symbols: Symbols = None,
    decimal: DecimalMark = None,
    dates: Dates = None,
    as_of: AsOf = None,
    sheet: Sheet = "",
    accept: Accept = False,
    as_json: Json = False,
) -> None:
    """Show what a file holds. Stores nothing and needs no network."""
    read = read_file(file, columns, symbols, decimal, dates, as_of, sheet, accept)
    (print_json if as_json else print_holdings)(read.holdings)


@book.command("import")
def import_(
    name: str,
    file: File,
    account: Account = "",
    keep: Annotated[bool, typer.Option("--keep", help="Keep what the file does not list.")] = False,
    columns: Columns = None,
    symbols: Symbols = None,
    decimal: DecimalMark = None,
    dates: Dates = None,
    as_of: AsOf = None,
    sheet: Sheet = "",
    accept: Accept = False,
    as_json: Json = False,
) -> None:
    """Make an account's holdings those of a file, and show the difference."""
    read = read_file(file, columns, symbols, decimal, dates, as_of, sheet, accept)
    start()
    from desk.actions import books
    from research.books.accounts import WhichAccountError

    wanted = books.Import(book=name, holdings=read.holdings, account=account, keep_others=keep)
    with confirming(read), hint(WhichAccountError, "Use --account NAME."):
        imported = books.import_holdings(wanted)
    _note_remarks(imported)
    (print_json if as_json else print_difference)(imported)


@book.command()
def show(name: str, as_json: Json = False) -> None:
    """Show a book at the latest closes."""
    start()
    from desk.actions.books import show_book

    (print_json if as_json else print_book)(show_book(name, fetch=True))


@book.command()
def history(name: str, as_json: Json = False) -> None:
    """List every change to a book, newest first."""
    start()
    from desk.actions.book_lists import list_changes

    (print_json if as_json else print_changes)(list_changes(name))


@book.command()
def undo(
    name: str,
    change: Annotated[int | None, typer.Argument(help="Its number in the history. Default: the latest.")] = None,
    as_json: Json = False,
) -> None:
    """Take back a change to a book."""
    start()
    from desk.actions import book_edits

    undone = book_edits.undo(book_edits.Undo(book=name, change=change))
    print_json(undone) if as_json else print(f"Undone: {undone.summary}.")


@book.command("set")
def set_(
    name: str,
    benchmark: Annotated[str | None, typer.Option(help="The symbol to measure the book against.")] = None,
    currency: Annotated[str | None, typer.Option(help="The base currency. Amounts are converted.")] = None,
    cash: Annotated[str | None, typer.Option(help="An account's cash in the base currency.")] = None,
    account: Annotated[str, typer.Option(help="Whose cash. Default: the first account's.")] = "",
    as_json: Json = False,
) -> None:
    """Change a book's benchmark, base currency or cash."""
    start()
    from desk.actions import book_edits, books

    book_edits.change_book(book_edits.DetailsChange(book=name, benchmark=benchmark, currency=currency))
    if cash is not None:
        given = {"book": name, "amount": cash, "currency": books.show_book(name).currency, "account": account}
        book_edits.set_cash(book_edits.CashChange.model_validate(given))
    (print_json if as_json else print_book)(books.show_book(name))


@book.command("list")
def list_(as_json: Json = False) -> None:
    """List the books."""
    start()
    from desk.actions.book_lists import list_books
    from research.core import words

    books = list_books()
    if as_json:
        print_json(books)
    elif books:
        rows = (
            (each.name, len(each.positions), len(each.watchlist), words.money(each.value, each.currency))
            for each in books
        )
        print_table(("Book", "Positions", "Watched", "Value"), rows)
    else:
        print("There is no book yet. Create one with: desk book create NAME --from FILE")


def _note_remarks(shown: "BookOut") -> None:
    for notice in shown.notices:
        note(f"Note: {notice}")
    for reason in shown.skipped:
        note(f"Skipped: {reason}")
    if any(reason.startswith(("No listing", "Unknown symbol")) for reason in shown.skipped):
        note(SYMBOL_HINT)
