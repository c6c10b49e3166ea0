"""A company's figures over its quarters or years: the table, the chart and the trend."""

from datetime import date
from decimal import Decimal

from research.companies.line_items import BALANCE
from research.core import words
from research.core.charts import bar_chart
from research.facts import Fact, Facts, Metric, Timing, Unit
from research.facts.changes import change_between, derived, growth, shifted
from research.language.periods import Frame, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Grid, Inquiry, whose
from researchers.consult.specialists.meanings import declared, statement_asked
from researchers.consult.specialists.wording import period_of, tell_fact

USUAL, MOST = 5, 12


def series_to(facts: Facts, last: Fact, count: int) -> list[Fact]:
    """Oldest first."""
    unit = "year" if last.period.frame is Frame.YEAR else "quarter"
    before = (facts.get(last.metric.key, last.subject, shifted(last.period, unit, back)) for back in range(1, count))
    return [*reversed(list(filter(None, before))), last]


def add_table(inquiry: Inquiry, told: list[Fact], found: Findings) -> None:
    last = max(told, key=lambda each: (each.metric is told[0].metric, each.period.end or inquiry.facts.today))
    if last.period.frame is not Frame.TRAILING and last.period.ends_near:
        metrics = [each.metric for each in told if each.metric.timing is Timing.FISCAL]
        _tabulate(inquiry, series_to(inquiry.facts, last, USUAL), metrics, found)


def tell_history(inquiry: Inquiry, subject: Subject, asked: list[list[Metric]], found: Findings) -> bool:
    """For a question about a run of periods. False if it is about one."""
    question, facts, period = inquiry.question, inquiry.facts, inquiry.period
    is_counted = period.frame is Frame.TRAILING and period.count > 1 and period.unit in ("year", "quarter")
    is_a_range = (
        period.frame in (Frame.DAYS, Frame.TO_DATE)
        and period.unit != "month"
        and not (period.frame is Frame.TO_DATE and period.unit)
    )
    is_of_one_year = period.frame is Frame.YEAR and len(question.periods) == 1
    is_by_quarter = is_of_one_year and question.says("quarterly", "quarters")
    if not (is_counted or is_a_range or is_by_quarter or question.has(Ask.HISTORY, Ask.MOST, Ask.LEAST, Ask.AVERAGE)):
        return False
    by_year = (
        (period.unit == "year" and not (period.year and is_of_one_year))
        or (question.says("year") and not question.periods)
        or question.says("annual*", "cagr")
        or (period.frame is Frame.TO_DATE and not question.says("quarter", "quarterly"))
    )
    metrics = [metric for meant in asked for metric in meant if metric.timing is Timing.FISCAL]
    latest = (
        facts.get(
            each.key,
            subject,
            Period(Frame.YEAR if by_year and not question.says("quarter", "quarterly") else Frame.QUARTER),
        )
        for each in metrics
    )
    if not (lasts := list(filter(None, latest))):
        return False
    count = period.count * (4 if period.unit == "year" and lasts[0].period.frame is Frame.QUARTER else 1)
    for place, last in enumerate(lasts):
        series = series_to(facts, last, min(count, MOST) if is_counted else MOST if period.start else 8)
        if period.year and is_of_one_year and period.fiscal is not False:
            named = (Period(Frame.QUARTER, year=period.year, quarters=(n,), fiscal=True) for n in (1, 2, 3, 4))
            series = list(filter(None, (facts.get(last.metric.key, subject, each) for each in named)))
        elif is_a_range or (period.year and period.start):
            series = [
                each
                for each in series
                if each.period.end and period.start and period.end and period.start <= each.period.end <= period.end
            ]
        if not series:
            return False
        _tell_trend(inquiry, series, found)
        if not place:
            found.covers(" to ".join(dict.fromkeys(map(period_of, (series[0], series[-1])))))
            _tabulate(inquiry, series, metrics, found)
        found.reads(last.what)
    if is_counted and len(found.grids[0].headings) <= count:
        found.lack(f"The desk has only {len(found.grids[0].headings) - 1} of the {count} periods asked for.")
    return True


def _tell_trend(inquiry: Inquiry, series: list[Fact], found: Findings) -> None:
    question, first, last = inquiry.question, series[0], series[-1]
    name = f"{whose(last.subject)} {last.what}"
    found.uses(Ask.MOST, Ask.LEAST, Ask.AVERAGE, Ask.WHEN)
    total, span = sum((each.value for each in series), Decimal(0)), f"from {period_of(first)} to {period_of(last)}"
    is_a_flow = last.unit in (Unit.MONEY, Unit.PRICE) and last.metric.key not in BALANCE
    is_of_a_run = question.has(Ask.HISTORY, Ask.MOST, Ask.LEAST) or question.tagged(Tag.DIRECTION)
    if question.has(Ask.AVERAGE):
        mean = derived("average", total / len(series), last.unit, tuple(series))
        found.tell(f"{name} averaged {mean.shown} over the {len(series)} periods {span}.", mean)
    elif is_a_flow and len(series) > 1 and not is_of_a_run:
        whole = derived("total", total, last.unit, tuple(series))
        found.tell(f"{name} {span} adds up to {whole.shown}.", whole)
        found.uses(Ask.TOGETHER)
    if question.has(Ask.MOST, Ask.LEAST):
        pick, end = (min, "lowest") if question.has(Ask.LEAST) else (max, "highest")
        extreme = pick(series, key=lambda each: each.value)
        found.tell(f"Of these periods, {name} was {end} in {period_of(extreme)}, at {extreme.shown}.", extreme)
    if len(series) > 1:
        change = next(iter(change_between(first, last, "")), None)
        text = f"{name} was {first.shown} in {period_of(first)} and {last.shown} in {period_of(last)}"
        found.tell(text + (f", a change of {change.shown}." if change else "."), first, last)
    years = round(((last.period.end or date.min) - (first.period.end or date.min)).days / 365)
    if last.period.frame is Frame.YEAR and last.unit is not Unit.RATIO and years > 1 and first.value > 0 < last.value:
        rate = (last.value / first.value) ** (Decimal(1) / years) - 1
        found.tell(f"That compounds to {words.change(rate)} a year over {years} years.", first, last)
    tell_fact(found, inquiry.facts, last)


def _tabulate(inquiry: Inquiry, series: list[Fact], metrics: list[Metric], found: Findings) -> None:
    facts, last = inquiry.facts, series[-1]
    rows = []
    for metric in dict.fromkeys([*metrics, *declared(*statement_asked(inquiry.question))]):
        cells = [facts.get(metric.key, last.subject, each.period) for each in series]
        if any(cells):
            rows.append([metric.label[0].upper() + metric.label[1:], *(each.shown if each else "–" for each in cells)])
    changes = [growth(facts, each) for each in series]
    if len(rows) == 1 and any(changes):
        rows.append(["On the year", *(each.shown if each else "–" for each in changes)])
    labels = [period_of(each) for each in series]
    refs = [[], *(found.refs_of(each)[:1] for each in series)]
    found.grids.append(Grid(f"{last.subject.name}: reported figures", ["", *labels], rows, refs))
    if len(series) > 2:
        scale = 100 if last.unit is Unit.RATIO else 1
        shown = {each.value * scale: each.shown for each in series}
        title = f"{whose(last.subject)} {last.what}, {labels[0]} to {labels[-1]}"
        found.chart = bar_chart(
            title, labels, [each.value * scale for each in series], lambda value: shown[Decimal(value)]
        )
