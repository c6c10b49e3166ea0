"""What a person is asked before their Call is frozen, since it can never be changed."""

from datetime import datetime
from typing import Literal

from research.calls.make import FOREGONE
from research.calls.models import Call
from research.calls.terms import Terms
from research.core import words
from research.core.errors import InputError
from research.core.ratios import apart
from research.market.history import History
from research.market.notices import title

Shares = Literal["new", "old"]
_LIKELY, _HOPELESS, _FAR_OFF = 0.9, 0.001, 2


class QuestionError(InputError):
    """Nothing was stored. `field` is the part of the request that answers the question."""

    def __init__(self, question: str, field: Literal["shares", "confirm"]) -> None:
        super().__init__(
            f"{question} Send it again with {field} set to {'new or old' if field == 'shares' else 'true'}."
        )
        self.question, self.field = question, field


def shares_meant(terms: Terms, history: History, said: Shares | None) -> datetime:
    """The instant whose shares the level is in."""
    action = history.next_adjustment
    if action is None or history.close is None or said == "old":
        return history.now
    if said == "new":
        return action.effective_at
    if history.shares_of(terms.level, history.now) == history.now:
        return history.now
    old, new = (
        words.price(each, history.instrument.currency) for each in (history.close, history.close / action.ratio)
    )
    raise QuestionError(
        f"{title(action)} at the open on {words.day(action.day)}, so its last close of {old} is {new} in the new "
        "shares. Which shares is your level in?",
        "shares",
    )


def doubt(call: Call) -> str | None:
    """Why this Call may be a slip of the hand."""
    price = f"{call.instrument} is at {words.price(call.reference_price, call.instrument.currency)}"
    if call.is_met_by(call.reference_price) and (call.when == "within" or call.chance > _LIKELY):
        uncounted = ", and it would not be counted" if call.chance > FOREGONE else ""
        return f"{price}, so “{call}” is already true{uncounted}."
    if call.chance < _HOPELESS and apart(call.level, call.reference_price) >= _FAR_OFF:
        return f"{price}, so “{call}” needs a move of {words.change(call.level / call.reference_price - 1)}."
    return None
