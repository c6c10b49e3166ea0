"""A model's part in each phase: a prompt, some tools and a shape to submit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from research.language.tokens import sentences
from research.reports.checker import Checker
from research.reports.claims import Notice
from research.reports.evidence import Evidence
from researchers.deep import drafts, pacing, prompting, vetting
from researchers.deep.exhibits import Exhibits
from researchers.deep.models import Study, Task
from researchers.deep.outputs import SUMMARY_SENTENCES, Output
from researchers.deep.scope import StudyScope
from researchers.engine import budget
from researchers.engine.llm.prices import worst_cost
from researchers.engine.llm.types import ModelChoice
from researchers.engine.loop import Assignment, UnusableError, converse
from researchers.engine.models import Run
from researchers.engine.tool import Tool
from researchers.engine.tools.catalog import desk_tools
from researchers.engine.tools.context import ToolContext

T = TypeVar("T", bound=BaseModel)
PROMPTS = Path(__file__).with_name("prompts")
MOST_AT_ONCE, MOST_TOOL_CALLS, MOST_QUESTIONS = 4, 8, 4
_LONG_TASK_TOKENS = 30_000


@dataclass
class ModelWriter:
    study: Study
    run: Run
    choice: ModelChoice

    def survey(self, context: ToolContext, asked: StudyScope) -> drafts.ContextDraft:
        prompt = prompting.opening(self.study, asked, context)
        return self._ask(
            "context",
            prompt,
            drafts.ContextDraft,
            lambda draft: vetting.vet_background(draft, context.checker()),
            desk_tools(context),
            turns=pacing.TURNS_FOR_CONTEXT,
        )

    def frame(self, evidence: Evidence) -> drafts.StudyBriefDraft:
        most = self.study.reach.scope_items
        prompt = f"{prompting.context(self.study, evidence)}\n\nWrite at most {most} scope items."
        draft = self._ask(
            "scope", prompt, drafts.StudyBriefDraft, lambda draft: vetting.vet_brief(draft, self._checker(evidence))
        )
        draft.scope = draft.scope[:most]
        for item in draft.scope:
            item.questions = item.questions[:MOST_QUESTIONS]
        return draft

    def plan(self) -> drafts.PlanDraft:
        # Code gives a task to any scope item that the plan leaves out, so there is no saving below that.
        most = max(pacing.most_tasks(self.study, self.run, 1), len(self.study.read_brief().scope))
        draft = self._ask("plan", f"{prompting.brief(self.study)}\n\nPlan at most {most} tasks.", drafts.PlanDraft)
        return drafts.PlanDraft(tasks=draft.tasks[:most])

    def tasks_at_once(self) -> int:
        """Each request reserves its worst case, so too many at once would hurry them all for no reason."""
        if not (worst := worst_cost(self.choice, _LONG_TASK_TOKENS, self.choice.reply_limit)):
            return MOST_AT_ONCE
        return max(1, min(MOST_AT_ONCE, int(budget.left_for(self.run) / worst) - 1))

    def work(self, task: Task, context: ToolContext, turns: int) -> drafts.TaskDraft:
        return self._ask(
            "findings",
            prompting.task(self.study, task),
            drafts.TaskDraft,
            lambda draft: vetting.vet_task(draft, context.checker(), task.question_texts(), self.study.query),
            desk_tools(context),
            task.key,
            turns,
        )

    def worth_trying(self, planned: list[drafts.PlannedTask]) -> list[drafts.PlannedTask]:
        return planned

    def aggregate(self, evidence: Evidence) -> drafts.SynthesisDraft:
        prompt = prompting.findings(self.study, evidence)
        return self._ask(
            "synthesis",
            prompt,
            drafts.SynthesisDraft,
            lambda draft: vetting.vet_synthesis(draft, self._checker(evidence)),
        )

    def lay_out(self, evidence: Evidence, exhibits: Exhibits) -> drafts.LayoutDraft:
        parts = (prompting.brief(self.study), prompting.synthesis(self.study, evidence), prompting.on_offer(exhibits))
        return self._ask("layout", "\n\n".join(parts), drafts.LayoutDraft)

    def write(self, evidence: Evidence) -> drafts.ProseDraft:
        def vet(draft: drafts.ProseDraft) -> Output:
            prose = vetting.vet_prose(draft, self._checker(evidence), self.study.read_layout(), self.run.model)
            if not prose.summary:
                raise UnusableError("The report had no summary.")
            if len(sentences(prose.summary[0].text)) > SUMMARY_SENTENCES:
                detail = f"Give the answer in a first paragraph of at most {SUMMARY_SENTENCES} sentences."
                prose.warnings.append(Notice(code="long_summary", detail=detail))
            return prose

        study = self.study
        parts = (prompting.findings(study, evidence), prompting.synthesis(study, evidence), prompting.layout(study))
        return self._ask("report", "\n\n".join(parts), drafts.ProseDraft, vet)

    def _checker(self, evidence: Evidence) -> Checker:
        return self.study.context(evidence).checker()

    def _ask(
        self,
        name: str,
        prompt: str,
        shape: type[T],
        vet: Callable[[T], Output] = lambda draft: Output(),
        tools: Sequence[Tool] = (),
        task: str = "",
        turns: int | None = None,
    ) -> T:
        system = "\n".join((PROMPTS / f"{each}.md").read_text(encoding="utf-8") for each in ("rules", name))
        assignment = Assignment(
            system=system,
            prompt=prompt,
            submit=f"submit_{name}",
            shape=shape,
            tools=tools,
            faults=lambda draft: [notice.fault for notice in vet(draft).warnings],
            task=task or self.study.phase,
            max_tool_calls=MOST_TOOL_CALLS,
            max_turns=turns,
        )
        return converse(self.run, self.choice, assignment)
