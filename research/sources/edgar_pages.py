"""Read a filing's index page on EDGAR."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from research.core.clock import NEW_YORK


@dataclass(frozen=True)
class Index:
    accepted_at: datetime | None
    documents: list[tuple[str, str]]  # Type and path, in the filing's order.

    @property
    def exhibits(self) -> dict[str, str]:
        """By type, the paths of the EX-99 exhibits that are text: releases and commentary. File names say nothing."""
        return {kind: path for kind, path in self.documents if kind.startswith("EX-99") and is_text(path)}


def is_text(path: str) -> bool:
    return path.lower().endswith((".htm", ".html", ".txt"))


def parse_html(content: bytes) -> Any:
    from lxml import etree, html

    try:
        return html.fromstring(content)
    except etree.LxmlError:
        raise ValueError("not HTML") from None


def read_index(content: bytes) -> Index:
    page = parse_html(content)
    documents = [
        (cells[3].text_content().strip(), link.removeprefix("/ix?doc="))
        for row in page.xpath("//table[@summary='Document Format Files']//tr[td]")
        if len(cells := row.findall("td")) > 3
        for link in cells[2].xpath("a/@href")
    ]
    if not documents:
        raise ValueError("no documents")
    stamp = page.xpath("string(//div[@class='infoHead'][.='Accepted']/following-sibling::div[1])").strip()
    accepted_at = datetime.fromisoformat(stamp).replace(tzinfo=NEW_YORK).astimezone(UTC) if stamp else None
    return Index(accepted_at, [(kind, path) for kind, path in documents if path.startswith("/Archives/")])
