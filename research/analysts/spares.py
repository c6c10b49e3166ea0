"""Two files can hold one report. Each file's version is kept, so that removing one file loses nothing of another."""

from collections.abc import Iterable
from typing import Any

from research.analysts.drafts import RatingDraft, ReportAuthor
from research.analysts.models import Report, SpareReport
from research.market.bulk import batches

VERSION = 1


def keep_spares(spares: Iterable[tuple[str, RatingDraft]]) -> None:
    """Each is a file's name and its version."""
    SpareReport.objects.bulk_create(
        SpareReport(
            code=draft.code,
            file_name=file_name,
            day=draft.contents["day"],
            draft={"version": VERSION, "writers": draft.writers, "contents": draft.contents},
        )
        for file_name, draft in spares
    )


def take_spares(codes: Iterable[str]) -> dict[str, list[RatingDraft]]:
    """The latest spare of each of these reports, by file. They are spares no longer."""
    taken: dict[str, list[RatingDraft]] = {}
    for batch in batches(codes):
        latest = {spare.code: spare for spare in SpareReport.objects.filter(code__in=batch).order_by("pk")}
        SpareReport.objects.filter(pk__in=[spare.pk for spare in latest.values()]).delete()
        for spare in latest.values():
            taken.setdefault(spare.file_name, []).append(_draft_of(spare))
    return taken


def _draft_of(spare: SpareReport) -> RatingDraft:
    fields: dict[str, Any] = {field.name: field for field in Report._meta.fields}
    contents = {name: fields[name].to_python(value) for name, value in spare.draft["contents"].items()}
    return RatingDraft(spare.code, tuple(map(ReportAuthor._make, spare.draft["writers"])), contents, None)
