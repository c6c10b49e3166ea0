from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk.actions import analysts
from desk.actions.analyst_shapes import RankRequest, ReportsRequest, StockRequest
from research.analysts import standings
from research.analysts.models import Report
from research.analysts.outcomes import rescore
from research.analysts.scores import horizon_score
from research.core.calendar import calendar_for
from research.market.models import Bar
from research.sync.models import Fetch
from tests.support.desks import go_to, instant, open_desk
from tests.support.ratings import rate, scores, trend

NONE = (0, 0)


def everyone(**options):
    return analysts.rank(RankRequest(min_reports=0, limit=1000, **options))


@given(st.integers(1, 500), st.data())
def test_a_score_is_below_the_win_rate_and_rises_with_evidence(valid, data):
    wins = data.draw(st.integers(1, valid))
    assert 0 <= horizon_score(wins - 1, valid) < horizon_score(wins, valid) < 100 * wins / valid
    assert horizon_score(wins, valid) < horizon_score(2 * wins, 2 * valid)


def test_a_win_is_against_the_benchmark_and_not_against_zero(tape):
    trend(tape, ACME=0.001, SPY=0.002)
    rate(rate(tape, "2023-07-03"), "2023-07-03", "Sell", "Bo Lin")
    assert scores() == [(0, 1), (0, 1), (0, 1), NONE]
    assert scores("Bo Lin") == [(1, 1), (1, 1), (1, 1), NONE]
    assert everyone().researchers[0].total_score == round(3 * 20.655 / 4, 1)


def test_a_tie_wins_for_nobody(tape):
    trend(tape, ACME=0.001, SPY=0.001)
    rate(rate(tape, "2024-03-01"), "2024-03-01", "Sell", "Bo Lin")
    assert scores()[0] == scores("Bo Lin")[0] == (0, 1)


def test_entry_is_the_close_after_the_report_so_the_jump_on_the_day_is_not_credited(tape):
    trend(tape, ACME=0, SPY=0).closes("ACME", {"2024-03-28": "90", "2024-04-01": "110", "2024-04-30": "105"})
    rate(tape, "2024-03-28")  # The next day is Good Friday.
    [report] = analysts.author_reports(ReportsRequest(name="Ada Reyes")).reports
    assert (report.entry_day, report.outcomes["1m"].due) == (date(2024, 4, 1), date(2024, 4, 30))
    assert report.outcomes["1m"].excess_return == pytest.approx(105 / 110 - 1)


def test_a_result_is_valid_only_once_its_close_is_known_whichever_way_the_clock_moves(tape):
    rate(trend(tape, ACME=0.001, SPY=0), "2024-03-28")
    for now, expected in [("2024-04-30T14:59", NONE), ("2024-04-30T15:00", (1, 1)), ("2024-04-30T14:59", NONE)]:
        go_to(now)
        assert scores()[0] == expected
        [report] = analysts.author_reports(ReportsRequest(name="Ada Reyes")).reports
        assert (report.outcomes["1m"].excess_return is None) == (expected == NONE)


def test_a_report_is_unknown_until_its_day_has_ended(tape):
    rate(tape, "2024-03-28")
    assert everyone().total == 1
    go_to("2024-03-28T22:00")
    assert everyone().total == 0
    assert analysts.author_reports(ReportsRequest(name="Ada Reyes")).reason == "researcher_not_found"


def test_a_repeat_counts_21_sessions_after_the_last_that_counted(tape):
    days = [str(calendar_for().shift(date(2023, 7, 5), n)) for n in (0, 20, 21, 22, 23, 41, 42)]
    for day, rating in zip(days, ["Buy", "Outperform", "Buy", "Sell", "Hold", "Buy", "Buy"], strict=True):
        rate(tape, day, rating)
    rate(tape, days[1], symbol="BOLT")
    found = analysts.author_reports(ReportsRequest(name="Ada Reyes", instrument_id="ACME"))
    assert [each.counted for each in reversed(found.reports)] == [True, False, True, True, False, False, True]
    assert (found.researcher.report_count, found.researcher.stock_count, found.researcher.valid_1m) == (8, 2, 5)


@pytest.mark.parametrize(("symbol", "day"), [("ACME", "2024-04-30"), ("SPY", "2024-04-30"), ("ACME", "2024-04-01")])
def test_no_other_day_stands_in_for_a_missing_close(tape, symbol, day):
    rate(tape.closes(symbol, {day: None}), "2024-03-28")
    assert scores()[0] == NONE
    assert "ACME are not scored, for want of a close" in everyone().warnings[0]


def test_a_split_is_not_a_move_and_the_consensus_is_in_todays_shares(tape):
    trend(tape, ACME=0.001, SPY=0).add("splits", symbol="ACME", date="2024-04-15", ratio=10)
    rate(tape, "2024-03-28", price_target=150)
    assert scores()[0] == (1, 1)
    after = analysts.stock_reports(StockRequest(instrument_name="ACME", min_reports=1))
    assert (after.forecast.aim_price_max, after.researchers[0].reports[0].target_price) == (150, 1500)
    go_to("2024-04-12")
    assert analysts.stock_reports(StockRequest(instrument_name="ACME")).forecast.aim_price_max == 1500


