"""Several subjects side by side: who leads, a table and a chart."""

from collections.abc import Sequence
from decimal import Decimal

from research.core import words
from research.core.charts import Chart, Series, bar_chart, line_chart
from research.facts import Fact, Facts, Metric, NoFactError, Timing, Unit
from research.facts.changes import derived, growth
from research.language.periods import LATEST, Frame, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Grid, Inquiry
from researchers.consult.question import Question
from researchers.consult.specialists.meanings import basis_of, declared, periods_meant
from researchers.consult.specialists.sessions import path_of
from researchers.consult.specialists.wording import during, period_of, tell_fact

_GAPS = {Unit.RATIO: Unit.POINTS}
_COMPARATIVES = frozenset("higher lower better worse stronger weaker cheaper richer ahead lighter".split())


def year_to_date(facts: Facts) -> Period:
    return Period(Frame.TO_DATE, facts.today.replace(month=1, day=1), facts.today, unit="year")


def compare(inquiry: Inquiry, asked: dict[Subject, list[list[Metric]]], found: Findings) -> None:
    facts, subjects, question = inquiry.facts, list(asked), inquiry.question
    has_the_book = any(each.is_book for each in subjects)
    columns: dict[Subject, list[Fact]] = {each: [] for each in subjects}
    rows = []
    for place in range(min(map(len, asked.values()))):
        metrics = {subject: meant[place][0] for subject, meant in asked.items()}
        if has_the_book and metrics[next(each for each in subjects if each.is_book)].is_change:
            # A book's return includes its dividends, so its rivals' must too.
            metrics = {
                each: declared("return" if each.is_book or each.is_group else "total_return")[0] for each in subjects
            }
        first = metrics[subjects[0]]
        periods = periods_meant(inquiry, first)
        if periods == [LATEST] and first.timing is Timing.OVER and first.is_change and first.key != "gain":
            periods = [year_to_date(facts)]
            found.lack("No period was given, so this is the year to date.")
        elif periods == [LATEST] and first.timing is Timing.FISCAL:
            periods = (
                [Period(Frame.QUARTER)]
                if all(facts.get(first.key, each, Period(Frame.QUARTER)) for each in subjects)
                else [Period(Frame.YEAR)]
            )
        for period in periods:
            row = _row(facts, metrics, period, found)
            if not row:
                continue
            grown = [growth(facts, each, basis_of(question)) for each in row] if first.timing is Timing.FISCAL else []
            is_of_growth = question.says("faster", "fastest", "slower", "change*") or any(
                each.word not in _COMPARATIVES for each in question.tagged(Tag.DIRECTION)
            )
            _tell_outcome(question, list(filter(None, grown)) if grown and all(grown) and is_of_growth else row, found)
            for fact in row:
                tell_fact(found, facts, fact, basis_of(question))
                columns[fact.subject].append(fact)
            found.reads(first.label)
            found.covers(period_of(row[0]))
            found.chart = found.chart or _growth_chart(facts, row) or bars_of(row)
            by_subject = {each.subject: each for each in row}
            label = first.label[0].upper() + first.label[1:]
            rows.append([label, *(by_subject[each].shown if each in by_subject else "–" for each in subjects)])
            rows.append(["Period", *(period_of(by_subject[each]) if each in by_subject else "–" for each in subjects)])
    if rows:
        refs = [[], *(found.refs_of(*columns[each])[:2] for each in subjects)]
        found.grids.append(Grid("Side by side", ["", *(each.name for each in subjects)], rows, refs))


def _row(facts: Facts, metrics: dict[Subject, Metric], period: Period, found: Findings) -> list[Fact]:
    row = []
    for subject, metric in metrics.items():
        try:
            is_unpriced = period == Period.on(facts.today) and not facts.get(metric.key, subject, period)
            row.append(facts.require(metric.key, subject, LATEST if is_unpriced else period))
            if is_unpriced:
                found.lack("There is no price for today yet, so this is the last session's.")
        except NoFactError as error:
            found.caveats.append(str(error))
    ends = [each.period.end for each in row if each.metric.timing is Timing.FISCAL and each.period.end]
    if ends and (max(ends) - min(ends)).days > 10:
        found.lack("Their fiscal periods end on different dates.")
    return row


