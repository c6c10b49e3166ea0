"""The state machine. A phase reads only the database, and saves its output and the next phase in one transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile
from typing import Any

from research.core import words
from research.core.errors import DeskError, NotFoundError
from research.reports.checker import Checker
from research.reports.evidence import Evidence
from researchers.deep import copies, pacing, planning, vetting
from researchers.deep.builtin.writer import BuiltinWriter
from researchers.deep.entities import entities_of, fetch_figures, tags_of
from researchers.deep.execution import execute
from researchers.deep.exhibits import exhibits_of
from researchers.deep.model_writer import ModelWriter
from researchers.deep.models import Phase, Study, TaskState
from researchers.deep.recall import recalled
from researchers.deep.report_file import render_report
from researchers.deep.scope import scope_of
from researchers.deep.writer import Writer
from researchers.engine import budget
from researchers.engine.llm.types import ModelChoice
from researchers.engine.models import Run
from researchers.engine.runs import model_for
from researchers.engine.second_reading import checked_twice
from researchers.engine.work import report

_BLANK: dict[str, Any] = {"brief": {}, "iteration": 0, "synthesis": {}, "layout": {}, "prose": {}, "report_html": ""}


def run_study(run: Run) -> dict[str, Any]:
    """Params: `study`. Carries it on from wherever it stands."""
    if not (study := Study.objects.filter(run=run).first()):
        raise NotFoundError("The study was cleared, or another run has taken it over.")
    try:
        choice = model_for(run)
        writer = BuiltinWriter(study) if choice.is_builtin else ModelWriter(study, run, choice)
        machine = _Machine(study, run, choice, writer)
        while not study.is_complete:
            report(run, Phase(study.phase).label)
            phase: Callable[[], None] = getattr(machine, study.phase)
            phase()
    except budget.OverLimitError as error:
        raise type(error)(_why_paused(study, run, error)) from None
    return {"study": study.pk}


def _why_paused(study: Study, run: Run, error: DeskError) -> str:
    if not isinstance(error, budget.OutOfMoneyError):
        return f"Study {study.pk} is paused. {error} Or resume it, which starts a new run."
    if budget.left_today() < budget.cap_of(run) - budget.spent_by(run):
        return f"Study {study.pk} is paused. {error} Resume it then, or have it report on what it has."
    at_limit = study.cap_usd >= budget.limits().run_cap_usd
    higher = "Raise the limit for one run in Settings and resume" if at_limit else "Resume"
    return (
        f"Study {study.pk} is paused: it has spent {words.price(study.spent())}, and the next request could pass its "
        f"cap of {words.price(study.cap_usd)}. {higher} it with a higher cap, or have it report on what it has."
    ) + budget.uncounted_in_words(run)


@dataclass
class _Machine:
    """One method for each phase, under the phase's name."""

    study: Study
    run: Run
    choice: ModelChoice
    writer: Writer

    def initial_research(self) -> None:
        context = self.study.context()
        asked = scope_of(self.study.query, context.facts)
        if not asked.holding:
            self.study.book = None
            context = self.study.context()
        fetch_figures(context.facts, asked, asked.companies)
        draft = self.writer.survey(context, asked)
        background = vetting.vet_background(draft, context.checker(by_code=self.choice.is_builtin))
        entities, instruments = entities_of(asked.companies, draft.entities)
        if instruments != asked.companies:
            fetch_figures(context.facts, asked, instruments)
        tags = tags_of(draft.tags)
        names = [each for entity in entities for each in (entity.name, entity.ticker) if each]
        with self._ending(
            Phase.BRIEF_BUILDER,
            "brief",
            background=background.model_dump(mode="json"),
            book=self.study.book,
            tags=tags,
            entities=[entity.model_dump() for entity in entities],
            search_text="\n".join([self.study.query, *tags, *names]).casefold(),
        ):
            self.study.instruments.set(instruments)

    def brief_builder(self) -> None:
        evidence = recalled(self.study, with_tasks=False)
        brief = vetting.vet_brief(self.writer.frame(evidence), self._checker(evidence))
        if not brief.scope:
            raise DeskError("The study's brief had no usable question. Resume it to try again.")
        self._end(Phase.PLANNING, "iteration", brief=brief.model_dump(mode="json"))

    def planning(self) -> None:
        brief = self.study.read_brief()
        tasks = planning.first_round(brief, self.writer.plan().tasks)
        with self._ending(Phase.EXECUTION, "iteration", iteration=1):
            planning.add_tasks(self.study, tasks)

    def execution(self) -> None:
        if not self.study.cut_short:
            execute(self.study, self.run, self.writer)
        self._end(Phase.QUESTIONS_REVIEW, "synthesis")

    def questions_review(self) -> None:
        brief, tasks = planning.next_round(
            self.study, pacing.most_tasks(self.study, self.run, self.study.iteration + 1)
        )
        if self.study.cut_short or not (tasks := self.writer.worth_trying(tasks)):
            self._end(Phase.AGGREGATION, "synthesis")
            return
        grown = brief.model_dump(mode="json")
        with self._ending(Phase.EXECUTION, "synthesis", brief=grown, iteration=self.study.iteration + 1):
            planning.add_tasks(self.study, tasks)

    def aggregation(self) -> None:
        evidence = recalled(self.study)
        draft, checker = self.writer.aggregate(evidence), self._checker(evidence)
        synthesis = checked_twice(self.run, self.choice, checker, partial(vetting.vet_synthesis, draft))
        with self._ending(Phase.STORY_LINING, "layout", synthesis=synthesis.model_dump(mode="json")):
            pending = self.study.tasks.filter(status=TaskState.PENDING)
            pending.update(status=TaskState.SKIPPED, error="The report was asked for first.")

    def story_lining(self) -> None:
        evidence, exhibits = recalled(self.study), exhibits_of(self.study)
        draft = self.writer.lay_out(evidence, exhibits)
        layout = vetting.vet_layout(
            draft, self._checker(evidence), self.study.read_brief(), exhibits.figures, exhibits.displays
        )
        self._end(Phase.REPORTING, "prose", layout=layout.model_dump(mode="json"))

    def reporting(self) -> None:
        evidence = recalled(self.study)
        vet = partial(
            vetting.vet_prose, self.writer.write(evidence), layout=self.study.read_layout(), author=self.run.model
        )
        prose = checked_twice(self.run, self.choice, self._checker(evidence), vet)
        html = render_report(self.study, prose)
        with self.study.saving(phase=Phase.COMPLETE, prose=prose.model_dump(mode="json"), report_html=html):
            copies.write_copies(self.study)

    def _checker(self, evidence: Evidence) -> Checker:
        # Code that reports on a model's findings repeats the model's words.
        by_code = self.choice.is_builtin and not self.study.runs.exclude(turns=None).exists()
        return self.study.context(evidence).checker(by_code=by_code)

    @contextmanager
    def _ending(self, then: Phase, stale_from: str, **outputs: Any) -> Iterator[None]:
        """Save a phase. What an earlier pass left, from the column `stale_from` on, no longer follows from it."""
        stale = dict(dropwhile(lambda pair: pair[0] != stale_from, _BLANK.items()))
        with self.study.saving(phase=then, **stale | outputs):
            if "iteration" in stale:
                self.study.tasks.all().delete()
            yield

    def _end(self, then: Phase, stale_from: str, **outputs: Any) -> None:
        with self._ending(then, stale_from, **outputs):
            pass
