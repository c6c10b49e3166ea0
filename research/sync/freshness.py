"""Whether a source may have anything new since it was last asked."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cached_property
from hashlib import sha256

from django.db.models import Max, OuterRef, Subquery

from research.companies.models import Filing
from research.market.models import Bar, CorporateAction, Instrument
from research.sources.base import Source
from research.sources.tape import Tape
from research.sources.vendor import SETTLING
from research.sync import kinds
from research.sync.kinds import DAY, HOUR, DataKind
from research.sync.models import FAILURES, Fetch, Outcome

_PERIODIC = ("10-Q", "10-K", "20-F", "40-F", "10-Q/A", "10-K/A")
_EVENING = 4 * HOUR  # Extended trading lasts this long after the close, and starts about as long before the open.


def edition_of(source: Source) -> str:
    if not isinstance(source, Tape):
        return ""
    files = sorted((str(file), file.stat().st_mtime_ns, file.stat().st_size) for file in source.folder.glob("*.csv"))
    return sha256(repr(files).encode()).hexdigest()[:16]


class Freshness:
    """What is stored about some names at one moment. Each question costs one query for all of them."""

    def __init__(self, instruments: Sequence[Instrument], now: datetime) -> None:
        self.ids, self.now = [each.pk for each in instruments], now

    @cached_property
    def last_closes(self) -> dict[int, date | None]:
        newest = Bar.objects.filter(instrument=OuterRef("pk"), day__lte=self.now.date()).order_by("-day").values("day")
        return dict(Instrument.objects.filter(pk__in=self.ids).values_list("pk", Subquery(newest[:1])))

    @cached_property
    def split_days(self) -> dict[tuple[int, bool], frozenset[date]]:
        """By name, and by whether they are only expected."""
        days: dict[tuple[int, bool], frozenset[date]] = defaultdict(frozenset)
        splits = CorporateAction.objects.filter(instrument__in=self.ids).exclude(ratio=1)
        for pk, expected, day in splits.values_list("instrument", "expected", "day"):
            days[pk, expected] |= {day}
        return days

    @cached_property
    def last_reports(self) -> dict[int, datetime]:
        reports = Filing.objects.filter(instrument__in=self.ids, form__in=_PERIODIC)
        return dict(reports.order_by().values_list("instrument").annotate(Max("accepted_at")))

    def lacks_close(self, instrument: Instrument) -> bool:
        return (self.last_closes[instrument.pk] or date.min) < instrument.calendar.last_completed(self.now)

    def is_due(self, kind: DataKind, instrument: Instrument | None, before: Fetch | None, edition: str) -> bool:
        if before is None or before.edition != edition or before.outcome in (Outcome.NOT_SET_UP, Outcome.PUT_OFF):
            return True
        if edition:
            return self.now < before.tried_at or (self.now > before.tried_at and not kind.timeless)
        if before.outcome in FAILURES:
            return before.retry_at is None or self.now >= before.retry_at
        age = self.now - before.tried_at
        if before.outcome == Outcome.NOT_COVERED:
            return age >= kind.uncovered_for
        if instrument and kind is kinds.PRICES:
            return self._prices_due(instrument, before.tried_at)
        if instrument and kind is kinds.QUOTES and self._has_rested(instrument, before.tried_at):
            return False
        if instrument and kind is kinds.FACTS and (filed := self.last_reports.get(instrument.pk)):
            # Figures follow their filing, at times by a day or so.
            return before.tried_at < filed or age >= (DAY / 2 if before.tried_at < filed + 2 * DAY else kind.fresh_for)
        return age >= kind.fresh_for

    def _prices_due(self, instrument: Instrument, asked: datetime) -> bool:
        calendar, now = instrument.calendar, self.now
        closed = calendar.close_at(calendar.last_completed(now))
        # A split shows at the open; a close at the bell, and for certain once it has settled.
        if any(
            asked < turn <= now for turn in (calendar.open_at(calendar.next_to_close(now)), closed, closed + SETTLING)
        ):
            return True
        long_idle = (self.last_closes[instrument.pk] or date.min) < (now - kinds.OVERLAP).date()
        return self.lacks_close(instrument) and now - asked >= (DAY / 2 if long_idle else kinds.PRICES.fresh_for)

    def _has_rested(self, instrument: Instrument, asked: datetime) -> bool:
        """Whether a share cannot have traded since then. Futures and currencies trade through the night."""
        calendar = instrument.calendar
        quiet_from = calendar.close_at(calendar.last_completed(self.now)) + _EVENING
        quiet_until = calendar.open_at(calendar.next_to_close(self.now)) - _EVENING - timedelta(minutes=90)
        return instrument.is_company and quiet_from <= asked and self.now < quiet_until
