"""What to cite for prices, ratings, a filing or a reported figure."""

import re
from datetime import datetime

from research.companies.forms import meaning
from research.companies.models import Filing
from research.companies.statements import Reported
from research.core import words
from research.core.citation import Citation
from research.core.clock import NEW_YORK
from research.documents.results.quarters import quarter_in
from research.language.subjects import Subject
from research.market.clock import current_tape
from research.market.history import History
from research.market.models import Instrument
from research.market.providers import active_sources
from research.sources.edgar import filing_url


def filing_citation(filing: Filing) -> Citation:
    # EDGAR gives an evening's filing the next business day's date, so such a citation shows two dates.
    is_dated_later = filing.accepted_at.astimezone(NEW_YORK).date() < filing.filed_on
    filed = "filed after hours, dated" if is_dated_later else "filed"
    return Citation(
        key=f"filed:{filing.instrument}:{filing.accession}",
        title=f"{filing.instrument} {filing.form} {filed} {words.day(filing.filed_on, year=True)}: {meaning(filing)}",
        url=filing.url,
        publisher="Company filing",
        published_at=filing.accepted_at,
        symbols=[filing.instrument.symbol],
    )


def figure_citation(instrument: Instrument, figure: Reported) -> Citation:
    """No filing is stored for one that is older than the stored list, or for a vendor's own figures."""
    if filing := instrument.filings.filter(accession=figure.accession).first():
        quarter = quarter_in(filing) if filing.has_results else None
        read = quarter and (quarter.figures.get(figure.metric) or quarter.figures["revenue"])
        return quarter.citation(read.place) if quarter and read else filing_citation(filing)
    key, symbols = f"filed:{instrument}:{figure.accession}", [instrument.symbol]
    if instrument.cik and re.fullmatch(r"\d{10}-\d\d-\d{6}", figure.accession):
        title, url = f"{instrument} report {figure.accession}", filing_url(instrument.cik, figure.accession)
        return Citation(
            key=key, title=title, url=url, publisher="Company filing", published_at=figure.known_at, symbols=symbols
        )
    publisher, url = "Yahoo Finance", f"https://finance.yahoo.com/quote/{instrument}/financials/"
    if current_tape():
        publisher, url = "The tape", ""
    title = f"{instrument} reported figures"
    return Citation(key=f"figures:{instrument}", title=title, url=url, publisher=publisher, symbols=symbols)


def price_citation(history: History) -> Citation:
    instrument = history.instrument
    name = instrument.bars.filter(day=history.days[-1]).values_list("source", flat=True).first()
    label = next((source.label for source in active_sources() if source.name == name), name or "")
    return Citation(
        key=f"prices:{instrument}",
        title=f"{instrument} daily prices to {words.day(history.days[-1], year=True)}, adjusted for splits",
        url=f"https://finance.yahoo.com/quote/{instrument}/history/" if name == "yahoo" else "",
        publisher=label[:1].upper() + label[1:],
        symbols=[instrument.symbol],
    )


def ratings_citation(subject: Subject, now: datetime) -> Citation:
    return Citation(
        key=f"ratings:{subject.symbol}",
        title=f"{subject.symbol} ratings and price targets to {words.day(now, year=True)}",
        publisher="Analyst ratings",
        symbols=[subject.symbol],
    )
