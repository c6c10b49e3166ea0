"""Keys that the user typed in. They live in a file that only its owner can read, and never in the database."""

import json
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from research.core.files import write_private


def _path() -> Path:
    return Path(settings.DESK_HOME) / "secrets.json"


def _all() -> dict[str, str]:
    return json.loads(_path().read_text(encoding="utf-8")) if _path().exists() else {}


def secret(name: str) -> str:
    return _all().get(name, "")


def secret_names() -> list[str]:
    return list(_all())


def set_secret(name: str, value: str) -> None:
    """An empty value forgets it."""
    with FileLock(_path().with_suffix(".lock")):
        write_private(_path(), json.dumps({key: each for key, each in (_all() | {name: value}).items() if each}))
