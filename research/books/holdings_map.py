"""The map of holdings: grouped by industry, sized by weight and coloured by what each made."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

from research.books.exposure import UNPRICED, Exposure, Slice
from research.core import words
from research.core.diagrams import Box, tiles

SHADES = 4
_SMALLEST = 0.004  # Of gross exposure. Smaller tiles could not be told apart, and are joined.
_TITLE, _LINE, _LETTER = 17, 15, 8  # In pixels.


@dataclass(frozen=True)
class Tile:
    box: Box  # Within its industry's.
    label: str
    is_symbol: bool
    change: float | None  # The holder's: a short gains when its price falls.
    shade: str
    detail: str
    is_short: bool
    lines: int  # Of text that fit.


@dataclass(frozen=True)
class District:
    box: Box
    title: str
    tiles: list[Tile]
    top: float  # The part of its height that its title takes, if one fits.

    @property
    def rest(self) -> float:
        return round(100 - self.top, 2)


def holdings_map(exposure: Exposure, changes: Mapping[str, float | None], width: int, height: int) -> list[District]:
    """`width` and `height` are the pixels that it will roughly have, which decide the shapes and what text fits."""
    floor = exposure.whole.gross * _SMALLEST
    industries = [each for each in exposure.industries if each.gross >= floor and each.gross > 0]
    if small := [each for each in exposure.industries if 0 < each.gross < floor]:
        values = {name: value for each in small for name, value in each.values.items()}
        industries.append(Slice("Others", exposure.whole.total, values))
    moves = sorted(abs(change) for change in changes.values() if change)
    # One runaway name must not wash out the rest.
    deepest = moves[len(moves) * 4 // 5] if moves else 1.0
    districts = []
    for industry, box in zip(industries, tiles([each.gross for each in industries], width / height), strict=True):
        size = width * box.width / 100, height * box.height / 100
        is_titled = size[0] > 8 * _LETTER and size[1] > 3 * _TITLE
        inner = max(size[0], 1), max(size[1] - _TITLE * is_titled, 1)
        found = _tiles(industry, changes, inner, floor, deepest)
        districts.append(
            District(box, _title(industry, size[0]), found, round(100 * _TITLE / size[1], 2) if is_titled else 0)
        )
    return districts


def _title(industry: Slice, width: float) -> str:
    weight = words.percent(industry.weight, places=0)
    room = int(width / (_LETTER - 1)) - len(weight) - 1
    return f"{industry.name if len(industry.name) <= room else industry.name[: room - 1].rstrip() + '…'} {weight}"


def _tiles(
    industry: Slice, changes: Mapping[str, float | None], size: tuple[float, float], floor: float, deepest: float
) -> list[Tile]:
    weights = {name: float(value / industry.total) for name, value in industry.values.items() if value}
    if len(small := [name for name, weight in weights.items() if abs(weight) < floor]) > 1:
        joined, gain = f"{len(small)} more", sum(weights[name] * (changes.get(name) or 0) for name in small)
        weights[joined] = sum(abs(weights.pop(name)) for name in small)
        changes = {**changes, joined: gain / weights[joined] or None}
    ordered = sorted(weights.items(), key=lambda pair: -abs(pair[1]))
    found = []
    for (name, weight), box in zip(ordered, tiles([abs(each) for _, each in ordered], size[0] / size[1]), strict=True):
        move = changes.get(name)
        change = move and (move if weight > 0 else -move)
        shade = (
            f"{'up' if change > 0 else 'down'}-{min(SHADES, ceil(SHADES * abs(change) / deepest))}" if change else ""
        )
        detail = f"{name}, {industry.name}: {words.percent(weight)} of the book"
        detail += "" if move is None else f". It returned {words.change(move)}{', and you are short' * (weight < 0)}"
        fits = size[0] * box.width / 100 > _LETTER * max(len(name) + 1, 6)
        lines = min(3, int((size[1] * box.height / 100 - 4) / _LINE)) if fits else 0
        is_symbol = name in industry.values and industry.name != UNPRICED
        found.append(Tile(box, name, is_symbol, change, shade, detail, weight < 0, lines))
    return found
