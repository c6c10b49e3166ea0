"""What a writer hands in for each phase, before the checks. A docstring here describes the tool to the model."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from research.core.shapes import Shape
from research.reports.drafts import DraftLine

Kind = Literal["overview", "data", "research", "literature", "fact_check"]


class EntityDraft(Shape):
    name: str
    type: str = Field("company", description="company, fund, person, product, sector, place or concept.")
    ticker: str | None = None


class ContextDraft(Shape):
    """Hand in the quick context."""

    tags: list[str]
    entities: list[EntityDraft] = []
    findings: list[DraftLine] = []
    gaps: list[str] = []


class ScopeDraft(Shape):
    title: Annotated[str, Field(min_length=1)]
    questions: Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1)]


class StudyBriefDraft(Shape):
    """Hand in the study's brief."""

    goal: str
    assumptions: list[str] = []
    scope: Annotated[list[ScopeDraft], Field(min_length=1)]


class PlannedTask(Shape):
    kind: Kind
    scope: str = Field(description="The id of the scope item that it serves, such as s1.")
    goal: str
    questions: list[str] = Field([], description="Question ids of that scope item. Empty means all of them.")


class PlanDraft(Shape):
    """Hand in the first round's tasks."""

    tasks: list[PlannedTask]


class FindingDraft(DraftLine):
    question: str = Field("", description="The id of the question that it answers, such as q2.")
    day: date | None = Field(None, description="For an event, the day on which it happened.")


class FollowUpDraft(Shape):
    question: str
    priority: Annotated[int, Field(ge=1, le=5, description="5: could change the answer. 1: a curiosity.")] = 3
    kind: Kind = "research"


class TaskDraft(Shape):
    """Hand in what the task found."""

    findings: list[FindingDraft]
    follow_ups: list[FollowUpDraft] = []
    gaps: list[str] = Field([], description="What you looked for and could not get.")


class ContradictionDraft(Shape):
    topic: str
    one: DraftLine
    other: DraftLine


class SynthesisDraft(Shape):
    """Hand in what the findings add up to."""

    findings: list[DraftLine]
    contradictions: list[ContradictionDraft] = []
    risks: list[DraftLine] = []
    recommendations: list[DraftLine] = []


class SectionDraft(Shape):
    heading: str
    scope: list[str] = Field(description="The ids of the scope items that it reports on.")
    exhibits: list[str] = Field([], description="Keys of charts and tables from the list.")


class LayoutDraft(Shape):
    """Hand in the report's layout."""

    figures: list[str] = Field([], description="Keys of the headline figures, from the list.")
    sections: list[SectionDraft]


class SectionText(Shape):
    section: str = Field(description="The section's id, such as p1.")
    paragraphs: list[DraftLine]


class ProseDraft(Shape):
    """Hand in the report's text."""

    summary: list[DraftLine]
    sections: list[SectionText] = []
