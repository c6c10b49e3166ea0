"""One analyst's ratings of one stock, on its closes."""

from datetime import datetime, timedelta
from decimal import Decimal

from research.analysts.models import Report
from research.analysts.scores import AnalystRecord
from research.core import words
from research.core.charts import Chart, Mark, Series, line_chart
from research.market.history import history_of
from research.market.models import Instrument

MOST_MARKS = 200
_BEFORE_THE_FIRST = timedelta(days=45)
_MARKS = {1: ("main", "▲"), -1: ("strong", "▼"), 0: ("faint", "–")}


def ratings_on_price(record: AnalystRecord, symbol: str, now: datetime) -> Chart | None:
    """None where the desk has no closes."""
    theirs = Report.objects.filter(bylines__analyst=record.pk, symbol=symbol).known(now).newest_first()
    reports, instrument = list(theirs[:MOST_MARKS])[::-1], Instrument.objects.filter(symbol=symbol).first()
    if not (reports and instrument):
        return None
    history = history_of(instrument, now, since=reports[0].day - _BEFORE_THE_FIRST)
    marks = [
        Mark(report.day, f"{words.day(report.day, year=True)}: {report.heading}", *_MARKS[report.direction])
        for report in reports
    ]
    return line_chart(
        f"Closes of {symbol}, with {words.count(len(reports), 'report')} by {record.name} marked.",
        history.days,
        [Series("Close", history.closes)],
        lambda close: words.price(Decimal(close), instrument.currency),
        marks=marks,
    )
