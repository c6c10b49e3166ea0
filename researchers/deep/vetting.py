"""From a draft to what is stored. Every writer's work passes through here, and so through the one `Checker`."""

from collections.abc import Collection, Iterable

from research.core.text import one_line
from research.reports.checker import Checker
from research.reports.claims import Claim
from research.reports.drafts import DraftLine
from research.reports.links import without_links
from researchers.deep import drafts
from researchers.deep.fit import misfit
from researchers.deep.independence import independent_sources
from researchers.deep.outputs import (
    Background,
    Conclusion,
    Contradiction,
    FollowUp,
    OutlineSection,
    PlannedQuestion,
    ScopeItem,
    StudyBrief,
    StudyFinding,
    StudyOutline,
    StudyProse,
    Synthesis,
    TaskResult,
)

MOST_LINES, MOST_NOTES, MOST_FIGURES = 40, 8, 6


class _Vetter:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.notices, self.warn = checker, checker.notices, checker.warn

    def lines(self, lines: list[DraftLine]) -> list[Claim]:
        checked = (self.checker.check(line) for line in lines[:MOST_LINES])
        return [each for each in checked if each.text]

    def cited(self, lines: list[DraftLine]) -> list[Claim]:
        """A finding with no source is only an assertion, so it is left out."""
        kept = []
        for line in self.lines(lines):
            if StudyFinding(**dict(line)).is_cited:
                kept.append(line)
            else:
                opening = one_line(line.marked(), 80)
                self.warn("dropped_finding", f"“{opening}” was left out: it cites no usable source that was shown.")
        return kept

    def note(self, text: str, limit: int = 400) -> str:
        """A statement that is stored as plain text, with any unverified figure marked in it."""
        return self.checker.label(one_line(text, limit)).marked()

    def notes(self, texts: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.note, texts[:MOST_NOTES]))))

    def wording(self, text: str, limit: int = 300) -> str:
        """A question or a label. It asserts nothing, so only its links are removed."""
        return one_line(self.checker.without_links(text)[0], limit)


def wording(text: str, limit: int) -> str:
    return one_line(without_links(text)[0], limit)


def vet_background(draft: drafts.ContextDraft, checker: Checker) -> Background:
    vetter = _Vetter(checker)
    findings, gaps = [StudyFinding(**dict(line)) for line in vetter.cited(draft.findings)], vetter.notes(draft.gaps)
    return Background(findings=findings, gaps=gaps, warnings=vetter.notices)


def vet_brief(draft: drafts.StudyBriefDraft, checker: Checker) -> StudyBrief:
    vetter = _Vetter(checker)
    scope: dict[str, ScopeItem] = {}
    asked: set[str] = set()
    for item in draft.scope:
        title = vetter.wording(item.title, 100) or "The question"
        for text in map(vetter.wording, item.questions):
            if text and text.casefold() not in asked:
                asked.add(text.casefold())
                scope.setdefault(title, ScopeItem(id=f"s{len(scope) + 1}", title=title, questions=[]))
                scope[title].questions.append(PlannedQuestion(id=f"q{len(asked)}", text=text))
    goal, assumptions = vetter.wording(draft.goal, 1200), vetter.notes(draft.assumptions)
    return StudyBrief(goal=goal, assumptions=assumptions, scope=list(scope.values()), warnings=vetter.notices)


def vet_task(draft: drafts.TaskDraft, checker: Checker, questions: dict[str, str], query: str) -> TaskResult:
    """`questions` are the task's own, by id. `query` is the study's."""
    vetter, findings = _Vetter(checker), []
    for each in draft.findings[:MOST_LINES]:
        key = each.question.lower() or (next(iter(questions)) if len(questions) == 1 else "")
        for line in vetter.cited([each]):
            why = (
                misfit(line, questions[key], query, checker)
                if key in questions
                else "it names none of its task's questions"
            )
            if why:
                vetter.warn("unplaced_finding", f"“{one_line(line.marked(), 80)}” adds no coverage: {why}.")
            findings.append(StudyFinding(**dict(line), question="" if why else key, day=each.day))
    follow_ups = [
        FollowUp(question=text, priority=each.priority, kind=each.kind)
        for each in draft.follow_ups[:MOST_NOTES]
        if (text := vetter.wording(each.question))
    ]
    gaps = vetter.notes(draft.gaps)
    return TaskResult(findings=findings, follow_ups=follow_ups, gaps=gaps, warnings=vetter.notices)


def vet_synthesis(draft: drafts.SynthesisDraft, checker: Checker) -> Synthesis:
    vetter, contradictions = _Vetter(checker), []
    for each in draft.contradictions[:MOST_NOTES]:
        sides, topic = vetter.cited([each.one, each.other]), vetter.note(each.topic, 150)
        if len(sides) == 2 and len({source.key for side in sides for source in side.sources}) > 1:
            contradictions.append(Contradiction(topic=topic, one=sides[0], other=sides[1]))
        else:
            vetter.warn("dropped_contradiction", f"“{topic}” was left out: each side needs a source of its own.")
    findings = [
        Conclusion.of(line, independent_sources(line.sources, checker.facts.now))
        for line in vetter.cited(draft.findings)
    ]
    risks, ideas = vetter.lines(draft.risks), vetter.lines(draft.recommendations)
    return Synthesis(
        findings=findings, contradictions=contradictions, risks=risks, recommendations=ideas, warnings=vetter.notices
    )


def vet_layout(
    draft: drafts.LayoutDraft,
    checker: Checker,
    brief: StudyBrief,
    figures: Collection[str],
    exhibits: Collection[str],
) -> StudyOutline:
    """Each scope item and exhibit appears once. A scope item that the draft forgot gets a section of its own."""
    vetter = _Vetter(checker)
    titles, unused = {item.id: item.title for item in brief.scope}, set(exhibits)
    sections: list[OutlineSection] = []
    forgotten = (drafts.SectionDraft(heading=title, scope=[key]) for key, title in titles.copy().items())
    for each in [*draft.sections, *forgotten]:
        if scope := _among(map(str.lower, each.scope), titles):
            heading = each.heading if each.heading in titles.values() else vetter.note(each.heading, 150)
            shown = _among(each.exhibits, unused)
            sections.append(
                OutlineSection(
                    id=f"p{len(sections) + 1}", heading=heading or titles[scope[0]], scope=scope, exhibits=shown
                )
            )
            unused -= set(shown)
            titles = {key: title for key, title in titles.items() if key not in scope}
    return StudyOutline(
        figures=_among(draft.figures, figures)[:MOST_FIGURES], sections=sections, warnings=vetter.notices
    )


def vet_prose(draft: drafts.ProseDraft, checker: Checker, layout: StudyOutline, author: str) -> StudyProse:
    vetter, ids = _Vetter(checker), [section.id for section in layout.sections]
    summary, sections = vetter.lines(draft.summary), {}
    for each in draft.sections:
        if each.section.lower() not in ids:
            vetter.warn("dropped_section", "Text for a section that is not in the layout was left out.")
        elif paragraphs := vetter.lines(each.paragraphs):
            sections[each.section.lower()] = paragraphs
    return StudyProse(author=author, summary=summary, sections=sections, warnings=vetter.notices)


def _among(keys: Iterable[str], known: Collection[str]) -> list[str]:
    return [key for key in dict.fromkeys(keys) if key in known]
