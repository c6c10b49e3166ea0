"""Hold a file's prices against the desk's closes. They show a wrong listing, or pounds that were taken for pence."""

from datetime import date, datetime
from decimal import Decimal

from research.books.holdings import Holding
from research.books.reading.choices import UnreconciledError
from research.books.share_basis import OLDEST_UNDATED, listing_price
from research.core import words
from research.core.money import MINOR_UNITS
from research.core.ratios import apart
from research.market.history import History, histories
from research.market.models import Instrument

_WORTH_A_LOOK, _NOT_THE_SAME = Decimal("1.5"), Decimal(3)


def check_prices(
    lots: list[Holding], instruments: dict[str, Instrument], file_day: date | None, now: datetime, *, accept: bool
) -> None:
    """Marks or mends the lots. A price that is nothing like any close of the last year is a question."""
    priced = [(lot, price) for lot in lots if (price := listing_price(lot, instruments[lot.key]))]
    latest = histories(
        [each for each in {lot.key: instruments[lot.key] for lot, _ in priced}.values() if each.pk], now, 1
    )
    far = [(lot, price) for lot, price in priced if lot.key in latest and _gap(price, latest[lot.key]) > _WORTH_A_LOOK]
    since = min(file_day or now.date(), now.date()) - OLDEST_UNDATED
    past = histories(list({lot.key: instruments[lot.key] for lot, _ in far}.values()), now, since=since) if far else {}
    questions = {}
    for lot, price in far:
        history, currency = past[lot.key], instruments[lot.key].currency
        if currency in MINOR_UNITS and not lot.price_currency and _gap(100 * price, history) <= _WORTH_A_LOOK:
            lot.price_currency = MINOR_UNITS[currency]
            if lot.currency_assumed:
                lot.currency, lot.currency_assumed = lot.price_currency, False
        elif (gap := _gap(price, history)) > _WORTH_A_LOOK:
            own, close = words.price(price, currency), words.price(history.closes[-1], currency)
            lot.needs = f"the file's price is {own}, but the last close is {close}: check that it is this listing"
            # A file from after market time has prices that the desk cannot know.
            if gap > _NOT_THE_SAME and not (file_day and file_day > now.date()):
                questions[lot.key] = f"{lot.key} is at {own} in the file, and last closed at {close}."
    if questions and not accept:
        said = " ".join([*questions.values()][:5])
        raise UnreconciledError(f"The file's prices do not fit the desk's closes, so a symbol may be wrong. {said}")


def _gap(price: Decimal, history: History) -> Decimal:
    """To the nearest close, in today's shares or as it traded."""
    closed = map(history.instrument.calendar.close_at, history.days)
    traded = [close * history.price_factor(at) for close, at in zip(history.closes, closed, strict=True)]
    return min((apart(price, close) for close in (*history.closes, *traded) if close), default=Decimal(1))
