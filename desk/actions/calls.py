"""Make, score and list Calls."""

from datetime import date, datetime, timedelta

from pydantic import Field

from research.books.edit import find_book
from research.calls.doubts import QuestionError, Shares, doubt, shares_meant
from research.calls.make import draft_call, freeze
from research.calls.models import USER, Call, Status
from research.calls.record import calls_of, records_by, track_record
from research.calls.settle import unsettled
from research.calls.terms import parse_call
from research.core.errors import RefusedError
from research.core.scoring import TrackRecord
from research.core.shapes import Exact, Shape
from research.market.clock import market_now
from research.market.history import History, history_of
from research.market.instruments import instrument_for
from research.sync import kinds
from research.sync.models import FAILURES, Fetch
from research.sync.refresh import refresh
from researchers.briefing.scoring import score

_STALE_QUOTE = timedelta(minutes=30)  # Some exchanges' quotes are twenty minutes late.


class NewCall(Shape):
    book: str
    text: str = Field(max_length=200, description="Such as “NVDA above 130 within 5 days”.")
    probability: float | None = Field(None, ge=0, le=1)
    shares: Shares | None = Field(None, description="On the eve of a split: which shares the level is in.")
    confirm: bool = Field(False, description="Make it even if it is already true, or far out of reach.")


class CallOut(Shape):
    id: int
    author: str
    symbol: str
    direction: str
    level: Exact
    when: str
    days: int
    probability: float | None
    chance: float
    reference_price: Exact
    made_at: datetime
    due: date
    status: str
    settled_on: date | None
    settled_close: Exact | None = Field(description="In the same shares as the level.")
    counted: bool = Field(description="Whether it is in the track record now.")
    excluded: str | None = Field(description="Why it never will be: repeat, after_results or foregone.")
    source: int | None = Field(description="The feed item that it rests on.")
    text: str


class CallsOut(Shape):
    calls: list[CallOut]
    record: TrackRecord
    by_author: dict[str, TrackRecord]


class ScoreOut(Shape):
    as_of: datetime
    settled: list[CallOut]
    fired: list[str]
    open: int


def add_call(new: NewCall) -> CallOut:
    book, terms, now = find_book(new.book), parse_call(new.text, new.probability), market_now()
    instrument = instrument_for(terms.symbol)
    refresh([instrument], now, [kinds.PRICES, kinds.QUOTES, kinds.ANNOUNCEMENTS, kinds.FILINGS, kinds.EARNINGS])
    history = history_of(instrument, now)
    _require_todays_price(history)
    call = draft_call(book, USER, terms, history, shares_meant(terms, history, new.shares))
    if not new.confirm and (reason := doubt(call)):
        raise QuestionError(reason, "confirm")
    return call_out(freeze(call, history), now)


def _require_todays_price(history: History) -> None:
    """In an open session its author can see the price. Chance that rested on yesterday's would flatter them."""
    calendar, symbol = history.instrument.calendar, history.instrument.symbol
    failed = Fetch.objects.filter(kind=kinds.QUOTES.name, symbol=symbol, outcome__in=FAILURES)
    is_recent = history.quote and history.now - history.quote.at < _STALE_QUOTE
    if calendar.is_open(history.now) and not is_recent and failed.exists():
        raise RefusedError(f"That Call cannot be scored: the market is open, and quotes for {symbol} are failing.")


def list_calls(book: str) -> CallsOut:
    now = market_now()
    calls = calls_of(find_book(book), now)
    return CallsOut(
        calls=[call_out(call, now) for call in calls],
        record=track_record(calls, now),
        by_author=records_by(calls, now, "author")[0],
    )


def score_calls() -> ScoreOut:
    now = market_now()
    settled, fired = score(now)
    return ScoreOut(
        as_of=now,
        settled=[call_out(call, now) for call in settled],
        fired=[f"{item}: {item.fired_by}" for item in fired],
        open=unsettled(now).count(),
    )


def call_out(call: Call, now: datetime) -> CallOut:
    is_settled = call.status_at(now) != Status.OPEN
    derived = {
        "settled_on": call.settled_on if is_settled else None,
        "settled_close": call.settled_close if is_settled else None,
        "symbol": call.instrument.symbol,
        "status": call.status_at(now),
        "counted": call.counted_at(now),
        "excluded": call.excluded or None,
        "source": call.source_id,
        "text": str(call),
    }
    return CallOut(**{name: getattr(call, name) for name in CallOut.model_fields.keys() - derived}, **derived)
