"""What lies behind a score: the closes of one report, and how much of a record rests on one stock."""

from collections import Counter
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Count, Max

from research.analysts.models import HORIZONS, Byline, Report
from research.analysts.reading import HorizonOutcome, outcomes_of
from research.analysts.scores import AnalystRecord, Result
from research.analysts.standings import counts, due_by
from research.companies.models import Profile
from research.market.history import histories
from research.market.models import Instrument


class Step(NamedTuple):
    """The entry, or one horizon. Closes are in today's shares."""

    day: date
    stock: Decimal | None
    benchmark: Decimal | None
    stock_change: Decimal | None = None
    benchmark_change: Decimal | None = None
    outcome: HorizonOutcome | None = None


def steps_of(report: Report, now: datetime) -> list[Step]:
    if not (outcomes := outcomes_of(report, now)) or report.entry_day is None:
        return []
    symbols = (report.symbol, report.benchmark)
    found = histories(Instrument.objects.filter(symbol__in=symbols), now, since=report.entry_day)

    def closes(day: date) -> list[Decimal | None]:
        return [found[symbol].close_on(day) if symbol in found else None for symbol in symbols]

    entry = closes(report.entry_day)
    steps = [Step(report.entry_day, entry[0], entry[1])]
    for outcome in outcomes:
        ends = closes(end_day := min(outcome.due, report.last_traded or date.max) if outcome.is_due else outcome.due)
        changes = [end / start - 1 if start and end else None for start, end in zip(entry, ends, strict=True)]
        steps.append(Step(end_day, ends[0], ends[1], changes[0], changes[1], outcome))
    return steps


class StockShare(NamedTuple):
    symbol: str
    sector: str
    reports: int
    results: list[Result]

    @property
    def valid(self) -> int:
        return sum(each.valid for each in self.results)


def by_stock(record: AnalystRecord, now: datetime) -> list[StockShare]:
    """The most covered first."""
    rows: list[Any] = list(
        Byline.objects.filter(analyst=record.pk, report__known_at__lte=now)
        .values("report__symbol")
        .annotate(reports=Count("pk"), industry=Max("report__industry"), **counts(now))
        .order_by("-reports", "report__symbol")
    )
    profiles = Profile.objects.filter(instrument__symbol__in=[row["report__symbol"] for row in rows])
    sectors = dict(profiles.values_list("instrument__symbol", "sector"))
    return [
        StockShare(
            row["report__symbol"],
            row["industry"] or sectors.get(row["report__symbol"], ""),
            row["reports"],
            [Result(horizon, row[f"win_{horizon}"], row[f"valid_{horizon}"]) for horizon in HORIZONS],
        )
        for row in rows
    ]


def unpriced_count(record: AnalystRecord, now: datetime) -> int:
    """The reports that would count, and whose first result is due, but which have no closes to be scored on."""
    due = due_by(now, "report__")["1m"]
    return Byline.objects.filter(due, analyst=record.pk, counted=True, report__excess_1m=None).count()


def without_best_stock(record: AnalystRecord, shares: list[StockShare]) -> tuple[str, float] | None:
    """The stock that the total owes most to, and the total without it. None unless two were scored."""

    def rest(share: StockShare) -> float:
        wins = tuple(whole - part.wins for whole, part in zip(record.wins, share.results, strict=True))
        valid = tuple(whole - part.valid for whole, part in zip(record.valid, share.results, strict=True))
        return record._replace(wins=wins, valid=valid).total

    scored = [(share.symbol, rest(share)) for share in shares if share.valid]
    return min(scored, key=lambda pair: pair[1]) if len(scored) > 1 else None


def main_sector(shares: list[StockShare]) -> tuple[str, float] | None:
    """The sector with over half of the scored results, and its share."""
    valid: Counter[str] = Counter()
    for share in shares:
        valid[share.sector] += share.valid
    return next(
        ((sector, count / valid.total()) for sector, count in valid.items() if sector and count * 2 > valid.total()),
        None,
    )


def pooled(records: list[AnalystRecord]) -> list[Result]:
    """Everyone's results together: what a rating on these stocks achieved, whoever gave it."""
    return [
        Result(horizon, sum(each.wins[place] for each in records), sum(each.valid[place] for each in records))
        for place, horizon in enumerate(HORIZONS)
    ]
