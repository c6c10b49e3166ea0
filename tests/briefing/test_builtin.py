import re
from datetime import date

import pytest

from desk.actions.briefs import brief_markdown
from desk.actions.calls import list_calls
from desk.actions.replay import Replay, run_replay
from research.briefs.models import Brief
from research.calls.models import Call
from research.core.errors import InputError, RefusedError
from tests.support.desks import go_to, make_book, write
from tests.support.models import calls, quiet_brief


def test_the_headings_come_in_order_and_ideas_end_with_the_fixed_line(book):
    markdown = brief_markdown(write().id)
    headings = ["What moved", "Why it matters for our book", "Watching", "Ideas", "Calls", "Sources"]
    assert re.findall(r"^## (.*)", markdown, re.M) == headings
    assert "No ideas today.\n\nIdeas, not orders.\n\n## Calls" in markdown


def test_unpriced_results_open_the_brief_even_for_a_small_position(tape):
    tape.filing("2024-05-14T20:21:00Z", symbol="BOLT").closes("ACME", {"2024-05-14": "101"})
    make_book(ACME=1000, BOLT=1)
    brief = write()
    assert brief.what_moved[0].text.startswith("Boltworks: results. Reported on Tuesday.")
    assert brief.sources[0].title == "Boltworks 8-K: results of operations (item 2.02)"


def test_missing_and_stale_data_are_gaps_not_quiet(tape):
    tape.closes("BOLT", {"2024-05-14": None}).headline("2024-05-10T15:00:00Z", "Old Acme Rockets news")
    make_book(ACME=1, BOLT=1)
    gaps = " ".join(write().gaps)
    assert "BOLT is stale since 13 May 2024" in gaps
    assert "Headlines are missing" in gaps


def test_a_focus_question_is_answered_first_with_evidence(tape, book):
    tape.headline("2024-05-10T15:00:00Z", "Boltworks faces a tariff on steel")
    brief = write(focus="how do tariffs hit boltworks?")
    assert brief.kind == "focused"
    assert "Boltworks faces a tariff on steel" in brief.why_it_matters[0].text


def test_an_empty_book_is_told_what_to_do(tape):
    make_book()
    with pytest.raises(RefusedError, match="Add a position or a name to watch"):
        write()


def test_the_window_reaches_back_to_the_last_brief_and_at_most_five_sessions(tape, book):
    for day in ("2024-05-15", "2024-05-20", "2024-06-20"):
        go_to(day)
        write()
    starts = [f"{brief.window_start:%m-%d %H:%M}" for brief in Brief.objects.order_by("pk")]
    assert starts == ["05-14 13:30", "05-15 12:45", "06-12 13:30"]


def test_a_replay_scores_as_it_goes_and_never_writes_a_morning_twice(tape, book):
    for day in range(1, 25):
        tape.headline(f"2024-05-{day:02}T15:00:00Z", f"Acme Rockets launches rocket number {day}")
    request = Replay(book="Main", first="2024-05-06", last="2024-05-24")
    first, again = run_replay(request), run_replay(request)
    assert (first.sessions, first.briefs, again.briefs) == (15, 15, 0)
    assert first.record.count == list_calls("Main").record.count == 4
    with pytest.raises(InputError, match="no session between those dates"):
        run_replay(Replay(book="Main", first="2025-01-01", last="2025-02-01"))


def test_a_hundred_names_fit_in_thirty_thousand_tokens_and_the_rest_is_stated(tape, model):
    symbols = [f"N{first}{second}X" for first in "ABCDEFGHIJ" for second in "ABCDEFGHIJ"]
    save, tape.save = tape.save, lambda *tables: tape
    for number, symbol in enumerate(symbols):
        tape.company(symbol, f"{symbol.title()} Industrial Holdings", 20 + number, date(2024, 2, 1), date(2024, 5, 15))
        for story in range(6):
            title = f"{symbol} signs {symbol.lower()}{story}a {symbol.lower()}{story}b for {symbol.lower()}{story}c"
            tape.headline(f"2024-05-15T0{story}:10:00Z", title, summary="A summary of the usual length. " * 5)
    save("companies", "bars", "headlines")
    make_book(**dict.fromkeys(symbols, 10))
    model.script(quiet_brief())
    write()
    dossier = model.requests[0]["messages"][1]["content"]
    assert model.sizes[0] / 3.5 <= 30_000
    assert all(f"\n{symbol} (" in dossier for symbol in symbols)
    assert re.search(r"## Left out\n\d+ lesser stories \(\d+ headlines\)", dossier)


