"""The built-in brief tells stories and moves together."""

import pytest

from desk.actions.briefs import brief_markdown
from desk.actions.pins import NewPin, list_pins, pin
from research.briefs.models import Brief
from tests.support.desks import go_to, instant, make_book, write
from tests.support.models import quiet_brief

OUTAGE = {
    "CNBC": "Acme Rockets outage halts launches worldwide",
    "ft.com": "Launch sites go dark in Acme Rockets outage",
    "Reuters": "Acme Rockets outage strands Boltworks satellites",
}


def report(tape, at, titles=OUTAGE):
    for publisher, title in titles.items():
        url = f"https://news.example/{len(tape.tables['headlines'])}"
        tape.add("headlines", published_at=at, symbols="ACME", title=title, summary="", publisher=publisher, url=url)


def moved(brief):
    assert brief.warnings == []
    return [point.text for point in brief.what_moved]


def test_overnight_news_opens_the_brief_with_no_move_beside_it(tape, book):
    report(tape, "2024-05-15T10:00:00Z")
    brief = write()
    assert moved(brief)[0].startswith("Acme Rockets: an outage. “")
    assert "and 2 more). It came after the last close. It also touches Boltworks." in moved(brief)[0]
    assert len(brief.what_moved[0].sources) == 3 and "`ACME" not in brief_markdown(brief.id)


def test_a_large_move_has_its_story_its_parts_its_cost_and_a_chip(tape):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "90"})
    tape.headline("2024-05-14T15:00:00Z", "Acme Rockets delays a launch")
    make_book(ACME=100, cash=1000)
    brief = write()
    assert moved(brief) == [
        "Acme Rockets: a sharp fall. “Acme Rockets delays a launch” (news.example). Acme Rockets fell 10.0% on Tuesday "
        "(market part +1.2%, own part -11.2%). Our position lost $1,000."
    ]
    assert "**Acme Rockets: a sharp fall.** `ACME -10.0%` “Acme" in brief_markdown(brief.id)
    assert brief.why_it_matters[0].text.startswith("The book lost $1,000 (-9.1%) on Tuesday and is worth $10,000.")


def test_later_news_is_not_a_moves_cause_and_no_headline_is_not_no_news(tape, book):
    tape.closes("ACME", {"2024-05-14": "90"}).closes("BOLT", {"2024-05-14": "45"})
    tape.headline("2024-05-14T15:00:00Z", "Is Acme Rockets a buy?")
    report(tape, "2024-05-14T21:00:00Z", {"CNBC": OUTAGE["CNBC"]})
    told = {text.partition(".")[0]: text for text in moved(write())}
    assert "No news explains it." in told["Acme Rockets: a sharp fall"]
    assert "The desk has no headline on it from that day." in told["Boltworks: a sharp fall"]
    assert "It came after the last close." in next(text for text in told.values() if "outage" in text)


def test_every_large_move_is_named_however_many_there_are(tape):
    symbols = [f"N{first}{second}X" for first in "ABCD" for second in "ABCDE"]
    for symbol in symbols:
        tape.company(symbol, f"{symbol.title()} Corp", 100).closes(symbol, {"2024-05-13": "100", "2024-05-14": "93"})
    make_book(**dict.fromkeys(symbols, 10))
    brief = write()
    assert {symbol for point in brief.what_moved for symbol in point.symbols} == set(symbols)
    assert " ".join(moved(brief)).count("7.0%") == len(symbols)


def test_a_told_story_returns_only_with_a_development(tape, book):
    report(tape, "2024-05-15T10:00:00Z")
    report(tape, "2024-05-15T15:00:00Z", {"Local Star": "Acme Rockets outage spoils a school visit"})
    report(tape, "2024-05-16T15:00:00Z", {"CNBC": "Acme Rockets denies outage harmed any satellite"})
    assert "outage" in moved(write())[0] and "outage" in moved(write())[0]
    go_to("2024-05-16")
    assert moved(write())[0].startswith("A quiet day. No story stands out.")
    go_to("2024-05-17")
    assert moved(write())[0].startswith("Acme Rockets: a denial or correction. “Acme Rockets denies")


def test_the_reaction_to_results_is_told_once(tape, book):
    tape.filing("2024-05-13T20:21:00Z").filing("2024-05-13T20:25:00Z", form="10-Q", items="")
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "120", "2024-05-15": "121"})
    assert moved(write())[0].startswith("Acme Rockets: results. Reported on Monday. Acme Rockets rose 20.0% on Tuesday")
    Brief.objects.update(as_of=instant("2024-05-13"))
    go_to("2024-05-16")
    text = " ".join(moved(write()))
    assert (text.count("20.0%"), "Filed:" in text) == (1, False)


