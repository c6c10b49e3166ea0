"""Tools for what a company has filed."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from research.companies.models import Filing
from research.core.text import fenced
from research.documents.key_passages import key_passages
from research.documents.library import document_of
from research.documents.results.quarters import ReleasedQuarter, quarter_in
from research.documents.results.store import read_release
from research.documents.results.wording import statements
from research.feed.models import Kind
from research.feed.reading import items_about
from research.reports.evidence import Evidence
from research.sources.base import SourceError
from research.sync import kinds
from research.sync.gaps import absence
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.quoting import show_filing

_FILINGS_SPAN = timedelta(days=2 * 366)
_MOST_STATEMENTS = 22


def release_lines(evidence: Evidence, filing: Filing) -> list[str]:
    """The card of a release that has been read or, failing that, a few of its sentences."""
    if quarter := quarter_in(filing):
        return [f"{quarter.instrument} {quarter.period}, from its release:", *_card_lines(evidence, quarter)]
    quotes = release_passages(filing)
    return [
        f"[{show_filing(evidence, filing, text)}] release, on {subject}: {text}" for subject, text in quotes.items()
    ]


def release_passages(filing: Filing) -> dict[str, str]:
    """Nothing where its text is not to be had."""
    try:
        return key_passages(document_of(filing))
    except SourceError:
        return {}


def _card_lines(evidence: Evidence, quarter: ReleasedQuarter) -> list[str]:
    """A line for each place, so that a source is named once."""
    said = defaultdict(list)
    for each in statements(quarter)[:_MOST_STATEMENTS]:
        release, place = each.places[-1]
        said[evidence.show(release.citation(place), each.text)].append(each.text)
    return [f"[{ref}] {' '.join(texts)}" for ref, texts in said.items()]


def get_filings(context: ToolContext, symbol: str, limit: Annotated[int, Field(ge=1, le=20)] = 6) -> str:
    """Recent filings other than insiders' trades, with the figures and guidance of the latest earnings release."""
    instrument = context.instrument(symbol, kinds.FILINGS)
    recent = items_about(instrument, context.now - _FILINGS_SPAN, context.now).filter(kind=Kind.FILING)
    items = list(recent.select_related("filing__instrument")[:limit])
    if not items:
        return absence(kinds.FILINGS, instrument)
    lines = [context.evidence.item_line(item) for item in items]
    if results := next((item.filing for item in items if item.filing and item.filing.has_results), None):
        with suppress(SourceError):
            read_release(results)
        lines += release_lines(context.evidence, results)
    return fenced("\n".join(lines))
