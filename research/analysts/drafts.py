"""Turn the records of a vendor or a file into reports that are ready to store."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from research.analysts.names import firm_key, name_key, shown_name
from research.analysts.ratings import Grade, read_action, read_rating
from research.core.text import plain, web_url
from research.sources.reports import Author, ReportRecord

_LARGEST_AMOUNT = 10**12
CONTENTS = (
    "symbol day firm title url stock_name industry rating grade prior_rating action "
    "target prior_target eps_last eps_current eps_next"
).split()
_plain = lru_cache(maxsize=65536)(plain)


class ReportAuthor(NamedTuple):
    author_id: str
    name: str
    is_firm: bool


class RatingDraft(NamedTuple):
    code: str
    writers: tuple[ReportAuthor, ...]
    contents: dict[str, Any]
    at: datetime | None


@dataclass
class ImportCounts:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    unsigned: int = 0  # Left out: they name neither an analyst nor a firm.
    unknown_ratings: Counter[str] = field(default_factory=Counter)


def drafts_of(records: Iterable[ReportRecord], stored: ImportCounts) -> list[RatingDraft]:
    """With no id from the vendor, a report is known by its stock, its day and its authors."""
    drafts: dict[str, RatingDraft] = {}
    same_day: dict[str, dict[str, RatingDraft]] = defaultdict(dict)
    for record in records:
        if not (writers := _writers(record.authors, record.firm)):
            stored.unsigned += 1
            continue
        draft = RatingDraft(_plain(record.code, 64), writers, _contents(record), record.at)
        if draft.contents["grade"] == Grade.UNKNOWN:
            stored.unknown_ratings[draft.contents["rating"]] += 1
        if draft.code:
            drafts[draft.code] = draft
        else:
            identity = f"{record.symbol} {record.day} {' '.join(sorted(each.author_id for each in writers))}"
            same_day[identity][repr([draft.contents[name] for name in ("rating", "target", "action", "title")])] = draft
    for identity, versions in same_day.items():
        for place, version in enumerate(sorted(versions)):
            code = "R" + sha256(f"{identity} {place}".encode()).hexdigest()[:20]
            drafts[code] = versions[version]._replace(code=code)
    return list(drafts.values())


@lru_cache(maxsize=65536)
def _writers(authors: tuple[Author, ...], firm: str) -> tuple[ReportAuthor, ...]:
    people = {}
    for author in authors:
        if key := name_key(name := plain(author.name, 120))[:120]:
            author_id = re.sub(r"[^\w-]+", "-", author.id.casefold())[:120] or key.replace(" ", "-")
            people[author_id] = ReportAuthor(author_id, shown_name(name)[:120], False)
    if people or not (key := firm_key(firm := plain(firm, 120))[:120]):
        return tuple(people.values())
    return (ReportAuthor(f"firm.{key}", firm, True),)


def _amount(value: Decimal | None, *, positive: bool = False) -> Decimal | None:
    if value is None or not value.is_finite() or abs(value) >= _LARGEST_AMOUNT:
        return None
    kept = Decimal(f"{round(value, 6):.14g}")  # No more digits than every database gives back.
    return None if positive and kept <= 0 else kept.quantize(Decimal("1e-6"))


def _contents(record: ReportRecord) -> dict[str, Any]:
    rating = read_rating(_plain(record.rating, 60))
    return {
        "symbol": record.symbol,
        "day": record.day,
        "firm": _plain(record.firm, 120),
        "title": _plain(record.title, 300),
        "url": record.url and web_url(record.url),
        "stock_name": _plain(record.stock_name, 120),
        "industry": _plain(record.industry, 120),
        "rating": rating.label,
        "grade": rating.grade.value,
        "prior_rating": read_rating(_plain(record.prior_rating, 60)).label,
        "action": read_action(record.action),
        "target": _amount(record.target, positive=True),
        "prior_target": _amount(record.prior_target, positive=True),
        "eps_last": _amount(record.eps_last),
        "eps_current": _amount(record.eps_current),
        "eps_next": _amount(record.eps_next),
    }