def test_the_dossier_gives_a_story_once_with_its_breadth_and_says_what_it_left_out(tape, book, model):
    report(tape, "2024-05-15T10:00:00Z", OUTAGE | {"bbc.com": "Acme Rockets outage ends", "Zacks": "3 rocket stocks"})
    model.script(quiet_brief())
    write()
    dossier = model.requests[0]["messages"][1]["content"]
    assert (dossier.count("(Outage or setback; 4 publishers"), dossier.count("  Also: ")) == (1, 2)
    assert "3 rocket stocks" not in dossier and "all opinion, lists and notices" in dossier


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much cash do I have?", "$1,000"),
        ("Why did Acme fall yesterday?", "“Acme Rockets delays a launch”"),
        ("Any news on Boltworks and tariffs?", "“Boltworks faces a tariff on steel”"),
        ("When does ACME report earnings?", "22 May 2024"),
        ("Should I sell Acme?", None),
        ("Who is Boltworks' auditor?", None),
        ("Why is Acme up so much?", None),
    ],
)
def test_a_pin_is_closed_only_by_an_answer(tape, book, question, answer):
    tape.closes("ACME", {"2024-05-14": "90"}).add("earnings", symbol="ACME", date="2024-05-22")
    tape.headline("2024-05-14T15:00:00Z", "Acme Rockets delays a launch")
    tape.headline("2024-05-10T15:00:00Z", "Boltworks faces a tariff on steel").headline(
        "2024-05-14T15:00:00Z", "Boltworks has cash to burn"
    )
    pin(NewPin(book="Main", question=question))
    answers = [each.text for each in write().pin_answers]
    assert (len(answers), len(list_pins("Main"))) == ((1, 0) if answer else (0, 1))
    assert not answer or answer in answers[0]


def test_a_quoted_title_does_not_change_whom_the_move_is_checked_for(tape, book):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "90"})
    tape.headline("2024-05-14T15:00:00Z", "Acme Rockets recall hits our book of orders, says Boltworks")
    tape.headline("2024-05-14T15:05:00Z", "Acme Rockets recall: fund sold half its stake in Boltworks")
    assert "Acme Rockets fell 10.0% on Tuesday (market part +1.2%, own part -11.2%)." in moved(write())[0]


def test_news_that_outgrew_a_rumour_is_told_as_coming_after_the_move(tape, book):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "90"})
    report(tape, "2024-05-14T14:00:00Z", {"Axios": "Acme Rockets shares fall as senators urge an antitrust probe"})
    opened = "Prosecutors open antitrust probe of Acme Rockets"
    report(tape, "2024-05-15T06:00:00Z", {"CNBC": opened, "Reuters": "Acme Rockets faces antitrust probe, raid"})
    report(tape, "2024-05-15T07:00:00Z", {"ft.com": "Antitrust probe of Acme Rockets is confirmed by prosecutors"})
    [point] = [text for text in moved(write()) if "Acme" in text]
    before, after = point.split("Since that close:")
    assert "senators urge" in before and "fell 10.0%" in before and "and 2 more" in after


def test_the_shares_cannot_have_taken_calmly_what_came_out_overnight(tape, book):
    report(tape, "2024-05-14T15:00:00Z", {"Local Star": "Acme Rockets looks into a small outage"})
    report(tape, "2024-05-15T10:00:00Z")
    assert "Most reports came after the last close." in moved(write())[0]


def test_a_downgrade_joins_its_fall_though_another_name_in_a_title_rose(tape, book):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "94"})
    titles = {"CNBC": "Acme Rockets downgraded on weak orders", "ft.com": "Boltworks rises on Acme Rockets downgrade"}
    report(tape, "2024-05-14T14:00:00Z", titles)
    [point] = [text for text in moved(write()) if "Acme" in text]
    assert "downgraded on weak orders" in point and "fell 6.0%" in point


def test_a_move_on_news_that_was_told_does_not_tell_it_as_new(tape, book):
    report(tape, "2024-05-15T10:00:00Z")
    tape.closes("ACME", {"2024-05-14": "100", "2024-05-15": "90"})
    write()
    go_to("2024-05-16")
    assert "That followed news from an earlier brief: “" in moved(write())[0]


def test_two_companies_results_on_one_day_stay_apart(tape, book):
    tape.filing("2024-05-14T20:21:00Z")
    report(
        tape, "2024-05-14T20:30:00Z", {"Local Star": "Acme Rockets quarterly profit beats estimates on cargo demand"}
    )
    rival = "Boltworks quarterly profit beats estimates on cargo demand"
    report(tape, "2024-05-14T20:40:00Z", {"Axios": f"{rival}, like Acme Rockets", "CNBC": f"Surprise as {rival} boom"})
    results = next(text for text in moved(write()) if text.startswith("Acme Rockets: results"))
    assert "(Local Star)" in results and "Boltworks" not in results


@pytest.mark.parametrize(
    ("title", "is_told"),
    [
        ("Acme Rockets declares quarterly dividend", False),
        ("Acme Rockets increases quarterly dividend", True),
        ("ACME LEGAL UPDATE: Acme Rockets has been sued for securities fraud", False),
        ("SEC sues Acme Rockets for securities fraud", True),
    ],
)
def test_a_routine_or_touted_release_is_no_event(tape, book, title, is_told):
    report(tape, "2024-05-15T10:00:00Z", {"GlobeNewswire": title})
    assert (title in moved(write())[0]) == is_told
