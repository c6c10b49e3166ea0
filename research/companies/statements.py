"""Reported figures by fiscal period, as known at one instant."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from research.companies.fiscal_periods import QUARTER_DAYS, anchors_of, fiscal_period, quarters_in
from research.companies.line_items import BALANCE, FORMULAS, LINES, UNITS
from research.companies.models import RELEASE_FORM
from research.companies.revenue import EVIDENCE
from research.companies.spans import Dates, FiledRow, FiledSpan, columns_of, share_a_basis, spans_of
from research.core import words
from research.market.history import history_of
from research.market.models import Instrument

METRICS = {name: tuple(line.tags.split()) for name, line in LINES.items()}
LABELS = {name: line.label for name, line in LINES.items()} | {name: each.label for name, each in FORMULAS.items()}
_REPORTS = ("10-K", "10-Q", "20-F", "40-F", "6-K")
_NEVER_NEGATIVE = ("revenue", "cost_of_revenue", "dividend")
NO_TOTAL = "its filings tag only a part of its revenue, such as a bank's fees, and no total"
TWO_BASES = (
    "that quarter was not filed on its own, and the year to date and the quarters before it are not on the same "
    "basis: one was recast, as after the sale of a business"
)


@dataclass(frozen=True)
class Reported:
    metric: str
    fiscal_year: int
    quarter: int | None  # None for a full year.
    start: date
    end: date
    value: Decimal
    currency: str
    accession: str
    known_at: datetime
    derived: bool = False  # Computed from reported figures, not itself reported.
    sum_of: str = ""  # The quarters, where it is their total.
    split_since: bool = False  # A per-share figure that its filing gives in the shares of an earlier day.

    @property
    def period(self) -> str:
        return self.sum_of or f"Q{self.quarter} " * bool(self.quarter) + f"FY{self.fiscal_year}"

    @property
    def shown(self) -> str:
        unit = UNITS[self.metric]
        if unit == "percent":
            return words.percent(self.value)
        if unit == "times":
            return f"{self.value:.2f}x"
        if unit == "per_share":
            return words.money(self.value, self.currency, places=2)
        return words.large(self.value, self.currency)


@dataclass(frozen=True)
class Withheld:
    """A period that the filings cover, and for which the desk cannot tell the figure."""

    fiscal_year: int
    quarter: int | None
    end: date
    reason: str

    @property
    def period(self) -> str:
        return f"Q{self.quarter} " * bool(self.quarter) + f"FY{self.fiscal_year}"


class Statements:
    """One company's lines, margins and ratios, from one reading of its filed figures."""

    def __init__(self, instrument: Instrument, now: datetime, metrics: Iterable[str] = LINES) -> None:
        # Revenue is always read, with the lines that prove it: they say where the fiscal year ends.
        lines = {line for metric in (*metrics, "revenue", *EVIDENCE) for line in _lines_behind(metric)}
        tags = [tag for line in lines for tag in METRICS[line]]
        known = instrument.filed_figures.filter(tag__in=tags, known_at__lte=now).order_by("known_at", "end", "pk")
        rows = [FiledRow(*each) for each in known.values_list(*FiledRow._fields)]
        self._released = [row for row in rows if row.form == RELEASE_FORM]
        rows = [row for row in rows if row.form.removesuffix("/A") in _REPORTS or not row.form]
        self.anchors, self._columns = anchors_of(rows) or anchors_of(self._released), columns_of(rows)
        self._history = history_of(instrument, now, 1)
        self._read: dict[tuple[str, bool], list[Reported | Withheld]] = {}

    def series(self, metric: str, *, annual: bool = False) -> list[Reported]:
        """Oldest first. A restatement wins, and per-share values are in the shares of `now`."""
        if metric in FORMULAS:
            return self._computed(metric, annual)
        return [each for each in self._periods(metric, annual) if isinstance(each, Reported)]

    def withheld(self, metric: str, *, annual: bool = False) -> list[Withheld]:
        """The periods that `series` leaves out on purpose, oldest first."""
        found = (each for line in _lines_behind(metric) for each in self._periods(line, annual))
        by_end = {each.end: each for each in found if isinstance(each, Withheld)}
        return [by_end[end] for end in sorted(by_end)]

    def _periods(self, line: str, annual: bool) -> list[Reported | Withheld]:
        if (line, annual) not in self._read:
            spans = spans_of(line, self._columns, self._history.shares_factor)
            filed = [
                self._figure(line, dates, span) for dates, span in spans.items() if self._fits(line, dates, annual)
            ]
            derived = [] if annual or line in BALANCE else list(self._derived(line, spans))
            released = [] if annual else list(self._from_releases(line))
            # A release stands in until its quarter is filed. Earnings a share do not subtract, so it beats those.
            standing_in = [*derived, *released] if UNITS[line] == "per_share" else [*released, *derived]
            # Of two for one period the later wins, and any figure beats none.
            found = sorted([*standing_in, *filed], key=lambda each: isinstance(each, Reported))
            by_period = {(each.fiscal_year, each.quarter): each for each in found if not annual or each.quarter == 4}
            in_order = [by_period[period] for period in sorted(by_period)]
            self._read[line, annual] = [replace(each, quarter=None) if annual else each for each in in_order]
        return self._read[line, annual]

    def _from_releases(self, line: str) -> Iterator[Reported | Withheld]:
        for row in (each for each in self._released if each.tag in METRICS[line]):
            value = row.value / self._history.shares_factor(row.known_at) if "/" in row.unit else row.value
            yield self._figure(line, (row.start, row.end), FiledSpan(row, value, value))

    def _fits(self, line: str, dates: Dates, annual: bool) -> bool:
        return self._ends_a_quarter(dates[1]) if line in BALANCE else quarters_in(*dates) == (4 if annual else 1)

    def _figure(self, line: str, dates: Dates, span: FiledSpan | None) -> Reported | Withheld:
        year, quarter = fiscal_period(dates[1], self.anchors)
        if span is None:
            return Withheld(year, quarter, dates[1], NO_TOTAL)
        row, rescaled = span.row, span.value != span.row.value
        return Reported(
            line, year, quarter, *dates, span.value, row.unit[:3], row.accession, row.known_at, split_since=rescaled
        )

    def _derived(self, line: str, spans: dict[Dates, FiledSpan | None]) -> Iterator[Reported | Withheld]:
        """A quarter as the year to date less the span before it: the only way to most fourth quarters."""
        to_date = {(start, quarters_in(start, end)): span for (start, end), span in spans.items()}
        for (start, end), span in spans.items():
            if (count := quarters_in(start, end)) < 2 or (start, count - 1) not in to_date:
                continue
            whole, before = self._figure(line, (start, end), span), to_date[start, count - 1]
            if span is None or before is None or isinstance(whole, Withheld):
                yield Withheld(whole.fiscal_year, whole.quarter, end, NO_TOTAL)
            elif not share_a_basis(span, before) or (line in _NEVER_NEGATIVE and span.value < before.value):
                yield Withheld(whole.fiscal_year, whole.quarter, end, TWO_BASES)
            else:
                first_day = before.row.end + timedelta(days=1)
                yield replace(whole, start=first_day, value=span.value - before.value, derived=True)

    def _computed(self, metric: str, annual: bool) -> list[Reported]:
        formula = FORMULAS[metric]
        first, second = (self.series(name, annual=annual) for name in formula.inputs)
        others = {(each.period, each.currency): each for each in second}
        return [
            replace(each, metric=metric, value=value, derived=True)
            for each in first
            if (other := others.get((each.period, each.currency)))
            and (value := formula.compute(each.value, other.value)) is not None
        ]

    def _ends_a_quarter(self, day: date) -> bool:
        """A balance is also given for other days, such as that of an acquisition."""
        if not self.anchors:
            return True
        days = min(abs(anchor - day) for anchor in self.anchors).days
        return abs(days - round(days / QUARTER_DAYS) * QUARTER_DAYS) < 8


