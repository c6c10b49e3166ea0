"""Coverage is the share of questions with a cited finding. Code counts it; no writer reports it."""

from collections.abc import Iterable

from research.core.shapes import Shape
from researchers.deep.outputs import PlannedQuestion, StudyBrief, StudyFinding


class StudyCoverage(Shape):
    """In per cent, rounded down."""

    current: int
    target: int
    by_scope: dict[str, int]


def answered(findings: Iterable[StudyFinding]) -> set[str]:
    return {finding.question for finding in findings if finding.is_cited and finding.question}


def share(questions: Iterable[PlannedQuestion], done: set[str]) -> int:
    ids = {question.id for question in questions}
    return 100 * len(ids & done) // len(ids) if ids else 0


def coverage_of(brief: StudyBrief, findings: Iterable[StudyFinding], target: int) -> StudyCoverage:
    done = answered(findings)
    return StudyCoverage(
        current=share(brief.questions.values(), done),
        target=target,
        by_scope={item.title: share(item.questions, done) for item in brief.scope},
    )
