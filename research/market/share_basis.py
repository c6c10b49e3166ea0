"""What a name's corporate actions make of its shares, prices and dividends, seen from one instant."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property

from research.market.models import CorporateAction, Instrument


@dataclass
class ShareBasis:
    instrument: Instrument
    now: datetime
    actions: list[CorporateAction] = field(default_factory=list)  # Later ones too: a quantity may be dated after `now`.

    @cached_property
    def adjustments(self) -> list[CorporateAction]:
        """Splits and price factors."""
        return [action for action in self.actions if action.moves_prices]

    @cached_property
    def splits(self) -> list[CorporateAction]:
        """Those that change the count of shares."""
        return [action for action in self.adjustments if action.share_ratio != 1]

    @cached_property
    def dividends(self) -> dict[date, Decimal]:
        """By ex-date, adjusted as the closes are. Those announced for after `now` are among them."""
        return {
            action.day: action.amount / self.price_factor(action.effective_at)
            for action in self.actions
            if action.amount and action.is_known(self.now)
        }

    def dividend_on(self, day: date) -> Decimal:
        return self.dividends.get(day, Decimal(0))

    def shares_factor(self, since: datetime) -> Decimal:
        """How many shares of `now` one share of `since` is, whichever comes first. For quantities and EPS."""
        return self._factor(since, lambda action: (action.new_shares, action.old_shares))

    def price_factor(self, since: datetime) -> Decimal:
        """Divide a price, level or target of `since` by this to set it beside the closes."""
        return self._factor(since, lambda action: (action.ratio, 1))

    def spun_off_since(self, day: date) -> Decimal:
        """Times an adjusted close or dividend of that day, this gives the money on what is now one share.

        It is 1 unless a price factor came later, which lowers earlier prices and adds no shares.
        """
        closed = self.instrument.calendar.close_at(day)
        return self.price_factor(closed) / self.shares_factor(closed) if self.adjustments else Decimal(1)

    @cached_property
    def next_adjustment(self) -> CorporateAction | None:
        """A split or a price factor that takes effect at the next open."""
        action = self._adjustment_after(self.now)
        return action if action and action.is_known(self.now) else None

    @property
    def opening_adjustment(self) -> CorporateAction | None:
        """One that takes effect this morning."""
        action = self.next_adjustment
        return action if action and action.day == self._day_of(self.now) else None

    def at_the_open(self, price: Decimal) -> Decimal:
        """A price of now, in the shares that trade today. A brief gives its levels in those."""
        return price / self.opening_adjustment.ratio if self.opening_adjustment else price

    def _factor(self, since: datetime, terms: Callable[[CorporateAction], tuple[Decimal | int, int]]) -> Decimal:
        top = bottom = Decimal(1)
        for action in self.adjustments:
            new, old = terms(action)
            if since < action.effective_at <= self.now:
                top, bottom = top * new, bottom * old
            elif self.now < action.effective_at <= since:
                top, bottom = top * old, bottom * new
        return top / bottom

    def _adjustment_after(self, at: datetime) -> CorporateAction | None:
        later = next((action for action in self.adjustments if at < action.effective_at), None)
        return later if later and later.day == self.instrument.calendar.next_to_close(at) else None

    def _day_of(self, at: datetime) -> date:
        return at.astimezone(self.instrument.calendar.zone).date()
