"""Name a company's fiscal years and quarters from what its filings call them."""

from collections import defaultdict
from datetime import date
from statistics import mode

from research.companies.spans import FiledRow

QUARTER_DAYS = 91.31


def quarters_in(start: date, end: date) -> int:
    return round((end - start).days / QUARTER_DAYS)


def anchors_of(rows: list[FiledRow]) -> dict[date, int]:
    """A filing's fiscal year and period describe only its newest row. Values count quarters from year 0."""
    by_filing = defaultdict(list)
    for row in rows:
        if row.accession and row.fiscal_year and row.fiscal_period in ("Q1", "Q2", "Q3", "Q4", "FY"):
            by_filing[row.accession].append(row)
    anchors: dict[date, int] = {}
    for filed in by_filing.values():
        # A balance can be dated after the period's end, as when debt is issued before the filing.
        own = max(filed, key=lambda row: (row.start < row.end, row.end))
        quarter = 4 if own.fiscal_period == "FY" else int(own.fiscal_period[1])
        anchors.setdefault(own.end, (own.fiscal_year or 0) * 4 + quarter - 1)
    # Where the source names no fiscal period, a year is named for the calendar year in which it ends.
    return _agreed(anchors) or {row.end: row.end.year * 4 + 3 for row in rows if quarters_in(row.start, row.end) == 4}


def _agreed(anchors: dict[date, int]) -> dict[date, int]:
    """Filers sometimes tag a report with the wrong year. Where it is whole years out, their recent reports decide."""
    if not anchors:
        return {}
    newest = max(anchors)
    offsets = {end: anchors[end] - round((end - newest).days / QUARTER_DAYS) for end in sorted(anchors, reverse=True)}
    usual = mode(list(offsets.values())[:12])
    return {end: anchors[end] + (usual - offset if (usual - offset) % 4 == 0 else 0) for end, offset in offsets.items()}


def fiscal_period(end: date, anchors: dict[date, int]) -> tuple[int, int]:
    if not anchors:
        return end.year, (end.month + 2) // 3
    nearest = min(anchors, key=lambda anchor: abs(anchor - end))
    year, quarter = divmod(anchors[nearest] + round((end - nearest).days / QUARTER_DAYS), 4)
    return year, quarter + 1
