"""Chart geometry, in per cent of the plot, for the SVG templates. Text keeps its size at any width."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from html import escape
from typing import NamedTuple

from research.core import words

Number = Decimal | float | int
MOST_HOVERS = 130
_LETTERS_ACROSS = 42  # Of labels under bars, on a phone.


class Tick(NamedTuple):
    at: float
    label: str


class Series(NamedTuple):
    label: str
    values: Sequence[Number]
    style: str = "main"  # main or faint.


class Mark(NamedTuple):
    day: date
    label: str
    style: str = "main"  # A CSS class; `letter` tells the kinds apart without colour.
    letter: str = ""
    value: Number | None = None  # None: on the first series.


@dataclass
class Chart:
    description: str  # The text alternative.
    x_ticks: list[Tick] = field(default_factory=list)
    y_ticks: list[Tick] = field(default_factory=list)
    lines: list[tuple[str, str, str]] = field(default_factory=list)  # Points, style, label.
    bars: list[tuple[float, float, float, float, str]] = field(default_factory=list)  # x, y, width, height, label.
    dots: list[tuple[float, float, str, str, str]] = field(default_factory=list)  # x, y, style, letter, label.
    levels: list[Tick] = field(default_factory=list)
    dates: list[Tick] = field(default_factory=list)
    hovers: list[tuple[float, float, str]] = field(default_factory=list)  # x, width, label.
    x_title: str = ""
    y_title: str = ""

    @property
    def hover_markup(self) -> str:
        """Escaped here, because a template loop over hundreds of these is most of a page's time."""
        return "".join(
            f'<rect class="hover" x="{x}%" width="{width}%" height="100%"><title>{escape(label)}</title></rect>'
            for x, width, label in self.hovers
        )


class _Scale:
    """A vertical axis that ends on round numbers."""

    def __init__(self, values: Sequence[Number]) -> None:
        low, high = float(min(values)), float(max(values))
        rough = (high - low or abs(high) or 1) / 5
        unit: float = 10 ** math.floor(math.log10(rough))
        self.step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
        self.low = math.floor(low / self.step) * self.step
        self.high = max(math.ceil(high / self.step) * self.step, self.low + self.step)

    def y(self, value: Number) -> float:
        return round(100 * (self.high - float(value)) / (self.high - self.low), 1)

    def ticks(self, prefix: str = "") -> list[Tick]:
        places = max(0, -math.floor(math.log10(self.step)))
        size, suffix = next(((n, s) for n, s in ((1e9, "bn"), (1e6, "m"), (1e3, "k")) if self.step >= n), (1, ""))
        values = [self.low + self.step * n for n in range(round((self.high - self.low) / self.step) + 1)]
        return [Tick(self.y(value), f"{prefix}{value / size:,.{places}f}{suffix}") for value in values]


def line_chart(
    description: str,
    days: Sequence[date],
    series: Sequence[Series],
    show: Callable[[Number], str],
    *,
    marks: Sequence[Mark] = (),
    levels: Sequence[tuple[Number, str]] = (),
    dates: Sequence[tuple[date, str]] = (),
) -> Chart | None:
    """A series may stop before `days` does. None with under two points."""
    if len(days) < 2 or not series[0].values:
        return None
    marks = [mark for mark in marks if days[0] <= mark.day <= days[-1]]
    extras = [*(value for value, _ in levels), *(mark.value for mark in marks if mark.value is not None)]
    scale, last = _Scale([*(value for each in series for value in each.values), *extras]), len(days) - 1

    def x(index: int) -> float:
        return round(100 * index / last, 2)

    long_span = (days[-1] - days[0]).days > 200
    chart = Chart(description, y_ticks=scale.ticks())
    for index in sorted({round(last * part / 3) for part in range(4)}):
        chart.x_ticks.append(
            Tick(x(index), f"{days[index]:%b %Y}" if long_span else f"{days[index].day} {days[index]:%b}")
        )
    for each in series:
        points = " ".join(f"{x(index)},{scale.y(value)}" for index, value in enumerate(each.values))
        chart.lines.append((points, each.style, each.label))
    main = series[0].values
    for mark in marks:
        index = bisect_left(days, mark.day)
        value = main[min(index, len(main) - 1)] if mark.value is None else mark.value
        chart.dots.append((x(index), scale.y(value), mark.style, mark.letter, mark.label))
    chart.levels = [Tick(scale.y(value), label) for value, label in levels]
    chart.dates = [Tick(x(min(bisect_left(days, day), last)), label) for day, label in dates]
    stride = math.ceil(len(main) / MOST_HOVERS)
    for index in range(len(main) - 1, -1, -stride):
        values = ", ".join(f"{each.label} {show(each.values[index])}" for each in series if index < len(each.values))
        left, right = max(0.0, x(index) - x(stride) / 2), min(100.0, x(index) + x(stride) / 2)
        chart.hovers.append((round(left, 2), round(right - left, 2), f"{words.day(days[index], year=True)}: {values}"))
    return chart


def bar_chart(
    description: str, labels: Sequence[str], values: Sequence[Number], show: Callable[[Number], str]
) -> Chart | None:
    if not values:
        return None
    scale, slot = _Scale([0, *values]), 100 / len(values)
    chart = Chart(description, y_ticks=scale.ticks())
    step = math.ceil(len(labels) * (max(map(len, labels)) + 1) / _LETTERS_ACROSS)
    for index, (label, value) in enumerate(zip(labels, values, strict=True)):
        top, bottom = sorted((scale.y(value), scale.y(0)))
        chart.bars.append(
            (
                round(slot * (index + 0.15), 2),
                top,
                round(slot * 0.7, 2),
                round(bottom - top, 1),
                f"{label}: {show(value)}",
            )
        )
        if (len(values) - 1 - index) % step == 0:
            chart.x_ticks.append(Tick(round(slot * (index + 0.5), 2), label))
    return chart


def sparkline(values: Sequence[Number]) -> str:
    """Points for a 100 by 100 box."""
    if len(heights := [float(value) for value in values]) < 2:
        return ""
    low, span, step = min(heights), max(heights) - min(heights) or 1.0, 100 / (len(heights) - 1)
    return " ".join(f"{step * n:.0f},{100 - 100 * (height - low) / span:.0f}" for n, height in enumerate(heights))
