"""What only an earnings release gives: guidance, segments and adjusted earnings, and the consensus for them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from research.documents.results.card import CardFigure, Guidance
from research.documents.results.quarters import ReleasedQuarter, quarters_of
from research.documents.results.wording import LABELS
from research.facts.catalog import all_metrics, metric
from research.facts.fact import Fact, NoFactError, Timing, Unit
from research.facts.fiscal import periods_meant
from research.facts.known import Facts, Query
from research.language.periods import LATEST, Frame, Period

_NEEDS = ("prices", "filings", "facts")
_QUARTER, _YEAR = timedelta(days=91), timedelta(days=364)
_GUIDED = {
    "revenue": (Unit.MONEY, "revenue|sales"),
    "eps": (Unit.PRICE, "eps|earnings"),
    "adjusted_eps": (Unit.PRICE, "adjusted eps|earnings"),
    "gross_margin": (Unit.RATIO, "gross? margin"),
    "operating_income": (Unit.MONEY, "operating income|profit"),
    "capex": (Unit.MONEY, "capex"),
}


@dataclass(frozen=True)
class _Span:
    """A fiscal period, with the release that speaks of it."""

    fiscal_year: int
    quarter: int | None
    end: date
    release: ReleasedQuarter
    is_year_ago: bool = False

    @property
    def label(self) -> str:
        return f"Q{self.quarter} " * bool(self.quarter) + f"FY{self.fiscal_year}"


def _quarters(query: Query) -> list[ReleasedQuarter]:
    facts, instrument = query.facts, query.instrument
    if quarters := facts.kept(("releases", instrument.pk), lambda: quarters_of(instrument, facts.now)):
        return quarters
    raise NoFactError(f"The desk has read no earnings release of {query.subject.name}.")


def _reported(release: ReleasedQuarter) -> _Span:
    return _Span(*release.fiscal_period, release.card.end or release.filing.filed_on - timedelta(days=30), release)


def _reported_spans(query: Query) -> Iterator[_Span]:
    """A release also gives the quarter a year before its own, on its own basis, so its word is the later one."""
    spans: dict[str, _Span] = {}
    for span in map(_reported, _quarters(query)):
        before = replace(span, fiscal_year=span.fiscal_year - 1, end=span.end - _YEAR, is_year_ago=True)
        spans |= {each.label: each for each in (before, span)}
    in_order = sorted(spans.values(), key=lambda each: each.end)
    return (parts[0] for parts in periods_meant(query.period, in_order, []) if len(parts) == 1)


def _fact(query: Query, span: _Span, value: Decimal, source: CardFigure | Guidance, **fields: str) -> Fact:
    release, unit = span.release, query.metric.unit
    if unit is Unit.PRICE:
        value /= query.facts.history(query.instrument).shares_factor(release.filing.accepted_at)
    frame = Frame.QUARTER if span.quarter else Frame.YEAR
    return query.fact(
        value,
        span.label,
        currency="" if unit is Unit.RATIO else release.card.currency,
        known_at=release.filing.accepted_at,
        period=Period(frame, None, span.end, 1, "quarter", ends_near=span.end),
        cite=partial(release.citation, source.place),
        **fields,
    )


def _of_figures(query: Query, span: _Span, figures: list[CardFigure]) -> Iterator[Fact]:
    for figure in figures:
        if (value := figure.year_ago if span.is_year_ago else figure.value) is not None:
            yield _fact(query, span, value, figure, part=figure.part)


@metric(
    "segment_revenue",
    "revenue",
    Unit.MONEY,
    "segment|division revenue|sales, revenue|sales by segment|division|region|product, segments",
    timing=Timing.FISCAL,
    part_of="revenue",
    needs=_NEEDS,
)
def segment_revenue(query: Query) -> Iterator[Fact]:
    for span in _reported_spans(query):
        yield from _of_figures(query, span, span.release.card.segments)


@metric(
    "adjusted_eps",
    "adjusted EPS",
    Unit.PRICE,
    "adjusted eps|earnings, adjusted earnings|profit per|a share, non gaap eps|earnings, non gaap earnings per share",
    timing=Timing.FISCAL,
    how="as the company defines it in its release",
    needs=_NEEDS,
)
def adjusted_eps(query: Query) -> Iterator[Fact]:
    for span in _reported_spans(query):
        yield from _of_figures(query, span, list(filter(None, [span.release.card.figure("adjusted_eps")])))


def _guidance(line: str, query: Query) -> Iterator[Fact]:
    """The middle, then the ends. With no period named: what lies ahead, then what was guided for the last quarter."""
    given: dict[str, tuple[_Span, Guidance]] = {}
    for release in (releases := _quarters(query)):
        last = _reported(release)
        year, number = divmod(last.fiscal_year * 4 + (last.quarter or 4), 4)
        for each in (each for each in release.card.guidance if each.metric == line):
            span = _Span(year, number + 1, last.end + _QUARTER, release)
            span = (
                replace(span, quarter=None, end=last.end + (4 - number) * _QUARTER) if each.period == "year" else span
            )
            given[span.label] = span, each
    spans = [span for span, _ in given.values()]
    period = query.period
    if period == LATEST or not (period.year or period.quarters or period.ends_near):
        current = [each for each in spans if each.release is releases[-1]]
        meant = sorted(current, key=lambda each: (each.quarter is None) != (period.frame is Frame.YEAR))
        meant += [each for each in spans if each.quarter and each.release is releases[-1].before]
    else:
        quarters, years = ([each for each in spans if bool(each.quarter) == kind] for kind in (True, False))
        meant = [parts[0] for parts in periods_meant(period, quarters, years) if len(parts) == 1]
    for span in meant:
        guidance = given[span.label][1]
        low, high = (_fact(query, span, value, guidance) for value in (guidance.low, guidance.high))
        note = f"the middle of {low.shown} to {high.shown}" if low != high else ""
        note += ", already reported" * (span.release is not releases[-1] and bool(span.quarter))
        yield _fact(query, span, guidance.middle, guidance, note=note.lstrip(", "))
        if low != high:
            yield from (replace(low, note="the low end"), replace(high, note="the high end"))


def _consensus(line: str, query: Query) -> Iterator[Fact]:
    for span in (each for each in _reported_spans(query) if not each.is_year_ago):
        for each in span.release.against_consensus:
            if each.figure.metric.removeprefix("adjusted_") == line:
                yield replace(_fact(query, span, each.middle, each.figure), cite=None, note="before the results")


for _line, (_unit, _words) in _GUIDED.items():
    _name = LABELS[_line][0].lower() + LABELS[_line][1:]
    _traits = {"timing": Timing.FISCAL, "forecast_of": _line, "needs": _NEEDS}
    _said = f"{_words} guidance|outlook|forecast|guide" + ", guidance, outlook" * (_line == "revenue")
    metric(f"{_line}_guidance", f"{_name} guidance", _unit, _said, **_traits)(partial(_guidance, _line))
    if _line in ("revenue", "eps"):
        _said = f"{_words} consensus|estimate, consensus {_words}"
        _traits["needs"] = (*_NEEDS, "earnings")
        metric(f"{_line}_consensus", f"{_name} consensus", _unit, _said, **_traits)(partial(_consensus, _line))


def expectations(facts: Facts, symbol: str) -> list[Fact]:
    """All that the latest card holds its figures against or guides to."""
    keys = (key for key, each in all_metrics().items() if each.forecast_of)
    return [fact for key in keys for fact in facts.readings(key, facts.subject(symbol))]
