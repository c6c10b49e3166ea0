"""What the built-in writer finds on one question. Where one of Consult's specialists can answer it, that one does."""

from dataclasses import dataclass, field

from research.core.citation import Citation
from researchers.consult.agents import Agent
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.gathering import gather
from researchers.deep.drafts import FindingDraft
from researchers.deep.fit import BOOK_KEY
from researchers.engine.tools.context import ToolContext

POINTS_BACK = frozenset("these those this that such".split())  # At a sentence's start, to the one before.


@dataclass
class SubAnswer:
    findings: list[FindingDraft] = field(default_factory=list)  # The most telling first.
    gaps: list[str] = field(default_factory=list)

    def __add__(self, other: "SubAnswer") -> "SubAnswer":
        return SubAnswer(self.findings + other.findings, self.gaps + other.gaps)


def consulted(agent: Agent, inquiry: Inquiry) -> SubAnswer:
    """An answer that left some of the question's words unused is to an easier question, and is no finding."""
    found = gather(agent, inquiry)
    if found.unused:
        return SubAnswer(gaps=found.caveats)
    return answer_from(inquiry.context, found)


def answer_from(context: ToolContext, found: Findings) -> SubAnswer:
    """A finding is read alone, so a sentence that leans on the one before stays with it."""
    findings: list[FindingDraft] = []
    for claim in found.claims:
        sources = claim.sources or _the_book(context)
        if findings and (claim.text.split()[0].casefold() in {*POINTS_BACK, "its"} or not sources):
            findings[-1].text += f" {claim.text}"
            findings[-1].sources = list(dict.fromkeys([*findings[-1].sources, *sources]))
        else:
            findings.append(FindingDraft(**dict(claim) | {"sources": sources}))
    return SubAnswer(findings, [*found.caveats, *found.lacks])


def _the_book(context: ToolContext) -> list[str]:
    if not context.book:
        return []
    title = f"The holdings of {context.book.name}, at daily closes"
    return [context.evidence.show(Citation(key=f"{BOOK_KEY}{context.book.pk}", title=title, publisher="Your book"))]
