import pytest

from desk.actions.briefs import brief_markdown, show_brief
from research.briefs import triggers
from research.briefs.models import WatchItem
from researchers.briefing.scoring import score
from tests.support.desks import go_to, instant, make_book, write
from tests.support.models import calls, ref_of, shown


def watch(model, *items):
    rows = [{"symbol": "ACME", "trigger": trigger, "level": level, "unlocks": "Review it."} for trigger, level in items]
    model.script(calls("submit_brief", watching=rows))
    return write()


def fired_by(when):
    return [item.fired_by for item in score(go_to(when))[1]]


def idea(direction, symbol="ACME"):
    return {
        "symbol": symbol,
        "direction": direction,
        "conviction": 0.5,
        "days": 5,
        "reasoning": "Trend.",
        "invalidation": "It turns.",
    }


@pytest.mark.parametrize(
    ("trigger", "level", "close", "said"),
    [
        ("close_above", 110, 110.01, ["Closed at $110.01 on Thu 16 May"]),
        ("close_above", 110, 110, []),
        ("close_below", 90, 89, ["Closed at $89.00 on Thu 16 May"]),
        ("move_pct", 5, 95, ["Moved -5.0% on Thu 16 May"]),
        ("move_pct", 5, 95.1, []),
    ],
)
def test_a_price_trigger_fires_on_the_close_and_once(tape, book, model, trigger, level, close, said):
    tape.closes("ACME", {"2024-05-15": 100, "2024-05-16": close})
    watch(model, (trigger, level))
    assert fired_by("2024-05-16T14:59") == []
    assert fired_by("2024-05-16T15:00") == said
    assert fired_by("2024-05-17") == []


def test_filing_and_earnings_triggers_ignore_what_came_before_the_brief(tape, book, model):
    tape.filing("2024-05-14T20:30:00Z").filing("2024-05-16T20:30:00Z")
    watch(model, ("filing", None), ("earnings", None))
    assert fired_by("2024-05-16") == []
    assert len(fired_by("2024-05-17")) == 2


def test_a_split_fires_nothing(tape, model):
    tape.add("splits", symbol="ACME", date="2024-05-16", ratio=10)
    make_book(ACME=1)
    watch(model, ("close_below", 900), ("move_pct", 20), ("close_above", 1100))
    tape.closes("ACME", {"2024-05-17": 111})
    assert fired_by("2024-05-17") == []
    assert fired_by("2024-05-20") == ["Closed at $111.00 on Fri 17 May, after a split"]


def test_a_dividends_drop_is_no_move_and_a_spin_off_rescales_a_level(tape, model):
    tape.add("dividends", symbol="ACME", ex_date="2024-05-15", amount=10).closes("ACME", {"2024-05-15": 90})
    tape.add("splits", symbol="ACME", date="2024-05-16", ratio="1.253").closes("ACME", {"2024-05-16": 91})
    make_book(ACME=1)
    watch(model, ("move_pct", 5), ("close_below", 110))
    assert fired_by("2024-05-17") == []


def test_on_a_splits_morning_a_level_may_be_in_the_new_shares(tape, model):
    tape.add("splits", symbol="ACME", date="2024-05-15", ratio=10).closes("ACME", {"2024-05-16": 106})
    make_book(ACME=1)
    watch(model, ("close_above", 105))
    assert fired_by("2024-05-17") == ["Closed at $106.00 on Thu 16 May"]


@pytest.mark.parametrize(("day", "state"), [("2024-05-29", "fired"), ("2024-05-30", "lapsed")])
def test_it_lapses_after_ten_sessions_even_if_the_desk_was_off(tape, book, model, day, state):
    tape.closes("ACME", {day: 120})
    watch(model, ("close_above", 110))
    score(now := go_to("2024-06-05"))
    assert WatchItem.objects.get().state_at(now) == state


def test_a_newer_brief_replaces_a_level_but_two_levels_of_one_brief_both_stand(book, model):
    watch(model, ("close_above", 105), ("close_below", 90))
    now = go_to("2024-05-16")
    watch(model, ("close_above", 110), ("close_above", 120))
    assert [item.level for item in triggers.waiting(book, now)] == [110, 120, 90]


def test_a_fired_trigger_and_the_record_reach_the_desk_and_the_next_dossier(tape, book, model, admin_client):
    tape.closes("ACME", {"2024-05-15": 120})
    watch(model, ("close_above", 110))
    go_to("2024-05-16")
    watch(model, ("close_above", 130))
    assert "ACME closes above $110.00. Closed at $120.00" in shown(model.requests[-1])
    assert "Your Calls on this book" in shown(model.requests[-1])
    assert "Closed at $120.00" in admin_client.get("/").text
    assert triggers.fired(book, instant("2024-05-01"), instant("2024-05-15T12:00")) == []


def test_a_reversal_is_shown_and_the_earlier_call_is_still_scored(tape, book, model):
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets wins a launch contract")
    call = {"symbol": "ACME", "direction": "above", "level": 110, "when": "at", "days": 1, "probability": 0.3}
    model.script(
        lambda request: calls(
            "submit_brief",
            ideas=[idea("long"), idea("trim", "BOLT")],
            calls=[call | {"source": ref_of(request, "wins")}],
        )
    )
    morning = write()
    go_to("2024-05-15T12:00")
    model.script(calls("submit_brief", ideas=[idea("exit"), idea("exit", "BOLT")]))
    midday = write()

    assert [each.reverses for each in midday.ideas] == ["long", None]
    assert "reverses the last brief's “long”" in brief_markdown(midday.id)
    score(go_to("2024-05-16"))
    assert [(each.status, each.counted) for each in show_brief(morning.id).calls] == [("miss", True)]


def test_trimming_what_is_not_held_is_dropped(tape, model):
    make_book(watch=["ACME"])
    model.script(calls("submit_brief", ideas=[idea("trim"), idea("exit"), idea("watch")]))
    brief = write()
    assert [each.direction for each in brief.ideas] == ["watch"]
    assert [each.code for each in brief.warnings] == ["dropped_idea"] * 2
