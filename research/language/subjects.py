"""Who or what a figure is about."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Subject:
    """One listing, several together (a sector of the book), or with no symbols the book itself."""

    symbols: tuple[str, ...] = ()
    name: str = field(default="The book", compare=False)
    stands_in: bool = False  # The words named an index, and this is a fund that tracks it.
    is_group: bool = False
    is_the_rest: bool = False  # Every holding but those that the sentence names.
    listed: tuple["Subject", ...] = field(default=(), compare=False)  # A group's members, where the words list them.

    @property
    def is_book(self) -> bool:
        return not self.symbols and not self.is_group

    @property
    def symbol(self) -> str:
        """Empty unless it is one listing."""
        return self.symbols[0] if len(self.symbols) == 1 else ""


BOOK = Subject()
