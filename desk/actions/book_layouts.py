"""Keep the answers that a confirmed import gave about its file's layout."""

from research.books import layouts
from research.books.reading.choices import Choices


def remember_layout(content: bytes, choices: Choices) -> None:
    layouts.remember(content, choices)
