"""The lines in which an answer may stand: headlines, and the sentences and table rows of a company's documents."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby, pairwise

from django.db.models import Q

from research.core import words
from research.core.text import gives_orders, plain
from research.documents.current_reports import is_a_formality
from research.documents.library import CURRENT_FORMS, documents_known
from research.documents.models import Document, DocumentKind, Passage
from research.documents.reading.blocks import HEADING, TABLE, is_amount
from research.documents.results.tables import columns_of, tables_in
from research.feed.models import Item, Kind
from research.feed.search import holding
from research.feed.titles import bare_title
from research.language.tokens import STOP_WORDS, sentences
from research.market.models import Instrument
from research.sources.base import SourceError
from research.sources.records import Headline
from researchers.consult.lookup.clues import Clue, stemmed
from researchers.engine.tools.news_search import search_press

_SEARCHES, _MOST_FROM_EACH, _MOST_PASSAGES, _LONGEST, _CAPTIONS = 3, 400, 300, 520, 6
_TOP_OF_A_RELEASE, _A_RELEASE = 25, 120  # In passages.
_UNSCALED = (".", "%", "share", "employees", "number of")
_SCALES = {10**3: " thousand", 10**6: " million", 10**9: " billion"}


@dataclass(frozen=True, eq=False)
class Line:
    head: str  # A title, a sentence, or a row's label.
    body: str  # What is read with it: the summary, the sentence before, or the table's title.
    at: datetime
    publisher: str = ""
    item: Item | None = None  # A headline is one that the desk has,
    fetched: tuple[str, Headline] | None = None  # or one that a source has just found.
    passages: tuple[Passage, ...] = ()  # The first is the place. Any others give a row its unit.
    printed: str = ""  # A row's figures.

    @property
    def document(self) -> Document | None:
        return self.passages[0].document if self.passages else None

    @property
    def quotable(self) -> str:
        """All that the reader would be shown."""
        return f"{self.head} {self.printed}" if self.passages else f"{self.head}. {self.body}"

    @cached_property
    def stems(self) -> tuple[str, str]:
        """Of the head and of the body. Each is there with its small words and without, as a wording may be either."""
        head, body = (stemmed(each) for each in (self.head, self.body))
        initials = _initials(self.head) if self.passages else ""
        return f"{head}|{_without_small_words(head)}|{initials}", f"{body}|{_without_small_words(body)}"


def _initials(text: str) -> str:
    """A filing spells out what everybody else calls AWS or the FTC."""
    runs = ["".join(word[0] for word in run) for is_name, run in groupby(text.split(), str.istitle) if is_name]
    return stemmed(" ".join(each for each in runs if len(each) > 2))


def _without_small_words(text: str) -> str:
    return " ".join(word for word in text.split(" ") if word not in STOP_WORDS)


def from_the_feed(instruments: Sequence[Instrument], clues: list[Clue], since: datetime, until: datetime) -> list[Line]:
    items = Item.objects.filter(kind=Kind.HEADLINE, at__gt=since, at__lte=until, importance__gt=0, suspicious=False)
    items = items.filter(mentions__instrument__in=instruments).distinct() if instruments else items
    found: dict[int, Item] = {}
    for clue in _most_telling(clues):
        has_it = Q()
        for word in clue.searched:
            has_it |= Q(title__icontains=word) | Q(summary__icontains=word)
        matching = items.filter(has_it) if instruments else holding(items, clue.searched[:1])
        found |= {each.pk: each for each in matching.order_by("-at")[:_MOST_FROM_EACH]}
    return [Line(bare_title(each.title), each.summary, each.at, each.publisher, each) for each in found.values()]


def from_the_press(clues: list[Clue], since: datetime, until: datetime) -> list[Line]:
    """A search wants every word and a report may have only one, so the most telling are also asked for singly."""
    whose, telling = [each for each in clues if each.symbol][:1], _most_telling(clues)
    anchor = whose or [each for each in telling if each.is_name][:1]
    asked = [[*anchor, each] for each in telling] if anchor else []
    queries = (
        " ".join(map(_any_of, dict.fromkeys(each.searched for each in one))) for one in ([*whose, *telling], *asked)
    )
    found: dict[Headline, str] = {}
    with suppress(SourceError):  # The feed is still there to answer from.
        for query in dict.fromkeys(queries):
            source, headlines = search_press(query, since, until)
            found |= dict.fromkeys(
                sorted(headlines, key=lambda each: each.published_at or until)[-_MOST_FROM_EACH:], source
            )
    return [
        Line(
            bare_title(plain(each.title, 300)),
            plain(each.summary, 600),
            each.published_at or until,
            each.publisher,
            fetched=(found[each], each),
        )
        for each in found
        if (each.published_at or until) <= until
    ]


def _any_of(choices: tuple[str, ...]) -> str:
    return " OR ".join(f'"{each}"' if " " in each else each for each in choices)


def _most_telling(clues: list[Clue]) -> list[Clue]:
    others = [each for each in clues if each.searched and not each.symbol] or clues[:1]
    return sorted([*others, *[each for each in clues if each.symbol][1:]], key=lambda each: -each.weight)[:_SEARCHES]


def from_documents(instrument: Instrument, clues: list[Clue], since: datetime, until: datetime) -> list[Line]:
    """Its calls, its current reports with their releases, and the user's files. An annual report tells no news."""
    documents = documents_known(until, instrument.symbol).filter(known_at__gt=since)
    documents = documents.filter(Q(filing=None) | Q(filing__form__in=CURRENT_FORMS)).select_related("filing")
    known = {each.pk: each for each in documents}
    every = Passage.objects.filter(document__in=list(known)).order_by()
    wanted = [each for each in clues if each.symbol != instrument.symbol]
    fits = {
        pk: sum(each.weight * each.strength_in(f" {terms} ") for each in wanted)
        for pk, terms in every.values_list("pk", "terms")
    }
    best = sorted((pk for pk in fits if fits[pk]), key=lambda pk: (-fits[pk], -pk))[:_MOST_PASSAGES]
    lines: list[Line] = []
    for passage in every.filter(pk__in=best):
        passage.document = known[passage.document_id]
        if not (gives_orders(passage.text) or "analyst" in passage.role.casefold() or _is_small_print(passage)):
            lines += _rows(passage) if passage.kind == TABLE else _sentences(passage)
    return lines


