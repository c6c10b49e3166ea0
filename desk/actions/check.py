"""Check anyone's prose against the desk's facts, or against the text that it cites."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime

from pydantic import Field, ValidationError

from research.books.edit import find_book
from research.books.models import Book
from research.companies.names import known_names
from research.core.errors import DeskError, InputError
from research.core.shapes import Shape, explain
from research.facts import Facts
from research.market.clock import market_now
from research.market.instruments import instrument_for
from research.market.models import Instrument
from research.reports.claims import Verdict
from research.reports.judge import Judged
from research.reports.pasted import NEWS_LOOKED_BACK, PastedCheck, as_prose
from research.sync import kinds
from research.sync.refresh import FOR_A_PAGE, refresh, refresh_book

MAX_TEXT, MAX_SOURCE, MAX_LINES, MAX_BYTES = 20_000, 100_000, 2_000, 20_000_000
MAX_FETCHED = 100  # Companies. Any others are judged on what the desk already has.
_USUAL_REASONS = {
    Verdict.CONFIRMED: "All that it states was found.",
    Verdict.OPINION: "It states no figure and no event.",
}


class CitedText(Shape):
    text: str = Field(min_length=1, max_length=MAX_TEXT)
    source: str | None = Field(None, max_length=MAX_SOURCE, description="The text that it cites, if any.")


class CheckRequest(CitedText):
    book: str | None = Field(None, description="What “the book” and “we” mean. A desk's only book needs no naming.")


class SentenceOut(Shape):
    text: str
    verdict: Verdict
    reason: str
    evidence: str = Field(description="The facts or the source's words on which the verdict rests, one to a line.")


def check_text(request: CheckRequest) -> list[SentenceOut]:
    return [verdict_on(each.text, [each]) for each in judged_sentences(request)]


def judged_sentences(request: CheckRequest) -> list[Judged]:
    prose = as_prose(request.text)
    return _prepared(request.book, [prose]).of(prose, request.source or "")


def check_lines(content: str, book: str | None) -> list[SentenceOut]:
    """JSON Lines of `{text, source?}`. Each takes the worst verdict of its sentences."""
    rows = _rows(content)
    check = _prepared(book, [row.text for row in rows if not row.source])
    return [verdict_on(row.text, check.of(as_prose(row.text), row.source or "")) for row in rows]


def _rows(content: str) -> list[CitedText]:
    lines = [(number, line) for number, line in enumerate(content.split("\n"), 1) if line.strip()]
    if not 0 < len(lines) <= MAX_LINES:
        raise InputError(f"The file has {len(lines):,} lines to check. It may have from 1 to {MAX_LINES:,}.")
    rows = []
    for number, line in lines:
        try:
            rows.append(CitedText.model_validate_json(line))
        except ValidationError as error:
            raise InputError(f'Line {number} is not {{"text": …, "source": …}}. {explain(error)}') from None
    return rows


def _prepared(name: str | None, texts: Sequence[str]) -> PastedCheck:
    books = [find_book(name)] if name else list(Book.objects.all()[:2])
    book, now = books[0] if len(books) == 1 else None, market_now()
    if texts:
        _fetch(_named_in(texts), book, now)
    return PastedCheck(Facts(now, book))


def _named_in(texts: Iterable[str]) -> list[Instrument]:
    names, found = known_names(), []
    symbols = dict.fromkeys(mention.symbol for text in texts for mention in names.find(text) if mention.symbol)
    for symbol in list(symbols)[:MAX_FETCHED]:
        with suppress(DeskError):  # No source knows it, so what is said of it stays unconfirmed.
            found.append(instrument_for(symbol))
    return found


def _fetch(named: list[Instrument], book: Book | None, now: datetime) -> None:
    if book:
        refresh_book(book, now, now - NEWS_LOOKED_BACK)
    refresh(named, now, [kinds.PRICES, kinds.REGISTRATION, kinds.FACTS, kinds.HEADLINES], FOR_A_PAGE)


def verdict_on(text: str, sentences: list[Judged]) -> SentenceOut:
    verdict = Verdict.worst(each.verdict for each in sentences)
    rulings = [ruling for each in sentences if each.verdict is verdict for ruling in each.deciding]
    reasons = dict.fromkeys(ruling.reason for ruling in rulings if verdict not in _USUAL_REASONS)
    evidence = dict.fromkeys(ruling.evidence for ruling in rulings if ruling.evidence)
    reason = _USUAL_REASONS.get(verdict) or " ".join(reasons)
    return SentenceOut(text=text, verdict=verdict, reason=reason, evidence="\n".join(evidence))
