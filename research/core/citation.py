"""What a footnote points to."""

from datetime import datetime

from research.core import words
from research.core.shapes import Shape


class Citation(Shape):
    """Something that can be cited. A feed item has an `item_id`; a filing's passage or a paper has none."""

    key: str
    title: str
    summary: str = ""
    url: str = ""
    path: str = ""  # Where the desk itself opens it at the place.
    publisher: str = ""
    published_at: datetime | None = None
    item_id: int | None = None
    symbols: list[str] = []
    suspicious: bool = False

    @property
    def identity(self) -> str:
        """A filing is one source, whether it was met as a feed item or through its text."""
        return self.key.replace("filed:", "filing:", 1)

    def origin(self, *, hour: bool = True) -> str:
        """Who published it, and when. Only news is told by the hour."""
        if not (when := self.published_at):
            return ", ".join(filter(None, [self.publisher, "undated" if self.item_id else ""]))
        show = words.moment if hour and self.item_id and words.has_hour(when) else words.day
        return ", ".join(filter(None, [self.publisher, show(when, year=True)]))
