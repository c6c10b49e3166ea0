"""What a model is told of the study so far. Whatever came from a vendor, or from a model that read one, is fenced."""

from research.core import words
from research.core.text import fenced, one_line
from research.language.periods import LATEST
from research.reports.evidence import Evidence
from researchers.deep.exhibits import Exhibits
from researchers.deep.models import Study, Task
from researchers.deep.recall import listed
from researchers.deep.scope import StudyScope
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.figures import facts_text


def _heading(study: Study) -> str:
    tickers = f"\nTickers: {', '.join(study.tickers)}" if study.tickers else ""
    return f"It is {words.moment(study.as_of, year=True)}.\nThe user's question: {study.query}{tickers}"


def opening(study: Study, asked: StudyScope, context: ToolContext) -> str:
    """The figures that the question names, for the period that it names."""
    subjects = [*filter(None, [asked.holding]), *(context.facts.subject(each.symbol) for each in asked.companies)]
    if not subjects:
        return f"{_heading(study)}\n\nCode recognised no company in it."
    keys = [*asked.metrics, *(["return"] if asked.holding else ["change", "revenue"])]
    known = [facts_text(context, subjects, dict.fromkeys(keys), period) for period in asked.periods or [LATEST]]
    return f"{_heading(study)}\n\n{_fenced(known)}"


def context(study: Study, evidence: Evidence) -> str:
    background = study.read_background()
    lines = [*listed(background.findings, evidence), *(f"- Gap: {gap}" for gap in background.gaps)]
    return f"{_heading(study)}\n\n# Context\n" + fenced("\n".join(lines) or "None was found.")


def brief(study: Study) -> str:
    written = study.read_brief()
    lines = [f"Goal: {written.goal}"]
    for item in written.scope:
        lines += [f"{item.id}: {item.title}", *(f"  {each.id}: {each.text}" for each in item.questions)]
    return f"{_heading(study)}\n\n# The brief\n" + fenced("\n".join(lines))


def task(study: Study, task: Task) -> str:
    questions = study.read_brief().questions
    lines = [f"Goal: {task.goal}", *(f"{key}: {questions[key].text}" for key in task.questions)]
    lines += [f"Asked elsewhere: {each.text}" for key, each in questions.items() if key not in task.questions]
    for earlier in study.tasks.filter(scope=task.scope, iteration__lt=task.iteration):
        lines += [f"An earlier task could not get: {gap}" for gap in earlier.read_result().gaps]
    return f"{_heading(study)}\n\n# Task {task.key} ({task.kind}), round {task.iteration}\n" + fenced("\n".join(lines))


def findings(study: Study, evidence: Evidence) -> str:
    found, lines = study.findings(), listed(study.read_background().findings, evidence)
    for item in study.read_brief().scope:
        lines.append(f"{item.id}: {item.title}")
        for question in item.questions:
            answers = listed((each for each in found if each.question == question.id), evidence)
            lines += [f"{question.id}: {question.text}", *(answers or ["- UNANSWERED"])]
    if others := listed((each for each in found if not each.question), evidence):
        lines += ["Other findings", *others]
    sources = [
        f"[{ref}] {each.publisher}, {words.day(each.published_at, year=True) if each.published_at else 'undated'}: "
        + one_line(each.title, 160)
        for ref, each in evidence.citations.items()
    ]
    return "\n\n".join([_heading(study), "# Findings\n" + _fenced(lines), "# Sources\n" + _fenced(sources)])


def synthesis(study: Study, evidence: Evidence) -> str:
    made = study.read_synthesis()
    sides = [side for each in made.contradictions for side in (each.one, each.other)]
    lines = ["Conclusions", *listed(made.findings, evidence), "In conflict", *listed(sides, evidence)]
    return "# The synthesis\n" + _fenced([*lines, "Risks", *listed(made.risks, evidence)])


def on_offer(exhibits: Exhibits) -> str:
    figures = [f"{key}: {each.label}" for key, each in exhibits.figures.items()]
    displays = [f"{key}: {each.caption}" for key, each in exhibits.displays.items()]
    return f"# Headline figures\n{_fenced(figures)}\n\n# Exhibits\n{_fenced(displays)}"


def layout(study: Study) -> str:
    sections = study.read_layout().sections
    return "# Sections\n" + _fenced([f"{each.id}: {each.heading} (on {', '.join(each.scope)})" for each in sections])


def _fenced(lines: list[str]) -> str:
    return fenced("\n".join(lines) or "None.")
