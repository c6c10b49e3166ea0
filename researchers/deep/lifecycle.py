"""Open, resume, rewind and clear studies. None of this does the work: it leaves a queued run on `study.run`."""

from decimal import Decimal

from django.db import transaction

from research.books.models import Book
from research.calls.models import BUILTIN
from research.core import clock, words
from research.core.errors import NotFoundError, RefusedError
from research.decisions.models import Decision
from research.market.clock import market_now
from researchers.deep import copies
from researchers.deep.models import Phase, Study, TaskState
from researchers.engine import budget
from researchers.engine.choice import current_model
from researchers.engine.models import ACTIVE, Run, State
from researchers.engine.runs import open_run
from researchers.engine.work import cancel, is_being_worked

# The column that must be filled before a phase can run, and the phase that fills it.
_NEEDS = {
    Phase.BRIEF_BUILDER: ("background", Phase.INITIAL_RESEARCH),
    Phase.PLANNING: ("brief", Phase.BRIEF_BUILDER),
    Phase.EXECUTION: ("iteration", Phase.PLANNING),
    Phase.QUESTIONS_REVIEW: ("iteration", Phase.PLANNING),
    Phase.AGGREGATION: ("brief", Phase.BRIEF_BUILDER),
    Phase.STORY_LINING: ("synthesis", Phase.AGGREGATION),
    Phase.REPORTING: ("layout", Phase.STORY_LINING),
    Phase.COMPLETE: ("report_html", Phase.REPORTING),
}


def allowed_cap(asked: Decimal | None) -> Decimal:
    """The limit for one run bounds a whole study, and that limit rises only with the user's code."""
    limit = Decimal(budget.limits().run_cap_usd)
    if asked is not None and asked > limit:
        raise RefusedError(
            f"A study's cap cannot pass the limit of {words.price(limit)} a run. Raise that in Settings first; "
            "it asks for your code."
        )
    return limit if asked is None else asked


@transaction.atomic
def open_study(query: str, depth: str, cap_usd: Decimal | None, builtin: bool, book: Book | None) -> Study:
    now = clock.wall_now()
    study = Study.objects.create(
        query=query,
        book=book,
        search_text=query.casefold(),
        depth=depth,
        as_of=market_now(),
        model=BUILTIN if builtin else current_model().id,
        cap_usd=allowed_cap(cap_usd),
        created_at=now,
        updated_at=now,
    )
    return _with_new_run(study)


@transaction.atomic
def reopen(pk: int, cap_usd: Decimal | None = None, *, report_now: bool = False) -> Study:
    study = _take(pk)
    if study.is_complete:
        raise RefusedError(f"Study {pk} is already complete.")
    if cap_usd is not None:
        study.cap_usd = allowed_cap(cap_usd)
    study.cut_short |= report_now
    if not study.evidence_only and not study.cut_short:
        if current_model().is_builtin:
            raise RefusedError(
                f"Study {pk} was begun by a model, and none is chosen now. Choose one in Settings, or have the "
                "study report on what it has."
            )
        study.model = current_model().id
    return _with_new_run(study)


@transaction.atomic
def set_phase(pk: int, phase: Phase) -> None:
    """Nothing is discarded here. A phase that runs again replaces its own output and all that followed it."""
    study = _take(pk)
    if phase in _NEEDS and not getattr(study, _NEEDS[phase][0]):
        raise RefusedError(f"Study {pk} cannot go to {phase}: it has not been through {_NEEDS[phase][1]} yet.")
    if phase == Phase.EXECUTION:
        study.tasks.exclude(status=TaskState.DONE).update(status=TaskState.PENDING, error="")
    study.phase, study.run, study.updated_at = phase, None, clock.wall_now()
    study.cut_short &= study.is_complete
    study.save()
    (copies.write_copies if study.is_complete else copies.remove_copies)(study)


@transaction.atomic
def clear(pk: int) -> None:
    """Its runs stay, and with them what it spent. A worker that is still on it stops at its next step."""
    study = _locked(pk)
    if study.run:
        cancel(study.run)
    copies.remove_copies(study)
    Decision.objects.filter(report_key=study.key).update(report_path="")
    study.delete()


def _locked(pk: int) -> Study:
    if study := Study.objects.select_for_update().filter(pk=pk).first():
        return study
    raise NotFoundError(f"There is no study {pk}.")


def _take(pk: int) -> Study:
    """The study, with any run that is not at work on it ended. One that was about to start finds itself shut out."""
    study = _locked(pk)
    if study.run and is_being_worked(study.run):
        raise RefusedError(f"Study {pk} is running in another process. Wait for it, or cancel it first.")
    Run.objects.filter(studies=study, status__in=ACTIVE).update(
        status=State.INTERRUPTED, finished_at=clock.wall_now(), step="", error="It stopped before it finished."
    )
    return study


def _with_new_run(study: Study) -> Study:
    # A limit that was lowered since the study began binds it too.
    study.cap_usd = min(study.cap_usd, allowed_cap(None))
    study.run = open_run(
        "deep",
        {"study": study.pk, "query": study.query},
        builtin=study.evidence_only or study.cut_short,
        cap_usd=max(study.cap_usd - study.spent(), Decimal(0)),
    )
    study.updated_at = clock.wall_now()
    study.save()
    study.runs.add(study.run)
    return study
