"""A finished study's copies outside its row: the report file, and its place in the Researcher's memory."""

from pathlib import Path

from django.conf import settings

from research.core.files import write_private
from research.notes.store import forget, keep_study
from research.reports.claims import Claim
from researchers.deep.models import Study
from researchers.deep.outputs import StudyProse


def report_path(study: Study) -> Path:
    return Path(settings.DESK_HOME).absolute() / "studies" / f"study-{study.pk}.html"


def write_copies(study: Study) -> None:
    write_private(report_path(study), study.report_html)
    prose, synthesis = StudyProse.model_validate(study.prose), study.read_synthesis()
    body = [line for lines in prose.sections.values() for line in lines] or study.findings()
    lines: list[Claim] = [*prose.summary, *synthesis.findings, *body, *synthesis.risks]
    text = "\n".join(dict.fromkeys(line.marked() for line in lines)) or "The study found no evidence."
    keep_study(study.key, study.query, text, study.tickers, study.get_absolute_url(), study.as_of)


def remove_copies(study: Study) -> None:
    forget(study.key)
    report_path(study).unlink(missing_ok=True)
