"""Corporate actions in words, for a brief, the calendar and a symbol's page."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from research.core import words
from research.core.calendar import Calendar
from research.core.money import trimmed
from research.market.history import History
from research.market.models import FROM_A_HEADLINE, ActionKind, CorporateAction, Instrument


@dataclass(frozen=True)
class ActionNotice:
    action: CorporateAction
    text: str

    @property
    def is_routine(self) -> bool:
        return self.action.kind == ActionKind.DIVIDEND


def notices(history: History, since: datetime) -> list[ActionNotice]:
    """What has taken effect since then, and what will at the next open."""
    last = history.instrument.calendar.next_to_close(history.now)
    return [
        ActionNotice(action, f"{_happening(action, history)}. {consequence(action)}{_close_restated(action, history)}")
        for action in history.actions
        if action.is_known(history.now) and since <= action.effective_at and action.day <= last
    ]


def actions_between(instruments: Iterable[Instrument], first: date, last: date, now: datetime) -> list[CorporateAction]:
    """In order, of those that are known at `now`."""
    actions = CorporateAction.objects.filter(instrument__in=list(instruments), day__range=(first, last))
    return [action for action in actions.select_related("instrument") if action.is_known(now)]


def actions_ahead(
    instruments: Iterable[Instrument], now: datetime, sessions: int, calendar: Calendar
) -> list[tuple[datetime, str]]:
    """Those of the next few sessions: when, and a line that says so."""
    last = calendar.shift(calendar.next_to_close(now), sessions - 1)
    return [
        (action.effective_at, f"{title(action)}, {words.day(action.day)}")
        for action in actions_between(instruments, now.date(), last, now)
        if action.effective_at > now
    ]


def title(action: CorporateAction, *, past: bool = False) -> str:
    symbol = action.instrument.symbol
    if action.kind == ActionKind.SPLIT:
        return f"{symbol} {'split' if past else 'splits'} {action.terms}"
    if action.kind == ActionKind.FACTOR:
        factor = trimmed(round(action.ratio, 4))
        return f"{symbol}'s earlier prices {'were' if past else 'are'} adjusted by a factor of {factor}"
    if action.kind == ActionKind.SYMBOL_CHANGE:
        return f"{action.old_symbol} {'became' if past else 'becomes'} {action.new_symbol}"
    amount = f" by {dividend_in_words(action)}" if action.amount else ""
    return f"{symbol} {'went' if past else 'goes'} ex-dividend{amount}"


def consequence(action: CorporateAction) -> str:
    if action.kind == ActionKind.SPLIT:
        return "That is not a move: quantities, levels and per-share figures are converted."
    if action.kind == ActionKind.FACTOR:
        count = "Share counts stay as they were" if action.share_ratio == 1 else f"Shares convert {action.terms}"
        if action.by_owner:
            return f"{count}, as you said."
        return (
            f"That is usually a spin-off, and not a move. {count}: add any new holding to your book. "
            "If it was a split, correct the shares on the symbol's page."
        )
    if action.kind == ActionKind.SYMBOL_CHANGE:
        if action.expected:
            return f"If a book still shows {action.old_symbol} after that day, change the symbol there."
        return "Positions, Calls and history carry over."
    if action.amount is None:
        return "The price drops by the dividend, whose amount is not known."
    doubt = " The amount is from a headline: no vendor lists it." * (action.source == FROM_A_HEADLINE)
    return f"Holders get the dividend, so a drop of that size is not a loss.{doubt}"


def dividend_in_words(action: CorporateAction) -> str:
    places = min(max(2, -int(action.amount.normalize().as_tuple().exponent)), 4)
    return f"{words.money(action.amount, action.instrument.currency, places=places)} a share"


def _happening(action: CorporateAction, history: History) -> str:
    is_today = history.now.astimezone(history.instrument.calendar.zone).date() == action.day
    when = "this morning" if is_today else f"on {words.day(action.day)}"
    return f"{title(action, past=action.effective_at <= history.now)} {when}"


def _close_restated(action: CorporateAction, history: History) -> str:
    if action != history.opening_adjustment or not history.close:
        return ""
    old, new = (
        words.price(each, history.instrument.currency) for each in (history.close, history.at_the_open(history.close))
    )
    return f" The last close of {old} is {new} in the new shares, in which levels are given."
