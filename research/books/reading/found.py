"""What has been read from a file so far."""

from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Literal, NamedTuple

from research.books.holdings import Balance, Holding, Unpriced


class SummedRow(NamedTuple):
    """A row as it bears on the file's totals. A heading only marks where a sum may start."""

    role: Literal["held", "cash", "left out", "total", "heading"]
    value: Decimal
    label: str
    currency: str = ""
    account: str = ""


@dataclass
class FoundHoldings:
    lots: list[Holding] = field(default_factory=list)
    watchlist: list[str] = field(default_factory=list)
    balances: list[Balance] = field(default_factory=list)
    unpriced: list[Unpriced] = field(default_factory=list)
    lines: list[SummedRow] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # Where the reading does not fit the file's own figures.
    unread: list[str] = field(default_factory=list)

    def skip(self, reason: str, place: str) -> None:
        self.skipped.append(f"{reason.rstrip('.')} ({place})")

    def add(self, other: "FoundHoldings") -> None:
        for each in fields(self):
            getattr(self, each.name).extend(getattr(other, each.name))
