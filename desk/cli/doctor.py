"""desk doctor"""

from typing import Annotated

import typer

from desk.cli.output import Json, note, print_json, print_table, start

app = typer.Typer()
Probe = Annotated[bool, typer.Option(help="Ask each source one question, or only read how its last fetches went.")]


@app.command()
def doctor(probe: Probe = True, as_json: Json = False) -> None:
    """Check the desk and each source, and say what to do. Exits with 1 if something is failing."""
    start()
    from desk.actions.doctor import diagnose
    from research.core import words

    found = diagnose(probe=probe)
    if as_json:
        print_json(found)
    else:
        levels = {"ok": "OK", "note": "Note", "problem": "Problem"}
        checks = [(each.subject, levels[each.level], f"{each.text} {each.advice}") for each in found.findings]
        print_table(("Check", "State", "Details"), checks, text_columns=3)
        sources = [
            (
                each.label,
                each.state_label,
                each.last_success and words.moment(each.last_success),
                f"{each.error} {each.advice}".strip(),
            )
            for each in found.sources
        ]
        if sources:
            print_table(("Source", "State", "Last data", "Details"), sources, text_columns=4)
    if not found.ok:
        failing = [each.subject for each in found.findings if each.level == "problem"]
        failing += [each.label for each in found.sources if each.needs_attention]
        note(f"Needs attention: {words.listed(failing)}.")
        for each in found.findings:
            if each.level == "problem" and each.advice:
                note(each.advice)  # The table folds a long path, which then cannot be copied.
        raise typer.Exit(1)
