"""Plain text for messages, and how to cut it to a service's size."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

_MENTION = re.compile(r"(?i)(?:(?<![\w/])@(?=[\w&!])|@(?=everyone|here))")
_ADDRESS = re.compile(r"(https?://[^\s<>]+)")


def markdown_as_plain(markdown: str) -> str:
    """Every chat service has a Markdown of its own, and refuses or garbles the others'. All can show plain text."""
    lines, bullet, heading = [], "", False
    for token in MarkdownIt("js-default").parse(markdown):
        if token.type == "list_item_open":
            bullet = f"[{token.info}] " if token.info else "• "
        elif token.type == "inline":
            text = "".join(_inline(token.children or []))
            is_label = not bullet and token.content == f"**{text}**"  # Such as Gaps, which is set like a heading.
            lines.append(f"\n{text.upper()}" if heading or is_label else bullet + text)
            bullet = ""
        heading = token.type == "heading_open"
    return "\n".join(lines).strip()


def _inline(tokens: Iterable[Token]) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
        yield f" ( {address} )" if token.type == "link_close" else "\n" if "break" in token.type else token.content


def plain_as_markdown(text: str) -> str:
    """For a service that reads everything as Markdown. An escape inside an address would break the link."""
    from apprise.conversion import convert_between

    pieces = enumerate(_ADDRESS.split(text))
    return "".join(f"<{piece}>" if place % 2 else convert_between("text", "markdown", piece) for place, piece in pieces)


def without_mentions(text: str) -> str:
    """A headline must not be able to ring everyone in a channel. The full-width sign reads the same."""
    return _MENTION.sub("＠", text)


def split(text: str, fits: Callable[[str], bool], most: int) -> list[str]:
    """Cut between lines where possible, else between words. Past `most` parts, the last says that there is more."""
    parts: list[str] = []
    rest = text.strip()
    while rest and not fits(rest):
        if len(parts) == most - 1:
            return [*parts, "The rest is on the desk."]
        head = _longest_fit(rest, fits)
        # A cut in the first half would waste a part on a heading.
        cuts = (rest.rfind(gap, 0, len(head) + 1) for gap in ("\n", " "))
        cut = next((each for each in cuts if each > len(head) // 2), max(head.rfind(" "), head.rfind("\n")))
        cut = cut if cut > 0 else len(head)
        parts.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return [*parts, rest] if rest else parts


def _longest_fit(text: str, fits: Callable[[str], bool]) -> str:
    return text[: max(1, bisect_right(range(len(text)), False, key=lambda size: not fits(text[:size])) - 1)]
