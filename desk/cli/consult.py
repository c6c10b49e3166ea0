"""desk ask, route and transcript"""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.output import Json, note, print_json, start

app = typer.Typer()


@app.command()
def ask(
    question: str,
    book: Annotated[str | None, typer.Option(help="Prefer this book's names and market.")] = None,
    conversation: Annotated[int | None, typer.Option(min=1, max=2**31, help="Continue this conversation.")] = None,
    builtin: Annotated[bool, typer.Option("--builtin", help="Answer from the data alone, with no model.")] = False,
    as_json: Json = False,
) -> None:
    """Ask about your book or a company. If the desk asks back, the status is 2: reply with another desk ask."""
    start()
    from desk.actions import consult

    asked = consult.QuestionIn(question=question, book=book, conversation=conversation, builtin=builtin)
    out = consult.ask(asked, in_terminal=True)
    if as_json:
        print_json(out)
    else:
        print(_with_the_answer_on_line_one(out.answer) if out.answer else out.reason)
    if out.status == "needs_reply":
        note(f'Reply with: desk ask "{out.choices[0] if out.choices else "…"}" --conversation {out.conversation}')
        raise typer.Exit(2)


@app.command()
def route(question: str, as_json: Json = False) -> None:
    """Print which specialist a question would go to, and why, as JSON. It answers nothing."""
    start()
    from desk.actions.consult import route_question

    print_json(route_question(question))


@app.command()
def transcript(
    symbol: str,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Text, CSV, xlsx or Alpha Vantage JSON.")],
    year: Annotated[int, typer.Option(help="The fiscal year.")],
    quarter: Annotated[int, typer.Option(help="The fiscal quarter, 1 to 4.")],
    held: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a stored call of that quarter.")] = False,
    as_json: Json = False,
) -> None:
    """Add the transcript of an earnings call, for Consult to quote."""
    start()
    from desk.actions.transcripts import NewTranscript, upload_transcript
    from research.documents.reading.transcripts import MAX_BYTES

    new = NewTranscript(symbol=symbol, fiscal_year=year, quarter=quarter, held_on=held and held.date(), replace=replace)
    with file.open("rb") as opened:
        stored = upload_transcript(new, opened.read(MAX_BYTES + 1))
    if as_json:
        print_json(stored)
    else:
        print(stored.summary)


def _with_the_answer_on_line_one(answer: str) -> str:
    """Scripts read the first line, so how the question was read shares it with the first sentence."""
    reading, _, rest = answer.partition("\n\n")
    return f"{reading} {rest}" if reading.startswith("Read as:") and rest[:1].isalnum() else answer
