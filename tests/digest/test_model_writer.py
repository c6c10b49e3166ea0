"""Digests by a model, through the real client and a scripted server."""

import json
import re

import pytest
from django.db import connection

from desk.actions.runs import cancel_run
from research.core.errors import DeskError
from research.notes.folder import notes_folder
from research.notes.store import keep_study
from researchers.engine.models import Limits, Run, ToolUse
from researchers.engine.tools.catalog import desk_tools
from researchers.engine.tools.context import ToolContext
from tests.support.desks import go_to, instant, write
from tests.support.models import calls, ref_of, shown
from tests.support.notes import broken_links, digest, files, front_matter, links_in, text_of

GOLD, YESTERDAY = "daily/2024-05-15/gold.md", "daily/2024-05-14/gold.md"
MERGED = calls("submit_digest", description="A firm day.", sections=[{"heading": "Gold", "points": [{"text": "Up."}]}])


@pytest.fixture
def news(tape):
    tape.headline("2024-05-14T10:00:00Z", "Gold stalls at $2,300")
    tape.headline("2024-05-15T09:00:00Z", "Robots mine bullion")
    return tape.headline("2024-05-15T10:00:00Z", "Gold rises 2.5% on central bank buying")


def everything(request):
    """Every story goes into every topic."""
    topics, stories = (re.findall(rf"\[({letter}\d+)\]", shown(request)) for letter in "TS")
    return calls("submit_groups", groups=[{"topic": topic, "stories": stories} for topic in topics])


def note(today="It rose.", history="", sources=("S1",), title="A good day"):
    points = {"today": [{"text": today, "sources": list(sources)}], "history": [{"text": history}]}
    return calls("submit_note", title=title, description="Buyers came.", **points)


def tools_of(request):
    return [tool["function"]["name"] for tool in request["tools"]]


def test_a_model_groups_researches_and_merges(news, model):
    digest(now="2024-05-14T07:45", builtin=True)
    model.script(
        everything,
        calls("search_notes", query="gold"),
        note("Gold rose 2.5%.", f"It stalled at $2,300, says [[{YESTERDAY}|the last note]].", title="../../evil"),
        lambda request: calls(
            "submit_digest",
            description="Gold led.",
            sections=[{"heading": "Gold", "points": [{"text": "Up 2.5%.", "sources": [ref_in_note(request)]}]}],
        ),
    )

    def ref_in_note(request):
        return re.search(r"Gold rose 2.5%. \[(S\d+)\]", shown(request))[1]

    written = digest()
    assert (written.notes, written.warnings) == ([str(notes_folder() / GOLD)], [])
    assert "- Gold rose 2.5%. [\\[1\\]](https://news.example/2)" in text_of(GOLD)
    assert f"says [[{YESTERDAY}|the last note]]." in text_of(GOLD)
    assert "- Up 2.5%. [\\[1\\]](https://news.example/2)" in text_of(written.path)
    assert YESTERDAY in ToolUse.objects.get(name="search_notes").result
    research = ["search_notes", *(tool.spec.name for tool in desk_tools(ToolContext(None))), "submit_note"]
    assert list(map(tools_of, model.requests)) == [["submit_groups"], research, research, ["submit_digest"]]
    assert broken_links() == []


def test_grouping_ignores_unknown_ids_and_repeats_and_keeps_the_sources_order(news, model):
    def groups(request):
        robots, gold = ref_of(request, "Robots"), ref_of(request, "Gold rises")
        chosen = {"T1": [robots, "S99", gold, robots], "ROBOTICS": [robots], "tulips": [gold]}
        return calls("submit_groups", groups=[{"topic": key, "stories": refs} for key, refs in chosen.items()])

    model.script(groups, groups, note(), note(), MERGED)
    gold, robotics = digest("gold,robotics,chips").notes
    assert re.findall(r"(?m)^\d\. \[(\w+)", text_of(gold)) == ["Gold", "Robots"]
    assert re.findall(r"(?m)^\d\. \[(\w+)", text_of(robotics)) == ["Robots"]


