"""Calls by a fixed rule. They are the baseline that a model has to beat."""

import math
from decimal import Decimal

from research.briefs.draft import CallDraft
from research.calls.make import obstacle
from research.feed.events import add_trend
from research.market.history import History
from research.reports.evidence import Evidence
from researchers.briefing.builtin.watching import as_price
from researchers.briefing.dossier import Dossier

MOST_CALLS = 3
TREND_SESSIONS, HORIZON, STRETCH = 20, 5, 0.5


def calls(dossier: Dossier, evidence: Evidence) -> list[CallDraft]:
    """On the largest names that have none running. Each cites the trend that it rests on."""
    running = dossier.book.calls.filter(author=dossier.author, made_at__lt=dossier.now, due_at__gt=dossier.now)
    taken, made = set(running.values_list("instrument__symbol", flat=True)), list[CallDraft]()
    for symbol, history in dossier.valuation.histories.items():
        if len(made) == MOST_CALLS:
            break
        if symbol in taken or obstacle(history) or not history.volatility or dossier.awaits_reaction(history):
            continue
        if trend := history.change_over(TREND_SESSIONS):
            source = evidence.show_item(add_trend(history, TREND_SESSIONS, trend), [symbol])
            made.append(_trend_call(history, trend, source))
    return made


def _trend_call(history: History, trend: Decimal, source: str) -> CallDraft:
    price = history.latest.value if history.latest else history.closes[-1]
    sign, distance = 1 if trend > 0 else -1, STRETCH * (history.volatility or 0) * math.sqrt(HORIZON)
    logs = [sign * math.log(close) for close in history.closes]
    reached = [
        max(logs[start + 1 : start + 1 + HORIZON]) - logs[start] > distance for start in range(len(logs) - HORIZON)
    ]
    return CallDraft(
        symbol=history.instrument.symbol,
        direction="above" if sign > 0 else "below",
        level=as_price(history.at_the_open(price) * Decimal(math.exp(sign * distance))),
        when="within",
        days=HORIZON,
        probability=round((sum(reached) + 1) / (len(reached) + 2), 2),
        source=source,
    )
