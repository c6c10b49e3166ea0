"""Tools for prices."""

from typing import Annotated

from pydantic import Field

from research.core import words
from research.core.errors import DeskError
from research.facts.sources import price_citation
from research.language.periods import LATEST, Frame, Period
from research.market.history import YEAR, history_of
from research.sync import kinds
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.figures import fact_line

PRICES = (
    *((key, LATEST) for key in ("close", "change", "times_normal", "relative_volume", "normal_day", "average_50")),
    *(("change", Period.sessions(count)) for count in (5, 20)),
    *((key, Period(Frame.LIVE)) for key in ("close", "change")),
)
_A_QUOTE = (*PRICES[1:], ("year_low", LATEST), ("year_high", LATEST))


def get_quotes(context: ToolContext, symbols: Annotated[list[str], Field(min_length=1, max_length=20)]) -> str:
    """Last close, latest quote, recent changes and 52-week range of each symbol."""
    lines = []
    for symbol in symbols:
        try:
            subject = context.facts.subject(context.instrument(symbol, kinds.PRICES, kinds.QUOTES).symbol)
            lines.append(fact_line(context, context.facts.require("close", subject)))
        except DeskError as error:
            lines.append(str(error))
            continue
        found = (context.facts.get(key, subject, period) for key, period in _A_QUOTE)
        lines += [fact_line(context, fact) for fact in found if fact]
    return "\n".join(lines)


def get_daily_bars(context: ToolContext, symbol: str, sessions: Annotated[int, Field(ge=1, le=YEAR)] = 20) -> str:
    """Daily closes and volumes, oldest first, in today's shares."""
    instrument = context.instrument(symbol, kinds.PRICES)
    history = history_of(instrument, context.now, sessions + 1)
    lines = []
    for day, close, volume in list(zip(history.days, history.closes, history.volumes, strict=True))[-sessions:]:
        change = f" {words.change(move.change)}" if (move := history.move_on(day)) else ""
        traded = f" {volume:,.0f} shares" if volume else ""
        lines.append(f"{day} {words.price(close, instrument.currency)}{change}{traded}")
    if not lines:
        return f"No close is known for {instrument}."
    return f"[{context.evidence.show(price_citation(history))}]\n" + "\n".join(lines)
