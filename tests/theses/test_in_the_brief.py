import pytest
from django.urls import reverse

from desk.actions.decisions import NewDecision, record_decision
from desk.actions.review import SectorChange, correct_sector
from desk.actions.theses import list_theses
from tests.support.companies import file_report, flows
from tests.support.desks import TEN_NAMES, go_to, make_book, write
from tests.support.models import calls, quiet_brief, ref_of, shown
from tests.support.theses import hold, tried_on


def brief_on(day):
    go_to(day)
    brief = write()
    assert brief.warnings == []
    return brief


def why(brief):
    return " ".join(point.text for point in brief.why_it_matters)


def opening_sources(brief):
    return [each for each in brief.sources if each.id in brief.what_moved[0].sources]


@pytest.fixture
def poor_quarter(tape, book):
    """Filed on the evening of 20 May: revenue down 10% on the year, at a gross margin of 30%."""
    rows = [*flows("2023-02-01", "2023-04-30", 250, 1), *flows("2024-02-01", "2024-04-30", 225, 1)]
    rows = [(*row[:3], 67.5) if row[0] == "GrossProfit" and row[1] > "2024" else row for row in rows]
    file_report(tape, "2024-05-20", "10-Q", 2024, "Q3", rows, symbol="BOLT")
    before = [*flows("2022-11-01", "2023-01-31", 200, 1), *flows("2023-11-01", "2024-01-31", 240, 1)]
    file_report(tape, "2024-02-20", "10-Q", 2024, "Q2", before, symbol="BOLT")


@pytest.mark.parametrize(
    ("test", "finding"),
    [("sales shrink year on year", "revenue fell 10.0% on the year"), ("gross margin below 37%", "margin was 30.0%")],
)
def test_a_filing_breaks_a_thesis_which_opens_one_brief_with_its_source(poor_quarter, test, finding):
    hold(test, symbol="BOLT")
    assert "thesis" not in brief_on("2024-05-20").what_moved[0].text
    brief = brief_on("2024-05-21")
    assert "your thesis is broken" in brief.what_moved[0].text and finding in brief.what_moved[0].text
    assert "10-Q" in opening_sources(brief)[0].title
    assert [(each.symbol, each.direction) for each in brief.ideas] == [("BOLT", "watch")]

    later = brief_on("2024-05-22")
    assert "thesis" not in later.what_moved[0].text and later.ideas
    record_decision(NewDecision(book="Main", symbol="BOLT", what="Stay short"))
    assert brief_on("2024-05-23").ideas == []


def test_watching_starts_from_the_nearest_test(book):
    hold("close under 60", "close under 98")
    first = brief_on("2024-05-15").watching[0]
    assert (first.symbol, first.trigger, first.level) == ("ACME", "close_below", 98)


def test_the_desk_tells_a_break_once_and_a_distance_only_while_it_is_one(tape, book, admin_client):
    tape.closes("ACME", {"2024-05-14": 100, "2024-05-15": 90}).closes("BOLT", {"2024-05-15": 45})
    hold("close under 98")
    waiting = f"/research/briefs/{brief_on('2024-05-15').id}/"
    assert "<span>2.0% away</span>" in admin_client.get(waiting).text

    assert "your thesis is broken" in brief_on("2024-05-16").what_moved[0].text
    desk = admin_client.get("/").text
    assert desk.count("close under 98") == 1
    assert "Boltworks" in desk.partition("From the latest brief")[2].partition("</section>")[0]
    assert (
        "2.0% away" not in admin_client.get(waiting).text + admin_client.get(reverse("state_card", args=[book.pk])).text
    )


def test_a_drawdown_is_told_when_it_deepens_and_not_while_it_stands(tape, book):
    tape.closes("ACME", {"2024-05-15": 85, "2024-05-16": 84.5, "2024-05-17": 72})
    assert "below its peak" not in why(brief_on("2024-05-15"))
    told = [why(brief_on(day)) for day in ("2024-05-16", "2024-05-17", "2024-05-20")]
    assert ["below its peak" in each for each in told] == [True, False, True]
    assert "market part" in told[0]


