"""The results card on a symbol's page."""

from datetime import datetime
from itertools import groupby
from typing import Any

from research.companies.results import results_after
from research.documents.results import wording
from research.documents.results.card import CardFigure
from research.documents.results.quarters import ReleasedQuarter, latest_quarter
from research.market.models import Instrument


def results_context(instrument: Instrument, now: datetime) -> dict[str, Any]:
    if not (quarter := latest_quarter(instrument, now)):
        return {}
    card, currency = quarter.card, quarter.card.currency
    figures = [quarter.figures[metric] for metric in wording.LABELS if metric in quarter.figures]
    guidance = [
        {
            "what": f"{wording.LABELS[each.metric]}, {quarter.period_of(each)}",
            "range": wording.span(each.metric, each.low, each.high, currency),
            "revision": quarter.revision(each),
            "quote": each.quote,
            "url": quarter.link(each.place),
        }
        for each in card.guidance
    ]
    results = {
        "quarter": quarter,
        "rows": [_row(quarter, each) for each in figures],
        "breakdowns": [
            [_row(quarter, each) for each in run] for _, run in groupby(card.segments, lambda each: each.breakdown)
        ],
        "guidance": guidance,
        "announcements": [(wording.announced(each, currency), quarter.link(each.place)) for each in card.announcements],
        "newer": results_after(instrument, quarter.filing.accepted_at, now),
    }
    return {"results": results}


def _row(quarter: ReleasedQuarter, figure: CardFigure) -> dict[str, Any]:
    currency, label = quarter.card.currency, figure.part or wording.label(figure)
    expected = [each for each in (*quarter.against_guidance, *quarter.against_consensus) if each.figure is figure]
    return {
        "label": label,
        "figure": figure,
        "is_margin": figure.metric.endswith("margin"),
        "value": wording.amount(figure.metric, figure.value, currency),
        "year_ago": figure.year_ago is not None and wording.amount(figure.metric, figure.year_ago, currency),
        "url": quarter.link(figure.place, label),
        "expected": [(each, wording.span(figure.metric, each.low, each.high, currency)) for each in expected],
    }
