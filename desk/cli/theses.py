"""desk thesis"""

from typing import TYPE_CHECKING, Annotated

import typer

from desk.cli.output import BookName, Json, print_json, start
from research.core import words

if TYPE_CHECKING:
    from desk.actions.theses import ThesisOut

app, thesis = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(thesis, name="thesis", help="Why you hold or watch a name, and what would break it.")


@thesis.command("set")
def set_thesis(
    book: BookName,
    symbol: str,
    why: str,
    breaks_if: Annotated[
        list[str] | None, typer.Option(metavar="TEST", help="As in “gross margin under 70%”. Give it once for each.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a name's thesis, in place of the last. Earlier versions are kept."""
    start()
    from desk.actions import theses

    saved = theses.set_thesis(theses.NewThesis(book=book, symbol=symbol, why=why, breaks_if=breaks_if or []))
    if as_json:
        print_json([saved])
        return
    _print(saved)
    if not saved.tests and (offered := theses.suggest_tests(theses.WhichThesis(book=book, symbol=symbol))):
        print("It has no test. Some to start from:")
        for each in offered:
            print(f'  --breaks-if "{each.text}"  ({each.reason})')


@thesis.command()
def show(book: BookName, as_json: Json = False) -> None:
    """Try every test of a book's theses, and show the broken ones first."""
    start()
    from desk.actions.theses import list_theses

    found = list_theses(book)
    if as_json:
        print_json(found)
        return
    for each in found:
        _print(each)
    if not found:
        print('This book has no thesis. Write one: desk thesis set BOOK SYMBOL "why" --breaks-if "close under 90"')


@thesis.command()
def clear(book: BookName, symbol: str, as_json: Json = False) -> None:
    """Stop testing a name's thesis. Its versions are kept."""
    start()
    from desk.actions import theses

    cleared = theses.clear_thesis(theses.WhichThesis(book=book, symbol=symbol))
    if as_json:
        print_json(cleared)
    else:
        print(f"Cleared the thesis on {symbol.upper()}.")


@thesis.command()
def judge(
    book: BookName,
    symbol: str,
    test: Annotated[int, typer.Argument(help="The number that `show` gives a news: test.")],
    broken: Annotated[bool, typer.Option("--broken/--holds")],
    as_json: Json = False,
) -> None:
    """Say whether a news: test broke."""
    start()
    from desk.actions import theses

    judged = theses.rule_on(theses.NewRuling(book=book, symbol=symbol, test=test, broken=broken))
    if as_json:
        print_json([judged])
    else:
        _print(judged)


def _print(shown: "ThesisOut") -> None:
    print(f"{shown.symbol}: {shown.why}")
    for test in shown.tests:
        since = f" since {words.day(test.since, year=True)}" if test.since else ""
        number = f" (test {test.id})" * test.text.casefold().startswith("news")
        print(f"  {test.status.label}{since}: “{test.text}”{number}")
        for line in filter(None, [test.understood, test.finding, test.since and test.source]):
            print(f"    {line}")
        for each in test.evidence:
            print(f"    “{each.text}” ({each.publisher}, {words.when_known(each.published_at)}) {each.url}")
    print()
