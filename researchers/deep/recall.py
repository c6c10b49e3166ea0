"""Put saved findings before a writer again. Later phases see only these, so a resumed study sees the same."""

from collections.abc import Iterable

from research.reports.claims import Claim
from research.reports.drafts import DraftLine
from research.reports.evidence import BOOK, Evidence
from researchers.deep.models import Study


def recalled(study: Study, *, with_tasks: bool = True) -> Evidence:
    evidence = Evidence()
    for finding in [*study.read_background().findings, *(study.findings() if with_tasks else ())]:
        _show(evidence, finding)
    return evidence


def _show(evidence: Evidence, finding: Claim) -> None:
    """A finding is shown through the words that it was checked against, never through its own.

    So what failed its check cannot pass later by being repeated.
    """
    evidence.findings.append(finding)
    for source in finding.sources:
        evidence.show(source)
        for quotation in finding.quoted_from(source):
            evidence.show(source, quotation)
    for figure in finding.figures:
        if not figure.against:
            continue
        quoted = [each for each in finding.sources if figure.against.startswith(f"{each.publisher}: ")]
        for source in quoted:
            evidence.show(source, figure.against.removeprefix(f"{source.publisher}: ").strip("“”"))
        if not quoted:
            for symbol in finding.symbols or [BOOK]:
                evidence.show_record(symbol, "An earlier finding", figure.against)


def as_line(checked: Claim, evidence: Evidence) -> DraftLine:
    refs = [evidence.show(source) for source in checked.sources]
    return DraftLine(text=checked.text, symbols=checked.symbols, sources=refs)


def listed(lines: Iterable[Claim], evidence: Evidence) -> list[str]:
    """For a prompt. The caller puts these inside `fenced`."""
    return [
        f"- {line.marked()} (symbols: {', '.join(line.symbols) or 'none'}) "
        + "".join(f"[{evidence.show(source)}]" for source in line.sources)
        for line in lines
    ]
