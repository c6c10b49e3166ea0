"""Any declared metric, for any subjects and periods. Market data and statements are both answered here."""

from dataclasses import replace
from datetime import date, timedelta

from research.facts import Fact, Metric, NoFactError, Of, Timing, Unit
from research.facts.catalog import all_metrics
from research.facts.changes import change_between, derived, earlier
from research.facts.fetching import fetch_for
from research.language.periods import LATEST, Frame, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from research.language.tokens import stems
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.question import Question
from researchers.consult.specialists import comparison, passages, quarters, ratios, releases, series, sessions
from researchers.consult.specialists.meanings import asks_of_a_change, basis_of, metrics_meant, periods_meant
from researchers.consult.specialists.wording import period_of, tell_distance, tell_fact, tell_needed

# What a metric does by itself, by its key or the last word of it.
_DONE_BY = {
    "high": (Ask.WHEN, Ask.MOST),
    "low": (Ask.WHEN, Ask.LEAST),
    "drawdown": (Ask.WHEN, Ask.MOST, Ask.LEAST),
    "dividend_paid": (Ask.WHEN,),
    "dividends_due": (Ask.WHEN,),
    "volume": (Ask.AVERAGE, Ask.COUNT),
    "quantity": (Ask.COUNT,),
    "cost_per_share": (Ask.AVERAGE,),
    "risk_share": (Ask.RISK,),
    "volatility": (Ask.RISK,),
    "beta": (Ask.RISK,),
    "weight": (Ask.SECTORS,),
}


def gather(inquiry: Inquiry, found: Findings) -> None:
    subjects = inquiry.subjects
    asked = {subject: metrics_meant(inquiry, subject) for subject in subjects}
    keys = [metric.key for each in asked.values() for meant in each for metric in meant]
    fetch_for(inquiry.facts, subjects, keys)
    question = inquiry.question
    if question.has(Ask.CORRELATION) or (question.says("beta") and subjects[0].symbol):
        return series.tell_together(inquiry, found)
    if len(subjects) > 1:
        return comparison.compare(inquiry, asked, found)
    subject, metrics = subjects[0], asked[subjects[0]]
    is_fiscal = metrics[0][0].timing is Timing.FISCAL
    if question.has(Ask.SPLIT) and subject.symbol and not question.firm_metrics:
        is_announced = question.says("is", "will", "splitting") and releases.tell_announced(inquiry, ["split"], found)
        return found.uses(Ask.SPLIT, Ask.WHEN) if is_announced else series.tell_splits(inquiry, subject, found)
    if (
        not (is_fiscal and question.firm_metrics)
        and not subject.is_group
        and series.tell_series(inquiry, subject, found)
    ):
        return None
    if is_fiscal and (question.unread or any(each.part_of for each in metrics[0])):
        found.uses(Tag.UNREAD)
        if _tell_parts(inquiry, subject, metrics[0][0], found):
            return None
        if question.unread:
            return _in_place_of_a_figure(inquiry, subject, metrics[0][0], found)
    if ratios.tell_ratio(inquiry, subject, metrics, found):
        return None
    if inquiry.period.fiscal and not is_fiscal:
        found.lack("Prices go by calendar dates, not by the company's fiscal year.")
    if is_fiscal and quarters.tell_history(inquiry, subject, metrics, found):
        return None
    if question.says("authorize*", "authorise*", "announce*") and releases.tell_announced(inquiry, keys, found):
        return found.uses(Tag.METRIC, Tag.PERIOD)
    told = [fact for meant in metrics for fact in tell_metric(inquiry, subject, meant, found)]
    if inquiry.question.has(Ask.WHY):
        found.uses(Ask.WHY)
        found.caveats.append("The figures do not say why. Any passage below is the company's own account.")
        passages.quote_documents(inquiry, ["due to", "driven by"], found, metrics[0][0].label)
    if told and is_fiscal:
        quarters.add_table(inquiry, told, found)
    elif is_fiscal:
        typed = [each.text for each in inquiry.question.firm_metrics]
        passages.quote_documents(inquiry, [metrics[0][0].label, *typed], found)
        if not found.claims or inquiry.period.quarters or inquiry.period.ends_near:
            found.caveats, found.lacks = found.lacks, []  # The newest statement is the answer only for the latest.
        found.uses(Tag.PERIOD)
    if is_fiscal:
        releases.tell_announced(inquiry, keys, found)
    elif told and subject.symbol and not inquiry.question.is_ours:
        found.chart = sessions.price_chart(inquiry.facts, told[0])
    return None


