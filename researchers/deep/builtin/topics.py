"""What a search is for. A topic as it was typed may be narrower than any source words it."""

from collections.abc import Collection
from dataclasses import dataclass

from research.language.vocabulary import is_ordinary


@dataclass(frozen=True)
class Sought:
    topic: str
    beside: str = ""  # Words that make a hit the better.
    required: str = ""  # Words that it must have too.
    metrics: Collection[str] = ()  # Those that the question asks about.


def loosened(topic: str) -> list[str]:
    """To try in turn: "tighter export controls", then "export controls"; "Zephyr deal", then "Zephyr"."""
    words = topic.split()
    if names := names_in(topic):
        return list(dict.fromkeys([topic, names]))
    return [" ".join(words[first:]) for first in range(max(len(words) - 1, 1))]


def names_in(topic: str) -> str:
    """Its proper names and rare words, which can stand for the whole."""
    return " ".join(word for word in topic.split() if word != word.lower() or not is_ordinary(word))
