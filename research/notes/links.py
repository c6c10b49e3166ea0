"""Wikilinks: `[[daily/2024-05-15/gold.md|label]]`, with a path relative to the notes folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from research.core.text import one_line

WIKILINK = re.compile(r"(?<!\\)\[\[([^\[\]|\n]*)(?:\|([^\[\]\n]*))?\]\]")


@dataclass(frozen=True)
class Link:
    target: str
    label: str

    @classmethod
    def of(cls, found: re.Match[str]) -> "Link":
        target = found[1].strip()
        return cls(target, (found[2] or "").strip() or re.split(r"[/\\]", target)[-1].removesuffix(".md"))

    def __str__(self) -> str:
        # Nothing can be escaped inside a wikilink, so what would end it or start markup is left out.
        label = one_line(re.sub(r"[\[\]|<>\\`*]|%%|==|\$\$", " ", self.label), 400)
        return f"[[{self.target}|{label}]]" if label else f"[[{self.target}]]"


def targets_in(markdown: str) -> set[str]:
    return {Link.of(found).target for found in WIKILINK.finditer(markdown)}


def existing_path(target: str, folder: Path) -> str | None:
    """The path of the Markdown file that a link names, if there is one inside the folder.

    Each part must be an entry of its directory, spelled exactly. That rules out `..`, absolute paths and backslashes,
    and a link that works only where the file system ignores case.
    """
    path = target.partition("#")[0]
    path += "" if path.endswith(".md") else ".md"
    place = folder
    for part in path.split("/"):
        if "\\" in part or not place.is_dir() or part not in {entry.name for entry in place.iterdir()}:
            return None
        place /= part
    return path if place.is_file() and place.resolve().is_relative_to(folder.resolve()) else None
