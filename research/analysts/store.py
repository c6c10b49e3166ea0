"""Store reports. Storing the same ones again changes nothing."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from research.analysts import exchanges
from research.analysts.drafts import CONTENTS, ImportCounts, RatingDraft, ReportAuthor, drafts_of
from research.analysts.models import FILE, Analyst, Byline, Report, SpareReport
from research.analysts.names import name_key
from research.analysts.spares import keep_spares, take_spares
from research.analysts.standings import outdate_board
from research.core.calendar import FIRST_DAY
from research.core.clock import end_of
from research.core.errors import InputError
from research.market.bulk import batches, insert_rows
from research.sources.reports import ReportRecord


class _Version(NamedTuple):
    draft: RatingDraft
    source: str
    file_name: str


def store_reports(
    records: Iterable[ReportRecord], source: str, file_name: str = "", *, stored: ImportCounts | None = None
) -> ImportCounts:
    """A file never overwrites what a vendor said, and a vendor's word replaces a file's. Counts add to `stored`."""
    stored = stored or ImportCounts()
    for batch in batches(drafts_of(records, stored)):
        before = _stored_versions([draft.code for draft in batch])
        changed, spares = [], []
        for draft in batch:
            old = before.get(draft.code)
            stands = old is not None and _stands(old, draft, source)
            if old and source == old.source == FILE and old.file_name != file_name:
                spares.append((file_name, draft) if stands else (old.file_name, old.draft))
            if stands:
                stored.unchanged += 1
                continue
            changed.append(draft)
            stored.added, stored.updated = stored.added + (not old), stored.updated + bool(old)
        if changed or spares:
            rows = [_row(draft, source, file_name) for draft in changed]
            with transaction.atomic():
                _write(changed, rows, [draft.code for draft in changed if draft.code in before])
                outdated = SpareReport.objects.filter(code__in=[draft.code for draft in batch])
                (outdated.filter(file_name=file_name) if source == FILE else outdated).delete()
                keep_spares(spares)
    return stored


@transaction.atomic
def remove_file(file_name: str) -> int:
    """Returns how many reports the file held. One that another file holds too stays, as that file has it."""
    outdate_board()
    own = Report.objects.filter(source=FILE, file_name=file_name)
    spare_count, _ = SpareReport.objects.filter(file_name=file_name).delete()
    heirs = take_spares(own.values_list("code", flat=True))
    removed = _delete(own)
    for other_file, drafts in heirs.items():
        for batch in batches(drafts):
            _write(batch, [_row(draft, FILE, other_file) for draft in batch], [])
    Analyst.objects.filter(bylines=None).delete()
    return removed + spare_count


def _delete(reports: QuerySet[Report]) -> int:
    """What was a repeat of one of these may now count, so it is left to be decided again."""
    Byline.objects.filter(report__symbol__in=reports.values("symbol"), counted=False).update(counted=None)
    return reports.only("pk").delete()[1].get(Report._meta.label, 0)


def _stored_versions(codes: list[str]) -> dict[str, _Version]:
    writer_fields = [f"bylines__analyst__{name}" for name in ReportAuthor._fields]
    rows = Report.objects.filter(code__in=codes).values("code", "source", "file_name", *writer_fields, *CONTENTS)
    versions: dict[str, _Version] = {}
    for row in rows:
        co_writers = versions[row["code"]].draft.writers if row["code"] in versions else ()
        writers = (*co_writers, ReportAuthor._make(row[name] for name in writer_fields))
        draft = RatingDraft(row["code"], writers, {name: row[name] for name in CONTENTS}, None)
        versions[draft.code] = _Version(draft, row["source"], row["file_name"])
    return versions


def _stands(old: _Version, draft: RatingDraft, source: str) -> bool:
    if (source == FILE) != (old.source == FILE):
        return source == FILE
    same_authors = {each.author_id for each in old.draft.writers} == {each.author_id for each in draft.writers}
    return same_authors and old.draft.contents == draft.contents


def _row(draft: RatingDraft, source: str, file_name: str) -> dict[str, Any]:
    symbol, day = draft.contents["symbol"], draft.contents["day"]
    benchmark, day_ends = exchanges.benchmark_of(symbol), end_of(day, exchanges.zone_of(symbol, source))
    return draft.contents | {
        "code": draft.code,
        "source": source,
        "file_name": file_name,
        "known_at": draft.at or day_ends,
        "benchmark": benchmark,
        "entry_day": _entry_day(benchmark, day),
    }


@lru_cache(maxsize=16384)
def _entry_day(benchmark: str, day: date) -> date | None:
    """None with no benchmark, or outside the calendar."""
    try:
        return exchanges.calendar_of(benchmark).first_after(day) if benchmark and day >= FIRST_DAY else None
    except InputError:
        return None


def _write(drafts: Sequence[RatingDraft], rows: Sequence[dict[str, Any]], replaced: Sequence[str]) -> None:
    """Inside a transaction."""
    outdate_board()
    if replaced:
        _delete(Report.objects.filter(code__in=replaced))
    insert_rows(Report, rows)
    report_ids = dict(Report.objects.filter(code__in=[each.code for each in drafts]).values_list("code", "pk"))
    analyst_ids = _analyst_ids({writer.author_id: writer for draft in drafts for writer in draft.writers})
    bylines = [
        {"analyst_id": analyst_ids[writer.author_id], "report_id": report_ids[draft.code]}
        for draft in drafts
        for writer in draft.writers
    ]
    insert_rows(Byline, bylines)


def _analyst_ids(writers: dict[str, ReportAuthor]) -> dict[str, int]:
    found: dict[str, int] = {}
    for batch in batches(writers):
        rows = Analyst.objects.filter(author_id__in=batch).values_list("author_id", "pk")
        found.update(rows)
        if new := [writers[author_id] for author_id in batch if author_id not in found]:
            Analyst.objects.bulk_create(Analyst(**each._asdict(), name_key=name_key(each.name)[:120]) for each in new)
            found.update(rows.all())
    return found
