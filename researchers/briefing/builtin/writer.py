"""Assemble the built-in brief. To have it say something new, add a function of the dossier to one of these lists."""

from collections.abc import Callable, Iterable

from research.briefs.draft import BriefDraft, IdeaDraft, WatchDraft
from research.briefs.models import BriefKind
from research.reports.evidence import Evidence
from researchers.briefing.builtin import (
    actions,
    answers,
    baseline,
    filings,
    market,
    matters,
    moves,
    results,
    risk,
    stories,
    theses,
    watching,
)
from researchers.briefing.builtin.candidates import Candidate, Room, choose
from researchers.briefing.builtin.wording import move_told
from researchers.briefing.dossier import Dossier

Proposer = Callable[[Dossier], Iterable[Candidate]]
WHAT_MOVED: list[Proposer] = [
    theses.broken,
    results.points,
    actions.points,
    market.points,
    moves.points,
    filings.points,
    stories.points,
]
WHY_IT_MATTERS: list[Proposer] = [
    answers.focus,
    theses.evidence,
    matters.money,
    risk.points,
    matters.exposure,
    matters.follow_up,
    matters.warnings,
    matters.coming,
]
# These two are taken in order.
WATCHING: list[Callable[[Dossier], Iterable[WatchDraft]]] = [
    theses.nearest,
    watching.items,
    theses.further,
    watching.averages,
]
IDEAS: list[Callable[[Dossier, Evidence], Iterable[IdeaDraft]]] = [theses.ideas]

MOST_WORDS, MOST_SOURCES, MOST_WATCHING = 420, 30, 3
_WORDS_FOR_WHY = 130
_QUIET = 0.03  # A larger move may be normal for its name, and is still not quiet.


def write_builtin(dossier: Dossier, evidence: Evidence) -> BriefDraft:
    for item in dossier.flagged:
        evidence.show_item(item, [])  # So that each is reported.
    calls, pins = baseline.calls(dossier, evidence), answers.pin_answers(dossier, evidence)
    room = Room(_WORDS_FOR_WHY, MOST_SOURCES - len(calls) - min(sum(len(each.sources) for each in pins), 10))
    why = choose((each for propose in WHY_IT_MATTERS for each in propose(dossier)), room)
    room.words += MOST_WORDS - _WORDS_FOR_WHY
    moved = choose((each for propose in WHAT_MOVED for each in propose(dossier)), room) or [_quiet_day(dossier)]
    return BriefDraft(
        what_moved=[each.drafted(evidence) for each in moved],
        why_it_matters=[each.drafted(evidence) for each in why],
        pin_answers=pins,
        watching=_watching(dossier),
        ideas=[idea for propose in IDEAS for idea in propose(dossier, evidence)],
        calls=calls,
    )


def _watching(dossier: Dossier) -> list[WatchDraft]:
    """One for a name, and none that is being watched already."""
    already = {(item.instrument.symbol, item.trigger) for item in dossier.waiting if item.brief.as_of < dossier.now}
    first_per_name: dict[str, WatchDraft] = {}
    for item in (each for propose in WATCHING for each in propose(dossier)):
        if (item.symbol, item.trigger) not in already:
            first_per_name.setdefault(item.symbol, item)
    return list(first_per_name.values())[:MOST_WATCHING]


def _quiet_day(dossier: Dossier) -> Candidate:
    """Nothing to tell is a quiet day only if there were prices and headlines to read."""
    histories = dossier.valuation.histories.values()
    if dossier.kind == BriefKind.MIDDAY:
        if any(history.quote for history in histories):
            return Candidate(0, "No name has moved unusually since the close, and no new story stands out.")
        return Candidate(0, "No quote since the last close is known, so today's moves cannot be reported.")
    if not (moved := [(history, history.move) for history in histories if history.move]):
        if any(history.fresh for history in histories):
            return Candidate(0, "The close before the last one is not known, so no move can be reported.")
        return Candidate(0, "No fresh close is known for the book's names, so no move can be reported.")
    history, move = max(moved, key=lambda each: abs(each[1].change))
    text = move_told(history, move, dossier) + (", the largest move." if len(moved) > 1 else ".")
    if any(gap.startswith(("Headlines", "The network")) for gap in dossier.gaps):
        return Candidate(0, text, "No unusual move of a name's own.", [history.instrument.symbol])
    lead = "A quiet day." if abs(move.change) < _QUIET else "Little news."
    return Candidate(0, f"No story stands out. {text}", lead, [history.instrument.symbol])
