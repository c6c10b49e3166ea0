"""How far a study goes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Depth:
    label: str
    rounds: int
    target: int  # Coverage, in per cent.
    scope_items: int
    tasks_a_round: int
    findings: int  # The stories or quotations that an evidence-only study gives for one question.


DEPTHS = {
    "executive": Depth("Executive", 1, 70, 3, 4, 2),
    "standard": Depth("Standard", 2, 80, 4, 6, 3),
    "comprehensive": Depth("Comprehensive", 3, 90, 5, 8, 4),
    "deep_dive": Depth("Deep dive", 5, 95, 6, 10, 5),
}
DEFAULT_DEPTH = "standard"
