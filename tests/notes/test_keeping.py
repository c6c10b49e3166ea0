"""Nothing that was written is lost, the user can delete it, and a publisher's text stays text in Obsidian."""

import pytest

from desk.actions.digests import FollowRequest, follow_topics, followed_topics
from desk.jobs.digests import queue_due
from research.notes.folder import notes_folder
from research.notes.models import Note
from research.notes.obsidian import inert
from tests.support.desks import go_to, work_the_queue
from tests.support.notes import digest, files

GOLD, INDEX = "daily/2024-05-15/gold.md", "daily/2024-05-15.md"


def text_of(name):
    return (notes_folder() / name).read_text(encoding="utf-8")


def append(name, text):
    (notes_folder() / name).write_text(text_of(name) + text, encoding="utf-8")


@pytest.fixture
def morning(tape):
    tape.headline("2024-05-14T13:00:00Z", "Gold slips at the open")  # Before the window of the 09:00 digest.
    tape.headline("2024-05-15T10:00:00Z", "Gold steadies overnight", summary="Buying rose. #gold #CentralBanks")
    tape.headline("2024-05-15T13:30:00Z", "Gold jumps on inflation")
    tape.headline("2024-05-15T11:00:00Z", "Copper hits a record #metals")
    follow_topics(FollowRequest(topics="gold, copper"))
    return digest("gold, copper")


def test_the_daily_digest_keeps_what_that_mornings_run_wrote(morning, admin_client):
    go_to("2024-05-16")
    queue_due()
    work_the_queue()
    digest("gold", now="2024-05-15T10:00")
    page = admin_client.get(Note.objects.get(key=GOLD).get_absolute_url()).text
    for shown in (text_of(GOLD), page):
        current, _, earlier = shown.partition("From the run of 07:45")
        assert "Gold jumps on inflation" in current and "Gold steadies overnight" in current
        assert earlier.count("Gold slips at the open") == 1 and "Gold steadies" not in earlier
    assert "Gold slips at the open" in text_of(morning.path)


def test_a_rerun_keeps_what_the_user_wrote_in_its_files(morning):
    append(GOLD, "My remark")
    append(INDEX, "\nCall the broker\n")
    for _ in range(2):
        digest("gold")
    assert [name for name in files() if "My remark" in text_of(name)] == ["daily/2024-05-15/gold (your edits).md"]
    assert text_of(INDEX).count("Call the broker") == text_of(INDEX).count("gold.md") == 1


def test_notes_and_topics_can_be_deleted_but_not_the_users_edits(morning, admin_client):
    append(GOLD, "My remark")
    admin_client.post("/topics/delete/", {"topic": "copper"})
    assert followed_topics().topics == ["gold"]
    assert "copper" not in text_of(INDEX)
    for note in Note.objects.all():
        page = admin_client.post(f"{note.get_absolute_url()}delete/", follow=True)
        assert (GOLD in page.text) == (note.key == GOLD)
    assert not Note.objects.exists()
    assert list(files()) == [GOLD]


def test_a_publishers_hashtag_is_no_tag(morning):
    body = text_of("daily/2024-05-15/copper.md").partition("\n---\n")[2]
    assert body.count(r"\#metals") == body.count("#metals") == 2


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("## Gold #FOMC #黄金", r"## Gold \#FOMC \#黄金"),
        ("- up 5%% or 6%, a ==b== c=d", r"- up 5\%\% or 6%, a \=\=b\=\= c=d"),
        ("US$40m-US$60m and $$", r"US\$40m-US\$60m and \$\$"),
        ("It costs $5 ^note", r"It costs $5 \^note"),
        (
            r"\#1 [a #b](https://x.example/?q==#top) [[a/b.md|C]]",
            r"\#1 [a \#b](https://x.example/?q==#top) [[a/b.md|C]]",
        ),
    ],
)
def test_obsidians_syntax_is_escaped(written, stored):
    assert inert(written) == stored
