"""Findings from facts. Consult words them; a study adds each figure's record, its guidance and the market's move."""

from research.core import words
from research.core.symbols import BROAD_MARKET
from research.documents.results.quarters import quarters_of
from research.documents.results.wording import statements
from research.facts import Fact, Facts, NoFactError, Timing, Unit
from research.facts.catalog import all_metrics
from research.facts.changes import change_between, earlier, growth, share
from research.facts.metrics.results import expectations
from research.language.periods import LATEST, Period
from research.language.subjects import Subject
from research.language.tokens import stems
from research.market.models import Instrument
from research.sync import kinds
from research.sync.gaps import absence
from researchers.consult.findings import Findings, whose
from researchers.consult.specialists.wording import during, tell_fact
from researchers.deep.builtin.answer import SubAnswer, answer_from
from researchers.deep.series import period_name, series_to
from researchers.engine.tools.context import ToolContext

_LEAST_RECORD = 4


def figure(context: ToolContext, subject: Subject, key: str, period: Period) -> SubAnswer:
    """The figure, then where it stands in its own record."""
    try:
        fact = context.facts.require(key, subject, period)
    except NoFactError as error:
        return SubAnswer(gaps=[str(error), *_why_none_is_stored(context.facts, subject, key)])
    found = Findings(context.evidence)
    tell_fact(found, context.facts, fact)
    _tell_record(found, context.facts, fact)
    return answer_from(context, found)


def _why_none_is_stored(facts: Facts, subject: Subject, key: str) -> list[str]:
    kind, usual = (kinds.FACTS, "revenue") if all_metrics()[key].timing is Timing.FISCAL else (kinds.PRICES, "close")
    instrument = facts.instrument(subject.symbol)
    return [absence(kind, instrument)] if instrument and not facts.get(usual, subject) else []


def _tell_record(found: Findings, facts: Facts, fact: Fact) -> None:
    """A ratio is set in its range. An amount is judged by whether its growth is gaining or losing pace."""
    if fact.metric.timing is not Timing.FISCAL or fact.metric.forecast_of:
        return
    series, what = series_to(facts, fact), f"{whose(fact.subject)} {fact.what}"
    low, high = (pick(series, key=lambda each: each.value) for pick in (min, max))
    if fact.unit in (Unit.MONEY, Unit.PRICE):
        rates = [rate for each in series[-_LEAST_RECORD:] if (rate := growth(facts, each))]
        if len(rates) > 1:
            listing = words.listed(f"{rate.shown} in {period_name(rate)}" for rate in rates)
            found.tell(f"On the year, {what} changed by {listing}.", *rates)
    elif len(series) >= _LEAST_RECORD and low.value != high.value:
        ends = " to ".join(f"{each.shown} in {period_name(each)}" for each in (low, high))
        found.tell(f"Since {period_name(series[0])}, {what} has ranged from {ends}.", low, high, fact)


def segments_named(facts: Facts, subject: Subject, topics: list[str], period: Period) -> list[Fact]:
    """Those of the company's segments that a topic names, such as "data center" or "China", in the topics' order."""
    found = facts.readings("segment_revenue", subject, period)
    parts = [each for each in found if each.when == found[0].when]
    named = (each for topic in topics for each in parts if set(stems(each.part)) & set(stems(topic)))
    return list({each.part: each for each in named}.values())[:2]


def segment(context: ToolContext, fact: Fact) -> SubAnswer:
    """With what it added in money, by which two segments can be weighed against each other."""
    facts, found = context.facts, Findings(context.evidence)
    whole, before = facts.get("revenue", fact.subject, fact.period), earlier(facts, fact)
    parts, changes = share(fact, whole) if whole else [], change_between(before, fact, "change") if before else []
    text = f"{whose(fact.subject)} {fact.what} {during(fact)} was {fact.shown}"
    text += "".join(f", {each.shown} of all its revenue" for each in parts)
    text += f", and {' or '.join(each.shown for each in changes)} on the year" if changes else ""
    found.tell(f"{text}.", fact, *parts, *changes)
    _tell_record(found, facts, fact)
    return answer_from(context, found)


def outlook(context: ToolContext, company: Instrument, keys: list[str]) -> SubAnswer:
    """From the latest results card: what it guides to, and how it did against its last guidance."""
    found = Findings(context.evidence)
    for quarter in quarters_of(company, context.now, 1):
        told = [x for x in statements(quarter) if x.kind in ("guidance", "against_guidance") and x.metric in keys]
        for each in sorted(told, key=lambda each: each.kind != "guidance"):
            text = f"{whose(company)}{each.text.removeprefix('Its')}"
            if each.kind != "guidance":
                text = f"In {quarter.period}, {whose(company)} {each.text[0].lower()}{each.text[1:]}"
            refs = [context.evidence.show(release.citation(place)) for release, place in each.places]
            context.evidence.worded(text, expectations(context.facts, company.symbol))
            found.say(text, company, refs)
    return answer_from(context, found)


def price_move(context: ToolContext, subject: Subject, period: Period, presumed: int = 0) -> SubAnswer:
    """Beside the market's. Where the question takes the opposite move for granted, the finding says so."""
    if not (change := context.facts.get("change", subject, period)):
        return figure(context, subject, "change", period)
    market, close = market_beside(context, change), context.facts.get("close", subject, change.period)
    text = f"{subject.name} {words.moved(change.value)} {during(change)}"
    if presumed * change.value < 0:
        denied = f"did not {'fall' if presumed < 0 else 'rise'}"
        text = f"{subject.name} {denied}: it {words.moved(change.value)} {during(change)}"
    text += f", closing at {close.shown}" if close else ""
    text += f", while the market ({BROAD_MARKET}) {words.moved(market.value)}" if market else ""
    found = Findings(context.evidence)
    found.tell(text + (f" ({change.note})." if change.note else "."), *filter(None, [change, close, market]))
    return answer_from(context, found)


def market_beside(context: ToolContext, change: Fact) -> Fact | None:
    if change.subject.symbol == BROAD_MARKET or change.period == LATEST:
        return None
    market = context.facts.get("change", BROAD_MARKET, change.period)
    return market if market and market.known_at == change.known_at else None
