"""A review's charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from research.core import words
from research.core.charts import Chart, Number, Series, Tick, line_chart
from research.core.diagrams import BarExtent, BarScale

if TYPE_CHECKING:
    from research.books.performance import Performance

MOST_BARS = 14


class ChartBar(NamedTuple):
    label: str
    is_symbol: bool
    values: tuple[float, ...]
    spans: tuple[BarExtent, ...]

    @property
    def amount(self) -> Decimal:
        return Decimal(self.values[0])


@dataclass(frozen=True)
class Bars:
    rows: list[ChartBar]
    zero: float


def growth_chart(made: "Performance", benchmark: str) -> Chart | None:
    series = [Series("The book", [100 * (each - 1) for each in made.growth])]
    if made.benchmark_growth:
        series.append(Series(benchmark, [100 * (each - 1) for each in made.benchmark_growth], "faint"))
    ends = words.listed(f"{each.label} {_points(each.values[-1])}" for each in series)
    description = f"Return since {words.day(made.since, year=True)}, with dividends: {ends}."
    return _in_per_cent(line_chart(description, made.days, series, _points))


def drawdown_chart(made: "Performance") -> Chart | None:
    if not made.worst_drawdown:
        return None
    description = f"The fall from the highest close so far. The deepest was {words.percent(-made.worst_drawdown)}."
    series = Series("From the peak", [100 * each for each in made.drawdowns], "drawdown")
    if chart := _in_per_cent(line_chart(description, made.days, [series], _points)):
        points, style, label = chart.lines[0]
        chart.lines = [(f"{points} 100,0", style, label)]  # Back up to the top, so that it fills from there.
        chart.y_ticks = [chart.y_ticks[0], chart.y_ticks[-1]]
    return chart


def bars(rows: Sequence[tuple[str, tuple[float, ...]]], symbols: Sequence[str] = (), drawn: int = 1) -> Bars:
    """In the order given, with the smallest by their first value added up. The first `drawn` values get a bar."""
    largest = {label for label, _ in sorted(rows, key=lambda row: -abs(row[1][0]))[: MOST_BARS - 1]}
    shown = [row for row in rows if row[0] in largest or len(rows) <= MOST_BARS]
    scale = BarScale([value for _, values in shown for value in values[:drawn]])
    found = [
        ChartBar(label, label in symbols, values, tuple(map(scale.span, values[:drawn]))) for label, values in shown
    ]
    if rest := [values for label, values in rows if label not in largest and len(rows) > MOST_BARS]:
        # Their sum gets no bar, which would dwarf the rest.
        found.append(ChartBar(f"{len(rest):,} others", False, tuple(map(sum, zip(*rest, strict=True))), ()))
    return Bars(found, scale.zero)


def _points(value: Number) -> str:
    return words.change(float(value) / 100)


def _in_per_cent(chart: Chart | None) -> Chart | None:
    if chart:
        chart.y_ticks = [Tick(tick.at, f"{tick.label}%".replace("-", "−")) for tick in chart.y_ticks]
    return chart
