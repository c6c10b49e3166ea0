"""A company's own words on a topic, from its calls, releases and reports, and what scholars have published."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import takewhile

from rapidfuzz import fuzz

from research.companies.names import display_name
from research.core import words
from research.core.text import gives_orders
from research.documents.library import documents_known
from research.documents.models import Document, DocumentKind, Passage
from research.documents.query import SearchQuery, read_query
from research.documents.reading.blocks import TEXT
from research.documents.search import search
from research.facts import Facts, Timing
from research.facts.catalog import all_metrics
from research.facts.vocabulary import reading_of
from research.language.reading import Tag
from research.language.tokens import sentences, stems
from research.language.vocabulary import word_list
from research.market.models import Instrument
from research.notes.keywords import Keywords, terms_of
from research.sources.base import SourceError
from research.sync.documents import read_companies
from researchers.consult.findings import whose
from researchers.deep.builtin.answer import POINTS_BACK, SubAnswer
from researchers.deep.builtin.topics import Sought, loosened, names_in
from researchers.deep.drafts import FindingDraft
from researchers.deep.spans import Timespan
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.papers import find_papers
from researchers.engine.tools.quoting import show_passage

_SECONDS_TO_READ, _PASSAGES = 60, 40
_LENGTHS = range(45, 420)  # Of a quotation that can stand alone, in characters.
_MOST_SENTENCES, _ALIKE = 3, 75
_HALF_LIFE_DAYS = 90
# A sentence that says why, or what comes next, tells more than one that repeats a figure.
_TELLING = frozenset(
    stems("expect due driven driver because reflecting primarily result scheduled change impact could")
)
_OF_THE_WHOLE = frozenset(stems("consolidated overall company record guiding guide quarterly annual"))
_OPENING = 8  # A sentence is about what its first few words name.
_NEAR_THE_BEST = 0.6


def own_words(context: ToolContext, company: Instrument, sought: Sought, span: Timespan, most: int) -> SubAnswer:
    """Sentences that speak of the topic, the most telling first. A weak one does not make up the number."""
    since, until = span.instants(context.now)
    answer = SubAnswer(gaps=read_companies([company], until, _SECONDS_TO_READ))
    documents = documents_known(until, company.symbol).filter(known_at__gt=since).exclude(kind=DocumentKind.OWN)
    if not documents.exists():
        return answer + SubAnswer(gaps=[f"The desk has no call, release or report of {company} from {span.label}."])
    # The rest of the question can crowd a topic out of the hits, so it is also searched for alone.
    hits = (
        hit for text in (f"{sought.topic} {sought.beside}", sought.topic) for hit in search(text, documents, _PASSAGES)
    )
    passages = list(dict.fromkeys(filter(_is_own_prose, (hit.passage for hit in hits))))
    chosen: list[str] = []
    for passage, said in _best_quotations(context.facts, passages, sought, until):
        if len(chosen) < most and all(fuzz.token_set_ratio(said, each) < _ALIKE for each in chosen):
            chosen.append(said)
            ref = show_passage(context.evidence, passage, said)
            text = f"{_speaker(passage)}: “{said}”"
            answer.findings.append(FindingDraft(text=text, symbols=[company.symbol], sources=[ref]))
    return answer


def _is_own_prose(passage: Passage) -> bool:
    """Where a transcript names no speakers, a turn in the Q&A may be an analyst's."""
    is_a_guest = any(word in passage.said_by.casefold() for word in ("analyst", "operator"))
    is_anyones = passage.in_questions and not passage.speaker
    return passage.kind == TEXT and not (is_a_guest or is_anyones or gives_orders(passage.text))


def _best_quotations(facts: Facts, passages: list[Passage], sought: Sought, now: datetime) -> list[tuple[Passage, str]]:
    judge, scored = _Judge(facts, sought), []
    for rank, passage in enumerate(passages):
        freshness = 0.5 ** ((now - passage.document.known_at).days / _HALF_LIFE_DAYS)
        for text in _runs(sentences(passage.text), judge.is_on_topic):
            if (worth := judge.worth(text)) > 0:
                scored.append(((worth + 1 / (2 + rank)) * freshness * _standing(passage.document), passage, text))
    scored.sort(key=lambda each: -each[0])
    return [(passage, text) for worth, passage, text in scored if worth >= _NEAR_THE_BEST * scored[0][0]]


def _standing(document: Document) -> float:
    """Calls and results speak of the business. Other current reports are mostly contracts and appointments."""
    filing = document.filing
    return 0.5 if filing and filing.form.startswith("8-K") and not filing.has_results else 1


