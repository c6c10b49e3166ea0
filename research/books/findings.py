"""One look at a book: a period's returns, perhaps a shock, and what the figures assume or leave out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from research.books.review import Review
from research.core import words
from research.core.errors import RefusedError
from research.market.models import Instrument

if TYPE_CHECKING:
    from research.books.performance import Performance
    from research.books.risk import Shock

_A_LONG_WEEKEND = 5


@dataclass(frozen=True)
class ReviewFindings:
    review: Review
    asked_since: date | None
    performance: "Performance | None"
    shock: "Shock | None"

    @property
    def notes(self) -> list[str]:
        return [*self._on_value(), *self._on_returns(), *self._on_risk()]

    def _on_value(self) -> Iterator[str]:
        valuation = self.review.valuation
        if valuation.unvalued:
            yield f"Every figure leaves out {words.listed(valuation.unvalued)}: no price or exchange rate is known."
        if stale := [line.symbol for line in valuation.lines if line.value is not None and not line.history.fresh]:
            yield f"The last close of {words.listed(stale)} is out of date, and stands in for later ones."
        if valuation.unpriced:
            names = words.listed((str(each.asset) for each in valuation.unpriced), 3)
            yield f"Counted at the value in your file, with no gain and no risk: {names}."
        if valuation.total <= 0 and valuation.lines and not valuation.unvalued:
            yield "The book's net value is not above zero, so it has no weights. If it holds cash, enter that."

    def _on_returns(self) -> Iterator[str]:
        made, recorded = self.performance, self.review.recorded_since
        if made is None:
            yield "There is no return for this period: it needs prices, and a net value above zero throughout."
            return
        if self.asked_since and (made.since - self.asked_since).days > _A_LONG_WEEKEND:
            yield f"Returns run from {words.day(made.since, year=True)}, as nothing held has an earlier close."
        if recorded and made.since < recorded:
            yield f"Until {words.day(recorded, year=True)}, figures assume the holdings that were first recorded."
        if late := [each for each in made.late if each not in self.review.valuation.unvalued]:
            yield f"Returns count {words.listed(late)} only from the first known close."
        if sold := [each for each in made.ended if each not in self.review.valuation.histories]:
            yield f"The closes of {words.listed(sold)} end before the book let go, so later moves are missing."
        if made.benchmark_change is None:
            yield f"The benchmark, {self.review.book.benchmark}, has no close or exchange rate that far back."

    def _on_risk(self) -> Iterator[str]:
        valuation, risk = self.review.valuation, self.review.risk
        if risk is None and valuation.lines and valuation.total > 0:
            yield f"There are too few closes of the holdings and of {self.review.book.benchmark} to measure risk."
        elif risk and risk.covers < 1:
            yield f"Beta, volatility and risk shares cover {words.percent(risk.covers)} of gross exposure."


def look_at(review: Review, since: date | None, shock: tuple[Instrument, float] | None = None) -> ReviewFindings:
    review.load(since, shock[0] if shock else None)
    shocked = review.shock(*shock) if shock else None
    if shock and shocked is None:
        raise RefusedError(f"There are too few closes to say how the book moves with {shock[0]}.")
    return ReviewFindings(review, since, review.performance(since), shocked)
