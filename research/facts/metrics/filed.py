"""The lines of a company's statements, and the margins and ratios between them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial
from operator import attrgetter

from research.companies.line_items import BALANCE, FORMULAS, LINES, UNITS
from research.companies.results import results_after
from research.companies.statements import LABELS, Reported, Statements, Withheld, total_of
from research.core import words
from research.core.clock import end_of
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Timing, Unit
from research.facts.fiscal import periods_meant
from research.facts.known import Facts, Query
from research.facts.sources import figure_citation
from research.language.periods import Frame, Period
from research.market.models import Instrument

_UNITS = {"money": Unit.MONEY, "per_share": Unit.PRICE, "percent": Unit.RATIO, "times": Unit.TIMES}
# Besides its label, which always names it.
_WORDS = {
    "revenue": "revenue, rev, sales, net|total sales|revenue, turnover, top line, topline, "
    "brought|bring|brings|took|pulled|raked in",
    "cost_of_revenue": "cogs, cost of goods sold?, cost of sales",
    "research": "r&d, r&d expense|spend|spending|budget|bill|cost, research, research and development expense|spending",
    "selling": "sg&a, sg&a expense, sga",
    "operating_expenses": "opex, expense, operating cost|expense, costs",
    "operating_income": "operating profit|loss|earnings|result, ebit, income|profit from operations",
    "interest": "interest cost|bill",
    "interest_income": "interest earned",
    "intangibles": "intangible, intangible assets",
    "securities": "marketable securities",
    "marketing": "marketing, marketing expense|spend|spending",
    "net_interest_income": "nii",
    "pretax_income": "pretax income|profit|earnings, pre tax income|profit|earnings, profit before tax, pbt",
    "tax": "tax, taxes, income? tax expense|bill|charge",
    "net_income": "net profit|earnings|loss|result, profit, income, earnings, earned, earn, made, bottom line, pat, "
    "netted|netting, after tax, after tax profit|income, profit after tax",
    "basic_eps": "basic earnings per share",
    "eps": "eps, diluted? earnings|profit|loss|income per|a diluted? share, net income|loss per diluted? share, "
    "per share earnings|profit, earnings, earned, profit",
    "dividend": "dividend, dps",
    "cash": "cash, cash and cash? equivalents, cash balance|pile|position",
    "receivables": "receivable, accounts receivable",
    "inventory": "inventories",
    "property": "pp&e, ppe",
    "assets": "assets",
    "payables": "payable, accounts payable",
    "debt": "debt, long term debt|borrowings, borrowings",
    "liabilities": "liabilities",
    "equity": "equity, shareholder|stockholder '|’? equity, book value|equity",
    "operating_cash_flow": "cash flow? from operations, cash flow? from operating activities, ocf, "
    "operating cash|cashflow, cash flow|generation, from operations, "
    "operations produced|generated|provided|brought|threw|delivered",
    "depreciation": "depreciation, d&a",
    "stock_pay": "stock|share based comp|compensation|pay, stock compensation, sbc",
    "capex": "capex, capital spending, on|into property|plant and equipment",
    "investing_cash_flow": "cash flow? from investing",
    "buybacks": "buyback, share|stock buyback|repurchase, repurchase, repurchased, bought back, buy back",
    "dividends_paid": "dividend",
    "financing_cash_flow": "cash flow? from financing",
    "free_cash_flow": "fcf, free cashflow",
    "gross_margin": "gross profit margin, margin",
    "operating_margin": "operating profit margin, ebit|op margin, margin",
    "net_margin": "net profit|income margin, profit margin, margin",
    "free_cash_flow_margin": "fcf margin",
    "tax_rate": "tax rate",
    "return_on_equity": "return on equity, roe",
    "return_on_assets": "return on assets, roa",
    "debt_to_equity": "debt to? equity ratio?, d e, leverage, gearing",
    "interest_cover": "interest coverage",
}


def statements_of(facts: Facts, instrument: Instrument, lines: Iterable[str] = LINES) -> Statements:
    """A page that needs few `lines` may name them first. These facts then know no others of that company."""
    return facts.kept(("statements", instrument.pk), lambda: Statements(instrument, facts.now, lines))


def _series(query: Query, line: str, annual: bool) -> list[Reported]:
    statements = statements_of(query.facts, query.instrument)
    return query.facts.kept((query.instrument.pk, line, annual), lambda: statements.series(line, annual=annual))


def _filed(query: Query) -> Iterator[Fact]:
    line = query.metric.key
    quarters, years = _series(query, line, False), _series(query, line, True)
    if reason := _withheld(query):
        raise NoFactError(reason)
    if not (quarters or years):
        raise NoFactError(f"The desk has no filed {query.metric.label} of {query.subject.name}.")
    for parts in periods_meant(query.period, quarters, years):
        if (value := _value(query, line, parts)) is None:
            continue
        fact = _fact(query, parts, value)
        if quarters and parts[-1].end >= quarters[-1].end and (newer := _newer_results(query, parts[-1])):
            fact = replace(fact, note="; ".join(filter(None, [fact.note, newer])))
        yield fact
        if parts[-1].split_since and len(parts) == 1:
            factor = query.facts.history(query.instrument).shares_factor(fact.known_at)
            yield replace(fact, value=value * factor, note="as filed, before a later split")


def _newer_results(query: Query, latest: Reported) -> str:
    """The SEC's figures can lag a release by months, and not every line or release can be read."""
    next_end = end_of(latest.end + timedelta(days=80))
    find = partial(results_after, query.instrument, next_end, query.facts.now)
    newer = (
        query.facts.kept(("newer results", query.instrument.pk, next_end), find) if next_end < query.facts.now else None
    )
    return f"newer results came out on {words.day(newer.day, year=True)}" if newer else ""


