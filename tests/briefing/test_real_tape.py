"""The main job on real market history."""

import pytest

from desk.actions.books import show_book
from desk.actions.briefs import brief_markdown
from desk.actions.calls import NewCall, add_call, list_calls, score_calls
from desk.actions.replay import Replay, run_replay
from research.briefs.models import Brief
from tests.support.desks import TEN_NAMES, go_to, make_book, write
from tests.support.models import calls, quiet_brief, shown


@pytest.fixture
def ten(real_tape):
    return make_book(**dict.fromkeys(TEN_NAMES, 10))


def position(symbol, now):
    go_to(now)
    return next(each for each in show_book("Main", fetch=True).positions if each.symbol == symbol)


def test_the_brief_says_that_nvidia_splits_this_morning_and_gives_levels_in_the_new_shares(real_tape):
    go_to("2024-06-10")
    make_book(NVDA=10, PEP=1000)
    brief = write(builtin=True)
    assert "NVDA splits 10-for-1 this morning" in brief.what_moved[0].text and "$120.89" in brief.what_moved[0].text
    levels = [each.level for each in [*brief.watching, *brief.calls] if each.symbol == "NVDA" and each.level]
    assert levels and max(levels) < 200


def test_the_morning_after_nvidias_results_knows_nothing_later(ten, model):
    go_to("2024-06-03")
    write(builtin=True)
    go_to("2024-05-23")
    brief = write(builtin=True)
    opening, cited = brief.what_moved[0], {source.id: source.url for source in brief.sources}
    assert (opening.symbols, brief.warnings) == (["NVDA"], [])
    assert "$949.50" in opening.text
    assert cited[opening.sources[0]].endswith("/000104581024000113/nvda-20240522.htm")

    model.script(
        *(calls(name, symbol="NVDA") for name in ("get_filings", "get_fundamentals", "get_daily_bars")),
        quiet_brief(),
    )
    write()
    assert model.sizes[0] / 3.5 <= 12_000
    assert "$26,044 million" in shown(model.requests[-1])  # From the evening's release, not the 10-Q of a week later.
    for later in ("1,037.99", "nvda-20240428"):
        assert later not in shown(model.requests[-1]) + brief_markdown(brief.id)


def test_a_split_changes_the_shares_and_not_the_money(ten):
    assert (str(position("NVDA", "2024-06-10").close.normalize()), position("NVDA", "2024-06-10").quantity) == (
        "1208.88",
        10,
    )
    after = position("NVDA", "2024-06-11")
    assert (float(after.close), after.quantity, after.value, after.cost_per_share) == (121.79, 100, 12179, 8)
    assert float(position("AVGO", "2024-06-11").close) == 1440.47
    assert "fell 8" not in brief_markdown(write().id)


def test_the_sell_off_leads_and_missing_headlines_are_named(ten):
    write()
    go_to("2024-08-06")
    assert write().what_moved[0].text.startswith("A market-wide sell-off")
    go_to("2024-05-15")
    assert any(gap.startswith("Headlines are missing") for gap in write().gaps)


def test_the_worked_calls(real_tape):
    worked = [
        ("2024-06-05", "NVDA above 1210 within 5 days", 1164.37, "06-11", "hit", 0.428),
        ("2024-06-05", "NVDA above 1260 within 5 days", 1164.37, "06-11", "miss", 0.176),
        ("2024-06-05", "NVDA above 1210 at 5 days", 1164.37, "06-11", "miss", 0.297),
        ("2024-07-02", "AAPL above 225 within 3 days", 216.75, "07-05", "hit", 0.117),
        ("2024-08-01", "MSFT below 400 at 3 days", 418.35, "08-05", "hit", 0.016),
    ]
    make_book()
    for day, text, *_ in worked:
        go_to(day)
        add_call(NewCall(book="Main", text=text))
    go_to("2024-08-06")
    score_calls()
    found = [
        (float(each.reference_price), f"{each.due:%m-%d}", each.status, round(each.chance, 3))
        for each in list_calls("Main").calls
    ]
    assert found[::-1] == [row[2:] for row in worked]


@pytest.mark.django_db(transaction=True)  # PostgreSQL plans badly for tables that it has never seen committed.
def test_a_month_replays_into_a_record_and_the_builtin_passes_its_own_checks(ten):
    """One with a split, results, an outage, a ruling and a sell-off. The benchmarks replay the whole year."""
    done = run_replay(Replay(book="Main", first="2024-07-12", last="2024-08-09"))
    assert done.briefs == 21
    assert done.record.count > 15
    ruling = [point.text for point in Brief.objects.get(as_of__date="2024-08-06").points.all()]
    assert any("Its 8-K seems to be on the same matter as “Google" in text for text in ruling)
    assert [warning for brief in Brief.objects.all() for warning in brief.warnings] == []
    lengths = [len(brief_markdown(brief.pk).split("## Ideas")[0].split()) for brief in Brief.objects.all()]
    assert max(lengths) < 520
