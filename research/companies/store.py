"""Write what sources say about a company."""

from dataclasses import asdict, replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from research.companies.models import RELEASE_FORM, EarningsDate, FiledFigure, Filing, Profile
from research.core.clock import end_of
from research.core.text import plain, web_url
from research.market.models import Instrument
from research.sources.records import UNFILED, EarningsRecord, FactRecord, FilingRecord, ProfileRecord


def store_filings(instrument: Instrument, records: list[FilingRecord]) -> None:
    stored = set(instrument.filings.values_list("accession", flat=True))
    Filing.objects.bulk_create(
        [
            Filing(
                instrument=instrument,
                accession=plain(record.accession, 40),
                form=plain(record.form, 20),
                filed_on=record.filed_on,
                accepted_at=record.accepted_at,
                period=record.period,
                items=plain(",".join(record.items), 120),
                description=plain(record.description, 200),
                url=web_url(record.url),
            )
            for record in records
            if record.accession not in stored
        ],
        ignore_conflicts=True,
    )


@transaction.atomic
def store_facts(instrument: Instrument, records: list[FactRecord]) -> None:
    """A vendor's summary stands in only until there are filed figures: the two date their periods differently."""
    if not records:
        return
    if not records[0].accession.startswith(UNFILED):
        instrument.filed_figures.filter(accession__startswith=UNFILED).delete()
    elif instrument.filed_figures.exclude(accession__startswith=UNFILED).exclude(form=RELEASE_FORM).exists():
        return
    stored = set(instrument.filed_figures.exclude(form=RELEASE_FORM).values_list("accession", "tag").distinct())
    FiledFigure.objects.bulk_create(
        [
            FiledFigure(
                instrument=instrument,
                tag=plain(record.tag, 200),
                unit=plain(record.unit, 20),
                start=record.start or record.end,
                end=record.end,
                value=record.value,
                fiscal_year=record.fiscal_year,
                fiscal_period=plain(record.fiscal_period, 4),
                form=plain(record.form, 20),
                accession=plain(record.accession, 40),
                known_at=end_of(record.filed_on),
            )
            for record in records
            if not record.accession or (record.accession, record.tag) not in stored
        ],
        ignore_conflicts=True,
    )


@transaction.atomic
def store_earnings(instrument: Instrument, records: list[EarningsRecord], now: datetime) -> None:
    """A coming or estimated date that the source no longer gives was moved, so it goes."""
    by_day = {record.day: record for record in records}
    unlisted = instrument.earnings_dates.exclude(day__in=by_day)
    unlisted.filter(estimated=True, day__lte=now.date()).delete()
    if by_day:
        unlisted.filter(Q(day__gt=now.date()) | Q(at__gt=now)).delete()
    # A vendor withdraws the consensus once results are out, which is when it is needed.
    for stored in instrument.earnings_dates.filter(day__in=by_day):
        if (record := by_day[stored.day]).eps_estimate is None and record.revenue_estimate is None:
            by_day[stored.day] = replace(
                record, eps_estimate=stored.eps_estimate, revenue_estimate=stored.revenue_estimate
            )
    EarningsDate.objects.bulk_create(
        [EarningsDate(instrument=instrument, **asdict(record)) for record in by_day.values()],
        update_conflicts=True,
        unique_fields=["instrument", "day"],
        update_fields=["at", "estimated", "eps_estimate", "revenue_estimate"],
    )


def store_profile(instrument: Instrument, record: ProfileRecord, source: str, now: datetime) -> None:
    details = {
        "description": plain(record.description, 4000),
        "website": web_url(record.website),
        "url": web_url(record.url),
        "employees": record.employees,
        "founded": record.founded,
    } | {name: plain(getattr(record, name), 200) for name in ("sector", "industry", "headquarters", "founders")}
    known = {name: value for name, value in details.items() if value}
    Profile.objects.update_or_create(instrument=instrument, defaults=known | {"source": source, "fetched_at": now})
