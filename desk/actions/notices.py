"""What the checks caught in a run's work, wherever that kind of work keeps it."""

from research.reports.claims import Notice
from researchers.consult.models import Exchange
from researchers.deep.outputs import StudyProse
from researchers.deep.report import warnings_of
from researchers.engine.models import Run


def notices_of(run: Run) -> list[Notice]:
    if run.brief:
        stored = run.brief.warnings
    elif run.kind == "consult":
        stored = (Exchange.objects.filter(run=run).values_list("answer", flat=True).first() or {}).get("warnings", [])
    elif "study" in run.params and (study := run.studies.first()):
        return warnings_of(study, StudyProse.model_validate(study.prose or {"author": study.model}))
    else:
        stored = run.result.get("warnings", [])
    return [Notice.model_validate(each) if isinstance(each, dict) else Notice(code="", detail=each) for each in stored]
