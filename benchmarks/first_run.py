"""What a newcomer waits for, here and in another checkout: python -m benchmarks.first_run [CHECKOUT]

The checkouts take turns, so that a busy machine slows them alike.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import BOOK, print_table, processor_time
from benchmarks.tape import NOW, invented_companies, write_tape

NAMES, STARTS = 1000, 5


def time_command(checkout: Path, home: Path, *arguments: str, **variables: str) -> float:
    blank = ("DATABASE_URL", "REDIS_URL", "DESK_TAPE", "DESK_NOW", "PYTHONDONTWRITEBYTECODE")
    environment = os.environ | dict.fromkeys(blank, "")
    environment |= {"PYTHONPATH": str(checkout), "DESK_HOME": str(home), "DESK_MODEL": "builtin", **variables}
    before = processor_time()
    subprocess.run([sys.executable, "-P", "-m", "desk", *arguments], env=environment, capture_output=True, check=True)
    return processor_time() - before


def write_inputs(folder: Path) -> None:
    companies = invented_companies(NAMES)
    write_tape(folder / "tape", companies, headlines_a_day=1)
    (folder / "holdings.csv").write_text("symbol,quantity\n" + "".join(f"{symbol},100\n" for symbol in companies))


def measure(checkouts: list[Path], folder: Path) -> dict[str, list[float]]:
    def in_turn(home: str, *arguments: str, **variables: str) -> list[float]:
        homes = (folder / f"{home}-{number}" for number in range(len(checkouts)))
        return [time_command(*pair, *arguments, **variables) for pair in zip(checkouts, homes, strict=True)]

    def list_books() -> list[float]:
        rounds = [in_turn(f"empty-{number}", "book", "list") for number in range(STARTS)]
        return list(map(median, zip(*rounds, strict=True)))

    for checkout in checkouts:  # As an installation does.
        subprocess.run([sys.executable, "-m", "compileall", "-q", "desk", "research", "researchers"], cwd=checkout)
    create = ("book", "create", BOOK, "--from", str(folder / "holdings.csv"))
    return {
        "A new desk's first command": list_books(),
        "`desk book list` after that": list_books(),
        f"A new desk, a book of {NAMES:,} names and its first brief": in_turn(
            "large", *create, DESK_TAPE=str(folder / "tape"), DESK_NOW=NOW.isoformat()
        ),
    }


def cells(times: Sequence[float]) -> list[str]:
    return [*(f"{each:.2f} s" for each in times), *(f"{times[0] / each:.2f}" for each in times[1:])]


if __name__ == "__main__":
    others = [Path(each).resolve() for each in sys.argv[1:2]]
    with TemporaryDirectory(prefix="desk-benchmark-") as scratch:
        write_inputs(Path(scratch))
        figures = measure([Path(__file__).resolve().parent.parent, *others], Path(scratch))
    headings = ["Processor time", "Now", *([others[0].name, "Ratio"] if others else [])]
    print_table(headings, [[name, *cells(times)] for name, times in figures.items()])
