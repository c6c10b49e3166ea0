"""Tools for what the desk and its user said before."""

from typing import Annotated

from pydantic import Field

from research.briefs.reading import briefs_of
from research.core import words
from research.core.text import fenced, one_line
from research.decisions.reading import decisions_of, describe_decision
from research.language.figures import find_figures
from research.language.tokens import sentences
from research.notes.search import NoteHit, search
from research.notes.wording import WORDINGS
from research.reports.evidence import BOOK, Evidence
from researchers.engine.tools.context import ToolContext

_SHOWN = 12


def get_brief_index(context: ToolContext, limit: Annotated[int, Field(ge=1, le=20)] = 8) -> str:
    """Earlier briefs on this book: when, the opening point, Ideas, and how their Calls ended. Not citable."""
    briefs = briefs_of(context.required_book(), context.now)
    lines = []
    for brief in briefs.prefetch_related("points", "ideas__instrument", "calls__instrument")[:limit]:
        parts = [one_line(point.marked(), 240) for point in brief.points.all()[:1]]
        parts += [f"Idea: {idea}." for idea in brief.ideas.all()]
        parts += [f"Call: {call} ({call.status_at(context.now)})." for call in brief.calls.all()]
        lines.append(f"{words.moment(brief.as_of, year=True)}, by {brief.writer}: {' '.join(parts)}")
    return fenced("\n".join(lines)) if lines else "There is no earlier brief."


def get_memory(context: ToolContext, query: str = "") -> str:
    """The user's decisions and notes, newest first. A query keeps those with any of its words, and also searches
    earlier topic notes and studies."""
    book, terms = context.required_book(), query.casefold().split()
    notes = book.notes.filter(created_at__lte=context.now).order_by("-created_at")
    groups = (
        [f"Decision, {describe_decision(decision)}" for decision in decisions_of(book, context.now)[:500]],
        [f"Note, {words.day(note.created_at, year=True)}: {' '.join(note.text.split())}" for note in notes[:500]],
    )
    lines = [
        one_line(line, 700)
        for group in groups
        for line in [each for each in group if not terms or any(term in each.casefold() for term in terms)][:_SHOWN]
    ]
    if lines:
        context.evidence.show_record(BOOK, "Your own record", "\n".join(lines))
    lines += [hit_line(hit, context.evidence) for hit in search(query, context.now)]
    return fenced("\n".join(lines)) if lines else "Nothing is recorded on that."


def hit_line(hit: NoteHit, evidence: Evidence) -> str:
    note = hit.note
    label = f"{note.get_kind_display()} of {words.day(note.day or note.as_of, year=True)}"
    return f"{label}, “{one_line(note.title, 120)}”: {recalled(evidence, label, hit.excerpt)}"


def recalled(evidence: Evidence, label: str, text: str) -> str:
    """Show earlier writing, and return it. What was unverified then is not confirmed by repetition."""
    marks, sound = [wording.unverified for wording in WORDINGS.values()], text
    for figure in reversed(find_figures(text, bare_numbers=True)):
        after = text[figure.end :].lstrip()
        was_cut = after.endswith("…") and any(mark.startswith(after[:-1]) for mark in marks)
        if was_cut or after.startswith(tuple(marks)):
            rest = sound[figure.end :].lstrip()
            sound = sound[: figure.start] + next((rest[len(mark) :] for mark in marks if rest.startswith(mark)), rest)
    # Any mark that is left follows a statement.
    kept = [each for each in sentences(sound) if not any(mark in each for mark in marks)]
    evidence.show_record(BOOK, label, "\n".join(kept))
    return text
