"""What the measures share: a scratch desk, the data sets, and the form of a result."""

import gzip
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple


class Result(NamedTuple):
    measure: str
    value: str
    cases: int


class NoDataError(Exception):
    """The measure is skipped, and the table says so."""


@dataclass(frozen=True)
class Bench:
    """The desk is started and empty. Its tape is `data/tape`, where there is one."""

    data: Path | None
    with_model: bool  # Otherwise the desk's model is the built-in one.
    show_misses: bool

    def path(self, name: str) -> Path:
        if not self.data or not (self.data / name).exists():
            raise NoDataError(f"DESK_TEST_DATA has no {name}")
        return self.data / name

    def rows(self, name: str) -> list[dict[str, Any]]:
        """JSON Lines, packed or not."""
        with (gzip.open if name.endswith(".gz") else open)(self.path(name), "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines if line.strip()]


def is_held_out(key: str) -> bool:
    """Half of all keys, always the same half. Rules are worked out on the other."""
    return zlib.crc32(key.encode()) % 2 == 1


def share(measure: str, outcomes: Iterable[bool]) -> Result:
    found = list(outcomes)
    return Result(measure, f"{sum(found) / len(found):.1%}" if found else "–", len(found))
