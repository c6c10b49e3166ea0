"""A study's report as one HTML file with its styles inside it, no script, and nothing to fetch."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from research.calls.models import BUILTIN, author_label
from research.market.clock import desk_state
from researchers.deep.models import Study
from researchers.deep.outputs import StudyProse
from researchers.deep.report import report_of

STYLESHEETS = ("desk.css", "report.css")


def render_report(study: Study, prose: StudyProse) -> str:
    """It holds no wall time and no spend, so a study that was resumed gives the same bytes."""
    style = "\n".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in STYLESHEETS)
    context = {
        "report": report_of(study, prose),
        "study": study,
        "companies": study.companies(),
        "writers": _writers(study),
        "by_code": prose.author == BUILTIN,
        "fictional": desk_state().is_sample,
        "has_findings": bool(study.findings()),
        "style": mark_safe(style),
        "policy": _policy(style),
    }
    return render_to_string("deep/report.html", context)


def policy_of(html: str) -> str:
    """The Content-Security-Policy for a stored report, whichever version's stylesheet it carries."""
    style = re.search(r"(?s)<style>(.*?)</style>", html)
    return f"{_policy(style[1] if style else '')}; frame-ancestors 'none'"


def _policy(style: str) -> str:
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; base-uri 'none'; form-action 'none'"


def _writers(study: Study) -> list[str]:
    paid = study.runs.exclude(turns=None).order_by("pk").values_list("model", flat=True)
    return list(dict.fromkeys(map(author_label, paid))) or [author_label(BUILTIN)]
