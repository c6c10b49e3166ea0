"""Geometry for bars in table rows and for maps of tiles, in per cent of their box."""

from collections.abc import Sequence
from typing import NamedTuple


class BarExtent(NamedTuple):
    x: float
    width: float


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class BarScale:
    """Bars that start at zero and go either way."""

    def __init__(self, values: Sequence[float]) -> None:
        self._low = min([0.0, *values])
        self._length = max([0.0, *values]) - self._low or 1.0
        self.zero = self._x(0)

    def span(self, value: float) -> BarExtent:
        left, right = sorted((self.zero, self._x(value)))
        return BarExtent(left, round(right - left, 2))

    def _x(self, value: float) -> float:
        return round(100 * (value - self._low) / self._length, 2)


def tiles(sizes: Sequence[float], aspect: float) -> list[Box]:
    """Fill a box that is `aspect` times as wide as high with tiles as near square as may be. Give the largest first.

    Tiles join a strip along the free space's shorter side for as long as that makes its worst tile squarer.
    """
    free, boxes = Box(0, 0, aspect, 1), []
    areas = [size * aspect / sum(sizes) for size in sizes]
    while areas:
        side, count = min(free.width, free.height), 1
        while count < len(areas) and _worst(areas[: count + 1], side) <= _worst(areas[:count], side):
            count += 1
        strip, areas = areas[:count], areas[count:]
        depth, along, upright = sum(strip) / side, 0.0, free.width >= free.height
        for length in (area / depth for area in strip):
            boxes.append(
                Box(free.x, free.y + along, depth, length) if upright else Box(free.x + along, free.y, length, depth)
            )
            along += length
        if upright:
            free = Box(free.x + depth, free.y, free.width - depth, free.height)
        else:
            free = Box(free.x, free.y + depth, free.width, free.height - depth)
    return [
        Box(*(round(100 * each, 2) for each in (box.x / aspect, box.y, box.width / aspect, box.height)))
        for box in boxes
    ]


def _worst(strip: list[float], side: float) -> float:
    square = (sum(strip) / side) ** 2
    return max(max(strip) / square, square / min(strip))
