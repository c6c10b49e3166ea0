"""List a name's corporate actions, and say what a split or a price factor really was."""

from datetime import date
from fractions import Fraction

from pydantic import Field

from research.core import words
from research.core.errors import InputError, NotFoundError
from research.core.shapes import Exact, Shape
from research.market.actions import correct_shares
from research.market.clock import market_now
from research.market.instruments import stored_instrument
from research.market.models import ActionKind, CorporateAction
from research.market.notices import actions_between, title

_MOST_SHARES = 10**6


class SharesCorrection(Shape):
    symbol: str
    day: date = Field(description="Of the split or the price factor.")
    shares: str = Field(max_length=30, description="New shares for old, such as 21-for-20. 1-for-1 if none were added.")


class ActionOut(Shape):
    day: date
    kind: str
    text: str
    price_ratio: Exact = Field(description="Earlier prices are divided by this.")
    shares: str = Field(description="New shares for old.")
    amount: Exact | None = Field(description="A dividend, for each share of that day.")
    by_owner: bool


def list_actions(symbol: str) -> list[ActionOut]:
    """Newest first, with those that are announced."""
    now = market_now()
    actions = actions_between([stored_instrument(symbol)], date.min, date.max, now)
    return [_action_out(action) for action in reversed(actions)]


def set_shares(correction: SharesCorrection) -> ActionOut:
    instrument = stored_instrument(correction.symbol)
    action = instrument.actions.filter(day=correction.day, kind__in=[ActionKind.SPLIT, ActionKind.FACTOR]).first()
    if action is None:
        raise NotFoundError(f"{instrument} has no split or price factor on {words.day(correction.day, year=True)}.")
    correct_shares(action, _terms(correction.shares))
    return _action_out(action)


def _terms(text: str) -> Fraction:
    parts = text.lower().replace("for", " ").replace("-", " ").replace(":", " ").split()
    if len(parts) != 2 or not all(part.isdecimal() and 0 < int(part) <= _MOST_SHARES for part in parts):
        raise InputError(
            "Write the shares as new for old in whole numbers, such as 21-for-20, or 1-for-1 for no change."
        )
    return Fraction(*map(int, parts))


def _action_out(action: CorporateAction) -> ActionOut:
    return ActionOut(
        day=action.day,
        kind=action.kind,
        text=title(action, past=action.effective_at <= market_now()),
        price_ratio=action.ratio,
        shares=action.terms,
        amount=action.amount,
        by_owner=action.by_owner,
    )