class _Judge:
    """A company seldom uses its critics' word ("delay"), so where the topic has a name in it, the name is enough."""

    def __init__(self, facts: Facts, sought: Sought) -> None:
        self.facts, self.sought, needed = facts, sought, names_in(sought.topic) or loosened(sought.topic)[-1]
        self.query, self.keywords = read_query(f"{sought.topic} {sought.beside}"), Keywords(needed)
        self.wanted = [SearchQuery([each]) for each in read_query(needed).wanted if not each.is_pair]
        self.own_metrics = self._metrics_in(sought.topic).intersection(sought.metrics)

    def is_on_topic(self, text: str) -> bool:
        """By any name of the metric or the theme that it is, or by the words in which documents print it."""
        if self.own_metrics:
            return bool(self.own_metrics & self._metrics_in(text))
        terms = " ".join(stems(text))
        return self.keywords.match(terms_of(text)) or (
            bool(self.wanted) and all(x.weight_in(terms) for x in self.wanted)
        )

    def worth(self, text: str) -> float:
        terms, typed = stems(text), text.split()
        telling = min(len(_TELLING.intersection(terms)), 3) + any(map(str.isdigit, text))
        if not (telling or names_in(self.sought.topic)) or POINTS_BACK.intersection(map(str.casefold, typed[:3])):
            return 0
        if self.sought.metrics and not names_in(self.sought.topic) and self._narrows(text):
            return 0
        is_its_subject = self.is_on_topic(" ".join(typed[:_OPENING]))
        is_on_another_figure = bool(self._metrics_in(text) - {"revenue", *self.sought.metrics}) or self._narrows(text)
        has_an_amount = any(each.currency for each in reading_of(text, self.facts).figures)
        is_an_aside = any(word.replace("’", "'").partition("'")[0] == "I" for word in typed)
        merits = self.query.weight_in(" ".join(terms)) + (telling + is_its_subject + has_an_amount) / 2
        return merits - is_on_another_figure - is_an_aside - len(text) / 1000

    def _narrows(self, text: str) -> bool:
        """It is on a part of the business that was not asked about, as "wireless revenue" is."""
        parts = reading_of(text, self.facts).parts
        first = next((n for n, each in enumerate(parts) if each.tag is Tag.METRIC and self._metrics_in(each.text)), 0)
        before = takewhile(lambda each: each.tag in (Tag.UNREAD, Tag.NAME), reversed(parts[:first]))
        named = {term for each in before if each.word not in word_list("grammar") for term in stems(each.text)}
        named -= _OF_THE_WHOLE | _TELLING
        return bool(named) and named.isdisjoint(self.query.terms)

    def _metrics_in(self, text: str) -> set[str]:
        keys = {key for meant in reading_of(text, self.facts).metrics for key in meant}
        return {key for key in keys if all_metrics()[key].timing is Timing.FISCAL and not all_metrics()[key].part_of}


def _runs(said: list[str], is_on_topic: Callable[[str], bool]) -> Iterator[str]:
    """One sentence or a few in a row, each of which speaks of the topic."""
    said = [_without_its_attribution(each) for each in said]
    for first in range(len(said)):
        run = list(takewhile(is_on_topic, said[first : first + _MOST_SENTENCES]))
        texts = (" ".join(run[: count + 1]).lstrip("• ") for count in range(len(run)))
        yield from (text for text in texts if len(text) in _LENGTHS and "?" not in text)


def _without_its_attribution(sentence: str) -> str:
    """A release quotes its officers: `Ada Ray, CFO, said: “We grew.`"""
    return sentence.partition("“")[2] if sentence.count("“") > sentence.count("”") else sentence


def _speaker(passage: Passage) -> str:
    document, name = passage.document, display_name(passage.document.instrument)
    if document.kind == DocumentKind.CALL:
        said = f"{passage.speaker} said on {whose(document.instrument)}" if passage.speaker else f"{name} said on its"
        return f"{said} {document.period} call"
    if document.filing and document.filing.has_results:
        return f"{name} wrote with its results of {words.day(document.known_at, year=True)}"
    return f"{name} wrote in its {document.title.partition(':')[0]}"


def papers(context: ToolContext, query: str, most: int) -> SubAnswer:
    try:
        found = find_papers(query, context.now, most)
    except SourceError as error:
        return SubAnswer(gaps=[str(error)])
    return SubAnswer(
        [
            FindingDraft(text=f"{each.publisher} published “{each.title}”.", sources=[context.evidence.show(each)])
            for each in found
            if not each.suspicious
        ]
    )
