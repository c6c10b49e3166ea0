"""desk corporate-actions"""

from typing import Annotated

import typer

from desk.cli.output import Json, print_json, print_table, start

app = typer.Typer()


@app.command("corporate-actions")
def corporate_actions(
    symbol: str,
    on: Annotated[str | None, typer.Option(metavar="DATE", help="The split or price factor to correct.")] = None,
    shares: Annotated[
        str | None, typer.Option(help="What it really was: 21-for-20, or 1-for-1 for a spin-off.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List a name's splits, spin-offs, dividends and symbol changes, or correct one."""
    start()
    from desk.actions.corporate_actions import SharesCorrection, list_actions, set_shares
    from research.core import words
    from research.core.errors import InputError

    if bool(on) != bool(shares):
        raise InputError("A correction needs both --on and --shares.")
    if on:
        set_shares(SharesCorrection.model_validate({"symbol": symbol, "day": on, "shares": shares}))
    actions = list_actions(symbol)
    if as_json:
        print_json(actions)
    elif actions:
        rows = [(words.day(each.day, year=True), each.text, "by you" * each.by_owner) for each in actions]
        print_table(("Day", "Action", "Corrected"), rows, text_columns=3)
    else:
        print("No corporate action is known.")
