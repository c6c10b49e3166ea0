"""desk check, as a command and a page."""

import json

import pytest
from typer.testing import CliRunner

from desk.actions.check import MAX_LINES, CheckRequest, check_lines, check_text
from desk.cli.main import app
from research.core.errors import InputError
from tests.support.desks import make_book

NOTE = "Acme Rockets fell 8% on Tuesday. Boltworks closed at $75.00 on Tuesday.\nWe would wait."


@pytest.fixture
def desk(tape, monkeypatch):
    monkeypatch.setattr("desk.startup.start", lambda: None)
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "92"}).closes("BOLT", {"2024-05-14": "51"})
    tape.headline("2024-05-14T15:00:00Z", "Acme Rockets loses patent case over its capsule")
    tape.headline("2024-05-16T15:00:00Z", "Acme Rockets recalls its boosters")
    return make_book(ACME=100, BOLT=40)


def test_each_sentence_of_the_input_gets_a_verdict_and_the_right_value(desk):
    out = json.loads(CliRunner().invoke(app, ["check", "--json"], input=NOTE).stdout)
    assert [each["verdict"] for each in out] == ["confirmed", "contradicted", "opinion"]
    assert "$51.00" in out[1]["reason"]
    assert set(out[0]) == {"text", "verdict", "reason", "evidence"}


def test_a_jsonl_file_gets_one_verdict_a_line(desk, tmp_path):
    rows = [
        {"text": "Sales rose 5%. Costs fell.", "source": "Sales rose 5% while costs rose too."},
        {"text": NOTE[:32]},
    ]
    file = tmp_path / "claims.JSONL"
    file.write_text("\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")
    out = json.loads(CliRunner().invoke(app, ["check", str(file), "--json"]).stdout)
    assert [each["text"] for each in out] == [row["text"] for row in rows]
    assert [each["verdict"] == "confirmed" for each in out] == [False, True]


def test_events_are_looked_for_in_the_news_known_by_then(desk):
    text = "Acme Rockets lost a patent case. Acme Rockets won its patent case. Acme Rockets recalled its boosters."
    out = check_text(CheckRequest(text=text))
    assert [each.verdict for each in out] == ["confirmed", "unconfirmed", "unconfirmed"]
    assert ["loses patent case" in each.evidence for each in out] == [True, True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n\nnot json', "Line 3"),
        ('{"source": "a"}', "text"),
        ("{}\n" * (MAX_LINES + 1), "2,000"),
        ("", "0"),
    ],
    ids=["not json", "no text", "too many", "empty"],
)
def test_bad_lines_are_refused_by_name(db, content, message):
    with pytest.raises(InputError, match=message):
        check_lines(content, None)


def test_the_page_checks_against_the_book_that_its_form_names(desk, admin_client):
    other = make_book("Other", ACME=10)
    assert f'name="book" value="{other.pk}"' in admin_client.get(f"/check/?book={other.pk}").text
    page = admin_client.post("/check/", {"text": "The book is worth $920.", "book": other.pk}).text
    assert "1 confirmed" in page


def test_the_page_shows_verdicts_keeps_the_text_and_escapes_it(desk, admin_client):
    page = admin_client.post("/check/", {"text": f"{NOTE} <script>alert(1)</script>"}).text
    assert "1 contradicted" in page
    assert "$51.00" in page
    assert "<script>alert" not in page
    assert "split it" in admin_client.post("/check/", {"text": "and on " * 300}).text
    assert "at most 20000 characters" in admin_client.post("/check/", {"text": "a" * 20_001}).text
