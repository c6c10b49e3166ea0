"""desk check"""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.output import Json, note, print_json, start

app = typer.Typer()


@app.command()
def check(
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, allow_dash=True, help="Prose, or .jsonl lines of {text, source}."),
    ] = None,
    book: Annotated[str | None, typer.Option(help="What “the book” and “we” mean.")] = None,
    as_json: Json = False,
) -> None:
    """Say of each sentence whether it is confirmed, contradicted, unconfirmed or opinion. With no file, read input."""
    start()
    from desk.actions import check as checking

    content = _read(None if str(file) == "-" else file, checking.MAX_BYTES)
    if file and file.suffix.lower() == ".jsonl":
        sentences = checking.check_lines(content, book)
    else:
        sentences = checking.check_text(checking.CheckRequest(text=content, book=book))
    if as_json:
        print_json(sentences)
        return
    for each in sentences:
        why = [] if each.verdict in ("confirmed", "opinion") else [each.reason]
        details = [*why, *(line for line in each.evidence.splitlines() if line not in each.reason)]
        print(f"{each.verdict:<13} {each.text}", *(f"{'':<15} {line}" for line in details), sep="\n")
    note(", ".join(f"{count} {verdict}" for verdict, count in Counter(each.verdict for each in sentences).items()))


def _read(file: Path | None, most: int) -> str:
    from research.core.errors import InputError

    if file is None and sys.stdin.isatty():
        note("Paste the text, then press Ctrl-D.")
    with file.open("rb") if file else sys.stdin.buffer as opened:
        content = opened.read(most + 1)
    if len(content) > most:
        raise InputError(f"That is over {most // 10**6} MB. Check it in parts.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("That is not UTF-8 text. Save it as UTF-8, or paste it on the Check page.") from None
