"""Add, list, remove and search documents."""

from datetime import date, datetime, timedelta

from pydantic import Field

from research.books.models import Book
from research.companies.resolve import resolve_symbol
from research.core.clock import end_of
from research.core.errors import InputError, NotFoundError
from research.core.shapes import Shape
from research.core.symbols import normalise
from research.documents import library
from research.documents.models import Document
from research.documents.search import search
from research.market.clock import market_now
from research.market.instruments import UnknownSymbolError, instrument_for
from research.market.models import Instrument
from research.sync.documents import read_companies

SECONDS_TO_READ = 60


class NewDocument(Shape):
    symbol: str = Field(max_length=40)
    title: str = Field(max_length=1000)
    published_on: date | None = Field(None, ge=date(1900, 1, 1), le=date(2200, 1, 1))


class DocumentsRequest(Shape):
    symbol: str = Field("", max_length=40)


class SearchRequest(DocumentsRequest):
    words: str = Field(
        min_length=1, max_length=2000, description="Words or a question. Quotation marks ask for a phrase."
    )
    document: int | None = Field(None, ge=1, lt=2**63)
    limit: int = Field(5, ge=1, le=50)


class DocumentOut(Shape):
    id: int
    symbol: str
    title: str
    pages: int
    kind: str
    published_at: datetime | None


class HitOut(Shape):
    document: int
    symbol: str
    title: str
    page: int
    section: str
    text: str
    url: str = Field(description="Opens the document at the place, on the desk.")
    source_url: str = Field(description="The original, where there is one.")


def add_document(new: NewDocument, content: bytes) -> DocumentOut:
    now = market_now()
    if new.published_on and end_of(new.published_on - timedelta(days=2)) > now:
        raise InputError("The document's date is later than the desk's. Correct it, or leave it out.")
    published_at = end_of(new.published_on) if new.published_on else None
    return _out(library.add_file(company(new.symbol), content, new.title, published_at, now))


def list_documents(request: DocumentsRequest) -> list[DocumentOut]:
    known = library.documents_known(market_now(), request.symbol and normalise(request.symbol))
    return [_out(each) for each in known]


def remove_document(document_id: int) -> DocumentOut:
    document = stored_document(document_id)
    removed = _out(document)
    document.delete()
    return removed


def stored_document(document_id: int) -> Document:
    known = library.documents_known(market_now())
    if 0 < document_id < 2**63 and (document := known.filter(pk=document_id).first()):
        return document
    raise NotFoundError(f"There is no document {document_id}.")


def read_documents(symbol: str = "") -> list[str]:
    """Fetch what a search of one company, or of every book, should cover. Returns what could not be had."""
    followed = {each.pk: each for book in Book.objects.all() for each in book.instruments()}
    return read_companies([company(symbol)] if symbol else list(followed.values()), market_now(), SECONDS_TO_READ)


def search_documents(request: SearchRequest) -> list[HitOut]:
    """Of what is stored."""
    documents = library.documents_known(market_now(), request.symbol and normalise(request.symbol))
    if request.document:
        documents = documents.filter(pk=stored_document(request.document).pk)
    return [
        HitOut(
            document=hit.passage.document_id,
            symbol=hit.passage.document.instrument.symbol,
            title=hit.passage.document.title,
            page=hit.passage.page,
            section=hit.passage.place,
            text=hit.text,
            url=hit.url,
            source_url=hit.passage.document.url,
        )
        for hit in search(request.words, documents, request.limit)
    ]


def read_and_search(request: SearchRequest) -> list[HitOut]:
    if request.symbol and not request.document:
        read_documents(request.symbol)
    return search_documents(request)


def company(symbol: str) -> Instrument:
    """A company may have documents and no prices."""
    try:
        return instrument_for(symbol)
    except UnknownSymbolError:
        return resolve_symbol(symbol)


def _out(document: Document) -> DocumentOut:
    return DocumentOut(
        id=document.pk,
        symbol=document.instrument.symbol,
        title=document.title,
        pages=document.pages,
        kind=document.kind,
        published_at=document.published_at,
    )
