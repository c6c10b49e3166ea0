import csv
import io
import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.actions import books
from research.core.diagrams import tiles
from tests.support.desks import make_book


def rows(client, table, **query):
    return list(csv.DictReader(io.StringIO(client.get(f"/review/{table}.csv", query).text)))


def test_the_page_its_files_and_the_desk_give_the_same_return(tape, admin_client):
    tape.closes("ACME", {"2024-05-10": "100", "2024-05-14": "110"}).closes(
        "SPY", {"2024-05-10": "500", "2024-05-14": "505"}
    )
    tape.add("profiles", symbol="ACME", sector="=Rockets", industry="Fins & Boosters", description="")
    make_book(ACME=100)
    page = admin_client.get("/review/", {"since": "2024-05-12", "shock": "acme", "move": "-50"}).text
    assert all(each in page for each in ("+10.0%", "9.0 points ahead", "−$5,500", "Fins &amp; Boosters"))
    last = rows(admin_client, "returns", since="2024-05-12")[-1]
    assert last == {"date": "2024-05-14", "return": "0.100000", "benchmark_return": "0.010000", "drawdown": "0.000000"}
    assert rows(admin_client, "holdings")[0]["sector"] == "'=Rockets"
    assert all(rows(admin_client, table) for table in ("contributions", "exposure", "risk", "shock"))
    assert "Against SPY" in admin_client.get("/").text


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"since": "2031-01-01"}, "in the future"),
        ({"since": "soon"}, "valid date"),
        ({"since": "0001-01-01"}, "Returns run from"),
        ({"shock": "NOPE"}, "no data on NOPE"),
        ({"move": "-200"}, "from -100"),
    ],
)
def test_a_mistake_is_said_beside_the_review(book, admin_client, query, said):
    page = admin_client.get("/review/", query).text
    assert said in page
    assert "Where the risk is" in page


def test_the_owner_chooses_the_benchmark_and_a_sector(book, admin_client):
    admin_client.post(f"/books/{book.pk}/benchmark/", {"benchmark": "qqq"})
    admin_client.post("/review/sector/", {"symbol": "acme", "sector": "Space"})
    assert books.show_book("Main").benchmark == "QQQ"
    assert rows(admin_client, "exposure")[0]["name"] == "Space"


def test_more_names_take_no_more_queries(tape, admin_client):
    counts = []
    for each in (make_book("Small", ACME=1), make_book("Large", ACME=1, BOLT=-1, QQQ=3), make_book("Empty")):
        with CaptureQueriesContext(connection) as queries:
            assert admin_client.get("/review/", {"book": each.pk}).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


@pytest.mark.parametrize("seed", range(20))
def test_tiles_fill_their_box_in_proportion_and_never_overlap(seed):
    chance = random.Random(seed)
    sizes = sorted((chance.paretovariate(1) for _ in range(chance.randrange(1, 30))), reverse=True)
    boxes = tiles(sizes, chance.uniform(0.3, 3))
    assert [box.width * box.height / 10_000 for box in boxes] == pytest.approx(
        [each / sum(sizes) for each in sizes], abs=2e-4
    )
    for place, one in enumerate(boxes):
        assert max(one.x + one.width, one.y + one.height) <= 100.02
        for other in boxes[:place]:
            across = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
            down = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
            assert min(across, down) <= 0.02