def fact_for(inquiry: Inquiry, metric: Metric, subject: Subject, period: Period, found: Findings) -> Fact:
    """Raises NoFactError. Before a session has a price, "today" gets the last close, and the reader is told."""
    try:
        return inquiry.facts.require(metric.key, subject, period)
    except NoFactError:
        if later := _from_the_first_close(inquiry, metric, subject, period):
            found.lack(f"The desk's prices of {subject.name} start inside that period, so this runs from the first.")
            return later
        is_now = period.frame is Frame.LIVE or (period.end == inquiry.facts.today and period.frame is not Frame.EARLIER)
        starts_now = not period.start or (inquiry.facts.today - period.start).days < 4
        if not (is_now and starts_now and metric.timing is not Timing.FISCAL):
            raise
    fact = inquiry.facts.require(metric.key, subject, LATEST)
    found.lack("There is no price for that period yet, so this is the last session's.")
    return fact


def _from_the_first_close(inquiry: Inquiry, metric: Metric, subject: Subject, period: Period) -> Fact | None:
    instrument = inquiry.facts.instrument(subject.symbol)
    if not (instrument and period.start and period.end and metric.is_change and metric.of is Of.COMPANY):
        return None
    days = inquiry.facts.history(instrument, date.min).days
    if not days or not period.start <= days[0] < period.end:
        return None
    return inquiry.facts.get(metric.key, subject, Period.between(days[0] + timedelta(days=1), period.end))


def tell_metric(inquiry: Inquiry, subject: Subject, meant: list[Metric], found: Findings) -> list[Fact]:
    """Each metric that the words can mean, for each period. Where none has a value, the first says why."""
    facts, told, reasons = inquiry.facts, list[Fact](), dict[Period, str]()
    question = inquiry.question
    for metric in meant:
        own: list[Fact] = []
        for period in periods_meant(inquiry, metric):
            try:
                fact = _reading_meant(inquiry, fact_for(inquiry, metric, subject, period, found), period)
            except NoFactError as error:
                reasons.setdefault(period, str(error))
            else:
                own += [fact] * (fact not in own)
                reasons[period] = ""
        is_a_pair = len(own) == 2 and not metric.is_change
        change_leads = asks_of_a_change(question) or question.has(Ask.COMPARE)
        in_order = sorted(own, key=lambda each: each.period.end or facts.today)
        if is_a_pair and change_leads:
            _tell_change(in_order[0], in_order[1], found)
        for fact in own:
            _tell(inquiry, fact, found)
            if not told or metric is told[0].metric:
                found.covers(period_of(fact))
            told.append(fact)
        if is_a_pair and not change_leads:
            _tell_change(in_order[0], in_order[1], found)
    found.reads((told[0].metric if told else meant[0]).label)
    for reason in filter(None, reasons.values()):
        found.lack(reason)
    return told


def _reading_meant(inquiry: Inquiry, fact: Fact, period: Period) -> Fact:
    """A high is by the closes and a dividend the last one, unless the words say otherwise."""
    question, key = inquiry.question, fact.metric.key
    if key.endswith(("high", "low")) and question.says("intraday", "intra"):
        others = inquiry.facts.readings(key, fact.subject, period)
        return next((each for each in others if each.note.startswith("in the session")), fact)
    if key == "dividend_paid" and question.says("next", "upcoming", "coming"):
        if (last := inquiry.facts.readings(key, fact.subject, period)[-1]) == fact:
            raise NoFactError(f"The desk knows of no announced dividend of {fact.subject.name} that is still to come.")
        return last
    return fact


def _tell(inquiry: Inquiry, fact: Fact, found: Findings) -> None:
    """With whatever the question wants done to it."""
    question, facts, metric, basis = inquiry.question, inquiry.facts, fact.metric, basis_of(inquiry.question)
    is_a_level = metric.unit is Unit.PRICE and metric.timing is not Timing.FISCAL and not metric.is_change
    is_a_mark = is_a_level and metric.key not in ("close", "open", "start_close", "dividend_paid")
    if is_a_mark and question.has(Ask.NEEDED, Ask.BREAKEVEN):
        tell_needed(found, facts, fact)
    elif is_a_mark and (question.has(Ask.DISTANCE, Ask.COMPARE, Ask.IN_PERCENT) or question.direction):
        tell_distance(found, facts, fact)
    is_by_amount = question.has(Ask.IN_MONEY) and (asks_of_a_change(question) or question.has(Ask.COMPARE))
    if is_by_amount and metric.timing is Timing.FISCAL and (before := earlier(facts, fact, basis)):
        _tell_change(before, fact, found)
    if metric.key == "market_value" and question.direction and (start := _at_the_start(inquiry, fact)):
        _tell_change(start, fact, found)
    if metric.key in ("change", "total_return") and question.has(Ask.BOUGHT):
        _tell_stake(inquiry, fact, found)
    tell_fact(found, facts, fact, basis)
    if is_a_mark and not question.periods and not question.says("range") and len(question.metrics) < 2:
        tell_distance(found, facts, fact)
    found.uses(*_DONE_BY.get(metric.key.split("_")[-1], ()), *_DONE_BY.get(metric.key, ()))
    found.uses(*[Ask.SHARE_OF] * (fact.unit in (Unit.RATIO, Unit.POINTS)), *[Ask.TOGETHER] * (not fact.subject.symbol))


