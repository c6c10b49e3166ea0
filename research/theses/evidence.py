"""Gather the stories and passages that bear on a `news:` test. They are evidence, and decide nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from research.companies.names import known_names
from research.core.text import one_line
from research.documents.citing import passage_citation
from research.documents.library import documents_known
from research.documents.search import search
from research.facts import Facts
from research.feed.stories import stories_about
from research.feed.titles import COMPANY, IDEA, read_title
from research.language.names import Names
from research.language.tokens import sentences, stems
from research.market.models import Instrument
from research.reports.evidence import citation_of
from research.theses.rules import RulingQuotation

LOOKS_BACK = timedelta(days=90)
MOST_STORIES, MOST_PASSAGES = 5, 2
_LONGEST_QUOTATION = 400


@dataclass(frozen=True)
class _Topic:
    terms: frozenset[str]  # As titles are read, so that "ban" finds "curbs".
    names: Names

    def is_in(self, terms: set[str]) -> bool:
        """Every kind of event that it names, and two in three of its words."""
        ideas = {term for term in self.terms if term.startswith(IDEA)}
        return ideas <= terms and len(self.terms & terms) >= ceil(len(self.terms) * 2 / 3)

    def is_in_text(self, text: str) -> bool:
        return self.is_in({*read_title(text, self.names).terms, *stems(text)})


def evidence_for(topic: str, instrument: Instrument, facts: Facts, since: datetime) -> list[RulingQuotation]:
    """From after `since`. Stories first, the weightiest first."""
    names, since = facts.kept("names", known_names), max(since, facts.now - LOOKS_BACK)
    terms = set(read_title(topic, names).terms) - {COMPANY + instrument.symbol}
    wanted = _Topic(frozenset(terms or stems(topic)), names)
    stories = list(_stories(wanted, instrument, facts, since))[:MOST_STORIES]
    return [*stories, *list(_passages(wanted, topic, instrument, facts.now, since))[:MOST_PASSAGES]]


def _stories(wanted: _Topic, instrument: Instrument, facts: Facts, since: datetime) -> Iterator[RulingQuotation]:
    for story in facts.kept(("stories", instrument.pk, since), lambda: stories_about([instrument], since, facts.now)):
        for part in story.best:
            is_new_report = part in story.reports and part.item.at > since
            if is_new_report and wanted.is_in({*part.terms.split(), *stems(part.item.title)}):
                yield RulingQuotation(text=part.item.title, source=citation_of(part.item, [instrument.symbol]))
                break


def _passages(
    wanted: _Topic, topic: str, instrument: Instrument, now: datetime, since: datetime
) -> Iterator[RulingQuotation]:
    documents = documents_known(now, instrument.symbol).filter(known_at__gt=since)
    for hit in search(topic, documents) if documents.exists() else ():
        # Every report lists what could go wrong, whether or not it has.
        if "risk factors" in hit.passage.section.casefold() or "forward-looking" in hit.text.casefold():
            continue
        source = passage_citation(hit.passage)
        if not source.suspicious and (said := next(filter(wanted.is_in_text, sentences(hit.text)), "")):
            yield RulingQuotation(text=one_line(said, _LONGEST_QUOTATION), source=source)