class FiscalCalendar:
    """Names a company's quarters: by its figures, or without them by the days on which its annual reports end."""

    def __init__(self, instrument: Instrument, now: datetime) -> None:
        reports = instrument.filings.filter(form__in=("10-K", "20-F", "40-F"), accepted_at__lte=now)
        self._anchors = Statements(instrument, now, ()).anchors or {
            end: (end - timedelta(days=7)).year * 4 + 3  # A year of 53 weeks may run into January.
            for end in reports.values_list("period", flat=True)
            if end
        }

    @property
    def is_known(self) -> bool:
        return bool(self._anchors)

    def ending(self, day: date) -> tuple[int, int]:
        """The fiscal year and quarter that end nearest to this day."""
        return fiscal_period(day, self._anchors)

    def reported_on(self, day: date) -> tuple[int, int]:
        """The last fiscal year and quarter to have ended by this day."""
        return self.ending(day - timedelta(days=QUARTER_DAYS // 2))


def reported(instrument: Instrument, metric: str, now: datetime, *, annual: bool = False) -> list[Reported]:
    """One line, margin or ratio. For several, `Statements` reads the facts once."""
    return Statements(instrument, now, [metric]).series(metric, annual=annual)


def _lines_behind(metric: str) -> list[str]:
    return [metric] if metric in LINES else [line for each in FORMULAS[metric].inputs for line in _lines_behind(each)]


def total_of(parts: list[Reported]) -> Reported:
    """Of periods in a row, oldest first."""
    if len(parts) == 1:
        return parts[0]
    value, quarters = sum((each.value for each in parts), Decimal(0)), f"{parts[0].period} to {parts[-1].period}"
    return replace(parts[-1], start=parts[0].start, value=value, derived=True, sum_of=quarters)
