"""Tools over facts: any metric of any subject, and a writer's own arithmetic."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Annotated

from pydantic import Field

from research.core.errors import InputError
from research.core.text import one_line
from research.facts import Fact, NoFactError, Timing
from research.facts.arithmetic import calculated
from research.facts.catalog import all_metrics
from research.facts.changes import growth, shifted
from research.facts.fetching import fetch_for
from research.facts.vocabulary import reading_of
from research.language.periods import LATEST, Frame, Period
from research.language.subjects import Subject
from research.market.instruments import instrument_for
from research.sync import kinds
from research.sync.gaps import absence
from researchers.engine.tools.context import ToolContext

_Words = Annotated[str, Field(max_length=80)]
_MOST_FACTS = 60


def fact_line(context: ToolContext, fact: Fact) -> str:
    """With its name for `calculate`, the sources to cite, and a company's change on the year."""
    refs = "".join(f"[{context.evidence.show(citation)}]" for citation in fact.citations())
    change = growth(context.facts, fact) if fact.metric.timing is Timing.FISCAL else None
    on_the_year = f"; {change.shown} on the year" if change else ""
    symbol = fact.subject.symbol if fact.subject.symbol != fact.subject.name else ""
    return " ".join(filter(None, [context.name_of(fact), refs, symbol and f"{symbol}:", fact.describe() + on_the_year]))


def facts_row(context: ToolContext, subject: Subject | str, wanted: Iterable[tuple[str, Period]]) -> str:
    """Those of these metrics that the desk has, by their short names. Each period and note is given once."""
    by_period: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, period in wanted:
        if fact := context.facts.get(key, subject, period):
            by_period[fact.when, fact.note].append(f"{key.replace('_', ' ')} {fact.shown}")
    return " ".join(
        f"{when[0].upper()}{when[1:]}{f' ({note})' if note else ''}: {'; '.join(said)}."
        for (when, note), said in by_period.items()
    )


def facts_text(
    context: ToolContext, subjects: Iterable[Subject], metrics: Iterable[str], period: Period = LATEST
) -> str:
    """A line for each. Where there is no such fact, the line says why."""
    lines = []
    for subject, key in product(subjects, metrics):
        try:
            lines.append(fact_line(context, context.facts.require(key, subject, period)))
        except NoFactError as error:
            lines.append(str(error))
    return "\n".join(dict.fromkeys(lines))


def get_facts(
    context: ToolContext,
    subjects: Annotated[list[_Words], Field(min_length=1, max_length=12)],
    metrics: Annotated[list[_Words], Field(min_length=1, max_length=10)],
    period: _Words = "",
) -> str:
    """Any figure that the desk can compute. A subject is a ticker, "the book" or a part of it ("chips", "shorts").
    Metrics and the period are plain words: "change", "52-week high", "gross margin", "P/E", "weight", "gain";
    "YTD", "20 sessions", "5 March", "Q2 FY2024". With no period, the latest."""
    named, keys = [_subject(context, each) for each in subjects], [_metrics(context, each) for each in metrics]
    if len(named) * len(keys) > _MOST_FACTS:
        raise InputError(f"Ask for at most {_MOST_FACTS} figures at once.")
    when = _period(context, period)
    fetch_for(context.facts, named, [key for each in keys for key in each])
    lines = []
    for subject, meanings in product(named, keys):
        known = [key for key in meanings if context.facts.get(key, subject, when)]
        lines.append(facts_text(context, [subject], known or meanings[:1], when))
    return "\n".join(lines)


def calculate(context: ToolContext, expression: Annotated[str, Field(max_length=200)], label: _Words) -> str:
    """Arithmetic on facts from get_facts, such as "(F1 + F2) / F3" or "F4 * -0.10". The result is a fact that you
    may state. `label` says what it is."""
    fact = calculated(expression, one_line(label, 80), context.named_facts)
    context.facts.calculated.append(fact)
    return fact_line(context, fact)


def _subject(context: ToolContext, words: str) -> Subject:
    is_a_ticker = words.isupper() or words.isdigit() or words[:1] in "^$"
    if not is_a_ticker and len(found := reading_of(words, context.facts, typed=True).subjects) == 1:
        return found[0]
    symbol = instrument_for(words).symbol
    context.facts.forget()
    return context.facts.subject(symbol)


def _metrics(context: ToolContext, words: str) -> tuple[str, ...]:
    if (key := words.strip().casefold().replace(" ", "_")) in all_metrics():
        return (key,)
    reading = reading_of(words.replace("_", " "), context.facts)
    if len(reading.metrics) != 1 or reading.unread:
        raise InputError(f"“{words}” is no metric. These are: {', '.join(all_metrics())}.")
    return reading.metrics[0]


def _period(context: ToolContext, words: str) -> Period:
    reading = reading_of(words, context.facts)
    if reading.bad_dates:
        raise InputError(reading.bad_dates[0])
    if words.strip().casefold() in ("", "latest", "now"):
        return LATEST
    if len(reading.periods) != 1 or reading.unread:
        raise InputError(f"“{words}” is not one period. Write it like: since 3 June; last quarter; FY2023.")
    return reading.periods[0]


def get_fundamentals(
    context: ToolContext, symbol: str, annual: bool = False, periods: Annotated[int, Field(ge=1, le=8)] = 4
) -> str:
    """Revenue, profit and EPS for the last few fiscal quarters or years."""
    subject, keys = _subject(context, symbol), ("revenue", "operating_income", "net_income", "eps")
    fetch_for(context.facts, [subject], keys)
    last = Period(Frame.YEAR if annual else Frame.QUARTER)
    latest = context.facts.get("revenue", subject, last) or context.facts.get("net_income", subject, last)
    if not latest:
        return absence(kinds.FACTS, context.instrument(subject.symbol))
    spans = [shifted(latest.period, "year" if annual else "quarter", back) for back in range(periods)]
    found = (context.facts.get(key, subject, span) for span in spans for key in keys)
    return "\n".join(fact_line(context, fact) for fact in found if fact)
