from datetime import date
from decimal import Decimal

import pytest

from research.core.errors import RefusedError
from research.market.clock import market_now, settle_mode
from research.sources.base import SourceError
from research.sources.edgar import accepted_instant
from research.sources.records import Listing
from research.sources.tape import Tape
from tests.support.desks import instant
from tests.support.tapes import TapeFiles

ACME = Listing("ACME")


@pytest.fixture
def files(tmp_path):
    return TapeFiles(tmp_path / "tape")


def last_bar(files, now):
    return Tape(files.folder).prices(ACME, date(2024, 1, 1), instant(now)).bars[-1]


def test_a_bar_is_known_once_its_session_has_closed(files):
    assert last_bar(files, "2024-05-15T14:59:59-05:00").day == date(2024, 5, 14)
    assert last_bar(files, "2024-05-15T15:00:00-05:00").day == date(2024, 5, 15)


def test_prices_are_as_traded_and_a_split_is_known_from_its_open(files):
    files.closes("ACME", {"2024-06-07": "120.88800048828125"}).add("splits", symbol="ACME", date="2024-06-10", ratio=10)
    tape = Tape(files.folder)
    assert last_bar(files, "2024-06-10").close == Decimal("1208.88")
    assert tape.prices(ACME, date(2024, 6, 1), instant("2024-06-10T08:29")).splits == []
    assert len(tape.prices(ACME, date(2024, 6, 1), instant("2024-06-10T08:30")).splits) == 1


@pytest.mark.parametrize("stamp", ["2024-05-15T00:00:00Z", "2024-05-15"])
def test_a_headline_with_no_hour_is_known_at_the_end_of_its_day(files, stamp):
    tape, since = Tape(files.headline(stamp, "Acme news").folder), instant("2024-05-01")
    assert tape.wire(since, instant("2024-05-15T20:00")) == []
    assert len(tape.wire(since, instant("2024-05-16"))) == 1


@pytest.mark.parametrize(
    ("stamp", "form", "filed", "known"),
    [
        ("2024-05-02T16:30:34Z", "8-K", "2024-05-02", "2024-05-02T20:30:34Z"),  # Could be New York's clock.
        ("2024-05-22T20:21:29Z", "8-K", "2024-05-22", "2024-05-22T20:21:29Z"),  # That would be filed a day later.
        ("2024-02-01T18:03:38Z", "10-Q", "2024-02-02", "2024-02-01T23:03:38Z"),
        ("2022-01-05T02:50:45Z", "4", "2022-01-04", "2022-01-05T02:50:45Z"),  # EDGAR is shut at 02:50.
        ("2024-05-02T12:00:00-04:00", "8-K", "2024-05-02", "2024-05-02T16:00:00Z"),
        ("", "8-K", "2024-05-02", "2024-05-03T03:59:59Z"),
    ],
)
def test_a_filing_whose_hour_is_in_doubt_takes_the_later_reading(stamp, form, filed, known):
    assert accepted_instant(stamp, form, date.fromisoformat(filed)) == instant(known)


def test_a_bad_cell_is_named_with_its_file_and_line(files):
    files.closes("ACME", {"2023-06-02": "1,5"})
    with pytest.raises(SourceError, match=r"bars\.csv, line 3: close is “1,5”"):
        last_bar(files, "2024-05-15")


@pytest.mark.parametrize(
    "text",
    [
        "symbol,ex_date,amount\n \nACME,2024-05-14,1.5\n",
        "Dividends of 2024\n\nSymbol;Ex-Date;Amount\nACME;2024-05-14;1.5\n",
        '"symbol"\t"ex date"\t"amount"\r\nacme\t2024-05-14\t1.5\r\n',
    ],
)
def test_a_file_reads_the_same_as_a_spreadsheet_saves_it(files, text):
    (files.folder / "dividends.csv").write_text(text, "utf-8-sig")
    [paid] = Tape(files.folder).prices(ACME, date(2024, 5, 1), instant("2024-05-15")).dividends
    assert (paid.day, paid.amount) == (date(2024, 5, 14), 1.5)


def test_a_missing_column_is_named(files):
    (files.folder / "dividends.csv").write_text("symbol,date,amount\nACME,2024-05-14,1.5\n")
    with pytest.raises(SourceError, match="lacks the columns ex_date"):
        last_bar(files, "2024-05-15")


def test_a_new_desk_starts_on_the_morning_after_the_last_headline(db, files):
    settle_mode(files.headline("2024-05-17T15:00:00Z", "Acme news").folder)
    assert market_now() == instant("2024-05-20")


def test_a_live_folder_never_becomes_a_tape_desk(db, files):
    settle_mode(None)
    with pytest.raises(RefusedError, match="live desk"):
        settle_mode(files.folder)
    with pytest.raises(RefusedError, match="only on a tape desk"):
        settle_mode(None, instant("2024-05-15"))
