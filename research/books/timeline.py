"""How much of each thing a book held through each session, from its recorded changes."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

import numpy as np

from research.books.contents import BookContents, changes_after
from research.books.entries import HOLDINGS, RowKey, Values, entries_of, values_of
from research.books.models import Book
from research.core.calendar import Calendar, calendar_for
from research.core.clock import end_of
from research.market.models import Instrument
from research.market.panel import Array, Panel


@dataclass
class Held:
    shares: Array  # By the panel's rows and days, in the shares of now.
    money: dict[str, Array]  # Cash and unpriced holdings, by currency and day.


class Timeline:
    """A change counts from the first session to close after it, at the close before: the price that it was shown at."""

    def __init__(self, book: Book, contents: BookContents, first: date, now: datetime) -> None:
        changes = changes_after(book, end_of(first - timedelta(days=14))).filter(at__lte=now)
        # Each step adds to or takes from every session up to its instant. What is held now is a step for all of them.
        self._steps: list[tuple[datetime | None, RowKey, Values, int]] = [
            (None, slot, values_of(row), 1) for slot, row in contents.rows.items()
        ]
        for change in changes:
            for slot, before, after in (each for each in entries_of(change) if each.slot.table in HOLDINGS):
                self._steps += [(change.at, slot, each, sign) for each, sign in ((before, 1), (after, -1)) if each]

    @property
    def instruments(self) -> list[Instrument]:
        """All that were held at any time in the period."""
        return list(Instrument.objects.filter(pk__in={s.key for _, s, _, _ in self._steps if s.table == "position"}))

    @property
    def currencies(self) -> set[str]:
        return {_money(slot, values)[0] for _, slot, values, _ in self._steps if slot.table != "position"}

    def on(self, panel: Panel) -> Held:
        @cache
        def columns_before(at: datetime | None, calendar: Calendar) -> slice:
            return slice(at and panel.column(calendar.last_completed(at)) + 1)

        shares = np.zeros(panel.closes.shape)
        money: dict[str, Array] = defaultdict(lambda: np.zeros(len(panel.days)))
        for at, slot, values, sign in self._steps:
            if slot.table != "position":
                currency, amount = _money(slot, values)
                money[currency][columns_before(at, calendar_for())] += sign * amount
            elif history := panel.histories.get(int(slot.key)):
                factor = (
                    history.shares_factor(datetime.fromisoformat(str(values["quantity_at"]))) if history.splits else 1
                )
                columns = columns_before(at, history.instrument.calendar)
                shares[panel.rows[int(slot.key)], columns] += sign * float(values["quantity"] or 0) * float(factor)
        return Held(shares.round(8), money)


def _money(slot: RowKey, values: Values) -> tuple[str, float]:
    if slot.table == "cash":
        return str(slot.key), float(values["amount"] or 0)
    return str(values["currency"]), float(values["value"] or 0)
