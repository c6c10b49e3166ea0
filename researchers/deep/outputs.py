"""What each phase leaves in the database. All prose here has been through the checks."""

from datetime import date
from typing import Literal

from research.core.shapes import Shape
from research.reports.claims import Claim, Notice

SUMMARY_SENTENCES = 5


class Entity(Shape):
    name: str
    type: str
    ticker: str | None = None


class PlannedQuestion(Shape):
    id: str
    text: str
    round: int = 1  # Later than 1 for a follow-up that was taken up.


class ScopeItem(Shape):
    id: str
    title: str
    questions: list[PlannedQuestion]


class StudyFinding(Claim):
    question: str = ""  # Empty unless it fits the one that it was offered for.
    day: date | None = None  # Of an event.

    @property
    def is_cited(self) -> bool:
        """An item that gives orders is no evidence."""
        return any(not source.suspicious for source in self.sources)


class FollowUp(Shape):
    question: str
    priority: int
    kind: str


class Output(Shape):
    version: Literal[1] = 1
    warnings: list[Notice] = []


class Background(Output):
    findings: list[StudyFinding] = []
    gaps: list[str] = []


class StudyBrief(Output):
    goal: str = ""
    assumptions: list[str] = []
    scope: list[ScopeItem] = []

    @property
    def questions(self) -> dict[str, PlannedQuestion]:
        return {question.id: question for item in self.scope for question in item.questions}


class TaskResult(Output):
    findings: list[StudyFinding] = []
    follow_ups: list[FollowUp] = []
    gaps: list[str] = []


class Conclusion(Claim):
    independent_sources: int
    confidence: Literal["low", "medium", "high"]

    @classmethod
    def of(cls, checked: Claim, count: int) -> "Conclusion":
        confidence: Literal["low", "medium", "high"] = "high" if count >= 3 else "medium" if count == 2 else "low"
        return cls(**dict(checked), independent_sources=count, confidence=confidence)


class Contradiction(Shape):
    topic: str
    one: Claim
    other: Claim


class Synthesis(Output):
    findings: list[Conclusion] = []
    contradictions: list[Contradiction] = []
    risks: list[Claim] = []
    recommendations: list[Claim] = []


class OutlineSection(Shape):
    id: str
    heading: str
    scope: list[str]
    exhibits: list[str] = []


class StudyOutline(Output):
    figures: list[str] = []
    sections: list[OutlineSection] = []


class StudyProse(Output):
    author: str
    summary: list[Claim] = []
    sections: dict[str, list[Claim]] = {}  # A section that is missing here shows its findings instead.
