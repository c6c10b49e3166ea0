"""Hold the rows that were read against the totals that the file states."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from research.books.reading.found import SummedRow
from research.core import words

_MOST_TOTALS, _NEAREST = 60, 12
# Some totals count cash, or a row that the desk leaves out, and some do not.
_COUNTED = (("held", "cash"), ("held",), ("cash",), ("held", "cash", "left out"), ("held", "left out"))


class Reconciliation(NamedTuple):
    text: str = ""  # Empty if the file states no total that can be checked.
    is_doubtful: bool = False


def reconcile(lines: list[SummedRow], cash_above: Decimal) -> Reconciliation:
    totals = [at for at, line in enumerate(lines) if line.role == "total"][-_MOST_TOTALS:]
    if not totals or not any(line.role == "held" and line.value for line in lines):
        return Reconciliation()
    left_out = [line.label for line in lines if line.role == "left out"]
    rows = f" Left out: {words.listed(left_out, 8)}." if left_out else ""
    fits = {at: _fit(lines, at, cash_above) for at in totals}
    if unexplained := [at for at, fit in fits.items() if fit is None]:
        if len({line.currency for line in lines if line.role in ("held", "cash")} - {""}) > 1:
            return Reconciliation("The rows are in several currencies, so your file's total cannot be checked.")
        at = max(unexplained, key=lambda at: abs(lines[at].value))
        stated = lines[at].value
        read = min((_sum(run, _COUNTED[0]) for run in _runs(lines, at)), key=lambda each: abs(each - stated))
        return Reconciliation(
            f"The rows add up to {read:,.2f}, which is {abs(stated - read):,.2f} {'less' if read < stated else 'more'} "
            f"than your file's total of {stated:,.2f} on {lines[at].label}.{rows}",
            is_doubtful=True,
        )
    if missing := max((fit for fit in fits.values() if fit), key=abs, default=None):
        return Reconciliation(
            f"This adds up to your file's total but for {missing:,.2f} in rows that are not held.{rows}"
        )
    if len(totals) > 1:
        return Reconciliation(f"This adds up to all {len(totals)} of your file's totals.")
    return Reconciliation(f"This adds up to your file's total of {lines[totals[0]].value:,.2f}.")


def _fit(lines: list[SummedRow], at: int, cash_above: Decimal) -> Decimal | None:
    """How much of the total is in rows that were left out. None if no sum of rows makes it."""
    stated = lines[at].value
    for counted, run, extra in product(_COUNTED, _runs(lines, at), {Decimal(0), cash_above}):
        rounding = Decimal(len(run)) * (Decimal("0.5") if all(line.value % 1 == 0 for line in run) else Decimal("0.01"))
        if abs(_sum(run, counted) + extra - stated) <= rounding:
            return _sum(run, ("left out",)) if "left out" in counted else Decimal(0)
    return None


def _runs(lines: list[SummedRow], at: int) -> Iterator[list[SummedRow]]:
    """What a total may cover: everything, an account, a currency, or the rows between it and a heading or total."""
    yield lines
    yield [line for line in lines if line.account == lines[at].account]
    yield [line for line in lines if line.currency == lines[at].currency]
    edges = [place for place, line in enumerate(lines) if line.role in ("total", "heading")]
    yield from (lines[edge:at] for edge in [edge for edge in edges if edge < at][-_NEAREST:])
    yield from (lines[at:edge] for edge in [*(edge for edge in edges if edge > at), len(lines)][:_NEAREST])
    yield lines[:at]


def _sum(lines: list[SummedRow], roles: tuple[str, ...]) -> Decimal:
    return sum((line.value for line in lines if line.role in roles), Decimal(0))