def test_batches_keep_the_whole_prompt_under_the_limit_and_show_every_story_once(tape, model):
    tape.tables["headlines"] += [
        {"published_at": "2024-05-15T10:00:00Z", "title": f"{n} <{n}> story {'x' * 200}", "summary": "金" * 300}
        for n in range(250)
    ]
    tape.save("headlines")
    model.script(calls("submit_groups", groups=[]))
    assert digest(["金" * 299 + str(n) for n in range(20)]).status == "skipped"
    assert len(model.requests) > 1
    assert all(len(json.dumps(request, ensure_ascii=False).encode()) < 100_000 for request in model.requests)
    refs = [ref for request in model.requests for ref in re.findall(r"\[S(\d+)\]", shown(request))]
    assert refs == [str(n) for n in range(1, 251)]


def test_a_fourth_search_is_not_answered(news, model):
    model.script(everything, *(calls("search_notes", query=f"word{n}") for n in range(4)), note(), MERGED)
    digest()
    results = [use.result for use in ToolUse.objects.filter(name="search_notes")]
    assert results == ["Nothing earlier has those words."] * 3 + ["The limit of 3 tool calls is reached."]


def test_search_finds_earlier_briefs_and_studies_and_nothing_later(book, news, model):
    write(builtin=True)
    keep_study("old", "旧研究", "央行增持黄金。", [], "/deep/1/", instant("2024-05-01"))
    keep_study("new", "新研究", "黄金大跌。", [], "/deep/2/", instant("2024-05-20"))
    go_to("2024-05-15T08:00")
    model.script(everything, calls("search_notes", query="黄金 ACME"), note(), MERGED)
    digest()
    result = ToolUse.objects.get(name="search_notes").result
    assert "央行增持黄金" in result
    assert "Brief of 15 May 2024" in result
    assert "大跌" not in result


def test_a_link_survives_only_to_another_earlier_markdown_file_inside_the_folder(news, model, settings):
    digest(builtin=True)
    digest(now="2024-05-14T07:45", builtin=True)
    (settings.DESK_HOME / "outside.md").write_text("")
    (notes_folder() / "mine.md").write_text("---\n\n---\n")
    (notes_folder() / "escape.md").symlink_to(settings.DESK_HOME / "outside.md")
    bad = [
        "../outside.md",
        str(notes_folder() / "mine.md"),
        "escape.md",
        "none.md",
        "MINE.md",
        "daily",
        GOLD,
        YESTERDAY,
    ]
    bad += ["daily\\2024-05-14.md", "daily/../mine.md"]
    history = " ".join(f"[[{target}|label{letter}]]" for target, letter in zip(bad, "abcdefghij", strict=True))
    model.script(everything, note(history=f"{history} ![[mine]]"), note(history=f"{history} ![[mine]]"), MERGED)
    written = digest(now="2024-05-14T08:00")
    assert links_in(YESTERDAY) == ["mine.md"]
    assert "labela labelb labelc labeld labele labelf labelg labelh labeli labelj [[mine.md|mine]]" in text_of(
        YESTERDAY
    )
    assert {warning.code for warning in written.warnings} == {"dropped_link"}


def test_made_up_figures_sources_and_images_do_not_pass_and_are_not_laundered_by_the_next_day(news, model):
    faulty = note("Gold rose 9.9%. ![x](https://evil.example/a.png) <img src=x>", sources=["S1", "S77"])
    model.script(everything, faulty, faulty, MERGED)
    written = digest(now="2024-05-14T07:45")
    assert {warning.code for warning in written.warnings} >= {"unverified_figure", "dropped_source"}
    assert "Gold rose 9.9% (unverified). x \\<img src=x" in text_of(YESTERDAY)
    assert "evil.example" not in text_of(YESTERDAY)
    model.script(everything, *[note(history="Yesterday it rose 9.9%.")] * 2, MERGED)
    digest()
    assert "Yesterday it rose 9.9% (unverified)" in text_of(GOLD)


def test_a_rerun_shows_the_writer_its_earlier_note_and_replaces_it(news, model):
    model.script(everything, note("First thoughts."), MERGED, everything, note("Second thoughts.", title="New"), MERGED)
    digest()
    before = files()
    digest()
    assert "First thoughts." in shown(model.requests[4])
    assert "A firm day." in shown(model.requests[5])
    assert (files(), front_matter(GOLD)["title"]) == (before, "New")
    assert "First thoughts." not in text_of(GOLD)


