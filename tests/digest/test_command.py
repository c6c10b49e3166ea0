from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import create_owner, serious_faults

pytestmark = pytest.mark.processes


def test_the_command_writes_skips_and_refuses(desk):
    desk.tape.headline("2024-05-15T10:00:00Z", "Gold rises")
    options = ["--source", "feed", "--window-hours", "12", "--now", "2024-05-15T07:00:00-05:00", "--date", "2024-05-15"]
    written = desk.json("digest", "--topics", "gold,robotics", *options, now="2024-05-16")
    assert (written["status"], written["warnings"]) == ("completed", [])
    assert written["notes"] == [str(desk.home / "notes/daily/2024-05-15/gold.md")]
    assert Path(written["path"]).is_file()
    assert desk.run("digest").stdout.startswith("Skipped, and nothing was written.")
    assert "Window hours must be more than 0" in desk.run("digest", "--window-hours", "0", status=2).stderr


@pytest.mark.browser
def test_a_digest_is_written_and_read_in_the_browser(desk, page):
    desk.tape.headline("2024-05-14T10:00:00Z", "Gold stalls").headline("2024-05-15T10:00:00Z", "Gold rises")
    desk.run("book", "create", "Main", "--watch", "ACME", "--no-brief", now="2024-05-14")
    desk.run("digest")
    with desk.serving(now="2024-05-15") as server:
        create_owner(page, server)
        page.goto(f"{server.url}/topics/")
        page.get_by_role("button", name="Write a digest").click()
        expect(page.get_by_role("link", name="Gold rises")).to_be_visible()
        assert serious_faults(page) == []
        page.get_by_role("article").get_by_role("link", name="gold", exact=True).click()
        page.get_by_role("link", name="Gold, 14 May 2024").click()
        expect(page.get_by_role("link", name="Gold stalls")).to_be_visible()
        expect(page.get_by_role("link", name="Gold, 15 May 2024")).to_be_visible()
        assert serious_faults(page) == []
