"""Start, follow, resume and find studies."""

import json
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from django.db.models import QuerySet
from pydantic import Field, field_validator

from desk.actions.study_status import StudyOut, studies_out
from desk.jobs.queue import enqueue
from research.books.edit import find_book
from research.books.models import Book
from research.core.errors import NotFoundError, RefusedError
from research.core.shapes import Exact, Shape
from research.core.text import one_line
from research.market.models import Instrument
from researchers.deep import copies, lifecycle
from researchers.deep.machine import run_study
from researchers.deep.models import Phase, Study
from researchers.engine import budget
from researchers.engine.choice import current_model
from researchers.engine.work import cancel, perform, raise_unless_done

MAX_QUERY = 2000
Cap = Annotated[
    Decimal | None,
    Field(gt=0, max_digits=12, decimal_places=6, description="In dollars. At most the desk's limit for one run."),
]


class StudyRequest(Shape):
    query: str = Field(max_length=MAX_QUERY)
    depth: Literal["executive", "standard", "comprehensive", "deep_dive"] = "standard"
    book: str = Field("", description="For a question about holdings. By default, the first book.")
    cap_usd: Cap = None
    builtin: bool = Field(False, description="Make a free evidence-only study, whatever model is chosen.")

    @field_validator("query")
    @classmethod
    def _has_words(cls, query: str) -> str:
        if not any(map(str.isalnum, query := one_line(query, MAX_QUERY))):
            raise ValueError("give a question to study")
        return query


class Resumption(Shape):
    study: int
    cap_usd: Cap = None
    report_now: bool = Field(False, description="Do no more research, and report on what it has at no cost.")


class PhaseChange(Shape):
    study: int
    phase: Phase


class StudyTerms(Shape):
    """What a study that started now would run on."""

    model: str
    cap_usd: Exact
    left_today_usd: Exact


def study_terms() -> StudyTerms:
    left = max(budget.left_today(), Decimal(0))
    return StudyTerms(model=current_model().id, cap_usd=lifecycle.allowed_cap(None), left_today_usd=left)


def request_study(request: StudyRequest) -> StudyOut:
    """Queue a study and return at once."""
    return _queued(_open(request))


def request_resumption(request: Resumption) -> StudyOut:
    """Queue the rest of a study and return at once."""
    return _queued(_reopen(request))


def prepare_study(request: StudyRequest | Resumption) -> StudyOut:
    """For a caller that shows the terms and then calls `work_study` itself. No worker is told."""
    if isinstance(request, StudyRequest):
        return show_study(_open(request).pk)
    if (study := find_study(request.study)).is_complete:
        copies.write_copies(study)  # The file may have been deleted, or left out of a backup.
        return show_study(study.pk)
    return show_study(_reopen(request).pk)


def work_study(pk: int) -> StudyOut:
    """Carry a prepared study to its end, in this process."""
    if not (study := find_study(pk)).is_complete and study.run:
        raise_unless_done(perform(study.run, run_study))
    return show_study(pk)


def _open(request: StudyRequest) -> Study:
    book = find_book(request.book) if request.book else Book.objects.first()
    return lifecycle.open_study(request.query, request.depth, request.cap_usd, request.builtin, book)


def _reopen(request: Resumption) -> Study:
    return lifecycle.reopen(request.study, request.cap_usd, report_now=request.report_now)


def _queued(study: Study) -> StudyOut:
    if study.run:
        enqueue(study.run)
    return show_study(study.pk)


def cancel_study(pk: int) -> StudyOut:
    """It keeps what it has finished, and can be resumed."""
    if run := find_study(pk).run:
        cancel(run)
    return show_study(pk)


def clear_study(pk: int) -> None:
    """Delete a study and its report. What it spent stays on record."""
    lifecycle.clear(pk)


def set_study_phase(change: PhaseChange) -> StudyOut:
    """For debugging. The study goes on from that phase when it is resumed."""
    lifecycle.set_phase(change.study, change.phase)
    return show_study(change.study)


def find_study(pk: int) -> Study:
    if study := Study.objects.filter(pk=pk).first():
        return study
    raise NotFoundError(f"There is no study {pk}.")


def show_study(pk: int) -> StudyOut:
    if found := studies_out(Study.objects.filter(pk=pk)):
        return found[0]
    raise NotFoundError(f"There is no study {pk}.")


def latest_study(*, unfinished: bool = False) -> int:
    """With `unfinished`, one that is not complete comes first."""
    ids = Study.objects.values_list("pk", flat=True)
    if pk := (unfinished and ids.exclude(phase=Phase.COMPLETE).first()) or ids.first():
        return pk
    raise NotFoundError("There is no study yet. Start one by asking a question.")


def matching_studies(text: str = "") -> QuerySet[Study]:
    """Newest first: those with every word of the text in their query, tags or entities."""
    studies = Study.objects.all()
    for word in one_line(text, 200).casefold().split():
        studies = studies.filter(search_text__contains=word)
    return studies


def list_studies(search: str = "") -> list[StudyOut]:
    return studies_out(matching_studies(search))


def finished_studies(now: datetime) -> QuerySet[Study]:
    """Newest first, less any from after `now` on a tape whose clock went back."""
    return Study.objects.filter(phase=Phase.COMPLETE, as_of__lte=now).defer("report_html")


def studies_of(instrument: Instrument, now: datetime, most: int = 5) -> list[StudyOut]:
    return studies_out(finished_studies(now).filter(instruments=instrument)[:most])


def study_report(pk: int) -> str:
    """The report, as one self-contained HTML document."""
    if not (study := find_study(pk)).is_complete:
        raise RefusedError(f"Study {pk} has no report yet.")
    return study.report_html


def _without_withheld(row: dict[str, object]) -> dict[str, object]:
    """A sentence that the check took out is shown on the run's page alone."""
    return {name: value for name, value in row.items() if name != "withheld"}


def study_files(pk: int) -> dict[str, str]:
    """An export, as text by relative path: the state, each task's result and, once there is one, the report."""
    study = find_study(pk)
    outputs = {name: getattr(study, name) for name in ("background", "brief", "synthesis", "layout", "prose")}
    values = {"state.json": show_study(pk).model_dump(mode="json") | outputs}
    values |= {f"results/{task.key}.json": task.result for task in study.tasks.all() if task.result}
    values = json.loads(json.dumps(values), object_hook=_without_withheld)
    files = {name: json.dumps(value, indent=2, ensure_ascii=False) + "\n" for name, value in values.items()}
    return files | ({"report.html": study.report_html} if study.is_complete else {})
