"""A lease names the process that holds it. On that process's machine, its death ends the lease at once."""

import os
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path

COMMAND = "command"  # The group of a process that works in the foreground. A worker's is its cluster's.


@cache
def _this_machine() -> str:
    """The same for those processes that see each other's ids. Containers can share a host name, and do not."""
    name = socket.gethostname()[:40]
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()[:8]
        name += f"/{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    return name


def group_name(group: int | str) -> str:
    """How the name of each process in the group begins."""
    return f"{_this_machine()} {group} "


def holder_name(group: int | str = COMMAND) -> str:
    return f"{group_name(group)}{os.getpid()}"


def is_gone(holder: str) -> bool:
    """False where it cannot be told. Then the lease has to run out."""
    if not holder.startswith(f"{_this_machine()} "):
        return False
    pid = int(holder.rpartition(" ")[2])
    try:
        os.kill(pid, 0)
        # It keeps its id, as a zombie, until its parent asks how it ended.
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError as error:
        return isinstance(error, ProcessLookupError)
