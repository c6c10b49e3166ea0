import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from desk.actions import analysts
from desk.jobs.analysts import queue_due
from desk.jobs.models import Job
from desk.web.analysts import symbol_context
from research.analysts.models import Report
from research.market.instruments import instrument_for
from tests.support.desks import go_to, instant, work_the_queue
from tests.support.ratings import rate, trend

PAGES = ("/analysts/?min_reports=1", "/analysts/stock/?instrument_name=acme&min_reports=1", "/analysts/by/ada-reyes/")


@pytest.fixture
def reader(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("reader"), "django.contrib.auth.backends.ModelBackend")
    return client


def sync():
    analysts.sync_now(analysts.SyncRequest())


def text(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.content.decode()).split())


def test_an_empty_board_offers_a_sync_that_runs_in_the_queue(tape, reader):
    rate(tape, "2024-01-02")
    assert "have not been synced yet" in text(reader.get("/analysts/"))
    for _ in range(2):
        waiting = reader.post("/analysts/data/", {"form": "sync", "next": PAGES[0]}, follow=True)
    assert "Waiting for a worker" in text(waiting)
    assert (Job.objects.count(), Report.objects.count()) == (1, 0)
    work_the_queue()
    shown = text(reader.get(PAGES[0]))
    assert "Ada Reyes" in shown and "Small sample" in shown and "lucky sector" in shown
    go_to("2024-05-20")
    assert "stale since 15 May 2024" in text(reader.get(PAGES[0]))


def test_the_tick_follows_a_tapes_clock_and_otherwise_rests(tape):
    rate(tape, "2024-05-20")
    for now, jobs, reports in [("2024-05-15", 1, 0), ("2024-05-15", 1, 0), ("2024-05-22", 2, 1)]:
        go_to(now)
        queue_due()
        work_the_queue()
        assert (Job.objects.filter(status="done").count(), Report.objects.count()) == (jobs, reports)


def test_a_score_opens_to_its_reports_and_their_closes(tape, reader):
    rate(trend(tape, ACME=0, SPY=0).closes("ACME", {"2024-04-30": "112.34"}), "2024-03-28")
    sync()
    page = reader.get("/analysts/find/?name=ADA+REYES", follow=True)
    assert "Won by 12.3%" in text(page) and "Every result is on one stock" in text(page)
    assert len(page.context["chart"].dots) == 1
    address = re.search(r"/analysts/reports/\d+/", page.content.decode())[0]
    assert "1 month 30 Apr 2024 $112.34 +12.3% 100.00" in text(reader.get(address))

    go_to("2024-04-30")
    for earlier in (address, *PAGES):
        assert not re.search(r"112\.34|12\.3%|1/1", text(reader.get(earlier)))
    go_to("2024-03-28")
    assert reader.get(address).status_code == reader.get(PAGES[2]).status_code == 404


def test_a_record_says_how_much_rests_on_one_stock(tape, reader):
    trend(tape, ACME=0.001, BOLT=-0.001, SPY=0)
    rate(rate(tape, "2024-01-02"), "2024-01-02", symbol="BOLT")
    sync()
    assert re.search(r"Without ACME, .* would be 0\.0\.", text(reader.get(PAGES[2])))


def test_pages_write_nothing_and_their_queries_do_not_grow(tape, reader):
    def queries():
        sync()
        with CaptureQueriesContext(connection) as seen:
            assert {reader.get(page).status_code for page in (*PAGES, "/analysts/data/")} == {200}
        assert all(query["sql"].startswith("SELECT") for query in seen)
        return len(seen)

    rate(tape, "2024-01-02")
    few = queries()
    for n in range(3, 12):
        rate(rate(tape, f"2024-01-{n:02}"), "2024-03-01", analyst=f"Analyst {n}")
    assert queries() == few


def test_candidates_are_links(tape, reader):
    rate(rate(tape, "2024-01-02"), "2024-01-02", analyst="Bo Reyes")
    sync()
    links = re.findall(r'href="(/analysts/by/[^"]+)"', reader.get("/analysts/find/?name=reyes").content.decode())
    assert sorted(links) == ["/analysts/by/ada-reyes/", "/analysts/by/bo-reyes/"]
    assert 'href="?instrument_name=BOLT"' in reader.get("/analysts/stock/?instrument_name=boltwerks").content.decode()
    assert 'href="?rank_by=3m"' in reader.get("/analysts/?rank_by=2y").content.decode()
    assert reader.get("/analysts/?min_reports=many").status_code == 400


def test_a_file_is_imported_shown_as_text_and_removed(tape, reader):
    def upload(content):
        file = SimpleUploadedFile("mine.csv", content.encode())
        return reader.post("/analysts/data/", {"form": "import", "file": file}, follow=True)

    assert "No column was found" in text(upload("a,b\n1,2"))
    done = upload("date,symbol,analyst,rating,title,url\n2024-01-02,ACME,王一,Buy,1 < 2 & <b>more</b>,javascript:x()")
    assert "1 report added" in text(done)
    work_the_queue()
    report = Report.objects.get()
    assert (report.url, report.excess_1m is None) == ("", False)
    assert "1 &lt; 2 &amp; more" in reader.get("/analysts/by/王一/").content.decode()
    reader.post("/analysts/data/remove/", {"file_name": "mine.csv"})
    assert not Report.objects.exists()


def test_the_section_of_a_symbols_page(tape):
    rate(tape.add("splits", symbol="ACME", date="2024-04-15", ratio=10), "2024-03-01", price_target=120)
    sync()
    acme, bolt = (
        render_to_string("analysts/on_symbol.html", symbol_context(instrument_for(each), instant("2024-05-15")))
        for each in ("ACME", "BOLT")
    )
    assert "Ada Reyes" in acme and "Buy, target $120.00" in acme
    assert "No rating of BOLT is stored" in bolt
