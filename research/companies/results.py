"""When a company reported, and whether any price has reacted yet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Q

from research.companies.models import RESULTS_ITEM, EarningsDate, Filing
from research.core.clock import end_of
from research.market.history import History
from research.market.models import Instrument

# In days. An 8-K may follow its release by four business days, and a vendor's estimate is often a week out.
_NEAR, _NEAR_AN_ESTIMATE = 6, 10
_SAME_QUARTER, _LONGEST_QUARTER = 45, 120


@dataclass(frozen=True)
class Results:
    instrument: Instrument
    day: date
    at: datetime  # The end of the day where no hour is known.
    filing: Filing | None
    scheduled: EarningsDate | None
    interim: bool = False  # Figures between two quarters' results, such as deliveries or a warning.

    def priced_in(self, history: History) -> bool:
        return history.latest is not None and history.latest.at > self.at


def latest_results(instruments: Iterable[Instrument], since: datetime, now: datetime) -> dict[str, Results]:
    """By symbol, the last quarterly or interim figures since then. An 8-K's own time outranks the calendar's."""
    return {each.instrument.symbol: each for each in _releases(instruments, since, now)}


def quarterly_results(instrument: Instrument, now: datetime) -> list[Results]:
    """All that the desk knows of, oldest first."""
    return [each for each in _releases([instrument], now - timedelta(days=30 * 365), now) if not each.interim]


def results_after(instrument: Instrument, known: datetime | None, now: datetime) -> Results | None:
    """The latest quarter's results, if they are newer than those of that time."""
    since = known + timedelta(days=_NEAR) if known else now - timedelta(days=_LONGEST_QUARTER)
    return next((each for each in reversed(_releases([instrument], since, now)) if not each.interim), None)


def has_released_figures(instrument: Instrument, since: datetime, now: datetime) -> bool:
    """Quarterly or interim: either moves the price."""
    return bool(_releases([instrument], since, now))


def _releases(instruments: Iterable[Instrument], since: datetime, now: datetime) -> list[Results]:
    """Oldest first."""
    if not (by_id := {instrument.pk: instrument for instrument in instruments}):
        return []
    quarter = timedelta(days=_LONGEST_QUARTER)
    dates, filings = defaultdict(list), defaultdict(list)
    for each in EarningsDate.objects.filter(
        instrument_id__in=by_id, day__range=(since.date() - quarter, now.date() + quarter)
    ):
        dates[each.instrument_id].append(each)
    for filing in Filing.objects.filter(
        Q(form="8-K", items__contains=RESULTS_ITEM) | Q(form__in=("10-Q", "10-K")),
        instrument_id__in=by_id,
        accepted_at__lte=now,
        filed_on__gte=since.date() - timedelta(days=_NEAR),
    ).select_related("results_card"):
        filings[filing.instrument_id].append(filing)
    found = (each for pk, name in by_id.items() for each in _of(name, dates[pk], filings[pk], now))
    return sorted((each for each in found if each.at > since), key=lambda each: each.at)


def _of(instrument: Instrument, dates: list[EarningsDate], filings: list[Filing], now: datetime) -> Iterator[Results]:
    if not dates and not filings:
        return
    calendar, filed = instrument.calendar, set()
    reports = [each.filed_on for each in filings if not each.has_results]
    for filing in (each for each in filings if each.has_results):
        day = filing.accepted_at.astimezone(calendar.zone).date()
        due = next((each for each in dates if 0 <= (day - each.day).days <= _NEAR), None)
        filed.add(due)
        # What the release says outranks the calendar.
        card = getattr(filing, "results_card", None)
        is_told = card and (card.is_interim or card.content)
        interim = card.is_interim if card and is_told else _is_interim(day, dates, reports)
        yield Results(instrument, day, filing.accepted_at, filing, due, interim)
    for each in dates:
        # A guess that has passed is no evidence that the company reported.
        if each.estimated or each in filed or each.day > now.date() + timedelta(days=1):
            continue
        # With no hour, results may be out from the close on, and only the next day's price is surely later.
        if (each.at or min(calendar.close_at(each.day), end_of(each.day, calendar.zone))) < now:
            yield Results(instrument, each.day, each.at or end_of(each.day, calendar.zone), None, each)


def _is_interim(day: date, dates: list[EarningsDate], reports: list[date]) -> bool:
    """Whether the quarter's results are known to fall on another day.

    Distance alone does not show it: a vendor gives only the next date, which after real results is a quarter away.
    """
    if any(abs((each.day - day).days) <= (_NEAR_AN_ESTIMATE if each.estimated else _NEAR) for each in dates):
        return False
    if any(0 <= (report - day).days <= _NEAR for report in reports):
        return False
    never = _LONGEST_QUARTER
    ahead = min(((each.day - day).days for each in dates if each.day > day), default=never)
    behind = min(((day - each.day).days for each in dates if each.day < day and not each.estimated), default=never)
    return min(ahead, behind) <= _SAME_QUARTER or ahead + behind <= _LONGEST_QUARTER
