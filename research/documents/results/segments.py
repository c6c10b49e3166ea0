"""Revenue by segment: rows that add up to the quarter's revenue."""

from collections.abc import Iterator
from decimal import Decimal

from research.documents.results.card import CardFigure
from research.documents.results.lines import QuarterTable, figure_of, is_labelled
from research.documents.results.release import Release, is_close
from research.documents.results.tables import Columns, ReleaseTable, columns_of, vocabulary

_MOST = 12
_CHECK = "the sum of the segments"


def segments_of(release: Release, statement: QuarterTable) -> list[CardFigure]:
    """The breakdown that is called segments, and any other whose parts have different names."""
    found: list[tuple[bool, list[CardFigure]]] = []
    for table in release.tables:
        if columns := columns_of(table, release.filed_on):
            scale = table.scale or statement.scale
            for parts in _breakdowns(table, columns, statement.revenue.value / scale):
                figures = [
                    figure_of("revenue", table, row, columns, scale, _CHECK).model_copy(update={"part": name})
                    for row, name in parts.items()
                ]
                titles = " ".join([*table.above[-3:], table.headings[0], table.rows[min(parts)].caption])
                found.append(("segment" in titles.lower(), figures))
    chosen: list[CardFigure] = []
    for _, figures in sorted(found, key=lambda each: (not each[0], -len(each[1]))):
        # The same parts come again under other names and in other tables.
        is_new = not {each.value for each in figures} & {each.value for each in chosen}
        if is_new and not {each.part for each in figures} & {each.part for each in chosen}:
            chosen += [
                each.model_copy(update={"breakdown": len({one.breakdown for one in chosen})}) for each in figures
            ]
    return [each for each in chosen if each.breakdown < 2]


def _breakdowns(table: ReleaseTable, columns: Columns, revenue: Decimal) -> Iterator[dict[int, str]]:
    """Names by row: a list above its total, or a revenue row under each of several captions."""
    numbers = {n: number for n, row in enumerate(table.rows) if (number := row.number(columns.now)) is not None}
    for total in (n for n, number in numbers.items() if number == revenue):
        above = [n for n in numbers if n < total][-_MOST:]
        for start in range(len(above) - 1):
            rows = _without_their_parts(above[start:], numbers)
            names = {n: _name(table.rows[n].label) for n in rows}
            if _is_whole(names, numbers, numbers[total]):
                yield names
                break
    captioned = {n: _name(table.rows[n].caption) for n in numbers if is_labelled(table.rows[n].label, "revenue")}
    names = {n: name for n, name in captioned.items() if numbers[n] != revenue}
    if _is_whole(names, numbers, revenue):
        yield names


def _is_whole(names: dict[int, str], numbers: dict[int, Decimal], revenue: Decimal) -> bool:
    are_named = all(names.values()) and len(set(names.values())) == len(names) > 1
    are_sales = not any(
        {"cost", "costs", "gross", "expenses", "profit"} & set(vocabulary(each)) for each in names.values()
    )
    return are_named and are_sales and is_close(sum(numbers[n] for n in names), revenue, len(names))


def _without_their_parts(rows: list[int], numbers: dict[int, Decimal]) -> list[int]:
    """A segment's own parts stand just above or below it."""
    for place, row in enumerate(rows):
        for count in range(2, len(rows)):
            for parts in (rows[max(0, place - count) : place], rows[place + 1 : place + 1 + count]):
                if len(parts) == count and numbers[row] and sum(numbers[n] for n in parts) == numbers[row]:
                    return _without_their_parts([n for n in rows if n not in parts], numbers)
    return rows


def _name(label: str) -> str:
    kept = [
        word
        for word in label.rstrip(":").split()
        if word.lower() not in ("total", "segment") and not word.strip("(),").isdigit()
    ]
    return " ".join(kept)[:60]
