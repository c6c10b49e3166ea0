"""desk backup and restore"""

from pathlib import Path
from typing import Annotated

import typer

from desk.cli.output import Json, print_json, start

app = typer.Typer()


@app.command()
def backup(
    file: Path,
    with_keys: Annotated[bool, typer.Option("--with-keys", help="Include the keys typed into Settings.")] = False,
    as_json: Json = False,
) -> None:
    """Write the whole desk to one file. Safe while the desk runs."""
    start()
    from desk.backup.backups import write_backup

    rows = write_backup(file, with_keys=with_keys)
    if as_json:
        print_json({"path": file.resolve(), "rows": rows, "keys": with_keys})
    else:
        print(
            f"Backed up {rows:,} rows to {file}." + ("" if with_keys else " Keys are left out; --with-keys adds them.")
        )


@app.command()
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], as_json: Json = False) -> None:
    """Replace this desk with a backup. Stop the desk first; what is replaced is backed up."""
    from desk.startup import claim_folder

    claim_folder(alone=True)
    from desk.backup.restore import restore_backup

    restored = restore_backup(file)
    if as_json:
        print_json({"restored": file.resolve(), "replaced": restored.replaced, "set_aside": restored.set_aside})
        return
    print(f"Restored {file}." + (f" What it replaced is in {restored.replaced}." if restored.replaced else ""))
    for path in restored.set_aside:
        print(f"A file that had changed since is kept as {path}.")
