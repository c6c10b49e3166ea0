"""A book over time and at risk, as of one instant. Each part is worked out when it is first asked for."""

from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from dateutil.relativedelta import relativedelta

from research.books.exposure import Exposure, exposure_of
from research.books.income import Income, income_of
from research.books.models import Book
from research.books.valuation import Valuation, value_book
from research.core import words
from research.core.calendar import FIRST_DAY
from research.core.errors import InputError
from research.core.symbols import GAUGES
from research.market.models import Instrument

if TYPE_CHECKING:
    from research.books.performance import Performance
    from research.books.risk import Risk, Shock
    from research.books.timeline import Held
    from research.market.panel import Panel

_RISK_SPAN = timedelta(days=385)  # Holds 253 sessions on any exchange.
_SHORTEST_OWN_RECORD = timedelta(days=28)
_EARLIEST = FIRST_DAY + timedelta(days=30)


class Review:
    """NumPy is imported with the first figure that needs it."""

    def __init__(self, book: Book, now: datetime, valuation: Valuation | None = None) -> None:
        self.book, self.now = book, now
        self.valuation = valuation or value_book(book, now)
        self._loaded: tuple[date, Panel, Held] | None = None

    @cached_property
    def benchmark(self) -> Instrument | None:
        return Instrument.objects.filter(symbol=self.book.benchmark).first()

    @cached_property
    def last_close(self) -> date:
        return self.valuation.close_day or self.valuation.calendar.last_completed(self.now)

    @property
    def recorded_since(self) -> date | None:
        """The close from which the holdings are on record. Before it they are assumed."""
        return self.book.opened_at and self.valuation.calendar.last_completed(self.book.opened_at)

    @property
    def a_year_ago(self) -> date:
        day: date = self.last_close - relativedelta(years=1)
        return day

    @property
    def usual_since(self) -> date:
        """The book's own record once that says something, and until then a year."""
        own = self.recorded_since
        return own if own and own <= self.last_close - _SHORTEST_OWN_RECORD else self.a_year_ago

    @property
    def peak_since(self) -> date:
        """A peak is looked for over the last year or, if that is longer, the book's whole record."""
        return min(self.usual_since, self.a_year_ago)

    @cached_property
    def since_a_year(self) -> "Performance | None":
        self.load(self.peak_since)
        return self.performance(self.peak_since)

    @cached_property
    def exposure(self) -> Exposure | None:
        return exposure_of(self.valuation)

    @cached_property
    def income(self) -> Income:
        return income_of(self.valuation)

    @cached_property
    def risk(self) -> "Risk | None":
        from research.books import risk

        panel, _ = self._prices(self.last_close - _RISK_SPAN)
        return risk.measure(panel, self.valuation, self.benchmark) if self.benchmark else None

    def performance(self, since: date | None = None, until: date | None = None) -> "Performance | None":
        """From the close of `since`, or the last before it. It starts later if the prices do."""
        from research.books import performance

        if since and since > self.now.date():
            raise InputError(f"Returns cannot run from {words.day(since, year=True)}, which is in the future.")
        since = max(since or self.usual_since, _EARLIEST)
        return performance.measure(*self._prices(since), self.benchmark, since, until)

    def shock(self, instrument: Instrument, move: float) -> "Shock | None":
        """`move` is a ratio: -0.1 for a fall of 10%."""
        from research.books import risk

        panel, _ = self._prices(self.last_close - _RISK_SPAN, instrument)
        is_index = instrument.symbol in (*GAUGES, self.book.benchmark) or instrument.symbol.startswith("^")
        return risk.shock(panel, self.valuation, instrument, move, is_index)

    def load(self, since: date | None, also: Instrument | None = None) -> None:
        """Read the prices once, where both returns and risk will be asked for."""
        self._prices(max(min(since or self.usual_since, self.last_close - _RISK_SPAN), _EARLIEST), also)

    def unload(self) -> None:
        """For a review that is kept: its figures are small, and its prices are not."""
        self._loaded = None

    def _prices(self, first: date, also: Instrument | None = None) -> "tuple[Panel, Held]":
        from research.books.timeline import Timeline
        from research.market.panel import Panel

        loaded = self._loaded
        if not loaded or first < loaded[0] or (also and also.pk not in loaded[1].rows):
            first = min(first, loaded[0]) if loaded else first
            timeline = Timeline(self.book, self.valuation.contents, first, self.now)
            instruments = [*timeline.instruments, *filter(None, (self.benchmark, also))]
            panel = Panel(instruments, first, self.now, self.book.currency, timeline.currencies)
            loaded = self._loaded = first, panel, timeline.on(panel)
        return loaded[1], loaded[2]
