"""Make the files follow the database.

The new files wait beside their places under hidden names, and a journal lists them. The new database holds the
journal's id, so putting it in place is the one step that decides a restore. Whichever command runs next finishes the
renames if the database has that id, and otherwise clears them away. Neither needs any free space.
"""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, connection
from pydantic import BaseModel, Field

from desk.jobs.models import Job
from research.core import clock
from research.core.files import flush_to_disk, whole_file
from research.core.storage import DAMAGED, storage_fault
from researchers.engine.models import State

JOURNAL = "restore.json"
NEW_DATABASE = "restoring.sqlite3"


class Swap(BaseModel):
    """Names are relative to the data folder."""

    version: int = 1
    key: str = Field(default_factory=lambda: f"restore:{uuid4()}")
    put: list[str]
    set_aside: dict[str, str]
    remove: list[str]
    new_folders: list[str] = []

    def prepare(self, contents: dict[str, bytes]) -> None:
        folders = {str(folder) for name in self.put for folder in Path(name).parents}
        self.new_folders = [name for name in folders if not _path(name).exists()]
        with whole_file(_path(JOURNAL), durable=True) as file:
            file.write(self.model_dump_json().encode())
        for name in self.put:
            _waiting(name).parent.mkdir(parents=True, exist_ok=True)
            _waiting(name).write_bytes(contents[name])
        for path in [*map(_waiting, self.put), *map(_path, folders)]:
            flush_to_disk(path)

    def mark_database(self) -> None:
        now = clock.wall_now()
        Job.objects.create(key=self.key, kind="restore", status=State.DONE, created_at=now, finished_at=now)

    def is_decided(self) -> bool:
        """If the database cannot be asked just now, this raises and the journal waits."""
        if _path(NEW_DATABASE).exists():
            return False
        try:
            has_jobs = Job._meta.db_table in connection.introspection.table_names()
            return has_jobs and Job.objects.filter(key=self.key).exists()
        except DatabaseError as error:
            if storage_fault(error) != DAMAGED:
                raise
            return False

    def finish(self) -> None:
        for name in (name for name in self.put if _waiting(name).exists()):
            if name in self.set_aside and _path(name).exists():
                _path(name).rename(_path(self.set_aside[name]))
            _waiting(name).replace(_path(name))
        for name in self.remove:
            _path(name).unlink(missing_ok=True)
        _path(JOURNAL).unlink()

    def discard(self) -> None:
        for name in self.put:
            with suppress(FileNotFoundError, NotADirectoryError):
                _waiting(name).unlink()
        for name in sorted(self.new_folders, reverse=True):
            with suppress(OSError):  # The user may have put something in it since.
                _path(name).rmdir()
        for path in _path("").glob(f"{NEW_DATABASE}*"):
            path.unlink()
        _path(JOURNAL).unlink(missing_ok=True)


def settle_interrupted_restore() -> bool:
    """Whether there was one that had been decided."""
    if not _path(JOURNAL).exists():
        return False
    swap = Swap.model_validate_json(_path(JOURNAL).read_bytes())
    if is_decided := swap.is_decided():
        swap.finish()
    else:
        swap.discard()
    return is_decided


def _path(name: str) -> Path:
    return Path(settings.DESK_HOME) / name


def _waiting(name: str) -> Path:
    """In the same folder, since the notes may be a link to another disk."""
    return _path(name).with_name(f".{sha256(name.encode()).hexdigest()[:16]}.restoring")
