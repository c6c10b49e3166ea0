"""How a book has done and what could hurt it."""

from datetime import date

from pydantic import Field

from desk.actions.review_shapes import ReviewOut, review_out
from research.books.contents import sold_since
from research.books.edit import find_book
from research.books.findings import look_at
from research.books.review import Review
from research.companies import sectors
from research.core import cells
from research.core.errors import InputError
from research.core.shapes import Shape
from research.market.clock import market_now
from research.market.instruments import instrument_for, stored_instrument
from research.sync.refresh import refresh_for_review

_MOST_PERCENT = 1000


class ReviewRequest(Shape):
    book: str
    since: date | None = Field(None, description="Returns run from this day's close. Null: from the first record.")
    shock: str = Field("", max_length=60, description="SYMBOL=PERCENT, such as QQQ=-10.")


class SectorChange(Shape):
    symbol: str
    sector: str = Field("", max_length=80)
    industry: str = Field("", max_length=80)


def review_book(request: ReviewRequest) -> ReviewOut:
    book, now, shock = find_book(request.book), market_now(), None
    if request.shock:
        symbol, _, percent = request.shock.rpartition("=")
        if not symbol.strip():
            raise InputError("Write a shock as SYMBOL=PERCENT, such as QQQ=-10.")
        move = move_of(percent)
        shock = instrument_for(symbol), move
    refresh_for_review(book, now, [*sold_since(book, book.opened_at or now), *([shock[0]] if shock else [])])
    return review_out(look_at(Review(book, now), request.since, shock))


def move_of(percent: str) -> float:
    """`-10` and `-10%` are both a fall of a tenth."""
    number = cells.read_number(percent.strip().removesuffix("%"), ".")
    if number is None or not -100 <= number <= _MOST_PERCENT:
        raise InputError(f"Give the move in per cent, from -100 to {_MOST_PERCENT:,}. A fall is negative, as in -10.")
    return float(number / 100)


def correct_sector(change: SectorChange) -> sectors.Classification:
    instrument = stored_instrument(change.symbol)
    sectors.correct(instrument, change.sector, change.industry)
    return sectors.classify([instrument])[instrument.symbol]
