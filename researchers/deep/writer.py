"""What the machine asks of a writer, model or built in."""

from typing import Protocol

from research.reports.evidence import Evidence
from researchers.deep import drafts
from researchers.deep.exhibits import Exhibits
from researchers.deep.models import Task
from researchers.deep.scope import StudyScope
from researchers.engine.tools.context import ToolContext


class Writer(Protocol):
    def survey(self, context: ToolContext, asked: StudyScope) -> drafts.ContextDraft: ...

    def frame(self, evidence: Evidence) -> drafts.StudyBriefDraft: ...

    def plan(self) -> drafts.PlanDraft: ...

    def tasks_at_once(self) -> int: ...

    def work(self, task: Task, context: ToolContext, turns: int) -> drafts.TaskDraft: ...

    def worth_trying(self, planned: list[drafts.PlannedTask]) -> list[drafts.PlannedTask]:
        """Those of a further round's tasks at which it could do better than before."""

    def aggregate(self, evidence: Evidence) -> drafts.SynthesisDraft: ...

    def lay_out(self, evidence: Evidence, exhibits: Exhibits) -> drafts.LayoutDraft: ...

    def write(self, evidence: Evidence) -> drafts.ProseDraft: ...
