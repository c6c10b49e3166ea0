"""Who among a company's officers and directors has bought or sold, from their own reports."""

from datetime import timedelta

from research.core.clock import end_of
from research.documents.extracts import INSIDER_FORM, trades_of
from research.facts.sources import filing_citation
from research.language.periods import span_in_words
from research.market.models import Instrument
from research.sync.filings import read_filings
from researchers.consult.findings import Findings, Inquiry

_USUAL, _FILED_WITHIN, _SECONDS_TO_READ, _TOLD = timedelta(days=90), timedelta(days=5), 10, 5


def tell_trades(inquiry: Inquiry, instrument: Instrument, found: Findings) -> bool:
    """Purchases and sales, the largest first, without grants and what was given up for tax. False if there are none."""
    question, period, today = inquiry.question, inquiry.period, inquiry.facts.today
    first, last = period.start or today - _USUAL, min(period.end or today, today)
    span = end_of(first - timedelta(days=1)), min(inquiry.now, end_of(last + _FILED_WITHIN))
    gaps = read_filings([instrument], *span, _SECONDS_TO_READ, [INSIDER_FORM])
    sides = {"sale"} if question.says("sell*", "sold", "sale", "dump*") else set()
    sides |= {"purchase"} if question.says("buy*", "bought", "purchase*") else set()
    trades = [
        (filing, trade)
        for filing, trade in trades_of([instrument], *span)
        if trade.kind.removeprefix("planned_") in (sides or {"sale", "purchase"}) and first <= trade.day <= last
    ]
    for filing, trade in sorted(trades, key=lambda each: -each[1].value)[:_TOLD]:
        ref = inquiry.evidence.show(filing_citation(filing), trade.sentence)
        found.say(trade.sentence, instrument, [ref])
    if trades:
        found.reads("insiders' trades, the largest first")
        found.covers(span_in_words(first, last))
        found.lacks += gaps
    return bool(trades)
