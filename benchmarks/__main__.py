"""Measure the desk on generated data, at a usual size and at ten times that: python -m benchmarks [SCALE ...]

It prints the tables of docs/benchmarks.md. With BENCHMARK_FOLDER set to a new folder, the desks are left there, and
`python -m benchmarks.pages FOLDER/1 FOLDER/10` times their pages again.
"""

import json
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import environment_of, print_table
from benchmarks.pages import print_pages

PARTS = ("generate", "pipeline", "archive", "serving")


def measure(folder: Path, parts: tuple[str, ...]) -> dict[str, str]:
    """Each part has a process of its own, so that its peak memory is its own."""
    figures = {}
    folder.mkdir(parents=True, exist_ok=True)
    for part in parts:
        command, started = [sys.executable, "-m", f"benchmarks.{part}"], time.monotonic()
        figures |= json.loads(subprocess.check_output(command, env=environment_of(folder)))
        print(f"{folder.name}×: {part} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return figures


with TemporaryDirectory(prefix="desk-benchmark-") as scratch:
    began, root = time.monotonic(), Path(os.environ.get("BENCHMARK_FOLDER") or scratch).resolve()
    folders = [root / str(int(scale)) for scale in sys.argv[1:] or (1, 10)]
    results = [measure(folder, PARTS) for folder in folders]
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, SQLite.\n")
    print_pages(folders)
    results[0] |= measure(folders[0], ("cost",))
    rows = [[name, *(result.get(name, "") for result in results)] for name in results[0]]
    print_table(["Measure", *(f"{folder.name}×" for folder in folders)], rows)
    print(f"The whole run took {(time.monotonic() - began) / 60:.1f} minutes.")
