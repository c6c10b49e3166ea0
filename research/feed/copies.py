"""Recognise one article under another address by its title."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Generic, TypeVar

from research.feed.titles import is_denial
from research.language.tokens import stem, words

T = TypeVar("T")

COPIED_WITHIN = timedelta(hours=48)
_BYLINE = re.compile(r"(?:\s+By\s+[A-Z][\w.]+|\s+[-–|]\s+[A-Z][\w.&']*(?: [A-Z][\w.&']*){0,3})$")
_FILLER = frozenset("a an the s of to in on for and as at is are its update updated exclusive breaking".split())
_REVERSES = frozenset("not no never without fail won't can't isn't doesn't up down end drop".split())


@lru_cache(maxsize=5000)  # Each fetch compares with the same few days of titles.
def _terms(title: str) -> tuple[str, ...]:
    bare = _BYLINE.sub("", title)
    said = [stem(word) for word in words(bare if len(bare) > len(title) / 2 else title) if word not in _FILLER]
    return (*said, "not") if said and is_denial(title) else tuple(said)


def _is_copy(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """One title may add a word or two, but not change one: "rises 5%" and "falls 5%" are two articles."""
    shorter, longer = sorted((ours, theirs), key=len)
    remaining = iter(longer)
    if not all(word in remaining for word in shorter):
        return False
    added = set(longer) - set(shorter)
    return len(shorter) >= 0.8 * len(longer) and not added & _REVERSES and not any(w[0].isdigit() for w in added)


class TitleIndex(Generic[T]):
    """Finds a near-identical title without comparing every pair."""

    def __init__(self) -> None:
        self._entries: dict[tuple[int, str, str], list[tuple[tuple[str, ...], datetime, T]]] = defaultdict(list)

    def add(self, title: str, at: datetime, value: T) -> None:
        terms = _terms(title)
        for pair in self._pairs(terms):
            self._entries[(self._period(at), *pair)].append((terms, at, value))

    def find(self, title: str, at: datetime) -> T | None:
        terms, period = _terms(title), self._period(at)
        for pair in self._pairs(terms):
            for near in (period, period - 1, period + 1):
                for other, other_at, value in self._entries.get((near, *pair), [])[-50:]:
                    if abs(at - other_at) <= COPIED_WITHIN and _is_copy(terms, other):
                        return value
        return None

    @staticmethod
    def _period(at: datetime) -> int:
        return int(at.timestamp() // COPIED_WITHIN.total_seconds())

    @staticmethod
    def _pairs(terms: tuple[str, ...]) -> set[tuple[str, str]]:
        """Two titles that differ by a word or two still share their opening or their ending."""
        return {("^", " ".join(terms[:3])), ("$", " ".join(terms[-3:]))} if terms else set()
