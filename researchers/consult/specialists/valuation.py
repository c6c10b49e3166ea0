"""Valuation: a multiple against the name's own history and its peers, with what analysts say."""

from dataclasses import replace
from datetime import timedelta
from statistics import median

from research.companies.sectors import UNCLASSIFIED, classify
from research.core import words
from research.core.charts import Series, line_chart
from research.facts import Fact, NoFactError
from research.facts.fetching import fetch_for
from research.language.periods import Frame, Period
from research.language.subjects import Subject
from research.market.models import Instrument
from research.sync import kinds
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Grid, Inquiry, whose
from researchers.consult.specialists import analysts, comparison, figures
from researchers.consult.specialists.meanings import declared
from researchers.consult.specialists.wording import period_of, tell_fact

MULTIPLE = "price_to_earnings"
QUARTERS_BACK, MOST_PEERS = 8, 6
_OTHER_MULTIPLES = ("price_to_sales", "price_to_book", "free_cash_flow_yield")


def gather(inquiry: Inquiry, found: Findings) -> None:
    question = inquiry.question
    subjects = inquiry.listings or [inquiry.facts.subject(each) for each in inquiry.members[: MOST_PEERS * 2]]
    named = [meant[0] for meant in question.metrics if question.firm_metrics and meant[0].key != "close"]
    of_analysts = question.has(Ask.RATINGS, Ask.FIRM) or any(Agent.of(each) is Agent.VALUATION for each in named)
    of_multiples = question.has(Ask.VALUATION) or not of_analysts
    inquiry.fetch(kinds.PROFILE)
    fetch_for(inquiry.facts, subjects, [MULTIPLE] * of_multiples + ["mean_target", *(each.key for each in named)])
    if len(subjects) > 1 and not question.has(Ask.FIRM):
        keys = [each.key for each in named] or [MULTIPLE] * of_multiples + ["to_mean_target"]
        return comparison.compare(inquiry, {each: [declared(key) for key in keys] for each in subjects}, found)
    for subject in subjects:
        for metric in named:
            if metric.key != MULTIPLE and Agent.of(metric) is not Agent.VALUATION:
                figures.tell_metric(inquiry, subject, [metric], found)
        if of_multiples:
            _tell_multiple(inquiry, subject, found)
        analysts.tell_analysts(inquiry, subject, found)
    if question.has(Ask.VALUATION) and found.claims:
        found.lack("These are facts that bear on its price, and no view on whether to own it.")
    return None


def bearing_on_an_opinion(inquiry: Inquiry, found: Findings) -> None:
    """What someone who asks for advice would want before deciding for themselves."""
    facts, subjects = inquiry.facts, inquiry.listings[:2]
    fetch_for(facts, subjects, [MULTIPLE, "mean_target"])
    for subject in subjects:
        asked = [
            *((key, Period()) for key in ("close", MULTIPLE, "mean_target", "weight", "return_on_cost")),
            ("change", comparison.year_to_date(facts)),
            ("revenue", Period(Frame.QUARTER)),
        ]
        for fact in filter(None, (facts.get(key, subject, period) for key, period in asked)):
            tell_fact(found, facts, fact)
    found.reads("a request for an opinion")


def _tell_multiple(inquiry: Inquiry, subject: Subject, found: Findings) -> None:
    facts = inquiry.facts
    found.reads("P/E against its history and its peers")
    try:
        now = facts.require(MULTIPLE, subject, inquiry.period)
    except NoFactError as error:
        return found.caveats.append(f"The desk cannot give {whose(subject)} P/E. {error}")
    tell_fact(found, facts, now)
    found.covers(period_of(now))
    days = [now.known_at.date() - timedelta(weeks=13 * back) for back in range(QUARTERS_BACK, 0, -1)]
    if len(past := {day: fact for day in days if (fact := facts.get(MULTIPLE, subject, Period.on(day)))}) > 2:
        ordered = sorted(past.values(), key=lambda each: each.value)
        middle = replace(now, value=median(each.value for each in ordered))
        found.tell(
            f"That is {'above' if now.value > middle.value else 'below'} its own median of {middle.shown}, "
            f"taken once a quarter since {words.day(min(past), year=True)}. "
            f"The range was {ordered[0].shown} to {ordered[-1].shown}.",
            now,
        )
        path = Series("P/E", [each.value for each in (*past.values(), now)])
        found.chart = line_chart(
            f"{whose(subject)} P/E", [*past, now.known_at.date()], [path], lambda each: f"{each:.1f}x"
        )
    _tell_peers(inquiry, now, found)
    found.uses(Ask.AVERAGE)
    if others := list(filter(None, (facts.get(key, subject, inquiry.period) for key in _OTHER_MULTIPLES))):
        found.tell(f"Its {words.listed(f'{each.what} is about {each.shown}' for each in others)}.", *others)
    return None


def _tell_peers(inquiry: Inquiry, own: Fact, found: Findings) -> None:
    """Peers are the names on this desk in the same industry or, failing that, the same sector."""
    facts = inquiry.facts
    classes = classify(
        Instrument.objects.filter(profile__isnull=False) | Instrument.objects.filter(symbol=own.subject.symbol)
    )
    its = classes.pop(own.subject.symbol)
    for trade in dict.fromkeys(each for each in (its.industry, its.sector) if each != UNCLASSIFIED):
        alike = [facts.subject(symbol) for symbol, each in classes.items() if trade in (each.industry, each.sector)]
        fetch_for(facts, alike[:MOST_PEERS], [MULTIPLE])
        if peers := list(filter(None, (facts.get(MULTIPLE, each, inquiry.period) for each in alike[:MOST_PEERS]))):
            middle = replace(own, value=median(each.value for each in peers))
            names = words.listed(each.subject.symbol for each in peers)
            found.tell(f"The median of its peers on this desk in {trade} ({names}) is {middle.shown}.", own)
            rows = [[each.subject.name, each.shown] for each in sorted([own, *peers], key=lambda each: each.value)]
            found.grids.append(Grid(trade, ["", "P/E"], rows))
            return
    found.lack("No other name on this desk in its sector has a P/E, so there are no peers to compare.")
