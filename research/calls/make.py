"""Freeze a Call with its chance."""

from datetime import datetime, timedelta
from decimal import Decimal

from django.db import transaction

from research.books.models import Book
from research.calls.models import Call, Exclusion
from research.calls.terms import Terms
from research.companies.results import has_released_figures
from research.core import words
from research.core.errors import RefusedError
from research.core.scoring import FEWEST_RETURNS, chance
from research.feed.models import Item
from research.market.history import History

REPEAT_WITHIN = Decimal("0.01")
FOREGONE = 0.99
# A request fixes its instant before it fetches prices, so one that began later may be stored first.
_OVERTAKING = timedelta(minutes=10)


def obstacle(history: History) -> str | None:
    """Why no Call can be made on this name now, if there is a reason."""
    symbol = history.instrument.symbol
    if not history.days:
        return f"no close is known for {symbol}"
    if not history.fresh:
        return f"the last close of {symbol} is stale, from {words.day(history.days[-1], year=True)}"
    if history.volatility is None:
        return f"{symbol} has under {FEWEST_RETURNS + 1} closes, too few to work out chance"
    return None


def awaits_reaction(history: History) -> bool:
    """Results are out and no price since is known, so the news has already decided any Call."""
    return history.latest is not None and has_released_figures(history.instrument, history.latest.at, history.now)


def make_call(book: Book, author: str, terms: Terms, history: History, source: Item | None = None) -> Call:
    """For a writer who cannot be asked. On the eve of a split, the level shows which shares it is in."""
    call = draft_call(book, author, terms, history, history.shares_of(terms.level, history.now))
    call.source = source
    return freeze(call, history)


def draft_call(book: Book, author: str, terms: Terms, history: History, shares_at: datetime) -> Call:
    """Not yet stored. The level is in the shares of `shares_at`."""
    if (reason := obstacle(history)) or history.latest is None or history.volatility is None:
        raise RefusedError(f"That Call cannot be scored: {reason}.")
    calendar, factor = history.instrument.calendar, history.price_factor(shares_at)
    first = calendar.next_to_close(history.now)
    due, price = calendar.shift(first, terms.days - 1), history.latest.value * factor
    # Closes settle a Call, and they drop by each dividend on the way.
    paid = history.dividends_ahead(due if terms.when == "at" else first) * factor
    left = calendar.share_left(first, history.latest.at)
    expected = price - paid if paid < price else price
    return Call(
        book=book,
        author=author,
        instrument=history.instrument,
        direction=terms.direction,
        level=round(terms.level, 8),
        when=terms.when,
        days=terms.days,
        probability=terms.probability,
        chance=chance(expected, terms.level, terms.direction, terms.when, terms.days, history.volatility, left),
        reference_price=round(price, 8),
        made_at=history.now,
        new_shares_at=shares_at if shares_at > history.now else None,
        due=due,
        due_at=calendar.close_at(due),
    )


def freeze(call: Call, history: History) -> Call:
    is_decided = awaits_reaction(history)
    with transaction.atomic():
        # One at a time for each book, or identical Calls sent together would not see one another.
        Book.objects.select_for_update(no_key=True).get(pk=call.book_id)
        if is_decided:
            call.excluded = Exclusion.AFTER_RESULTS
        elif call.chance > FOREGONE:
            call.excluded = Exclusion.FOREGONE
        elif _repeats(call, history):
            call.excluded = Exclusion.REPEAT
        call.save()
    return call


def _repeats(call: Call, history: History) -> bool:
    same = {name: getattr(call, name) for name in ("author", "instrument", "direction", "when")}
    running = call.book.calls.filter(**same, made_at__lte=call.made_at + _OVERTAKING, due_at__gt=call.made_at)
    own, *others = (each.level / history.price_factor(each.shares_at) for each in [call, *running])
    return any(abs(own - level) <= level * REPEAT_WITHIN for level in others)
