"""The theses, for a model; and what a model may say of a `news:` test."""

from collections.abc import Iterator

from pydantic import ValidationError

from research.briefs.draft import BreakDraft, BriefDraft
from research.core import words
from research.core.text import one_line
from research.reports.checker import Checker
from research.reports.evidence import Evidence
from research.reports.support.sources import CitedSource, company_sense
from research.theses.models import ThesisTest
from research.theses.rules import RulingQuotation
from research.theses.standing import ConditionStanding, ThesisStanding
from researchers.briefing.dossier import Dossier

_LONGEST_WHY, _MOST_EVIDENCE, _MOST_JUDGED, _FEWEST_WORDS = 160, 2, 12, 4


def thesis_lines(thesis: ThesisStanding, evidence: Evidence) -> str:
    why = evidence.show_record(thesis.symbol, "Your thesis", one_line(thesis.thesis.why, _LONGEST_WHY))
    return "\n".join([f"{thesis.symbol}: {why}", *(line for each in thesis.tests for line in _test(each, evidence))])


def _test(standing: ConditionStanding, evidence: Evidence) -> Iterator[str]:
    test, found = standing.test, standing.found
    state = f"BROKEN since {words.day(standing.since)}. {found.sentence}" if standing.since else standing.status.value
    reading = f" at {found.shown}" * bool(found.shown and not standing.since)
    name = f"[T{test.pk}] " * bool(test.rule.topic)
    line = evidence.show_record(standing.symbol, "Your thesis", f"“{test.text}”: {state}{reading}")
    yield f"  {name}breaks if {line}"
    for each in found.evidence[:_MOST_EVIDENCE]:
        if each.source:
            yield f"    [{evidence.show(each.source, each.text)}] {each.source.origin()}: {each.text}"


def judged_broken(draft: BriefDraft, dossier: Dossier, checker: Checker) -> dict[ThesisTest, RulingQuotation]:
    """Those that rest on the words of a source about that company, from after the test was written."""
    tests = {f"t{each.test.pk}": each for thesis in dossier.theses for each in thesis.tests if each.test.rule.topic}
    judged = {}
    for row in draft.broken_tests[:_MOST_JUDGED]:
        try:
            said = BreakDraft.model_validate(row, from_attributes=False)
        except ValidationError:
            checker.warn("dropped_ruling", "A broken test was dropped: it needs a test, a source and a quote.")
            continue
        if not (standing := tests.get(said.test.strip("[]").casefold())):
            checker.warn("dropped_ruling", "A broken test was dropped: only a news: test, such as T3, can be judged.")
        elif not (quotation := _quotation(said, standing.test, dossier, checker)):
            reason = "it needs the exact words of a source on that name, later than the test and any ruling on it"
            checker.warn("dropped_ruling", f"The ruling on T{standing.test.pk} was dropped: {reason}.")
        elif not standing.is_broken:
            judged[standing.test] = quotation
    return judged


def _quotation(said: BreakDraft, test: ThesisTest, dossier: Dossier, checker: Checker) -> RulingQuotation | None:
    if not (ref := checker.evidence.resolve(said.source)):
        return None
    citation, ruling = checker.evidence.citations[ref], test.rulings.filter(at__lte=dossier.now).first()
    source = CitedSource(citation, checker.evidence.text_of(ref), checker.names)
    # The owner has the last word on what they have already seen.
    is_new = citation.published_at and citation.published_at > (
        ruling.at if ruling and not ruling.is_broken else test.written_at
    )
    exact = source.exact_words(said.quote) or ""
    if (
        is_new
        and len(exact.split()) >= _FEWEST_WORDS
        and source.is_about(company_sense(test.instrument.symbol, checker.names))
    ):
        return RulingQuotation(text=one_line(exact, 400), source=citation)
    return None