def test_a_rerun_at_an_earlier_hour_is_not_shown_the_later_note(news, model):
    model.script(everything, note("Hindsight."), MERGED, everything, note(), MERGED)
    digest()
    digest(now="2024-05-15T04:30")
    assert "Hindsight" not in shown(model.requests[4]) + shown(model.requests[5])


def test_targets_and_entry_points_are_removed_from_the_digest(news, model):
    points = [{"text": "Buyers came."}, {"text": "Buy gold below $2,250, with a price target of $2,600."}]
    merged = calls("submit_digest", description="A firm day.", sections=[{"heading": "Gold", "points": points}])
    model.script(everything, note(), merged)
    written = digest()
    assert "Buyers came." in text_of(written.path)
    assert "2,600" not in text_of(written.path)
    assert [warning.code for warning in written.warnings] == ["dropped_advice"]


def test_one_failing_topic_is_a_warning(news, model):
    model.script(everything, 400, note(), MERGED)
    written = digest("robotics,gold")
    assert (written.status, written.notes) == ("completed", [str(notes_folder() / GOLD)])
    assert [warning.code for warning in written.warnings] == ["topic_failed"]
    assert "The note on robotics could not be written" in text_of(written.path)


def test_every_topic_failing_fails_the_run_and_writes_nothing(news, model):
    model.script(everything, 400)
    with pytest.raises(DeskError, match="No topic's note could be written"):
        digest("robotics,gold")
    assert files() == []


def test_a_failed_merge_keeps_the_notes_and_says_so(news, model):
    model.script(everything, note(), 400)
    written = digest()
    assert ([warning.code for warning in written.warnings], links_in(written.path)) == (["merge_failed"], [GOLD])


@pytest.mark.django_db(transaction=True)
def test_a_cancelled_run_writes_nothing(news, model):
    def cancel(request):
        cancel_run(Run.objects.get().pk)
        connection.close()
        return note()

    model.script(everything, note(), cancel, MERGED)
    with pytest.raises(DeskError, match="cancelled"):
        digest("gold,robotics")
    assert files() == []


def test_a_short_turn_cap_is_shared_out_so_that_every_topic_gets_its_note(news, model):
    Limits.objects.update_or_create(pk=1, defaults={"turn_cap": 12})

    def eager(request):
        if "submit_digest" in tools_of(request):
            return MERGED
        may_search = "search_notes" in tools_of(request) and "Submit now" not in shown(request)
        return calls("search_notes", query=f"word{len(model.requests)}") if may_search else note()

    model.script(everything, eager)
    written = digest("a,b,c,d")
    assert (len(written.notes), written.warnings) == (4, [])
    assert len(model.requests) <= 12


def test_topics_that_the_turn_cap_cannot_reach_are_warnings(news, model):
    Limits.objects.update_or_create(pk=1, defaults={"turn_cap": 3})
    model.script(everything, note())
    written = digest("a,b,c")

    assert (len(model.requests), len(written.notes)) == (3, 2)
    assert [each.code for each in written.warnings] == ["topic_failed", "merge_failed"]
    assert "cap of 3 turns" in written.warnings[0].detail


def test_nothing_is_spent_on_sorting_that_would_use_up_the_turns(news, model):
    Limits.objects.update_or_create(pk=1, defaults={"turn_cap": 2})
    with pytest.raises(DeskError, match="Shorten the window"):
        digest()
    assert model.requests == []


@pytest.mark.parametrize("group", [{"topic": "tulips", "stories": ["S1"]}, {"topic": "T1", "stories": ["the first"]}])
def test_sorting_that_cannot_be_read_does_not_pass_for_a_quiet_day(news, model, group):
    model.script(calls("submit_groups", groups=[group]))
    written = digest()

    assert (written.status, [each.code for each in written.warnings]) == ("skipped", ["unsorted_stories"])
    assert written.reason.startswith("2 stories went unsorted")
    assert len(model.requests) == 2


def test_batches_fit_a_small_context_window(tape, model):
    for number in range(150):
        tape.headline("2024-05-15T10:00:00Z", " ".join(f"{(number + 1) * word * 7919:x}" for word in range(1, 12)))
    model.pose_as("ollama", "local")
    model.script(calls("submit_groups", groups=[]))

    assert digest().stories == sum(len(re.findall(r"\[S\d+\]", shown(request))) for request in model.requests) == 150
    assert max(model.sizes) < 4096 * 2.5
