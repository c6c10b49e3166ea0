"""Every figure that the desk can state, as of one instant. A metric is declared once, in `metrics/`."""

from research.facts.fact import Fact, Metric, NoFactError, Of, Timing, Unit
from research.facts.known import Facts

__all__ = ["Fact", "Facts", "Metric", "NoFactError", "Of", "Timing", "Unit"]
