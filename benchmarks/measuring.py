"""What the parts share."""

import gc
import json
import os
import resource
import sys
import time
from collections.abc import Callable
from datetime import date
from itertools import product
from pathlib import Path
from random import Random

SCALE = int(os.environ.get("BENCHMARK_SCALE", "1"))
NAMES, ITEMS, BRIEFS = 50 * SCALE, 100_000 * SCALE, 500 * SCALE
FIRST_DAY, TODAY, LAST_DAY = date(2023, 1, 3), date(2024, 12, 2), date(2024, 12, 31)
BOOK = "Benchmark"
SYLLABLES = ["ba", "ce", "di", "fo", "gu", "ha", "ki", "lo", "mu", "ne", "pa", "ri", "so", "tu", "ve", "zo"]
WORDS = ["".join(parts) for parts in product(SYLLABLES, repeat=3)]
random = Random(1)
gc.set_threshold(50_000)  # As the `desk` command does.


def sentence(length: int) -> str:
    """A few words are common and most are rare, as in real text."""
    return " ".join(WORDS[int(len(WORDS) * random.random() ** 3)] for _ in range(length))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def timed(work: Callable[[], object], parts: int = 1) -> str:
    """Processor time, that of finished child processes included, then wall time. Each is for one of `parts`."""
    before = processor_time()
    wall = seconds(work)
    return f"{(processor_time() - before) / parts:.2f} s ({wall / parts:.2f} s)"


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def environment_of(folder: Path) -> dict[str, str]:
    """For the generated desk in a folder that is named for its scale. Never a real desk's database or model."""
    desk = {"DESK_HOME": f"{folder}/home", "DESK_TAPE": f"{folder}/tape", "DESK_MODEL": "builtin"}
    return (
        os.environ
        | dict.fromkeys(("DATABASE_URL", "REDIS_URL", "DESK_NOW"), "")
        | desk
        | {"BENCHMARK_SCALE": folder.name}
    )


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    """In Markdown."""
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    print(lines[0], f"|{'---|' * len(headings)}", *lines[1:], "", sep="\n", flush=True)


def peak_memory() -> str:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"


def hand_over(figures: dict[str, str]) -> None:
    print(json.dumps(figures))
