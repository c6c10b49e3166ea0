"""Which files a backup holds, and which of them a restore may change."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from django.conf import settings
from django.db import DatabaseError

from desk.backup.archive import FILES, Manifest
from desk.backup.swap import Swap
from research.core.files import free_name
from research.notes import folder as notes
from researchers.deep.models import Study

_NOT_BACKED_UP = ("backups", "cache", "locks", "sample")


def keys_file() -> Path:
    return Path(settings.DESK_HOME) / "secrets.json"


def in_data_folder() -> Iterator[Path]:
    """The files of every folder in it, such as notes and reports."""
    home: Path = settings.DESK_HOME
    for folder in sorted(path for path in home.iterdir() if path.is_dir() and path.name not in _NOT_BACKED_UP):
        yield from (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())


def is_users_note(path: Path) -> bool:
    return path.is_relative_to(notes.notes_folder()) and not notes.began_as_ours(path)


def plan_files(archive: ZipFile, manifest: Manifest) -> tuple[Swap, dict[str, bytes]]:
    """What is to change, and the new contents by name.

    A missing file comes back. One that is there is replaced or removed only if it is just as the desk wrote it. If
    the desk wrote it and the user has edited it, it is kept under another name. Anything else is left alone.
    """
    home: Path = settings.DESK_HOME
    unedited, contents, set_aside = _unedited_files(), {}, {}
    names = [name.removeprefix(FILES) for name in archive.namelist() if name.startswith(FILES) and name[-1] != "/"]
    for name in filter(_is_in_a_backed_up_folder, names):
        path, content = home / name, archive.read(FILES + name)
        if path.is_symlink() or path.is_dir() or (path.exists() and path.read_bytes() == content):
            continue
        if path.exists() and path not in unedited:
            if not (notes.began_as_ours(path) or path.match("studies/study-*.html")):
                continue
            set_aside[name] = str(free_name(path, "before restore").relative_to(home))
        contents[name] = content
    if keys_file().name in names and not (manifest.is_of_this_desk and keys_file().exists()):
        contents[keys_file().name] = _keys_with(archive.read(FILES + keys_file().name))
    stale = sorted({str(path.relative_to(home)) for path in unedited} - set(names))
    return Swap(put=list(contents), set_aside=set_aside, remove=stale), contents


def _is_in_a_backed_up_folder(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return len(parts) > 1 and parts[0] not in _NOT_BACKED_UP


def _unedited_files() -> set[Path]:
    """Only the database can vouch for a file, so with a damaged one there are none."""
    try:
        reports = {
            path
            for pk, html in Study.objects.values_list("pk", "report_html")
            if (path := settings.DESK_HOME / "studies" / f"study-{pk}.html").is_file()
            and path.read_bytes() == html.encode()
        }
        return reports | set(notes.unedited_files())
    except DatabaseError:
        return set()


def _keys_with(backed_up: bytes) -> bytes:
    here = json.loads(keys_file().read_bytes()) if keys_file().exists() else {}
    return json.dumps(here | json.loads(backed_up)).encode()
