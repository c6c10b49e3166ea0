"""A name's move, as a chip beside the point that tells it."""

from research.briefs.models import BriefPart
from research.briefs.review import Reviewed
from research.core import words
from research.feed.events import against_normal
from research.reports.claims import Chip
from researchers.briefing.dossier import Dossier

SPARKLINE_SESSIONS = 20


def add_chips(reviewed: Reviewed, dossier: Dossier) -> None:
    """Only where the point gives the last session's move: beside news that came after it, a chip would mislead."""
    shown = set()
    for section, claim in reviewed.points:
        history = dossier.histories.get(claim.symbols[0]) if claim.symbols else None
        if section != BriefPart.WHAT_MOVED or not history or not (move := history.move) or claim.symbols[0] in shown:
            continue
        if claim.lead_end and f" {words.percent(abs(move.change))}" in claim.text:
            shown.add(claim.symbols[0])
            close = words.price(move.close, history.instrument.currency)
            claim.chip = Chip(
                symbol=claim.symbols[0],
                change=float(move.change),
                closes=[float(each) for each in history.closes[-SPARKLINE_SESSIONS:]],
                detail=f"Closed at {close} on {words.day(move.day)}, {against_normal(move)}",
            )
