"""Headline figures, charts and tables, drawn from facts of the period asked about. A writer only chooses by key."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from research.core import words
from research.core.charts import Number, Series, bar_chart, line_chart
from research.facts import Fact, Facts, Timing, Unit
from research.facts.changes import growth
from research.language.periods import LATEST, Period
from research.market.models import Instrument
from research.reports.report import KeyFigure, Plot, Table
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.specialists import ranking
from researchers.consult.specialists.meanings import declared
from researchers.deep.models import Study
from researchers.deep.scope import StudyScope, last_of, scope_of
from researchers.deep.series import period_name, series_to
from researchers.deep.spans import Timespan, span_of
from researchers.engine.tools.context import ToolContext

USUAL_METRICS = ("revenue", "gross_margin", "operating_margin", "eps", "close", "price_to_earnings")
COMPARED, HOLDINGS = "compared", "holdings"
_TABLE_PERIODS, _TABLE_COLUMNS, _LEAST_DAYS = 6, 4, 30
_MISSING = "–"


@dataclass
class Exhibits:
    """By keys such as NVDA.revenue."""

    figures: dict[str, KeyFigure] = field(default_factory=dict)
    displays: dict[str, Plot | Table] = field(default_factory=dict)


def exhibits_of(study: Study) -> Exhibits:
    context, companies = study.context(), study.companies()
    facts = context.facts
    asked = scope_of(study.query, facts, companies)
    period = next(iter(asked.periods), LATEST)
    exhibits, keys = Exhibits(), list(dict.fromkeys([*asked.metrics, *USUAL_METRICS]))
    drawn: dict[str, Plot | Table | None] = {}
    for company in companies:
        found = [fact for key in keys if (fact := facts.get(key, company.symbol, last_of(period)))]
        for fact in found:
            if sources := fact.citations():
                label = f"{fact.subject.name}: {fact.what}" if len(companies) > 1 else capital(fact.what)
                figure = KeyFigure(label=label, value=fact.shown, note=_note(facts, fact), source=sources[0])
                exhibits.figures[f"{company}.{fact.metric.key}"] = figure
        filed = [series_to(facts, fact) for fact in found if fact.metric.timing is Timing.FISCAL]
        drawn |= {f"{company}.{series[-1].metric.key}": _bars(series) for series in filed}
        drawn[f"{company}.periods"] = _periods(filed[:_TABLE_COLUMNS])
        drawn[f"{company}.closes"] = _closes(facts, company, span_of(period, facts, company.symbol))
    drawn[COMPARED] = _compared(facts, companies, keys, last_of(period))
    drawn[HOLDINGS] = _holdings(context, asked)
    exhibits.displays = {key: each for key, each in drawn.items() if each}
    return exhibits


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _note(facts: Facts, fact: Fact) -> str:
    change = growth(facts, fact) if fact.metric.timing is Timing.FISCAL else None
    return "; ".join(filter(None, [period_name(fact), f"{change.shown} on the year" if change else "", fact.note]))


def _bars(series: list[Fact]) -> Plot | None:
    last = series[-1]

    def shown(value: Number) -> str:
        return replace(last, value=Decimal(str(value))).shown

    title = f"{last.subject.name}: {last.what}, {period_name(series[0])} to {period_name(last)}"
    labels = [period_name(each).replace("FY20", "FY") for each in series]
    if len(series) < 2 or not (chart := bar_chart(title, labels, [each.value for each in series], shown)):
        return None
    chart.y_title = "Per cent" if last.unit is Unit.RATIO else last.currency
    return Plot(chart=chart, caption=title, note=_filed_note(series))


def _periods(columns: list[list[Fact]]) -> Table | None:
    if not columns or len(periods := columns[0][-_TABLE_PERIODS:]) < 2:
        return None
    cells = [{each.when: each.shown for each in column} for column in columns]
    return Table(
        caption=f"{periods[-1].subject.name}, period by period",
        headings=["Period", *(capital(column[-1].what) for column in columns)],
        rows=[[period_name(each), *(column.get(each.when, _MISSING) for column in cells)] for each in periods[::-1]],
        note=_filed_note([each for column in columns for each in column[-_TABLE_PERIODS:]]),
    )


def _compared(facts: Facts, companies: list[Instrument], keys: list[str], period: Period) -> Table | None:
    found = [[facts.get(key, each.symbol, period) for each in companies] for key in keys if key != "close"]
    rows = [
        [capital(known[0].what), *(f"{each.shown} ({period_name(each)})" if each else _MISSING for each in row)]
        for row in found
        if len(known := [each for each in row if each]) > 1
    ]
    if not rows:
        return None
    return Table(
        caption="Side by side",
        headings=["", *(facts.subject(each.symbol).name for each in companies)],
        rows=rows,
        note="Each company's own periods, which need not end on the same day.",
    )


def _holdings(context: ToolContext, asked: StudyScope) -> Table | None:
    if not asked.holding or asked.holding.symbol or not context.book:
        return None
    keys = ("gain", "return", "weight") if asked.periods else ("risk_share", "weight", "beta")
    found = Findings(context.evidence)
    ranking.add_table(Inquiry(asked.question, [asked.holding], context), declared(*keys), found)
    return next((Table(caption=x.caption, headings=x.headings, rows=x.rows, note=x.note) for x in found.grids), None)


def _closes(facts: Facts, company: Instrument, span: Timespan | None) -> Plot | None:
    """Over the period, with enough days before a short one to show where it started from."""
    span = span or Timespan.last(365, facts.today)
    first = Timespan.last(max((span.end - span.start).days + 4, _LEAST_DAYS), min(span.end, facts.today)).start
    history = facts.history(company, first)
    closes = {day: close for day, close in zip(history.days, history.closes, strict=True) if first <= day <= span.end}
    title, series = f"{facts.subject(company.symbol).name}: daily closes", [Series("Close", list(closes.values()))]
    if not (chart := line_chart(title, list(closes), series, lambda at: words.price(Decimal(at), company.currency))):
        return None
    chart.y_title = company.currency
    return Plot(chart=chart, caption=title, note="Adjusted for splits, not for dividends.")


def _filed_note(filed: list[Fact]) -> str:
    derived = list(dict.fromkeys(period_name(each) for each in filed if "derived" in each.note))
    how = f" Some figures of {words.listed(derived, 4)} are the year to date less the earlier quarters."
    return "From the company's filings." + how * bool(derived)
