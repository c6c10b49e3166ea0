"""A stored card beside what was expected of it: the company's earlier guidance, and the consensus."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property

from research.companies.models import EarningsDate, Filing
from research.companies.statements import FiscalCalendar
from research.core.citation import Citation
from research.core.clock import NEW_YORK
from research.documents.citing import passage_citation
from research.documents.models import Document, Passage, ResultsCard, place_url
from research.documents.results.card import CardContents, CardFigure, DocumentPlace, Guidance
from research.documents.results.store import VERSION
from research.market.history import history_of
from research.market.models import Instrument

_MARGINS = {"gross_margin": "gross_profit", "operating_margin": "operating_income"}
_A_QUARTER_APART = range(70, 125)  # Days.
_NEAR = timedelta(days=6)


@dataclass(frozen=True)
class Expected:
    """A figure, and the range that it was expected in."""

    figure: CardFigure
    low: Decimal
    high: Decimal
    guidance: Guidance | None = None  # None for the consensus.

    @property
    def middle(self) -> Decimal:
        return (self.low + self.high) / 2

    @property
    def surprise(self) -> Decimal | None:
        """Against the middle. None for a margin or a loss, where a percentage misleads."""
        return self.figure.value / self.middle - 1 if self.middle > 0 and self.figure.metric not in _MARGINS else None

    @property
    def verdict(self) -> str:
        value = round(self.figure.value, 3)
        inside = "within" if self.low < self.high else "in line with"
        return "above" if value > self.high else "below" if value < self.low else inside


class ReleasedQuarter:
    """Per-share figures are as the release gave them, in the shares of its day."""

    def __init__(self, filing: Filing, card: CardContents, before: "ReleasedQuarter | None" = None) -> None:
        self.filing, self.card, self.instrument = filing, card, filing.instrument
        follows = before and (filing.filed_on - before.filing.filed_on).days in _A_QUARTER_APART
        self.before = before if follows else None

    @cached_property
    def fiscal_period(self) -> tuple[int, int]:
        """As the company's filed figures count it, so that both are named alike."""
        calendar, card = FiscalCalendar(self.instrument, self.filing.accepted_at), self.card
        if not calendar.is_known and card.fiscal_year and card.quarter:
            return card.fiscal_year, card.quarter
        return calendar.ending(card.end) if card.end else calendar.reported_on(self.filing.filed_on)

    @property
    def period(self) -> str:
        return "Q{1} FY{0}".format(*self.fiscal_period)

    def period_of(self, guidance: Guidance) -> str:
        year, quarter = divmod(self.fiscal_period[0] * 4 + self.fiscal_period[1], 4)
        return f"Q{quarter + 1} FY{year}" if guidance.period == "quarter" else f"FY{year}"

    @cached_property
    def figures(self) -> dict[str, CardFigure]:
        """By metric: those that were read, and the margins and free cash flow that follow from them."""
        found = {each.metric: each for each in self.card.figures}
        revenue = found["revenue"]
        for margin, line in _MARGINS.items():
            if profit := found.get(line):
                before = (
                    profit.year_ago / revenue.year_ago if profit.year_ago is not None and revenue.year_ago else None
                )
                update = {"metric": margin, "value": profit.value / revenue.value, "year_ago": before}
                found[margin] = profit.model_copy(update=update)
        if (cash := found.get("operating_cash_flow")) and (capex := found.get("capex")):
            before = None if cash.year_ago is None or capex.year_ago is None else cash.year_ago - capex.year_ago
            update = {"metric": "free_cash_flow", "value": cash.value - capex.value, "year_ago": before}
            found["free_cash_flow"] = cash.model_copy(
                update=update | {"check": "operating cash flow less capital expenditure"}
            )
        return found

    @cached_property
    def against_guidance(self) -> list[Expected]:
        given = [each for each in self.before.card.guidance if each.period == "quarter"] if self.before else []
        return [
            Expected(self.figures[each.metric], *self._in_our_shares(each), each)
            for each in given
            if each.metric in self.figures and self.figures[each.metric].months == 3
        ]

    @cached_property
    def against_consensus(self) -> list[Expected]:
        """Analysts forecast adjusted earnings where a company reports them."""
        day = self.filing.accepted_at.astimezone(NEW_YORK).date()
        due = EarningsDate.objects.filter(instrument=self.instrument, day__range=(day - _NEAR, day + _NEAR)).first()
        if not due:
            return []
        eps = self.figures.get("adjusted_eps") or self.figures.get("eps")
        pairs = ((self.figures["revenue"], due.revenue_estimate), (eps, due.eps_estimate))
        return [Expected(figure, estimate, estimate) for figure, estimate in pairs if figure and estimate is not None]

    def revision(self, guidance: Guidance) -> str:
        """Of a year's guidance since the last release: raised, lowered or unchanged. Empty where there was none."""
        is_same_year = self.before and guidance.period == "year" and self.fiscal_period[1] != 4
        if not (is_same_year and self.before and (earlier := self.before.card.guided(guidance.metric, "year"))):
            return ""
        middle = sum(self._in_our_shares(earlier)) / 2
        return "raised" if guidance.middle > middle else "lowered" if guidance.middle < middle else "unchanged"

    @property
    def source_url(self) -> str:
        document = self._documents.get(self.figures["revenue"].place.exhibit)
        return document.url if document else self.filing.url

    def link(self, place: DocumentPlace, words: str = "") -> str:
        """Empty once the document has been deleted."""
        document = self._documents.get(place.exhibit)
        return place_url(document.pk, place.number, words) if document else ""

    def passage(self, place: DocumentPlace) -> Passage | None:
        document = self._documents.get(place.exhibit)
        return document.passages.filter(number=place.number).first() if document else None

    def citation(self, place: DocumentPlace) -> Citation:
        title = f"{self.instrument} earnings release for {self.period}"
        if passage := self.passage(place):
            return passage_citation(passage).model_copy(
                update={"title": ", ".join(filter(None, [title, passage.place]))}
            )
        details = {"url": self.filing.url, "published_at": self.filing.accepted_at, "symbols": [self.instrument.symbol]}
        key = f"filed:{self.instrument}:{self.filing.accession}"
        return Citation.model_validate(details | {"key": key, "title": title, "publisher": "Company filing"})

    @cached_property
    def _documents(self) -> dict[str, Document]:
        return {each.exhibit: each for each in self.filing.documents.select_related("instrument")}

    def _in_our_shares(self, earlier: Guidance) -> tuple[Decimal, Decimal]:
        if not (self.before and earlier.metric.endswith("eps")):
            return earlier.low, earlier.high
        factor = history_of(self.instrument, self.filing.accepted_at, 1).shares_factor(self.before.filing.accepted_at)
        return earlier.low / factor, earlier.high / factor


def quarters_of(instrument: Instrument, now: datetime, most: int = 12) -> list[ReleasedQuarter]:
    """Those whose releases have been read, oldest first."""
    stored = ResultsCard.objects.filter(
        filing__instrument=instrument, filing__accepted_at__lte=now, version=VERSION, content__isnull=False
    )
    quarters: list[ReleasedQuarter] = []
    for each in list(stored.select_related("filing__instrument").order_by("-filing__accepted_at")[: most + 1])[::-1]:
        quarters.append(
            ReleasedQuarter(each.filing, CardContents.model_validate(each.content), quarters[-1] if quarters else None)
        )
    return quarters[-most:]


def latest_quarter(instrument: Instrument, now: datetime) -> ReleasedQuarter | None:
    return next(iter(quarters_of(instrument, now, 1)), None)


def quarter_in(filing: Filing) -> ReleasedQuarter | None:
    quarter = latest_quarter(filing.instrument, filing.accepted_at)
    return quarter if quarter and quarter.filing == filing else None
