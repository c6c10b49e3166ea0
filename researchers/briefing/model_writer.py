"""The model Researcher."""

from dataclasses import replace
from pathlib import Path

from research.briefs.draft import BriefDraft
from research.briefs.review import review
from research.reports.evidence import Evidence
from researchers.briefing.dossier import Dossier
from researchers.briefing.dossier_text import usual_size, write_out
from researchers.briefing.thesis_text import judged_broken
from researchers.engine.llm.types import ModelChoice, TooLongError
from researchers.engine.loop import Assignment, UnusableError, converse
from researchers.engine.models import Run
from researchers.engine.requests import DATA_BYTES_A_TOKEN, PROSE_BYTES_A_TOKEN, preamble_bytes, reply_room
from researchers.engine.tools.catalog import desk_tools
from researchers.engine.tools.context import ToolContext

PROMPT = Path(__file__).with_name("prompt.md")
LEAST_WINDOW_FOR_TOOLS = 12_000  # Below this, their descriptions and results would crowd out the dossier.
MOST_SHORTENINGS = 2
REMEDY = "Try again, choose another model, or ask for the built-in brief, which is free (desk brief --builtin)."


def write_with_model(run: Run, choice: ModelChoice, dossier: Dossier, context: ToolContext) -> BriefDraft:
    """A server that finds the request too long gets a shorter dossier, and the brief says so among its gaps."""
    share = 1.0
    for _ in range(MOST_SHORTENINGS):
        try:
            return _write(run, choice, dossier, context, share)
        except TooLongError as error:
            if error.window and error.window != choice.window:
                choice = replace(choice, context_tokens=error.window)
            else:
                share /= 2
            context.evidence = Evidence()  # What only the longer dossier showed may not be cited.
    return _write(run, choice, dossier, context, share)


def _write(run: Run, choice: ModelChoice, dossier: Dossier, context: ToolContext, share: float) -> BriefDraft:
    def faults(draft: BriefDraft) -> list[str]:
        checker = context.checker()
        judged_broken(draft, dossier, checker)
        stands = review(draft, checker, dossier.valuation, dossier.pins)
        if not (stands.points or stands.answers or stands.watching or stands.ideas or stands.calls):
            raise UnusableError(" ".join(["The brief had nothing that could be published.", *stands.faults[:10]]))
        return stands.faults

    window, usual = choice.window, usual_size(dossier)
    tools = [] if window and window < LEAST_WINDOW_FOR_TOOLS else desk_tools(context)
    assignment = Assignment(
        PROMPT.read_text(encoding="utf-8"), "", "submit_brief", BriefDraft, tools, faults, remedy=REMEDY
    )
    size = int(share * (min(usual, _room(assignment, window)) if window else usual))
    text, left_out = write_out(dossier, context, size)
    if not tools:
        text += "\n\nThis time there is no tool but submit_brief. Write from what is above."
    draft = converse(run, choice, replace(assignment, prompt=text))
    if left_out and size < usual:
        limit = f" of {window:,} tokens" if window else ""
        dossier.gaps.append(
            f"The dossier was shortened to fit the model's context window{limit}. Left out: {'; '.join(left_out)}."
        )
    return draft


def _room(assignment: Assignment[BriefDraft], window: int) -> int:
    """Characters of dossier that leave room for the reply."""
    preamble = preamble_bytes(assignment.system, assignment.specs) / PROSE_BYTES_A_TOKEN
    return max(0, int((window - reply_room(window) - preamble) * DATA_BYTES_A_TOKEN))