def _at_the_start(inquiry: Inquiry, level: Fact) -> Fact | None:
    """At the close before the period that is asked about, or before the last session."""
    instrument, first = inquiry.facts.instrument(level.subject.symbol), inquiry.period.start or level.period.end
    if not (instrument and first):
        return None
    eve = instrument.calendar.shift(instrument.calendar.first_after(first - timedelta(days=1)), -1)
    return inquiry.facts.get(level.metric.key, level.subject, Period.on(eve))


def _tell_stake(inquiry: Inquiry, change: Fact, found: Findings) -> None:
    found.uses(Ask.BOUGHT, Ask.SUPPOSE)
    start = inquiry.facts.get("start_close", change.subject, change.period)
    for size in inquiry.question.tagged(Tag.FIGURE)[:1] if start else ():
        if start and not size.value.percent:
            amount = size.value.value * (start.value if inquiry.question.says("shares") else 1)
            put, worth = (derived("stake", amount * each, Unit.MONEY, (start,)) for each in (1, 1 + change.value))
            gain = derived("gain", worth.value - amount, Unit.MONEY, (start,), is_change=True)
            found.tell(f"{put.shown} put in then would be worth {worth.shown}, or {gain.shown}.", put, worth, gain)
            found.uses(Tag.FIGURE, Tag.METRIC)


def _tell_change(before: Fact, after: Fact, found: Findings) -> None:
    if changes := change_between(before, after, ""):
        sizes = ", or ".join(each.shown for each in changes)
        span = f"From {period_of(before)} to {period_of(after)}"
        found.tell(f"{span} the change in {after.what} is {sizes}.", before, after, *changes)


def _tell_parts(inquiry: Inquiry, subject: Subject, metric: Metric, found: Findings) -> bool:
    """The segments that the unread words name, or all of them."""
    facts, wanted = inquiry.facts, set(stems(" ".join(each.text for each in inquiry.question.unread)))
    wanted -= set(stems("segment division business unit"))
    split = [each for each in all_metrics().values() if each.part_of and metric.key in (each.key, each.part_of)]
    every = [
        fact
        for each in split
        for period in periods_meant(inquiry, each)
        for fact in _parts(inquiry, each, subject, period)
    ]
    # "Auto" is Automotive.
    fitting = [each for each in every if all(f" {word}" in f" {' '.join(stems(each.part))}" for word in wanted)]
    exact = [each for each in fitting if wanted == set(stems(each.part))]
    if fitting and wanted and not exact and _is_a_name_of_its_own(inquiry.question, fitting):
        return False
    for fact in exact or fitting:
        if inquiry.question.has(Ask.SHARE_OF):
            ratios.tell_against(fact, facts.require(fact.metric.part_of, subject, fact.period), found)
        tell_fact(found, facts, fact, basis_of(inquiry.question))
        found.reads(fact.what if wanted else f"{metric.label} by segment")
        found.covers(period_of(fact))
    return bool(fitting)


def _is_a_name_of_its_own(question: Question, parts: list[Fact]) -> bool:
    """ "Microsoft Cloud" is not Intelligent Cloud, though "Google Cloud" is a segment and "Google's cloud" that one."""
    first, name = question.unread[0], question.named[0]
    is_joined = first.start == name.end + 1 and not any(each.part.casefold().startswith(first.word) for each in parts)
    return is_joined and not any(name.text.casefold() in each.part.casefold() for each in parts)


def _parts(inquiry: Inquiry, metric: Metric, subject: Subject, period: Period) -> list[Fact]:
    readings = inquiry.facts.readings(metric.key, subject, period)
    return [each for each in readings if each.when == readings[0].when]


def _in_place_of_a_figure(inquiry: Inquiry, subject: Subject, metric: Metric, found: Findings) -> None:
    """A word that narrows a metric makes it another one, so the whole company's figure is never the answer."""
    narrowing = " ".join(each.text for each in inquiry.question.unread)
    found.caveats.append(
        f"The desk has no figure for “{narrowing}” with {metric.label}. What follows is not that figure."
    )
    found.reads(f"{metric.label} ({narrowing})")
    passages.quote_documents(inquiry, [narrowing], found, metric.label)
    whole = inquiry.facts.get(metric.key, subject, periods_meant(inquiry, metric)[0])
    if whole and inquiry.question.metrics:
        tell_fact(found, inquiry.facts, replace(whole, note="the whole company, as filed"))
