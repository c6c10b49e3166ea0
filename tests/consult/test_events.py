"""Questions on who did what, which no figure answers."""

import pytest

from tests.support.desks import make_book


@pytest.fixture
def news(acme):
    acme.headline("2024-05-08T14:00:00Z", "Acme Rockets to acquire Orbital Fuels", publisher="Reuters")
    acme.headline("2024-05-09T14:00:00Z", "Is Acme Rockets stock a buy?")
    acme.headline("2024-05-10T14:00:00Z", "Judge finds Acme Rockets a monopolist", publisher="Reuters")
    for hour, fault in enumerate(("leaks", "overheats", "is grounded"), 14):
        acme.headline(f"2024-05-13T{hour}:00:00Z", f"Acme Rockets says its Zephyr booster {fault}")
    acme.headline(
        "2024-05-14T14:00:00Z",
        "Big investor unloads Acme Rockets shares",
        summary="Tern Capital sold half of its holding during the spring, according to a letter sent to clients.",
    )
    return make_book(ACME=10, BOLT=-10)


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("Who did ACME agree to buy?", "Orbital Fuels"),
        ("I own ACME. Is anyone unloading it?", "Big investor"),
        ("What happened to ACME in court last week?", "monopolist"),
    ],
)
def test_the_story_asked_for_comes_first_in_whatever_words(news, ask, question, first):
    out = ask(question)
    assert out.agent == "news"
    assert first in out.sources[0].title


def test_a_product_stands_for_the_company_that_its_stored_headlines_are_on(news, ask):
    assert ask("What went wrong with the Zephyr?").agent is None
    ask("Any news on ACME?")
    assert "Zephyr booster" in ask("What went wrong with the Zephyr?").sources[0].title


def test_a_name_with_no_listing_is_looked_for_in_the_stored_headlines(news, ask):
    ask("Any news on ACME?")
    assert "to acquire Orbital Fuels" in ask("Any news on Orbital Fuels?").sources[0].title
    assert "No listing was found" in ask("Any news on Lunar Fuels?").reason


def test_the_press_is_searched_before_a_move_is_said_to_have_no_news(acme, ask):
    acme.closes("BOLT", {"2024-05-13": 50, "2024-05-14": 40})
    acme.headline("2024-05-14T15:00:00Z", "Boltworks shares plunge after it recalls a million rivets", symbols="")
    assert "recalls a million rivets" in ask("Why did BOLT fall yesterday?").answer


def test_who_is_answered_by_the_lines_under_the_title(news, ask):
    assert "Tern Capital sold half" in ask("Who is unloading ACME?").answer


def test_a_word_of_the_law_can_still_ask_for_a_price(news, ask):
    assert ask("Where did ACME settle yesterday?").agent == "market_data"


def test_results_that_only_the_press_has_are_not_answered_with_the_quarter_before(acme, ask):
    for publisher in ("Reuters", "Bloomberg", "CNBC"):
        title = f"Boltworks quarterly profit beats estimates, {publisher} finds, as orders for rivets soar"
        acme.headline("2024-05-15T06:00:00Z", title, symbols="BOLT", publisher=publisher)
    answer = ask("How were BOLT's results?").answer
    assert "orders for rivets soar" in answer
    assert "no release of these results" in answer
