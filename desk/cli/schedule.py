"""desk schedule"""

from typing import Annotated, Literal

import typer

from desk.cli.output import Json, note, print_json, print_table, start

app = typer.Typer()
Hour = Annotated[
    str | None, typer.Option(metavar="HH:MM|off|auto", help="auto follows the opening bell of each book's market.")
]


@app.command()
def schedule(
    switch: Annotated[Literal["on", "off"] | None, typer.Argument()] = None,
    morning: Hour = None,
    midday: Hour = None,
    zone: Annotated[str | None, typer.Option(help="Of these times, and without --book of every page.")] = None,
    book: Annotated[str | None, typer.Option(help="Set the hours of this book alone.")] = None,
    market: Annotated[str | None, typer.Option(help="With --book: whose trading days it keeps, such as XLON.")] = None,
    as_json: Json = False,
) -> None:
    """Show the schedule of morning and midday briefs, turn it on or off, or set its hours."""
    start()
    from desk.actions.schedule import ScheduleChange, set_schedule
    from research.core import words

    change = ScheduleChange(
        on=None if switch is None else switch == "on",
        book=book,
        morning=morning,
        midday=midday,
        zone=zone,
        market=market,
        by="the command line",
    )
    state = set_schedule(change)
    if state.on and not state.workers_alive:
        note("Scheduled briefs are written only while `desk serve` or `desk worker` is running.")
    if as_json:
        print_json(state)
        return
    print(f"Schedule on. {state.summary}." if state.on else "Schedule off.")
    if state.books and (state.on or any((morning, midday, zone, book))):
        rows = []
        for each in state.books:
            next_run = words.moment(each.next_run) if each.next_run else None
            rows.append((each.book, each.market, each.morning, each.midday, each.zone, next_run))
        print_table(("Book", "Market", "Morning", "Midday", "Zone", "Next"), rows, text_columns=6)