def _tell_outcome(question: Question, row: list[Fact], found: Findings) -> None:
    """Their sum, where that is asked for or they are parts of the book, and who leads by how much."""
    if len(row) < 2 or len({(each.unit, each.currency) for each in row}) > 1:
        return None
    metric, is_ranked = row[0].metric, question.has(Ask.COMPARE, Ask.WHICH, Ask.MOST, Ask.LEAST) or question.says("or")
    adds_up = metric.adds_up or (row[0].unit is Unit.MONEY and question.has(Ask.TOGETHER))
    if adds_up and (question.has(Ask.TOGETHER) or not is_ranked) and not any(each.subject.is_book for each in row):
        total = derived(
            metric.label,
            sum((each.value for each in row), Decimal(0)),
            row[0].unit,
            tuple(row),
            is_change=metric.is_change,
        )
        names = words.listed(each.subject.name for each in row)
        found.tell(f"Together, the {metric.label} of {names} {during(row[0])} was {total.shown}.", total)
        return found.uses(Ask.TOGETHER, Ask.SHARE_OF)
    if metric.key == "close" and not question.has(Ask.WHICH):
        return None
    is_least = question.has(Ask.LEAST) or question.says(
        "lower", "cheaper", "smaller", "worse", "weaker", "less", "slower"
    )
    is_a_fall = any(each.value < 0 and each.word not in _COMPARATIVES for each in question.tagged(Tag.DIRECTION))
    is_least = (is_a_fall and not question.says("less", "least")) or (is_least and not is_a_fall)
    ranked = sorted(row, key=lambda each: each.value, reverse=not is_least)
    one, other = ranked[:2] if len(row) > 2 or question.has(Ask.WHICH) or question.says("or", "who") else row
    gap = derived("gap", abs(one.value - other.value), _GAPS.get(one.unit, one.unit), (one, other))
    found.uses(Ask.MOST, Ask.LEAST)
    if len(row) == 2 and metric.is_change and one.unit is Unit.RATIO and metric.timing is Timing.OVER:
        lead = words.lead(one.value - other.value)
        relation = {"level": "level with"}.get(lead, f"{lead} of" if one.value > other.value else lead)
        text = f"{one.subject.name} is {relation} {other.subject.name} {during(one)}"
    else:
        one, other = ranked[:2]
        end = ("lowe" if is_least else "highe") + ("r" if len(row) == 2 else "st")
        text = f"{one.subject.name} has the {end} {one.what}, by {gap.shown}"
    against = f"{one.shown} against {other.shown}" + f" for {other.subject.name}" * (other.subject.name not in text)
    return found.tell(f"{text}: {against}.", one, other, gap)


def bars_of(row: Sequence[Fact]) -> Chart | None:
    if len(row) < 2 or len({(each.unit, each.currency) for each in row}) > 1:
        return None
    scale = 100 if row[0].unit in (Unit.RATIO, Unit.POINTS) else 1
    shown = {each.value * scale: each.shown for each in row}
    labels = [each.subject.symbol or each.subject.name for each in row]
    title = row[0].what[0].upper() + row[0].what[1:]
    if chart := bar_chart(title, labels, [each.value * scale for each in row], lambda value: shown[Decimal(value)]):
        chart.y_title = title + ", %" * (scale == 100)
    return chart


def _growth_chart(facts: Facts, row: list[Fact]) -> Chart | None:
    """Two subjects' paths, each from 100."""
    period = row[0].period
    is_a_path = all(
        each.metric.key in ("change", "return", "total_return") and not each.subject.is_group for each in row
    )
    if len(row) != 2 or not is_a_path or period.frame is not Frame.DAYS:
        return None
    paths = [path_of(facts, each.subject, period) for each in row]
    if not (days := sorted(set(paths[0]) & set(paths[1]))):
        return None
    series = [
        Series(fact.subject.name, [100 * path[day] / path[days[0]] for day in days], style)
        for fact, path, style in zip(row, paths, ("main", "faint"), strict=True)
    ]
    if chart := line_chart("Both, rebased to 100", days, series, lambda value: f"{value:.1f}"):
        chart.y_title = "Rebased to 100"
    return chart
