"""Read a holdings file for a command, and say which option answers each question about it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from desk.cli.output import note, start
from desk.home import data_folder
from research.core.errors import InputError

if TYPE_CHECKING:
    from research.books.holdings import Holdings
    from research.books.reading.choices import Choices

SYMBOL_HINT = "Give a symbol with --symbol WRITTEN=SYMBOL, as in --symbol DE0007164600=SAP.DE."
_ACCEPT_HINT = "Correct the reading with --column or --symbol, or take it as it is with --accept."


class ReadFile(NamedTuple):
    content: bytes
    choices: "Choices"
    holdings: "Holdings"


def read_file(
    file: Path,
    columns: list[str] | None,
    symbols: list[str] | None,
    decimal: str | None,
    dates: str | None,
    as_of: str | None,
    sheet: str,
    accept: bool,
) -> ReadFile:
    from research.books.holdings import MAX_FILE_BYTES
    from research.books.reading import read_holdings
    from research.books.reading.choices import Choices, ColumnsError, UnreconciledError
    from research.core.cells import AmbiguousError

    given = Choices.model_validate(
        {
            "columns": _pairs(columns, "--column Held=quantity"),
            "symbols": _pairs(symbols, "--symbol DE0007164600=SAP.DE"),
            "decimal_mark": decimal,
            "date_order": dates,
            "as_of": as_of,
            "sheet": sheet,
            "accept": accept,
        }
    )
    with file.open("rb") as opened:
        content = opened.read(MAX_FILE_BYTES + 1)
    choices = _with_remembered(content, given)
    with (
        hint(ColumnsError, 'Use --column "HEADING=quantity" (see --help for the other meanings), or --sheet NAME.'),
        hint(AmbiguousError, "Use --decimal . or --decimal , for numbers, and --dates dmy or --dates mdy for dates."),
        hint(UnreconciledError, _ACCEPT_HINT),
    ):
        return ReadFile(content, choices, read_holdings(content, choices))


def _with_remembered(content: bytes, given: "Choices") -> "Choices":
    if not (data_folder() / "start.lock").exists():  # A preview makes no desk where there is none.
        return given
    start()
    from research.books.layouts import recall

    if (choices := recall(content, given)) != given:
        note("Note: This layout is read as you confirmed it before.")
    return choices


@contextmanager
def confirming(read: ReadFile) -> Iterator[None]:
    """Around the action that stores the holdings."""
    from desk.actions.book_layouts import remember_layout
    from research.books.reading.choices import UnreconciledError
    from research.books.resolve import MissingSymbolsError

    with hint(MissingSymbolsError, SYMBOL_HINT), hint(UnreconciledError, _ACCEPT_HINT):
        yield
    remember_layout(read.content, read.choices)
    if read.holdings.reconciliation:
        note(read.holdings.reconciliation)


@contextmanager
def hint(kind: type[InputError], options: str) -> Iterator[None]:
    """Add to a question the options that answer it on the command line."""
    try:
        yield
    except kind as error:
        raise InputError(f"{error} {options}") from None


def _pairs(given: list[str] | None, example: str) -> dict[str, str]:
    if any("=" not in pair for pair in given or []):
        raise InputError(f"Write it with an equals sign, as in: {example}")
    return {name: value for name, _, value in (pair.partition("=") for pair in given or [])}
