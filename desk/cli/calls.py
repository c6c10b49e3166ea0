"""desk call, calls and score"""

from typing import Annotated

import typer

from desk.cli.output import BookName, Json, print_json, print_table, start
from research.core.errors import InputError

app = typer.Typer()
_ANSWERS = {"shares": "--shares new or --shares old", "confirm": "--confirm if you mean it"}


@app.command()
def call(
    book: BookName,
    text: Annotated[str, typer.Argument(help="Such as “NVDA above 130 within 5 days”, or “… at 5 days”.")],
    probability: Annotated[float | None, typer.Option(help="From 0 to 1.")] = None,
    shares: Annotated[str | None, typer.Option(help="On the eve of a split: new or old.")] = None,
    confirm: Annotated[bool, typer.Option("--confirm", "--yes", help="Make it even if it is already true.")] = False,
    as_json: Json = False,
) -> None:
    """Make your own Call."""
    start()
    from desk.actions.calls import NewCall, add_call
    from research.calls.doubts import QuestionError
    from research.calls.models import Exclusion
    from research.core import words

    given = {"book": book, "text": text, "probability": probability, "shares": shares, "confirm": confirm}
    try:
        made = add_call(NewCall.model_validate(given))
    except QuestionError as question:
        raise InputError(f"{question.question} Run it again with {_ANSWERS[question.field]}.") from None
    if as_json:
        print_json(made)
        return
    print(f"{made.text}: due {words.day(made.due, year=True)}, {words.percent(made.chance)} likely by chance.")
    if made.excluded:
        print(f"It is shown but not counted: {Exclusion(made.excluded).label}.")


@app.command()
def calls(book: BookName, as_json: Json = False) -> None:
    """List a book's Calls and its track record."""
    start()
    from desk.actions.calls import list_calls
    from research.calls.models import author_label
    from research.calls.record import in_words, verdict
    from research.core import words

    found = list_calls(book)
    if as_json:
        print_json(found)
        return
    rows = [
        (
            each.text,
            author_label(each.author),
            each.status + ("" if each.counted or each.status == "open" else ", not counted"),
            words.day(each.made_at, year=True),
            words.day(each.due, year=True),
            None if each.probability is None else words.percent(each.probability, places=0),
            words.percent(each.chance, places=0),
        )
        for each in reversed(found.calls)
    ]
    if rows:
        print_table(("Call", "By", "Status", "Made", "Due", "Said", "Chance"), rows, text_columns=3)
    for author, record in found.by_author.items():
        print(f"{author_label(author)}: {in_words(record)}.")
    print(verdict(found.record))


@app.command()
def score(as_json: Json = False) -> None:
    """Fetch closes, settle Calls and check triggers."""
    start()
    from desk.actions.calls import score_calls

    scored = score_calls()
    if as_json:
        print_json(scored)
        return
    for each in scored.settled:
        print(f"{each.status.capitalize()}: {each.text}")
    for trigger in scored.fired:
        print(f"Fired: {trigger}")
    print(f"{len(scored.settled)} settled, {scored.open} still open, {len(scored.fired)} triggers fired.")
