"""desk state-card, decide and deliver"""

from typing import Annotated

import typer

from desk.cli.output import BookName, Json, print_json, start
from research.core.errors import DeskError

app = typer.Typer()


@app.command()
def state_card(
    book: BookName,
    plan: Annotated[bool, typer.Option("--plan", help="Plan the book again: write a fresh brief first.")] = False,
    as_json: Json = False,
) -> None:
    """Print the book, its recent decisions and its latest brief, for you or your own agent."""
    start()
    from desk.actions import briefs, handoff

    if plan:
        briefs.write_brief(briefs.BriefRequest(book=book))
    if as_json:
        print_json(handoff.show_state_card(book, fetch=True))
    else:
        print(handoff.state_card_markdown(book, fetch=True), end="")


@app.command()
def decide(
    book: BookName,
    what: str,
    why: str = "",
    symbol: str = "",
    brief: Annotated[int | None, typer.Option(help="The id of the brief that it rested on.")] = None,
    idea: Annotated[int | None, typer.Option(help="The id of the Idea that it rested on.")] = None,
    study: Annotated[int | None, typer.Option(help="The id of the study that it rested on.")] = None,
    as_json: Json = False,
) -> None:
    """Record a decision that you have made. It changes no position."""
    start()
    from desk.actions.decisions import NewDecision, record_decision

    made = record_decision(
        NewDecision(book=book, what=what, why=why, symbol=symbol, brief=brief, idea=idea, study=study)
    )
    if as_json:
        print_json(made)
    else:
        print(f"Recorded: {made.what}")


@app.command()
def deliver(as_json: Json = False) -> None:
    """Send the briefs, triggers and failures that are waiting. A running desk does this every minute."""
    start()
    from desk.actions.delivery import deliver_now
    from research.core import words

    done = deliver_now()
    if done.failures:
        raise DeskError(f"Sent {done.sent}, and {len(done.failures)} failed. {' '.join(dict.fromkeys(done.failures))}")
    if as_json:
        print_json(done)
    else:
        print(f"Sent {words.count(done.sent, 'message')}.")