def _is_small_print(passage: Passage) -> bool:
    """A release tells its news at the top. Contracts, bylaws and legal notices are also filed as exhibits."""
    document = passage.document
    if document.kind != DocumentKind.EXHIBIT or (document.filing and document.filing.has_results):
        return False
    return not document.exhibit.startswith("EX-99") or passage.number > _TOP_OF_A_RELEASE or document.size > _A_RELEASE


def _sentences(passage: Passage) -> Iterator[Line]:
    for before, sentence in pairwise([passage.heading, *sentences(passage.text)]):
        is_whole = len(sentence.split()) > (3 if passage.kind != HEADING else 5)
        if is_whole and len(sentence) <= _LONGEST and not sentence.endswith("?") and not is_a_formality(sentence):
            yield Line(sentence.lstrip("•—– "), before, passage.document.known_at, passages=(passage,))


def _rows(passage: Passage) -> Iterator[Line]:
    """Each with its figure for the latest quarter, and for a year before."""
    document = passage.document
    if document.kind != DocumentKind.EXHIBIT:
        return
    near = list(document.passages.filter(number__range=(passage.number - _CAPTIONS, passage.number)))
    for table in (each for each in tables_in(near, "") if each.place.number == passage.number):
        columns = columns_of(table, words.local_day(document.known_at))
        is_a_summary = len(table.headings) > 1 and "quarter" in table.headings[1].casefold() and len(table.headings) < 4
        shown = [columns.now, columns.year_ago] if columns else [1] if is_a_summary else []
        for row in (each for each in table.rows if each.label and shown and is_amount(each.cells[shown[0] or 0])):
            cells = {each: row.cells[each] for each in shown if each and is_amount(row.cells[each])}
            is_small = any(mark in " ".join([row.caption, row.label, *cells.values()]).casefold() for mark in _UNSCALED)
            if not (is_small or table.scale):
                continue  # It may be in millions, and would read as dollars.
            unit = "" if is_small else _SCALES.get(table.scale or 1, "")
            printed = words.listed(f"{cell}{unit} ({table.headings[each]})" for each, cell in cells.items())
            label = ": ".join(filter(None, [row.caption.rstrip(":"), row.label]))
            title = " ".join([*table.above[-1:], table.headings[0]])
            yield Line(label, title, document.known_at, passages=(passage, *near[-2:-1]), printed=printed)
