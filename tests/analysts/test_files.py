import io
from datetime import date
from decimal import Decimal

import pytest
from openpyxl import Workbook

from desk.actions import analysts
from research.analysts.files import read_ratings
from research.analysts.models import Analyst, Report
from research.analysts.stocks import find_stock
from research.analysts.store import store_reports
from research.core.errors import InputError, NotFoundError
from research.sources.reports import ReportRecord
from tests.support.ratings import rate, scores

HEADER = "date,symbol,analyst,firm,rating,price_target\n"
CLEAN = HEADER + "2024-01-15,ACME,Ada Reyes,Northgate,Buy,1120.50\n2024-02-01,BOLT,Bo Lin,Southgate,Sell,\n"


def counts(text, name="mine.csv"):
    result = analysts.import_ratings(text.encode(), name)
    return result.added, result.updated, result.unchanged


def workbook():
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Ticker", "Report Date", "Author", "Broker", "Rating", "Target Price"])
    book.active.append(["ACME", date(2024, 1, 15), "Ada Reyes", "Northgate", "Buy", 1120.5])
    book.active.append(["BOLT", date(2024, 2, 1), "Bo Lin", "Southgate", "Sell", None])
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "My ratings\n\nDate;Ticker;Analyst;Broker;Rating;Target\n15.01.2024;acme;Ada Reyes;Northgate;Buy;1.120,50\n"
        ";;;;;\n01.02.2024;BOLT;Bo Lin;Southgate;Sell;n/a\n".encode("utf-16"),
        CLEAN.replace("2024-01-15", "1/15/2024").replace("2024-02-01", "2/1/2024").encode(),
        CLEAN.replace("Ada Reyes", "<b>Ada Reyes</b>").encode(),
        workbook(),
    ],
    ids=["european", "american", "markup", "xlsx"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    assert read_ratings(content) == read_ratings(CLEAN.encode())
    assert read_ratings(content).reports[0].target == Decimal("1120.5")


@pytest.mark.parametrize("arrow", ["»", "➝", "->", "to"])
def test_one_cell_may_give_the_old_and_the_new(arrow):
    row = f"2024-01-15,ACME,Ada Reyes,Northgate,Hold {arrow} Buy,$900 {arrow} $1120.50"
    (report,) = read_ratings((HEADER + row).encode()).reports
    assert (report.prior_rating, report.rating) == ("Hold", "Buy")
    assert (report.prior_target, report.target) == (900, Decimal("1120.5"))


def test_an_ambiguous_date_stops_the_file_until_its_order_is_given():
    content = (HEADER + "01/02/2024,ACME,Ada Reyes,,Buy,\n").encode()
    with pytest.raises(InputError, match=r"Line 2: “01/02/2024”.*--dates"):
        read_ratings(content)
    assert read_ratings(content, "day-first").reports[0].day == date(2024, 2, 1)
    assert read_ratings(content, "month-first").reports[0].day == date(2024, 1, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("symbol,rating,analyst\nACME,Buy,Ada Reyes", "No column was found for date"),
        ("date,symbol,rating\n2024-01-02,ACME,Buy", "analyst or firm"),
        (HEADER, "No rating could be read"),
        (HEADER + '2024-01-02,ACME,Ada Reyes,,Buy,"1,200"', "Line 2: “1,200” could be"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        read_ratings(content.encode())


def test_bad_rows_and_unknown_words_are_reported_and_the_rest_is_kept(tape):
    rows = [
        "soon,ACME,A B,,Buy,",
        "2024-01-02,two words,A B,,Buy,",
        "2024-01-02,ACME,,,Buy,",
        "2999-01-02,ACME,A B,,Buy,",
    ]
    result = analysts.import_ratings((CLEAN + "\n".join([*rows, "2024-03-01,ACME,Ada Reyes,,Moon,"])).encode(), "a.csv")
    assert (result.added, result.unknown_ratings) == (3, {"Moon": 1})
    assert [reason[:6] for reason in result.skipped] == ["Line 4", "Line 5", "Line 6", "Line 7"]
    assert scores()[0][1] == 1


def test_importing_twice_changes_nothing_and_a_correction_replaces(tape):
    assert counts(CLEAN) == (2, 0, 0)
    before = list(Report.objects.order_by("code").values())
    assert counts(CLEAN + CLEAN, "copy.csv") == (0, 0, 2)
    assert list(Report.objects.order_by("code").values()) == before
    assert counts(CLEAN.replace("Buy", "Hold")) == (0, 1, 1)
    assert scores()[0] == (0, 0)


def test_a_file_does_not_double_or_overwrite_what_a_vendor_said(tape):
    rate(tape, "2024-01-15", "Sell", "ADA REYES")
    analysts.sync_now(analysts.SyncRequest())
    assert counts(CLEAN) == (1, 0, 1)
    assert Report.objects.get(symbol="ACME").rating == "Sell"


def test_removing_a_file_lets_what_was_its_repeat_count(tape):
    rate(tape, "2024-01-22")
    counts(CLEAN)
    assert scores()[0][1] == 1
    assert analysts.remove_import("mine.csv") == 2
    assert scores()[0][1] == 1
    assert [each.name for each in Analyst.objects.all()] == ["Ada Reyes"]
    with pytest.raises(NotFoundError):
        analysts.remove_import("mine.csv")


def test_stocks_that_cannot_be_scored_are_listed(tape):
    rows = "2024-01-02,VOD.L,Ada Reyes,,Buy,\n2024-01-02,GONE,Ada Reyes,,Buy,\n1999-01-04,ACME,Ada Reyes,,Buy,"
    result = analysts.import_ratings((HEADER + rows).encode(), "a.csv")
    assert result.added == 3
    assert "reports on GONE are not scored" in result.warnings[0]
    assert scores() == [(0, 0)] * 4


def test_yahoos_layout_imports_as_firms(real_tape, test_data):
    content = (test_data / "tape" / "ratings_yahoo.csv").read_bytes()
    result = analysts.import_ratings(content, "yahoo.csv")
    assert (result.skipped, result.unknown_ratings) == ([], {})
    assert result.added == len(set(content.splitlines())) - 1
    assert not Analyst.objects.filter(is_firm=False).exists()


@pytest.mark.parametrize(("first", "second"), [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_a_row_that_two_files_share_stays_until_both_are_removed(tape, admin_client, first, second):
    counts(CLEAN, "a.csv")
    for _ in range(2):
        assert counts(CLEAN, "b.csv") == (0, 0, 2)
    assert admin_client.get("/analysts/data/").text.count("Remove the reports from") == 2
    before = (scores(), list(Report.objects.order_by("code").values("code", "day", "target", "known_at")))
    assert analysts.remove_import(first) == 2
    assert (scores(), list(Report.objects.order_by("code").values("code", "day", "target", "known_at"))) == before
    assert set(Report.objects.values_list("file_name", flat=True)) == {second}
    analysts.remove_import(second)
    assert (Report.objects.count(), Analyst.objects.count()) == (0, 0)


def test_removing_a_file_of_corrections_brings_back_what_it_corrected(tape):
    counts(CLEAN, "a.csv")
    assert counts(CLEAN.replace("1120.50", "120.50"), "b.csv") == (0, 1, 1)
    analysts.remove_import("b.csv")
    assert Report.objects.get(symbol="ACME").target == Decimal("1120.50")


@pytest.mark.parametrize(
    ("cell", "symbol"),
    [
        *((name, "AAPL") for name in ("Apple", "APPLE", "apple", "Apple Inc.", "Aapl", "AAPL")),
        *((name, None) for name in ("Zorbit", "Quill", "ZORBITAL")),
        *(
            (ticker, ticker.upper())
            for ticker in ("ZQXW", "zqxw", "ZQXWY", "APLE", "APPL", "ON", "ALL", "F", "GOOG", "GOOGL", "HP", "BRK-A")
        ),
        ("Nvidia", "NVDA"),
        ("Ford", "F"),
        ("FORD", "FORD"),
    ],
)
def test_a_name_in_the_ticker_column_is_its_company_or_is_skipped(cell, symbol):
    found = read_ratings((CLEAN + f"2024-03-01,{cell},Ada Reyes,Northgate,Buy,\n").encode())
    assert ([each.symbol for each in found.reports[2:]], len(found.skipped)) == (([symbol], 0) if symbol else ([], 1))


def test_a_name_that_was_stored_as_a_symbol_does_not_take_over_the_look_up(tape):
    tape.company("ZRB", "Zorba Inc.", 50)
    store_reports([ReportRecord("ZORBA", date(2024, 1, 15), "Northgate", rating="Buy")], "file", "old.csv")
    assert find_stock("Zorba").stock.symbol == "ZRB"