def _withheld(query: Query) -> str:
    """Why the period that is asked about has no figure, where the statements do not let the desk tell it."""
    statements, line = statements_of(query.facts, query.instrument), query.metric.key

    def every(annual: bool) -> list[Reported | Withheld]:
        found: list[Reported | Withheld] = [*_series(query, line, annual), *statements.withheld(line, annual=annual)]
        return sorted(found, key=attrgetter("end"))

    first = next(periods_meant(query.period, every(False), every(True)), [])
    gap = next((each for each in first if isinstance(each, Withheld)), None)
    return (
        f"The desk gives no {query.metric.label} of {query.subject.name} for {gap.period}. {gap.reason}" if gap else ""
    )


def _value(query: Query, line: str, parts: list[Reported]) -> Decimal | None:
    """Over several quarters a flow is their sum, a balance their last, and a ratio is worked out afresh."""
    if len(parts) == 1 and parts[0].metric == line:
        return parts[0].value
    if line in FORMULAS:
        inputs = [_value(query, each, parts) for each in FORMULAS[line].inputs]
        return None if None in inputs else FORMULAS[line].compute(*inputs)
    values = {each.end: each.value for each in _series(query, line, False)}
    wanted = [values[part.end] for part in parts if part.end in values]
    if len(wanted) < len(parts):
        return None
    return wanted[-1] if line in BALANCE else sum(wanted, Decimal(0))


def _fact(query: Query, parts: list[Reported], value: Decimal) -> Fact:
    figure, unit = total_of(parts), query.metric.unit
    frame = Frame.TRAILING if len(parts) > 1 else Frame.QUARTER if figure.quarter else Frame.YEAR
    return query.fact(
        value,
        f"{figure.period} (to {words.day(figure.end, year=True)})",
        currency=figure.currency if unit in (Unit.MONEY, Unit.PRICE) else "",
        known_at=figure.known_at,
        period=Period(frame, figure.start, figure.end, len(parts), "quarter", ends_near=figure.end),
        note="derived" if figure.derived and query.metric.key in LINES else "",
        cite=partial(figure_citation, query.instrument, figure),
    )


for _key, _label in LABELS.items():
    _label = _label if _label.isupper() or _label[:2].isupper() else _label[0].lower() + _label[1:]
    _as_words = " ".join(_label.casefold().replace("-", " ").replace("'", "").replace(",", " <comma>?").split())
    metric(
        _key,
        _label,
        _UNITS[UNITS[_key]],
        ", ".join(filter(None, [_as_words, _WORDS.get(_key)])),
        timing=Timing.FISCAL,
        how=FORMULAS[_key].how if _key in FORMULAS else "",
        per_share={"net_income": "eps", "dividends_paid": "dividend"}.get(_key, ""),
        needs=("prices", "filings", "facts"),
    )(_filed)
