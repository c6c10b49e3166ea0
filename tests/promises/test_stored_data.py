"""What was stored with an earlier release opens whole. Everything is read through commands, JSON and pages."""

import html
import json
import re

import pytest

from tests.promises.release import RECORDS, STORED, losses, unpack, visit

pytestmark = pytest.mark.processes
# The records that the API does not give.
PAGES = {
    "/books/1/": ["No name above a third of the book.", "QQQ", "80.25"],
    "/research/briefs/1/": ["Cargo orders tend to repeat.", "Trim a tenth of the position.", "unverified"],
    "/decisions/1/": ["The order book is full.", "Acme Rockets wins a lunar cargo order"],
    "/consult/1/": ["What was Acme's revenue in Q1 2024?", "$1,500 million", "helped by cheaper titanium"],
    "/consult/transcripts/": ["ACME", "Q1 FY2024"],
    "/symbols/ACME/": ["1,500", "Rex Halloway", "Keep Acme through the launch"],
    "/research/calendar/": ["Minutes of the central bank", "BOLT"],
    "/deep/1/report/": ["Is Acme Rockets' margin sustainable?", "margin hits a record"],
    "/topics/": ["gold, hinges"],
    "/topics/search/?q=nozzles": ["Gold, 15 May 2024"],
    "/search/?q=lunar": ["Acme won a lunar cargo order", "Acme Rockets wins a lunar cargo order"],
    "/analysts/data/": ["my-ratings.csv"],
    "/sources/": ["orbit.example"],
    "/researcher/runs/1/": ["submit_brief"],
    "/researcher/settings/": ["scripted", "127.0.0.1:18431"],
    "/researcher/settings/delivery/": ["Team chat"],
    "/researcher/settings/tokens/": ["agent", "retired", "revoked"],
    "/admin/auth/user/": ["morgan", "robin"],
}


def written_files(home):
    paths = (path for folder in ("notes", "studies") for path in (home / folder).rglob("*") if path.is_file())
    return {path.relative_to(home): path.read_bytes() for path in paths}


def as_seen(page):
    """Its text and the values in its fields."""
    values = re.findall(r'value="([^"]*)"', page)
    return " ".join(html.unescape(" ".join([re.sub(r"<[^>]*>", "", page), *values])).split())


@pytest.mark.parametrize("stored", ["folder", "backup"])
def test_every_record_of_release_0_1_0_is_whole(stored, tmp_path, other_database, received):
    desk = unpack(tmp_path, "home" if stored == "folder" else "fresh")
    files = written_files(tmp_path / "home")
    if stored == "backup":
        desk.environment["DATABASE_URL"] = other_database
        desk.run("restore", STORED / "backup.zip")

    replies = visit(desk, [*RECORDS["api"], *PAGES], post=["/researcher/settings/delivery/1/test/"])
    assert {path: status for path, (status, _) in replies.items() if status != 200} == {}
    found = {path: json.loads(replies[path][1]) for path in RECORDS["api"]}
    assert losses(RECORDS["api"], found) == []
    missing = [(path, text) for path, texts in PAGES.items() for text in texts if text not in as_seen(replies[path][1])]
    assert missing == []
    assert written_files(desk.home) == files != {}
    assert ("/fictional-hook", None) in received

    # The desk carries on from there, with the saved model and its key.
    desk.run("brief", "Main", status=1)
    assert ("/v1/chat/completions", "Bearer sk-fictional-key") in received
    if stored == "folder":
        assert desk.json("schedule")["on"]
        assert desk.json("brief", "Main", "--builtin", now="2024-05-16")["id"] == 3
        assert desk.json("deep", "--resume", 2)["phase"] == "complete"


def test_a_changed_or_missing_value_counts_as_a_loss_and_a_new_field_does_not():
    assert losses({"a": [{"b": 1}]}, {"a": [{"b": 1, "new": 2}]}) == []
    assert len(losses({"a": [{"b": 1}], "c": None, "d": [1]}, {"a": [{"b": 2}], "d": []})) == 3
