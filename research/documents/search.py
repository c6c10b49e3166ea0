"""Find the passages that bear on a question, in one document or in all."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import QuerySet, Sum

from research.core.text import one_line
from research.documents.index import passages_holding
from research.documents.models import Document, Passage, place_url
from research.documents.query import SearchQuery, plain_query, read_query
from research.documents.ranking import RankedPassage, close_to_best, ranked
from research.documents.reading.blocks import TABLE, TEXT, is_amount, row_in_words, table_rows
from research.documents.store import VERSION, up_to_date
from research.language.tokens import stems
from research.market.models import Instrument

_READ_WHOLE = 8000  # Passages. Up to here all are ranked; beyond, the index chooses which.
_COMMON, _CANDIDATES, _ENOUGH = 4000, 600, 60
_RARE_WORDS = 6
_A_YEAR_OLDER = 0.15  # What that takes from a score.
_ROWS_SHOWN, _LONGEST_ROW = 8, 400


@dataclass(frozen=True)
class PassageHit:
    passage: Passage
    text: str  # The passage, or a table's headings and the rows that were asked for.
    url: str


def search(text: str, documents: QuerySet[Document], limit: int = 5) -> list[PassageHit]:
    """Best first. A page gives a second hit only when no other page has one."""
    listed = list(documents.order_by().values_list("pk", "version", "known_at", "instrument_id"))
    for document in Document.objects.filter(pk__in=[pk for pk, version, *_ in listed if version != VERSION]):
        up_to_date(document)
    companies = {instrument for *_, instrument in listed}
    query = _query(text, Instrument.objects.get(pk=companies.pop()) if len(companies) == 1 else None)
    passages = Passage.objects.filter(document__in=documents.order_by().values("pk"))
    size = documents.aggregate(size=Sum("size"))["size"] or 0
    if not query.wanted and (query.section or query.statements):
        entries = _at_the_place(query, passages, limit)
    else:
        is_small = len(listed) == 1 or size <= _READ_WHOLE
        scored = ranked(query, _entries(passages)) if is_small else ranked(query, *_candidates(query, documents, size))
        entries = _spread(_newer_first(scored, {pk: known_at for pk, _, known_at, _ in listed}), limit)
    return [
        PassageHit(each, _excerpt(each, query), place_url(each.document_id, each.number, one_line(text, 200)))
        for each in _loaded(entries)
    ]


def passages_in(document: Document, about: str, limit: int = 4) -> list[Passage]:
    """Prose to quote, from the section that `about` names if there is one. With no topic, from that section's start."""
    query = read_query(about, [document.instrument.symbol, document.instrument.name])
    prose = up_to_date(document).passages.exclude(kind=TABLE)
    # Shorter lines are captions and the cover's boxes.
    entries = [each for each in _entries(prose) if each.terms.count(" ") >= 3]
    if inside := [each for each in entries if query.section and query.section in each.section.casefold()]:
        entries = inside
    if query.wanted and (found := close_to_best(ranked(query, entries))):
        return _loaded(entry for _, entry in found[:limit])
    if query.topic or (query.wanted and not inside):
        return []
    entries = [each for each in entries if each.kind == TEXT]
    return _loaded(([each for each in entries if each.section] or entries)[:limit])


def _query(text: str, company: Instrument | None) -> SearchQuery:
    query = read_query(text, [company.symbol, company.name] if company else [])
    if query.topic or query.section or query.statements:
        return query
    return replace(plain_query(text), exact=query.exact)


def _entries(passages: QuerySet[Passage]) -> list[RankedPassage]:
    return list(map(RankedPassage._make, passages.values_list(*RankedPassage._fields)))


def _loaded(entries: Iterable[RankedPassage]) -> list[Passage]:
    ids = [each.id for each in entries]
    found = Passage.objects.select_related("document__instrument").order_by().in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def _at_the_place(query: SearchQuery, passages: QuerySet[Passage], limit: int) -> list[RankedPassage]:
    """For a query that names only a section or a statement."""
    if query.statements:
        passages = passages.filter(statement__in=query.statements)
    else:
        passages = passages.filter(section__icontains=query.section, kind=TEXT)
    return _entries(passages.order_by("-document__known_at", "number")[:limit])


def _candidates(
    query: SearchQuery, documents: QuerySet[Document], size: int
) -> tuple[list[RankedPassage], list[float]]:
    """Those with every word, then with all but the commonest, and so on; and the share that has each wanted thing."""
    counts = [0 if each.is_pair else len(passages_holding([each], documents, _COMMON)) for each in query.wanted]
    rarest = sorted((n for n, count in enumerate(counts) if count), key=lambda n: counts[n] / query.wanted[n].weight)
    required = [query.wanted[n] for n in rarest[:_RARE_WORDS]]
    found: set[int] = set()
    while required and len(found) < _ENOUGH:
        found.update(passages_holding(required, documents, _CANDIDATES))
        required.pop()
    if query.statements:
        # The first test lets the database use its index of statements.
        statements = Passage.objects.filter(statement__gt="", statement__in=query.statements)
        within = set(documents.order_by().values_list("pk", flat=True))
        found.update(
            sorted(pk for pk, document in statements.order_by().values_list("pk", "document") if document in within)[
                -_ENOUGH:
            ]
        )
    least = min(filter(None, counts), default=1)
    return _entries(Passage.objects.filter(pk__in=found).order_by("pk")), [(count or least) / size for count in counts]


def _newer_first(
    scored: list[tuple[float, RankedPassage]], known_at: dict[int, datetime]
) -> list[tuple[float, RankedPassage]]:
    """Of two that match about as well, the later is wanted."""
    if not scored:
        return []
    newest = max(known_at.values())
    weights = {pk: 1 - _A_YEAR_OLDER * min(2, (newest - at).days / 365) for pk, at in known_at.items()}
    return sorted(
        ((score * weights.get(entry.document_id, 1), entry) for score, entry in scored), key=lambda each: -each[0]
    )


def _spread(scored: list[tuple[float, RankedPassage]], limit: int) -> list[RankedPassage]:
    """Reports repeat each other word for word, and one copy is enough."""
    firsts: dict[tuple[int, int], RankedPassage] = {}
    others, seen = [], set()
    for _, entry in scored:
        if len(firsts) == limit:
            break
        if entry.terms not in seen and firsts.setdefault((entry.document_id, entry.part), entry) is not entry:
            others.append(entry)
        seen.add(entry.terms)
    return [*firsts.values(), *others][:limit]


def _excerpt(passage: Passage, query: SearchQuery) -> str:
    if passage.kind != TABLE:
        return passage.text
    rows = table_rows(passage.text)
    first = next((n for n, row in enumerate(rows) if row[0] and any(is_amount(cell) for cell in row[1:])), 0)
    scores = {n: query.weight_in(" ".join(stems(" ".join(row)))) for n, row in enumerate(rows) if n >= first}
    best = sorted(scores, key=lambda n: -scores[n])[:_ROWS_SHOWN]
    shown = [*range(min(first, 4)), *sorted([n for n in best if scores[n]] or best)]
    return "\n".join(one_line(row_in_words(rows[n]), _LONGEST_ROW) for n in shown)
