"""A backup is one zip file: a manifest, the tables, and the data folder's own files."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.utils.crypto import salted_hmac
from pydantic import AwareDatetime, BaseModel

from desk.backup import tables
from research.core import clock
from research.core.errors import DeskError, RefusedError
from research.core.files import whole_file

FORMAT = 1
FILES = "files/"
_MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: int
    migrations: list[tables.Migration]
    made_at: AwareDatetime | None = None
    desk: str = ""

    @property
    def is_of_this_desk(self) -> bool:
        return self.desk == _desk_id()


def write_archive(target: Path, files: Iterable[Path]) -> int:
    """Returns the number of rows. The file appears whole or not at all, readable by its owner alone."""
    if target.exists() and not _may_replace(target):
        raise RefusedError(f"{target} exists and is not a backup. Choose another name.")
    manifest = Manifest(
        format=FORMAT, migrations=tables.applied_migrations(), made_at=clock.wall_now(), desk=_desk_id()
    )
    try:
        with (
            whole_file(target, durable=True) as file,
            ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as archive,
        ):
            archive.writestr(_MANIFEST, manifest.model_dump_json())
            rows = tables.dump(archive, manifest.migrations)
            for path in filter(Path.exists, files):
                archive.write(path, FILES + path.relative_to(settings.DESK_HOME).as_posix())
    except OSError as error:
        raise DeskError(f"The backup could not be written to {target}: {error.strerror}.") from None
    return rows


def checked_manifest(source: Path) -> Manifest:
    """Given only once all of the backup has been read without a fault."""
    try:
        with ZipFile(source) as archive:
            described, names = json.loads(archive.read(_MANIFEST)), archive.namelist()
            if described["format"] > FORMAT:
                raise RefusedError("This backup is from a newer release of Research Desk. Upgrade first.")
            manifest = Manifest.model_validate(described)
            tables.require_known(manifest.migrations, "This backup")
            escapes = any(".." in PurePosixPath(name).parts or "//" in name or "\\" in name for name in names)
            if escapes or not tables.has_every_table(archive, manifest.migrations) or archive.testzip():
                raise BadZipFile
    except (OSError, BadZipFile, EOFError, KeyError, ValueError, TypeError, RuntimeError, zlib.error):
        raise RefusedError(f"{source} is not a whole Research Desk backup. Nothing was changed.") from None
    return manifest


def _desk_id() -> str:
    return salted_hmac("backup", "desk", algorithm="sha256").hexdigest()[:16]


def _may_replace(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except (OSError, BadZipFile):
        return path.is_file() and path.stat().st_size == 0