def test_a_concentration_is_told_once_with_its_short_side(tape):
    tape.company("COG", "Cogwheel Inc.", 20)
    for symbol, close in (("ACME", 100), ("BOLT", 50), ("COG", 20)):
        tape.closes(symbol, {"2024-05-14": close, "2024-05-15": close})
    make_book(ACME=40, COG=50, BOLT=-10, cash=5500)
    for symbol in ("ACME", "BOLT", "COG"):
        correct_sector(SectorChange(symbol=symbol, sector="Industrials", industry="Rockets"))
    first = why(brief_on("2024-05-15"))
    assert "50.0% of the book is long in Rockets" in first and "Net of the short in BOLT it is 45.0%" in first
    assert "Exposure" not in why(brief_on("2024-05-16"))


def test_ten_theses_leave_the_first_request_under_twelve_thousand_tokens(real_tape, model):
    make_book(**dict.fromkeys(TEN_NAMES, 10))
    for symbol in TEN_NAMES:
        hold("gross margin under 50%", "falls 25% from its peak", "news: export ban", symbol=symbol, why="Why. " * 60)
    model.script(quiet_brief())
    write()
    assert model.sizes[0] / 3.5 <= 12_000 and "breaks if" in shown(model.requests[0])


def test_a_models_brief_opens_with_it_too_and_the_model_is_shown_the_theses_and_the_risk(tape, book, model):
    tape.closes("ACME", {"2024-05-15": 85})
    hold("close under 90")
    model.script(quiet_brief())
    assert "Acme Rockets closed at $85.00" in brief_on("2024-05-16").what_moved[0].text
    for words in ("Rockets are a growth business", "“close under 90”: BROKEN", "below its peak", "market part"):
        assert words in shown(model.requests[0])


@pytest.mark.parametrize(
    ("quote", "status"), [("curbs Acme Rockets exports to Freedonia", "broken"), ("bans every Acme export", "unknown")]
)
def test_a_model_breaks_a_news_test_only_with_the_sources_words(tape, book, model, quote, status):
    tape.headline("2024-05-15T20:00:00Z", "US curbs Acme Rockets exports to Freedonia")
    (test,) = hold("news: export ban to Freedonia")

    def submit(request):
        ruling = {"test": f"T{test.id}", "source": ref_of(request, "US curbs"), "quote": quote}
        return calls("submit_brief", why_it_matters=[{"text": "A quiet day."}], broken_tests=[ruling])

    model.script(submit)
    go_to("2024-05-16")
    brief = write()
    assert list_theses("Main")[0].tests[0].status == status
    if status == "broken":
        assert quote in brief.what_moved[0].text and brief.warnings == []
    else:
        assert [each.code for each in brief.warnings] == ["dropped_ruling"]


@pytest.mark.parametrize(
    ("symbol", "test", "written", "eve", "day", "finding"),
    [
        ("AAPL", "sales shrink year on year", "2024-05-01", "2024-05-02", "2024-05-03", "revenue fell 4.3%"),
        ("NVDA", "gross margin below 77%", "2024-06-03", "2024-08-28", "2024-08-29", "gross margin was 75.1%"),
    ],
)
def test_real_results_break_a_thesis_overnight(real_tape, symbol, test, written, eve, day, finding):
    go_to(written)
    make_book(**{symbol: 100})
    hold(test, symbol=symbol)
    assert tried_on(eve)[0].status == "holds"
    go_to(day)
    brief = write()
    assert "your thesis is broken" in brief.what_moved[0].text and finding in brief.what_moved[0].text
    assert not brief.what_moved[0].unverified and "sec.gov" in opening_sources(brief)[0].url
    assert str(tried_on(day)[0].since.date()) == eve
