"""Tools that quote documents: filings, releases, earnings calls and the user's own files."""

from typing import Annotated

from pydantic import Field

from research.companies.models import Filing
from research.core.text import fenced, gives_orders
from research.documents.calls import transcript_of
from research.documents.citing import passage_citation
from research.documents.library import document_of, documents_known, latest_filing
from research.documents.models import Passage
from research.documents.search import passages_in, search
from research.documents.speakers import call_passages
from research.facts.sources import filing_citation
from research.reports.evidence import Evidence
from research.sync import kinds
from research.sync.documents import read_companies
from research.sync.gaps import absence
from researchers.engine.tools.context import ToolContext

Limit = Annotated[int, Field(ge=1, le=8)]
_SECONDS_TO_READ = 30


def show_filing(evidence: Evidence, filing: Filing, text: str) -> str:
    """Returns the filing's reference. Text that gives orders vouches for no figure."""
    return evidence.show(filing_citation(filing), "" if gives_orders(text) else text)


def show_passage(evidence: Evidence, passage: Passage, text: str | None = None) -> str:
    citation = passage_citation(passage)
    return evidence.show(citation, "" if citation.suspicious else passage.quotation if text is None else text)


def search_documents(context: ToolContext, symbol: str, about: str, limit: Limit = 5) -> str:
    """Search a company's latest annual and quarterly reports, a year of its releases, 8-Ks and calls, and the user's
    own files on it. `about` is a question or a few words. It finds tables too."""
    instrument = context.instrument(symbol, kinds.FILINGS)
    gaps = read_companies([instrument], context.now, _SECONDS_TO_READ)
    documents = documents_known(context.now, instrument.symbol)
    lines = [_line(context.evidence, hit.passage, hit.text) for hit in search(about, documents, limit)]
    nothing = "No passage matches those words." if documents.exists() else f"No document of {instrument} is known."
    return "\n".join([fenced("\n".join(lines)) if lines else nothing, *gaps])


def get_filing_passages(
    context: ToolContext, symbol: str, about: str, form: str = "10-K", year: int | None = None, limit: Limit = 4
) -> str:
    """Passages of the latest filing of a form (10-K, 10-Q, 8-K, DEF 14A) on a topic, or from a section such as
    risk factors, MD&A or legal proceedings."""
    instrument = context.instrument(symbol, kinds.FILINGS)
    if not (filing := latest_filing(instrument, context.now, form, year)):
        return f"No {form[:20]} is known. {absence(kinds.FILINGS, instrument)}"
    lines = [_line(context.evidence, each, each.text) for each in passages_in(document_of(filing), about, limit)]
    return fenced("\n".join(lines)) if lines else f"Nothing in {filing} matches those words."


def get_call_passages(
    context: ToolContext,
    symbol: str,
    about: str = "",
    fiscal_year: int | None = None,
    quarter: Annotated[int, Field(ge=1, le=4)] | None = None,
    limit: Limit = 4,
) -> str:
    """Passages of an earnings call (by default the latest), by speaker. `about` holds topic words, and may name a
    speaker, CEO, CFO, analysts or Q&A. Empty gives the main points."""
    instrument = context.instrument(symbol, kinds.FILINGS, kinds.FACTS)
    call = transcript_of(instrument, context.now, fiscal_year, quarter)
    lines = [_line(context.evidence, each, each.text) for each in call_passages(call, about, limit).said]
    return fenced("\n".join(lines)) if lines else f"Nothing in the {call} matches those words."


def _line(evidence: Evidence, passage: Passage, text: str) -> str:
    ref = show_passage(evidence, passage, text)
    return f"[{ref}] {evidence.citations[ref].title}: {text}"