def texts(points):
    return " ".join(point.text for point in points)


def test_results_that_are_out_are_no_longer_due(tape, book):
    tape.add("earnings", symbol="ACME", date="2024-05-15").filing("2024-05-15T20:21:00Z")
    assert "Acme Rockets reports today" in texts(write().why_it_matters)
    go_to("2024-05-15T16:30")
    brief = write()
    assert "reports today" not in texts(brief.why_it_matters)
    assert "earnings" not in [item.trigger for item in brief.watching]


def test_interim_figures_are_not_called_results_and_fire_no_earnings_trigger(tape, book, model):
    tape.add("earnings", symbol="ACME", date="2024-06-05").filing("2024-05-15T20:21:00Z")
    model.script(calls("submit_brief", watching=[{"symbol": "ACME", "trigger": "earnings", "unlocks": "Read it."}]))
    write()
    go_to("2024-05-16")
    brief = write(builtin=True)
    assert brief.what_moved[0].text.startswith("Acme Rockets: interim figures.")
    assert "fired" not in texts(brief.why_it_matters)


@pytest.mark.parametrize(("ratio", "terms"), [(10, "10-for-1"), (0.125, "1-for-8")])
def test_a_split_is_told_on_the_morning_after_it(tape, ratio, terms):
    tape.add("splits", symbol="ACME", date="2024-05-14", ratio=ratio)
    make_book(ACME=10)
    assert f"split {terms} on Tue 14 May. That is not a move" in write().what_moved[0].text


def test_a_split_is_announced_on_its_morning_and_levels_are_in_the_new_shares(tape):
    tape.add("splits", symbol="ACME", date="2024-05-15", ratio=10).headline("2024-05-15T10:00:00Z", "Acme Rockets wins")
    make_book(ACME=10)
    brief = write()
    assert "ACME splits 10-for-1 this morning." in brief.what_moved[0].text and not brief.warnings
    assert brief.watching and all(95 < each.level < 105 for each in [*brief.watching, *brief.calls])


def test_a_special_dividend_is_named_and_is_no_fall(tape):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "80.10"})
    tape.add("dividends", symbol="ACME", ex_date="2024-05-14", amount=20)
    tape.add("dividends", symbol="ACME", ex_date="2024-05-17", amount="0.47")
    make_book(ACME=100)
    brief = write()
    assert "ex-dividend by $20.00 a share" in brief.what_moved[0].text and "gained 0.1%" in brief.what_moved[0].text
    assert "$0.47 a share, Fri 17 May" in texts(brief.why_it_matters) and not brief.warnings


def test_a_short_is_named_as_one(tape):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "90"})
    make_book(ACME=-100, BOLT=10, cash=20000)
    brief = write(focus="How concentrated am I?")
    assert "The largest position is Acme Rockets, short, at 78.2%." in brief.why_it_matters[0].text
    assert ("made $1,000 on the ACME short" in texts(brief.why_it_matters), brief.warnings) == (True, [])


def test_a_first_close_is_not_called_stale(tape, book):
    go_to("2023-06-02")
    assert texts(write().what_moved).startswith("The close before the last one is not known")


def test_a_baseline_call_cites_the_trend_that_it_rests_on(tape):
    tape.closes("ACME", {"2024-04-16": "92", "2024-05-14": "101.2"}).headline(
        "2024-05-14T21:00:00Z", "Acme Rockets hires"
    )
    make_book(ACME=100)
    [call] = write().calls
    assert (call.direction, Call.objects.get().source.title) == (
        "above",
        "ACME rose 10.0% in the 20 sessions to Tue 14 May",
    )
