"""Write a file so that no reader ever sees half of it, and no failure leaves half of it behind."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


def write_private(path: Path, text: str) -> None:
    with whole_file(path) as file:
        file.write(text.encode())


@contextmanager
def whole_file(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Replaces `path` in one step, readable by its owner alone. A `durable` file also outlives a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    folder, draft = os.open(path.parent, os.O_RDONLY), path.with_name(f".{uuid4().hex}.partial")
    try:
        with open(_open_draft(draft), "wb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(file)
            if not draft.exists():
                unnamed = f"/proc/self/fd/{file.fileno()}"
                try:
                    os.link(unnamed, path.name, dst_dir_fd=folder)
                except FileExistsError:
                    os.link(unnamed, draft.name, dst_dir_fd=folder)
        if draft.exists():
            draft.replace(path)
        if durable:
            os.fsync(folder)
    finally:
        draft.unlink(missing_ok=True)
        os.close(folder)


def free_name(path: Path, remark: str) -> Path:
    """Such as `gold (remark).md`, beside `path`."""
    names = (path.with_stem(f"{path.stem} ({remark}{f' {n}' if n > 1 else ''})") for n in count(1))
    return next(name for name in names if not name.exists())


def flush_to_disk(path: Path) -> None:
    """A file's contents, or a folder's entries."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _open_draft(draft: Path) -> int:
    """Where the system allows, the file has no name until it is whole, so even `kill -9` leaves nothing."""
    try:
        return os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    except (AttributeError, OSError):
        return os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)
