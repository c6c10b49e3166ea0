"""Obsidian reads more as markup than Markdown does: #tags, %%comments%%, ==highlights==, $maths$ and ^block ids."""

import re

from research.notes.links import WIKILINK

# The desk's own markup comes first, so that it is passed over: an escape, a wikilink, an address, a heading's mark.
_MARKUP = re.compile(rf"\\.|{WIKILINK.pattern}|\]\(http\S*?\)|^#+ |(?P<live>#(?=\S)|[$^]|%%+|==+)")


def inert(markdown: str) -> str:
    """The desk writes none of those itself, so each is someone's text, and is escaped."""
    return "\n".join(_MARKUP.sub(_escaped, line) for line in markdown.split("\n"))


def _escaped(found: re.Match[str]) -> str:
    is_lone_dollar = found["live"] == "$" and found.string.count("$") == 1
    return "".join(f"\\{each}" for each in found["live"]) if found["live"] and not is_lone_dollar else found[0]
