"""Rank passages for a query: BM25 over each passage and over its page, then what is known of where things are."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from research.documents.query import SearchQuery, read_query
from research.documents.reading.blocks import HEADING, TABLE
from research.language.tokens import stems

_SATURATION = 1.2
_SECTION_BONUS, _TABLE_FACTOR = 0.35, 1.3


class RankedPassage(NamedTuple):
    """What ranking needs of a passage."""

    id: int
    document_id: int
    part: int
    terms: str
    section: str = ""
    statement: str = ""
    kind: str = ""


def ranked(
    query: SearchQuery, entries: Sequence[RankedPassage], shares: Sequence[float] | None = None
) -> list[tuple[float, RankedPassage]]:
    """Best first, leaving out what has nothing that is wanted.

    `shares` says how common each wanted thing is, where the entries are not all that there is to search.
    """
    padded = [f" {each.terms} " for each in entries]
    counts = [_counts(wanted.wordings, padded) for wanted in query.wanted]
    parts = [(each.document_id, each.part) for each in entries]
    lengths = dict(enumerate(map(len, padded)))
    part_lengths: Counter[tuple[int, int]] = Counter()
    for number, part in enumerate(parts):
        part_lengths[part] += lengths[number]
    own: dict[int, float] = defaultdict(float)
    around: dict[tuple[int, int], float] = defaultdict(float)
    usual, usual_part = (sum(each.values()) / max(1, len(each)) for each in (lengths, part_lengths))
    for place, (wanted, found) in enumerate(zip(query.wanted, counts, strict=True)):
        in_parts: dict[tuple[int, int], float] = defaultdict(float)
        rarity = _rarity(
            shares[place] if shares else sum(min(1, each) for each in found.values()) / max(1, len(entries))
        )
        for number, count in found.items():
            own[number] += wanted.weight * rarity * _saturated(count, lengths[number] / usual, 0.3)
            in_parts[parts[number]] += count
        rarity = (
            rarity if shares else _rarity(sum(min(1, each) for each in in_parts.values()) / max(1, len(part_lengths)))
        )
        for part, count in in_parts.items():
            around[part] += wanted.weight * rarity * _saturated(count, part_lengths[part] / usual_part, 0.6)
    best, best_part = max(own.values(), default=1), max(around.values(), default=1)
    scores = {number: (score / best + around[parts[number]] / best_part) / 2 for number, score in own.items()}
    _favour_places(query, entries, scores)
    kept = [number for number in scores if all(f" {phrase} " in padded[number] for phrase in query.exact)]
    return [(scores[number], entries[number]) for number in sorted(kept, key=lambda number: (-scores[number], number))]


def best_matches(texts: Sequence[str], about: str, limit: int) -> dict[int, float]:
    """Places in `texts` with their scores, best first, for texts that are not in the index."""
    entries = [RankedPassage(number, 0, number, " ".join(stems(text))) for number, text in enumerate(texts)]
    return {entry.id: score for score, entry in close_to_best(ranked(read_query(about), entries))[:limit]}


def close_to_best(scored: list[tuple[float, RankedPassage]]) -> list[tuple[float, RankedPassage]]:
    return [(score, entry) for score, entry in scored if score > 0.35 * scored[0][0]]


def _counts(wordings: dict[str, float], padded: list[str]) -> dict[int, float]:
    counts: dict[int, float] = defaultdict(float)
    for wording, weight in wordings.items():
        phrase = f" {wording} "
        for number in [number for number, terms in enumerate(padded) if phrase in terms]:
            counts[number] += weight * padded[number].count(phrase)
    return counts


def _rarity(share: float) -> float:
    return math.log(1 + 1 / (share + 0.001))


def _saturated(count: float, relative_length: float, length_weight: float) -> float:
    return count / (count + _SATURATION * (1 - length_weight + length_weight * relative_length))


def _favour_places(query: SearchQuery, entries: Sequence[RankedPassage], scores: dict[int, float]) -> None:
    for number, entry in enumerate(entries):
        if sureness := query.statements.get(entry.statement):
            scores[number] = scores.get(number, 0) + sureness
        if number in scores and query.compares and entry.kind == TABLE:
            scores[number] *= _TABLE_FACTOR
        if number in scores and query.section and query.section in entry.section.casefold():
            scores[number] += _SECTION_BONUS
        if number in scores and entry.kind == HEADING and len(entry.terms) < 60:
            scores[number] *= 0.6  # The passage under a heading says more than the heading.
