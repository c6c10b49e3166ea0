"""A study as every door shows it."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from django.db.models import QuerySet, Sum
from pydantic import Field

from research.core.shapes import Exact, Shape
from researchers.deep import copies
from researchers.deep.coverage import StudyCoverage, coverage_of
from researchers.deep.models import Phase, Study, Task, TaskState
from researchers.deep.outputs import Entity
from researchers.engine.models import State
from researchers.engine.work import is_being_worked

Status = Literal["queued", "running", "paused", "cancelled", "interrupted", "failed", "complete"]
_STATUSES: dict[str, Status] = {
    State.QUEUED: "queued",
    State.RUNNING: "running",
    State.CANCELLED: "cancelled",
    State.INTERRUPTED: "interrupted",
    State.FAILED: "failed",
}


class Execution(Shape):
    iteration: int
    max_iterations: int
    tasks_pending: list[str] = Field(description="Task ids, such as r2.")
    tasks_completed: list[str]


class TaskOut(Shape):
    id: str
    kind: str
    round: int
    scope: str = Field(description="The title of the scope item that it serves.")
    goal: str
    status: str
    findings: int
    error: str


class StudyOut(Shape):
    id: int
    query: str
    depth: str
    phase: Phase
    status: Status
    progress: int = Field(description="In per cent.")
    step: str = Field(description="What it is doing now.")
    error: str = Field(description="Why it stopped.")
    model: str
    as_of: datetime
    tags: list[str]
    entities: list[Entity]
    execution: Execution
    coverage: StudyCoverage
    tasks: list[TaskOut]
    summary: str = Field(description="How the report opens.")
    cap_usd: Exact
    spent_usd: Exact
    run: int | None = Field(description="Its latest run.")
    report_path: str | None
    created_at: datetime
    updated_at: datetime

    @property
    def is_active(self) -> bool:
        return self.status in ("queued", "running")


def studies_out(studies: QuerySet[Study]) -> list[StudyOut]:
    """The query count does not grow with the studies."""
    rows = Study.objects.filter(pk__in=list(studies.values_list("pk", flat=True))).order_by("-pk")
    spend = dict(rows.values_list("pk").annotate(total=Sum("runs__turns__cost_usd", default=Decimal(0))))
    loaded = rows.defer("report_html").select_related("run").prefetch_related("tasks")
    return [_out(study, round(spend.get(study.pk, Decimal(0)), 8)) for study in loaded]


def _out(study: Study, spent: Decimal) -> StudyOut:
    brief, tasks, status = study.read_brief(), list(study.tasks.all()), _status(study)
    titles = {item.id: item.title for item in brief.scope}
    same: dict[str, Any] = {
        name: getattr(study, name)
        for name in ("id", "query", "depth", "phase", "model", "as_of", "tags", "entities", "created_at", "updated_at")
    }
    return StudyOut(
        **same,
        status=status,
        progress=_progress(study, tasks),
        step=study.run.step if study.run and status == "running" else "",
        error=study.run.error if study.run and not study.is_complete else "",
        execution=Execution(
            iteration=study.iteration,
            max_iterations=study.reach.rounds,
            tasks_pending=[task.key for task in tasks if task.status == TaskState.PENDING],
            tasks_completed=[task.key for task in tasks if task.status == TaskState.DONE],
        ),
        coverage=coverage_of(brief, study.findings(), study.reach.target),
        tasks=[
            TaskOut(
                id=task.key,
                kind=task.kind,
                round=task.iteration,
                scope=titles[task.scope],
                goal=task.goal,
                status=task.status,
                findings=len(task.result.get("findings", ())),
                error=task.error,
            )
            for task in tasks
        ],
        summary=study.summary,
        cap_usd=study.cap_usd,
        spent_usd=spent,
        run=study.run_id,
        report_path=str(copies.report_path(study)) if study.is_complete else None,
    )


def _status(study: Study) -> Status:
    if study.is_complete:
        return "complete"
    if study.run and study.run.status == State.RUNNING and not is_being_worked(study.run):
        return "interrupted"
    return _STATUSES.get(study.run.status, "paused") if study.run else "paused"


def _progress(study: Study, tasks: list[Task]) -> int:
    """Half of the bar is the tasks, and each other phase has an equal share of the rest."""
    others: list[str] = [phase for phase in Phase if phase not in (Phase.EXECUTION, Phase.QUESTIONS_REVIEW)]
    if study.phase not in others:
        ended = sum(task.status != TaskState.PENDING for task in tasks)
        return 25 + 50 * ended // max(len(tasks), 1)
    place = others.index(study.phase)
    return 50 * place // (len(others) - 1) + (50 if place > others.index(Phase.PLANNING) else 0)
