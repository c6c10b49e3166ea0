"""Measure how often the desk is right: python -m benchmarks.quality [NAME ...] [--model] [--misses]"""

import argparse
import os
import pkgutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.quality.bench import Bench, NoDataError

MEASURES = sorted({each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])} - {"__main__", "bench"})


def run(names: list[str], bench: Bench) -> None:
    print("| Measure | Result | Cases |\n|---|--:|--:|")
    for name in names:
        try:
            for result in getattr(import_module(f"benchmarks.quality.{name}"), "measure", lambda bench: ())(bench):
                print(f"| {result.measure} | {result.value} | {result.cases:,} |", flush=True)
        except NoDataError as error:
            print(f"| {name} | skipped: {error} | 0 |")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"By default all of: {', '.join(MEASURES)}.")
parser.add_argument("--model", action="store_true", help="Use the model in DESK_MODEL, which spends money.")
parser.add_argument("--misses", action="store_true", help="Print the cases that went wrong, bar those held out.")
asked = parser.parse_args()
if unknown := set(asked.names) - set(MEASURES):
    parser.error(f"There is no measure called {', '.join(sorted(unknown))}.")

data = Path(os.environ["DESK_TEST_DATA"]).absolute() if os.environ.get("DESK_TEST_DATA") else None
with TemporaryDirectory(prefix="desk-quality-") as folder:
    tape = data / "tape" if data and (data / "tape").is_dir() else ""
    os.environ |= dict.fromkeys(("DATABASE_URL", "REDIS_URL", "DESK_NOW"), "")
    os.environ |= {"DESK_HOME": folder, "DESK_TAPE": str(tape), "DESK_OFFLINE": "" if tape else "1"}
    if not asked.model:
        os.environ["DESK_MODEL"] = "builtin"
    import_module("desk.startup").start()
    run(asked.names or MEASURES, Bench(data, asked.model, asked.misses))
