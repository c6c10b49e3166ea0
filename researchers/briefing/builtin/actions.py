"""Points on splits, spin-offs, changes of symbol and large dividends."""

from collections.abc import Iterator
from datetime import timedelta

from research.market.history import History
from research.market.notices import ActionNotice, notices
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.builtin.wording import move_told, name_of
from researchers.briefing.dossier import Dossier

_SCORE, _A_MORNING = 5.0, timedelta(hours=8)


def points(dossier: Dossier) -> Iterator[Candidate]:
    previous = dossier.previous
    for symbol, history in dossier.valuation.histories.items():
        if announced := [each for each in notices(history, dossier.since) if _is_worth_saying(each, history)]:
            action, text = announced[-1].action, " ".join(each.text for each in announced)
            if (
                previous
                and timedelta() < action.effective_at - previous.as_of < _A_MORNING < dossier.now - previous.as_of
            ):
                continue  # That morning's brief announced it.
            if history.move and history.move.dividend:
                text += f" {move_told(history, history.move, dossier)}."
            lead = f"{name_of(history)}: {action.get_kind_display().lower()}."
            yield Candidate(_SCORE, text, lead, [symbol], [], [text], is_required=True)


def _is_worth_saying(notice: ActionNotice, history: History) -> bool:
    """A dividend is, if its drop is as large as a normal day's move."""
    if not notice.is_routine or not history.close:
        return True
    return float(history.dividend_on(notice.action.day) / history.close) >= (history.volatility or 0)
