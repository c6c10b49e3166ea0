"""Gather the commands, and turn errors into a sentence and an exit status."""

import atexit
import gc
import json
import sys

import typer

from desk.cli import (
    analysts,
    backup,
    books,
    briefs,
    calls,
    check,
    codes,
    consult,
    corporate_actions,
    deep,
    digest,
    doctor,
    documents,
    handoff,
    review,
    schedule,
    serve,
    theses,
    tokens,
)
from research.core.errors import DeskError, InputError
from research.core.storage import DAMAGED, storage_fault

COMMANDS = (
    serve, schedule, books, review, theses, briefs, calls, corporate_actions, backup, tokens,
    codes, handoff, consult, check, documents, analysts, deep, digest, doctor,
)  # fmt: skip

app = typer.Typer(
    help="Research Desk: cited briefs on your holdings, with Calls scored against chance.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in COMMANDS:
    app.add_typer(module.app)


def main() -> None:
    gc.set_threshold(50_000)  # At its usual 700, the collector takes a tenth of start-up and more of a large refresh.
    atexit.register(gc.freeze)  # Or it walks every object once more on the way out.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    arguments = sys.argv[1:]
    if arguments[:1] == ["--json"]:
        arguments = [*arguments[1:], "--json"]
    try:
        app(arguments, prog_name="desk")
    except DeskError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1, arguments)
    except ValueError as error:
        from pydantic import ValidationError

        from research.core.shapes import explain

        if not isinstance(error, ValidationError):
            raise
        _fail(explain(error), 2, arguments)
    except Exception as error:
        if not (fault := storage_fault(error)):
            raise
        _fail(_with_recovery() if fault == DAMAGED else fault, 1, arguments)


def _with_recovery() -> str:
    from desk.backup.backups import how_to_recover

    return f"The database is damaged. {how_to_recover()}"


def _fail(message: str, status: int, arguments: list[str]) -> None:
    print(message, file=sys.stderr)
    if "--json" in arguments:
        print(json.dumps({"error": message}, ensure_ascii=False))
    sys.exit(status)
