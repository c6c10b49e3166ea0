"""Fetch a filing's documents when they are first needed, and keep a user's own files."""

from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from research.companies.forms import meaning
from research.companies.models import Filing
from research.core import words
from research.core.errors import InputError, RefusedError
from research.core.text import one_line, web_url
from research.documents.models import Document, DocumentKind, Passage
from research.documents.reading import read_file
from research.documents.store import cut, save, up_to_date
from research.market.models import Instrument
from research.market.providers import ask_first
from research.sources.base import NotCoveredError, SourceError
from research.sources.records import DocumentRecord

ANNUAL_FORMS = ("10-K", "20-F", "40-F")
CURRENT_FORMS = ("8-K", "6-K")
_CURRENT_REPORTS, _CURRENT_FOR = 12, timedelta(days=366)


def documents_known(now: datetime, symbol: str = "") -> QuerySet[Document]:
    """Of those that are stored, newest first."""
    known = Document.objects.filter(known_at__lte=now).select_related("instrument").order_by("-known_at", "pk")
    return known.filter(instrument__symbol=symbol) if symbol else known


def documents_of(filing: Filing) -> list[Document]:
    """The filing itself, then its exhibits. Raises SourceError where no source has the text."""
    stored = list(filing.documents.select_related("instrument").order_by("exhibit"))
    if stored and all(each.version for each in stored):
        return [up_to_date(each) for each in stored]
    try:
        records = ask_first("document", lambda source: source.document(filing.instrument.listing, filing.record))
        read = {record.exhibit: (_described(filing, record), _passages(record)) for record in records}
    except SourceError:
        # Text that was kept without its tables is better than none.
        if stored:
            return [up_to_date(each) for each in stored]
        raise
    with suppress(IntegrityError), transaction.atomic():  # Another worker may have read it meanwhile.
        Document.objects.filter(pk__in=[each.pk for each in stored]).delete()
        for document, passages in read.values():
            save(document, passages)
    return list(filing.documents.select_related("instrument").order_by("exhibit"))


def document_of(filing: Filing) -> Document:
    """Where the news is: the body of a filing that reports results only says that a release is attached."""
    documents = documents_of(filing)
    exhibits = [each for each in documents if each.exhibit and (filing.has_results or filing.form == "6-K")]
    return (exhibits or documents)[0]


def latest_filing(instrument: Instrument, now: datetime, form: str = "10-K", year: int | None = None) -> Filing | None:
    """`10-K` stands for any annual report. `year` is that of the period's end or, failing that, of the filing."""
    forms = ANNUAL_FORMS if form.upper() in ANNUAL_FORMS else (form.upper(),)
    filings = instrument.filings.filter(form__in=forms, accepted_at__lte=now).order_by("-accepted_at")
    return next((each for each in filings if year in (None, (each.period or each.filed_on).year)), None)


def worth_reading(instrument: Instrument, now: datetime) -> list[Filing]:
    """What a search of a company should cover: its last annual and quarterly reports, and a year's current ones."""
    reports = [latest_filing(instrument, now, form) for form in ("10-K", "10-Q")]
    current = instrument.filings.filter(form__in=CURRENT_FORMS, accepted_at__range=(now - _CURRENT_FOR, now))
    return [*filter(None, reports), *current.order_by("-accepted_at")[:_CURRENT_REPORTS]]


def add_file(
    instrument: Instrument, content: bytes, title: str, published_at: datetime | None, now: datetime
) -> Document:
    """The same file again keeps its place, and takes the new title and date."""
    passages, checksum = cut(read_file(content)), sha256(content).hexdigest()
    document = instrument.documents.filter(checksum=checksum).first()
    document = document or Document(
        instrument=instrument, kind=DocumentKind.OWN, publisher="Your file", checksum=checksum
    )
    document.title, document.published_at = one_line(title, 200) or "Untitled", published_at
    document.known_at = min(published_at or now, now)
    return save(document, passages)


def _passages(record: DocumentRecord) -> list[Passage]:
    try:
        return cut(read_file(record.content))
    except (InputError, RefusedError) as error:
        if record.exhibit:
            return []  # Slides may be pictures alone, and the rest of the filing still counts.
        raise NotCoveredError(f"The filing could not be read. {error}") from None


def _described(filing: Filing, record: DocumentRecord) -> Document:
    day = words.day(filing.filed_on, year=True)
    if record.exhibit:
        title = f"Exhibit {record.exhibit.removeprefix('EX-')} to the {filing.form} of {day}"
    else:
        title = f"{filing.form} of {day}"
    return Document(
        instrument=filing.instrument,
        kind=DocumentKind.EXHIBIT if record.exhibit else DocumentKind.FILING,
        title=one_line(f"{title}: {meaning(filing)}" if filing.form in CURRENT_FORMS else title, 200),
        publisher="Company filing",
        url=web_url(record.url),
        published_at=filing.accepted_at,
        known_at=filing.accepted_at,
        filing=filing,
        exhibit=one_line(record.exhibit, 20),
    )
