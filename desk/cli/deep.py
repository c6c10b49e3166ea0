"""desk deep"""

from pathlib import Path
from typing import Annotated, Any

import typer

from desk.cli.output import Json, note, print_json, start
from research.core.errors import DeskError, InputError

app = typer.Typer()


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


@app.command()
def deep(
    words: Annotated[list[str] | None, typer.Argument(metavar="[QUERY | ID]", show_default=False)] = None,
    depth: Annotated[
        str | None, typer.Option(help="executive, standard (default), comprehensive or deep_dive.")
    ] = None,
    cap: Annotated[
        str | None, typer.Option(metavar="DOLLARS", help="The study's cap, when starting or resuming.")
    ] = None,
    book: Annotated[str, typer.Option(help="What “my book” means. By default, the first.", show_default=False)] = "",
    builtin: Annotated[bool, _flag("--builtin", "Make a free evidence-only study.")] = False,
    resume: Annotated[bool, _flag("--resume", "Carry on study ID, or the latest unfinished one.")] = False,
    report_now: Annotated[bool, _flag("--report-now", "Have a stopped study report on what it has, free.")] = False,
    status: Annotated[bool, _flag("--status", "Show study ID, or the latest.")] = False,
    cancel: Annotated[bool, _flag("--cancel", "Stop study ID, or the latest unfinished one.")] = False,
    listing: Annotated[bool, _flag("--list", "List the studies.")] = False,
    search: Annotated[str | None, typer.Option(metavar="TEXT", help="Find by query, tag or entity.")] = None,
    clear: Annotated[str | None, typer.Option(metavar="ID", help="Delete a study. Its spend stays.")] = None,
    set_phase: Annotated[tuple[str, str] | None, typer.Option(metavar="ID PHASE", help="For debugging.")] = None,
    export: Annotated[tuple[str, Path] | None, typer.Option(metavar="ID FOLDER", help="Write out its files.")] = None,
    as_json: Json = False,
) -> None:
    """Study a big question and write a cited report."""
    text, going_on = " ".join(words or ()), resume or report_now
    takes_id = [going_on, status, cancel]
    takes_nothing = [listing, *(each is not None for each in (search, clear, set_phase, export))]
    chosen = sum(takes_id) + sum(takes_nothing)
    if chosen > 1 or (text and any(takes_nothing)) or not (chosen or text):
        raise InputError("Give a question to study, or one of the options that desk deep --help lists.")
    if (chosen and (depth or builtin or book)) or (chosen and cap and not going_on):
        raise InputError("--depth, --book and --builtin go with a new question, and --cap with that or --resume.")
    start()
    from desk.actions import deep as studies
    from desk.cli import study_output as show

    if listing or search is not None:
        found = studies.list_studies(search or "")
        (print_json if as_json else show.print_studies)(found)
        return
    if clear is not None:
        studies.clear_study(_id(clear))
        _say({"cleared": _id(clear)}, f"Study {clear} is cleared. What it spent stays on record.", as_json)
        return
    if export:
        folder = _export(studies.study_files(_id(export[0])), export[1])
        _say({"path": str(folder)}, f"Exported to {folder}", as_json)
        return

    if set_phase:
        study = studies.set_study_phase(studies.PhaseChange(study=_id(set_phase[0]), phase=_name(set_phase[1])))
    elif not chosen:
        request = studies.StudyRequest(
            query=text, depth=_name(depth or "standard"), book=book, cap_usd=cap, builtin=builtin
        )
        study = show.work_in_view(studies.prepare_study(request))
    else:
        pk = _id(text) if text else studies.latest_study(unfinished=not status)
        if going_on:
            study = studies.prepare_study(studies.Resumption(study=pk, cap_usd=cap, report_now=report_now))
            if study.status == "complete":
                note(f"Study {pk} is already complete.")
            else:
                study = show.work_in_view(study)
        else:
            study = studies.cancel_study(pk) if cancel else studies.show_study(pk)
    (print_json if as_json else show.print_study)(study)


def _id(text: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise InputError(f"“{text[:40]}” is not a study's id. desk deep --list shows them.")
    return int(text)


def _name(text: str) -> str:
    """As people type it: `Deep dive` or `deep-dive` for `deep_dive`."""
    return "_".join(text.lower().replace("-", " ").split())


def _say(value: Any, sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        print(sentence)


def _export(files: dict[str, str], folder: Path) -> Path:
    from research.core.files import write_private

    folder = folder.expanduser().absolute()
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Give a new or empty folder.")
        for name, text in files.items():
            write_private(folder / name, text)
    except OSError as error:
        raise DeskError(f"Could not write to {folder}: {error.strerror}.") from None
    return folder
