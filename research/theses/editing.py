"""Set a thesis, clear it, or say whether a `news:` test broke."""

from datetime import datetime

from django.db import transaction

from research.books.models import Book
from research.core.errors import InputError, NotFoundError, RefusedError
from research.core.text import one_line
from research.facts import Facts
from research.market.models import Instrument
from research.sync import kinds
from research.sync.refresh import FOR_A_PAGE, refresh, refresh_prices
from research.theses.checking import check_theses, fetch_for_tests
from research.theses.models import OWNER, ListedTest, Ruling, Thesis, ThesisTest
from research.theses.reading import EXAMPLES, read_test
from research.theses.rules import RulingQuotation
from research.theses.standing import standings, versions_of

MOST_TESTS, LONGEST_TEST, LONGEST_WHY = 12, 200, 2000
_TO_READ_A_TEST = (kinds.PRICES, kinds.REGISTRATION, kinds.FILINGS, kinds.FACTS, kinds.PROFILE)


def set_thesis(book: Book, instrument: Instrument, why: str, texts: list[str], now: datetime) -> None:
    """All of it is stored or none. A test whose words are unchanged keeps its level, its date and its findings."""
    if instrument not in book.instruments():
        raise RefusedError(f"The book “{book}” neither holds nor watches {instrument}. Add it to the watchlist first.")
    texts = list(dict.fromkeys(filter(None, (one_line(text, LONGEST_TEST) for text in texts))))
    current = next(iter(standings(book, now, instrument)), None)
    kept = {each.test.text: each.test for each in current.tests} if current else {}
    new = _read(book, instrument, [text for text in texts if text not in kept], now)
    if not current or (current.thesis.why, list(kept)) != (why, texts):
        with transaction.atomic():
            thesis = Thesis.objects.create(book=book, instrument=instrument, why=why, set_at=now)
            for test in new.values():
                test.save()
            ListedTest.objects.bulk_create(ListedTest(thesis=thesis, test=(kept | new)[text]) for text in texts)
    fetch_for_tests(book, [(kept | new)[text] for text in texts], now, FOR_A_PAGE)
    check_theses(book, now, instrument)


def fetch_figures(book: Book, instrument: Instrument, now: datetime) -> None:
    """What it takes to read a test or to offer one."""
    refresh_prices(book, now)
    refresh([instrument], now, _TO_READ_A_TEST, FOR_A_PAGE)


def _read(book: Book, instrument: Instrument, texts: list[str], now: datetime) -> dict[str, ThesisTest]:
    if texts:
        fetch_figures(book, instrument, now)
    facts, tests, faults = Facts(now, book), {}, []
    for text in texts:
        try:
            understood = read_test(text, instrument.symbol, facts).model_dump(mode="json")
        except InputError as error:
            faults.append(str(error))
        else:
            tests[text] = ThesisTest(book=book, instrument=instrument, text=text, understood=understood, written_at=now)
    if faults:
        raise InputError(" ".join([*faults, f"Nothing was saved. {EXAMPLES}"]))
    return tests


def clear_thesis(book: Book, instrument: Instrument, now: datetime) -> None:
    last = versions_of(book, now).filter(instrument=instrument).first()
    if not last or not last.why:
        raise NotFoundError(f"The book “{book}” has no thesis on {instrument}.")
    Thesis.objects.create(book=book, instrument=instrument, why="", set_at=now)


def rule_on(test: ThesisTest, is_broken: bool, quotation: RulingQuotation, now: datetime, by: str = OWNER) -> None:
    """Saying that it holds sets aside the evidence so far."""
    if not test.rule.topic:
        raise RefusedError("Only a “news:” test is judged by hand. To change another, edit the thesis.")
    Ruling.objects.create(test=test, at=now, is_broken=is_broken, by=by, details=quotation.model_dump(mode="json"))
    check_theses(test.book, now, test.instrument)
