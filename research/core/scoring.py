"""The arithmetic of chance and of a track record."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from statistics import NormalDist, fmean
from typing import NamedTuple

VOLATILITY_RETURNS = 60
FEWEST_RETURNS = 20
_Z95 = NormalDist().inv_cdf(0.975)
# Broadie, Glasserman and Kou's shift: a barrier seen only at closes acts as if it were this much further away.
_CLOSES_ONLY = 0.5826


def daily_volatility(closes: Sequence[Decimal | float]) -> float | None:
    """Sample standard deviation of the last 60 daily log returns; None with fewer than 20."""
    returns = [math.log(b / a) for a, b in pairwise(map(float, closes[-VOLATILITY_RETURNS - 1 :]))]
    if len(returns) < FEWEST_RETURNS:
        return None
    mean = fmean(returns)
    return math.sqrt(sum((value - mean) ** 2 for value in returns) / (len(returns) - 1))


def chance(
    price: Decimal, level: Decimal, direction: str, when: str, days: int, volatility: float, first_day: float = 1.0
) -> float:
    """How often a Call would hit with no insight: a random walk with no drift.

    `first_day` is the share of the first session that was still to come when the price was seen.
    """
    distance = math.log(level / price) * (1 if direction == "above" else -1)

    def beyond(gap: float, sessions: float) -> float:
        spread = volatility * math.sqrt(sessions)
        return NormalDist().cdf(-gap / spread) if spread else float(gap < 0)

    sessions = days - 1 + first_day
    if when == "at" or days == 1 or volatility == 0:
        return beyond(distance, sessions)
    on_the_way = 2 * beyond(distance + _CLOSES_ONLY * volatility, sessions)
    at_todays_close = beyond(distance, first_day) if first_day < 1 else 0.0
    return min(1.0, max(beyond(distance, sessions), on_the_way, at_todays_close))


def wilson(hits: int, count: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share."""
    share, pull = hits / count, _Z95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = _Z95 * math.sqrt(share * (1 - share) / count + pull / (4 * count)) / (1 + pull)
    return (0.0 if hits == 0 else centre - half), (1.0 if hits == count else centre + half)


class Tally(NamedTuple):
    """Sums over Calls. The last three are over counted Calls that state a probability."""

    open: int = 0
    void: int = 0
    counted: int = 0
    hits: int = 0
    expected_hits: float = 0
    stated: int = 0
    squared_error: float = 0
    squared_error_of_chance: float = 0


@dataclass(frozen=True)
class TrackRecord:
    """With nothing counted, every rate is None and never zero."""

    hits: int
    count: int
    hit_rate: float | None
    interval: tuple[float, float] | None
    chance_rate: float | None
    brier: float | None
    skill: float | None
    open: int
    void: int


def record_of(tallies: Iterable[Tally]) -> TrackRecord:
    total = Tally(*(sum(column) for column in zip(*tallies, strict=True)))
    if not total.counted:
        return TrackRecord(0, 0, None, None, None, None, None, total.open, total.void)
    return TrackRecord(
        hits=total.hits,
        count=total.counted,
        hit_rate=total.hits / total.counted,
        interval=wilson(total.hits, total.counted),
        chance_rate=total.expected_hits / total.counted,
        brier=total.squared_error / total.stated if total.stated else None,
        # Where chance was certain and right there was nothing to be skilful at.
        skill=1 - total.squared_error / total.squared_error_of_chance
        if total.squared_error_of_chance > 1e-12
        else None,
        open=total.open,
        void=total.void,
    )
