"""A later run of the day rewrites a note. What the earlier run said, and the later does not, stays below it."""

from datetime import tzinfo

from research.calls.models import BUILTIN
from research.core.text import markdown_text
from research.notes.models import Note
from research.notes.wording import WORDINGS


def carried_over(old: Note, new: Note, zone: tzinfo) -> str:
    """`new.earlier`. A run for the very same instant is a second try, and takes the first one's place."""
    if old.as_of == new.as_of:
        return old.earlier
    wording, said = WORDINGS[old.language], {*_points(new.text), *_points(old.earlier), markdown_text(new.description)}
    summary = [markdown_text(old.description)] if old.model != BUILTIN and old.description else []
    # Lines that only count stories are out of date, not lost.
    counting = ("[[", wording.compared.partition("{")[0])
    dropped = [each for each in (*summary, *_points(old.text)) if each not in said and not each.startswith(counting)]
    if not dropped:
        return old.earlier
    heading = wording.other_run.format(time=f"{old.as_of.astimezone(zone):%H:%M}")
    bullets = "\n".join(f"- {each}" for each in dropped)
    return f"## {heading}\n\n{bullets}\n\n{old.earlier}".rstrip()


def _points(markdown: str) -> list[str]:
    """The items of its lists, without their bullets or numbers."""
    lines = (line.partition(" ") for line in markdown.splitlines())
    return [text for marker, _, text in lines if marker == "-" or marker.removesuffix(".").isdecimal()]