def test_one_record_across_firms_and_co_authors_each_get_the_report(tape):
    rate(tape, "2024-01-02", analyst="ADA REYES", firm="Old House")
    rate(tape, "2024-01-10", analyst="Ada Reyes; Bo Lin", firm="New House")
    rows = {each.name: (each.org_name, each.report_count, each.valid_1m) for each in everyone().researchers}
    assert rows == {"Ada Reyes": ("New House", 2, 1), "Bo Lin": ("New House", 1, 1)}
    go_to("2024-01-05")
    assert everyone().researchers[0].org_name == "Old House"


def test_firms_are_ranked_apart_from_people(tape):
    rate(tape, "2024-01-02", analyst="", firm="Eastgate")
    assert (everyone().group, everyone(group="people").total) == ("firms", 0)
    rate(tape, "2024-01-02")
    go_to("2024-05-16")
    assert [each.name for each in everyone().researchers] == ["Ada Reyes"]
    assert [(each.name, each.kind) for each in everyone(group="firms").researchers] == [("Eastgate", "firm")]


def test_an_a_share_is_measured_against_the_csi_300_on_its_own_calendar(tape):
    days = calendar_for("XSHG").between(date(2024, 1, 2), date(2024, 5, 14))
    for symbol, step in (("600001.SS", 0.1), ("000300.SS", 0.2)):
        tape.tables["bars"] += [{"symbol": symbol, "date": day, "close": 100 + step * n} for n, day in enumerate(days)]
    rate(trend(tape, SPY=-0.01), "2024-02-08", "减持", "王一", "600001.SS")
    [report] = analysts.author_reports(ReportsRequest(name="王一")).reports
    assert report.entry_day == date(2024, 2, 19)  # After the Spring Festival.
    assert scores("王一")[0] == (1, 1)


def test_a_report_older_than_the_usual_price_history_is_scored(tape):
    for symbol in ("OLD", "SPY"):
        tape.company(symbol, symbol, 50, date(2015, 1, 2), date(2015, 3, 31))
    rate(tape, "2015-01-05", symbol="OLD")
    assert scores()[0][1] == 1


def test_a_clock_that_jumps_years_ahead_leaves_no_gap_in_the_closes(tape):
    rate(tape, "2024-05-01")
    assert scores()[0][1] == 0
    go_to("2030-01-02")
    assert scores()[0][1] == 1


def test_stored_standings_are_used_only_for_the_moment_they_are_right_for(tape):
    rate(rate(tape, "2023-07-03"), "2024-04-01")
    everyone()
    now, earlier = instant("2024-05-15"), instant("2024-04-10")
    assert standings.board_is_current(instant("2024-05-15T12:00"))
    assert standings.records(now) == standings.tally(now) != standings.tally(earlier) == standings.records(earlier)


def test_the_worked_case_and_an_earlier_clock_on_real_data(db, test_data):
    open_desk(test_data / "tape", "2023-09-01")
    fresh = everyone()
    assert not Bar.objects.filter(day__gte="2023-09-01").exists()

    go_to("2025-01-17T15:00")
    assert scores("colin sebastian") == [(15, 16), (10, 14), (11, 13), (9, 11)]
    best = analysts.rank(RankRequest())
    assert (best.researchers[0].name, best.researchers[0].total_score, best.warnings) == ("Colin Sebastian", 56.8, [])

    go_to("2023-09-01")
    assert everyone() == fresh


def stop_trading(tape, after):
    days = calendar_for().between(after, date(2024, 6, 28))[1:]
    return tape.closes("ACME", dict.fromkeys(map(str, days)))


def test_a_delisted_stock_is_scored_on_its_last_close(tape, admin_client):
    stop_trading(trend(tape, ACME=0.001, SPY=0).closes("ACME", {"2023-09-15": "5"}), date(2023, 9, 15))
    rate(rate(tape, "2023-07-03"), "2023-07-03", "Sell", "Bo Lin")
    assert scores() == [(1, 1), (0, 1), (0, 1), NONE]
    assert scores("Bo Lin") == [(0, 1), (1, 1), (1, 1), NONE]
    assert everyone().warnings == []
    page = admin_client.get(f"/analysts/reports/{Report.objects.get(rating='Sell').pk}/").text
    assert "has not traded since" in page
    assert "<strong>Won</strong> by 95.1%" in page


def test_a_stock_is_not_delisted_by_a_short_silence_or_a_failing_source(tape):
    rate(stop_trading(tape, date(2024, 3, 28)), "2024-03-01")
    go_to("2024-04-15")
    assert scores()[0] == NONE
    go_to("2024-05-15")
    assert scores()[0][1] == 1
    Fetch.objects.filter(kind="prices", symbol="ACME").update(outcome="failed")
    rescore(["ACME"], instant("2024-05-15"))
    assert Report.objects.values_list("excess_1m", "last_traded").get() == (None, None)


def test_a_record_says_how_many_reports_it_leaves_out_for_want_of_closes(tape, admin_client):
    rate(rate(tape, "2024-01-15"), "2024-01-15", symbol="GONE")
    scores()
    assert "leaves out 1 report for which" in admin_client.get("/analysts/by/ada-reyes/").text
