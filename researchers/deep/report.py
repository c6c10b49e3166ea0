"""A study's saved phases, laid out as a report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date

from research.briefs.report import NOT_ORDERS
from research.calls.models import BUILTIN
from research.core import words
from research.reports.claims import Claim, Notice
from research.reports.report import (
    Block,
    Entries,
    Entry,
    KeyFigures,
    Remark,
    Remarks,
    Report,
    Section,
    SmallPrint,
)
from researchers.deep import outputs
from researchers.deep.coverage import answered, coverage_of
from researchers.deep.exhibits import exhibits_of
from researchers.deep.models import Study, TaskState
from researchers.deep.planning import open_follow_ups

_MOST_FOLLOW_UPS = 6
_CHECKS = (
    "Code checked each figure against the desk's facts or its source, and each quotation against its source. What it "
    "could not confirm is marked unverified. Headlines were read without their articles."
)
_CONFIDENCE = (
    "Confidence in a finding only counts its independent sources. A company's own filings, calls and share prices are "
    "one source, and so is a story, however many publishers carry it."
)
_TIMING = "A story beside a move was published in time to explain it. That does not prove that it was the cause."


def report_of(study: Study, prose: outputs.StudyProse) -> Report:
    layout = _Layout(study, prose)
    sections = [section for section in layout.sections() if section.blocks]
    return Report(sections=sections, warnings=warnings_of(study, prose))


def warnings_of(study: Study, prose: outputs.StudyProse) -> list[Notice]:
    results = [task.read_result() for task in study.tasks.all()]
    phases = [study.read_background(), study.read_brief(), *results, study.read_synthesis(), study.read_layout(), prose]
    return list({each.fault: each for phase in phases for each in phase.warnings}.values())


class _Layout:
    def __init__(self, study: Study, prose: outputs.StudyProse) -> None:
        self.study, self.prose = study, prose
        self.brief, self.synthesis = study.read_brief(), study.read_synthesis()
        self.findings, self.tasks = study.findings(), list(study.tasks.all())
        self.exhibits = exhibits_of(study)

    def sections(self) -> Iterator[Section]:
        layout, synthesis = self.study.read_layout(), self.synthesis
        yield Section(
            heading="Summary", blocks=[*self.prose.summary, *self._key_figures(layout.figures), *self._conclusions()]
        )
        for planned in layout.sections:
            displays = [self.exhibits.displays[key] for key in planned.exhibits if key in self.exhibits.displays]
            text = self.prose.sections.get(planned.id) or self._findings_of(planned)
            yield Section(heading=planned.heading, blocks=[*text, *displays])
        yield Section(heading="Background", blocks=self._background())
        disputes = [
            block
            for each in synthesis.contradictions
            for block in (_heading(each.topic), *_listed([each.one, each.other], "sides"))
        ]
        yield Section(heading="Where sources disagree", blocks=disputes)
        yield Section(heading="Risks", blocks=_listed(synthesis.risks, "bullets"))
        if ideas := _listed(synthesis.recommendations, "bullets"):
            yield Section(heading="Ideas", blocks=[*ideas, Remark(text=NOT_ORDERS, style="muted")])
        yield Section(heading="What stayed unanswered", key="unanswered", blocks=self._unanswered())
        yield Section(heading="How this was made", blocks=[Remarks(texts=self._method())])

    def _key_figures(self, keys: list[str]) -> list[Block]:
        figures = [self.exhibits.figures[key] for key in keys if key in self.exhibits.figures]
        return [KeyFigures(figures=figures)] if figures else []

    def _conclusions(self) -> list[Block]:
        entries = []
        for each in self.synthesis.findings:
            count = each.independent_sources
            sources = "One source" if count == 1 else f"{count} independent sources"
            tag = sources if self.study.evidence_only else f"{sources}: {each.confidence} confidence"
            entries.append(Entry(claim=each, tags=[SmallPrint(text=tag)]))
        heading = [] if self.prose.author == BUILTIN else [_heading("Main findings")]
        return [*heading, Entries(entries=entries)] if entries else []

    def _findings_of(self, planned: outputs.OutlineSection) -> list[Block]:
        """For a section with no prose. Events are all listed, by date; of the rest, what the summary has not said."""
        asked = {each.id for item in self.brief.scope if item.id in planned.scope for each in item.questions}
        found, said = (
            [each for each in self.findings if each.question in asked],
            {each.text for each in self.prose.summary},
        )
        found = list({each.text: each for each in found}.values())
        events = sorted((each for each in found if each.day), key=lambda each: each.day or date.min)
        return [*(each for each in found if not each.day and each.text not in said), *_listed(events, "bullets")]

    def _background(self) -> list[Block]:
        """A model weaves the background into its text. Code prints it, less what a section already says."""
        unplaced = [each for each in self.findings if not each.question and not self.prose.sections]
        said = {each.text for each in self.findings}
        early = self.study.read_background().findings if self.prose.author == BUILTIN else []
        return [*unplaced, *(each for each in early if each.text not in said)]

    def _unanswered(self) -> list[Block]:
        done, questions = answered(self.findings), self.brief.questions
        coverage = coverage_of(self.brief, self.findings, self.study.reach.target)
        count = f"{len(done)} of {words.count(len(questions), 'question')} {'has' if len(done) == 1 else 'have'}"
        text = f"{count} evidence that fits: coverage of {coverage.current}%, against a target of {coverage.target}%."
        follow_ups = open_follow_ups(self.brief, self.tasks)[:_MOST_FOLLOW_UPS]
        return [
            Remark(text=text),
            *_remarks("", [each.text for key, each in questions.items() if key not in done]),
            *_remarks("Gaps", self._gaps()),
            *_remarks("Raised and not pursued", [each.question for _, each in follow_ups]),
        ]

    def _gaps(self) -> list[str]:
        failed = [task for task in self.tasks if task.status == TaskState.FAILED]
        not_run = Counter(task.error for task in self.tasks if task.status == TaskState.SKIPPED)
        gaps = [*self.study.read_background().gaps, *(gap for task in self.tasks for gap in task.read_result().gaps)]
        return [
            *(f"The task “{task.goal}” failed. {task.error}" for task in failed),
            *(f"{words.count(number, 'task was', 'tasks were')} not run. {cause}" for cause, number in not_run.items()),
            *dict.fromkeys(gaps),
        ]

    def _method(self) -> list[str]:
        reach, ran = self.study.reach, sum(task.status != TaskState.SKIPPED for task in self.tasks)
        work = f"{words.count(ran, 'task')} in {words.count(self.study.iteration, 'round')}"
        has_moves = any(each.day and each.figures and len(each.sources) > 1 for each in self.findings)
        notes = [_CHECKS, *[_CONFIDENCE] * bool(self.synthesis.findings), *[_TIMING] * has_moves]
        return [*self.brief.assumptions, f"{reach.label} depth: {work}, of at most {reach.rounds}.", *notes]


def _heading(text: str) -> Remark:
    return Remark(text=text, style="heading")


def _listed(claims: Iterable[Claim], style: str) -> list[Block]:
    entries = [Entry(claim=claim) for claim in claims]
    return [Entries(entries=entries, style=style)] if entries else []


def _remarks(heading: str, texts: list[str]) -> list[Block]:
    return [*([_heading(heading)] if heading else []), Remarks(texts=texts)] if texts else []
