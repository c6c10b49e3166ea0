"""Work a round's pending tasks, saving each as it ends."""

import logging
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from django.db import DatabaseError, connection

from research.core.errors import DeskError, RefusedError
from research.reports.checker import suspicions
from research.reports.links import defanged
from researchers.deep.models import Study, Task, TaskState
from researchers.deep.pacing import TURNS_A_TASK, spare_turns
from researchers.deep.vetting import vet_task
from researchers.deep.writer import Writer
from researchers.engine.budget import OverLimitError
from researchers.engine.models import Run
from researchers.engine.work import StoppedError, cancel, report

log = logging.getLogger(__name__)


def execute(study: Study, run: Run, writer: Writer) -> None:
    pending = study.tasks.filter(status=TaskState.PENDING)
    while tasks := _next_tasks(study, run, list(pending.all())):
        turns = max(TURNS_A_TASK, spare_turns(study, run, study.iteration) // len(tasks))
        if len(tasks) > 1 and (at_once := writer.tasks_at_once()) > 1:
            _side_by_side(study, run, writer, tasks, turns, at_once)
        # What the others had only reserved is free again, so a task that found no money gets its turn alone.
        for task in pending.filter(pk__in=[task.pk for task in tasks]):
            _work(study, run, writer, task, turns)
    _stop_if_nothing_works(study)
    with study.saving():
        pending.update(status=TaskState.SKIPPED, error="The turn cap left no room.")


def _next_tasks(study: Study, run: Run, pending: list[Task]) -> list[Task]:
    """As many as the turns allow, and at least one a round. Turns that they leave unused go to the rest."""
    if study.evidence_only:
        return pending
    least = int(len(pending) == study.tasks.filter(iteration=study.iteration).count())
    return pending[: max(least, spare_turns(study, run, study.iteration) // TURNS_A_TASK)]


def _side_by_side(study: Study, run: Run, writer: Writer, tasks: list[Task], turns: int, at_once: int) -> None:
    at_a_limit = Event()

    def work(task: Task) -> None:
        try:
            if not at_a_limit.is_set():
                _work(study, run, writer, task, turns)
        except OverLimitError:
            at_a_limit.set()
        finally:
            connection.close()

    with ThreadPoolExecutor(at_once) as pool:
        try:
            for future in [pool.submit(work, task) for task in tasks]:
                future.result()
        except KeyboardInterrupt:
            cancel(run)
            raise


def _work(study: Study, run: Run, writer: Writer, task: Task, turns: int) -> None:
    report(run, f"Round {task.iteration}, task {task.key}: {task.goal}")
    context = study.context()
    try:
        draft = writer.work(task, context, turns)
        result = vet_task(draft, context.checker(by_code=study.evidence_only), task.question_texts(), study.query)
    except (StoppedError, RefusedError, DatabaseError):
        raise
    except DeskError as error:
        task.status, task.error = TaskState.FAILED, defanged(str(error))
    except Exception as error:
        log.exception("Task %s of study %s failed", task.key, study.pk)
        task.status, task.error = TaskState.FAILED, f"The desk hit a fault ({type(error).__name__}). See its log."
    else:
        result.warnings += suspicions(context.evidence.citations.values())
        task.status, task.result = TaskState.DONE, result.model_dump(mode="json")
    with study.saving():
        task.save()


def _stop_if_nothing_works(study: Study) -> None:
    """When every task fails, the fault is the model's or the desk's. A report would pass that off as no evidence."""
    tasks = list(study.tasks.filter(status__in=[TaskState.DONE, TaskState.FAILED]))
    if len(tasks) > 1 and all(task.status == TaskState.FAILED for task in tasks):
        with study.saving():
            study.tasks.update(status=TaskState.PENDING, error="")
        raise DeskError(f"Every task failed, and will be tried again when the study is resumed. {tasks[0].error}")
