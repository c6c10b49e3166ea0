import pytest

from desk.actions.decisions import NewDecision, list_decisions, record_decision
from research.core.errors import InputError, NotFoundError
from research.decisions.models import Decision
from research.decisions.trace import trace
from research.sync.refresh import refresh_prices
from tests.support.desks import go_to, make_book, write
from tests.support.models import calls, ref_of, shown


@pytest.fixture
def brief(tape, book, model):
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets wins a launch contract", url="https://news.example/launch")
    tape.headline("2024-05-15T11:00:00Z", "Boltworks opens a plant", symbols="BOLT")

    def submit(request):
        idea = {
            "symbol": "ACME",
            "direction": "long",
            "conviction": 0.6,
            "days": 20,
            "invalidation": "It is cancelled.",
        }
        return calls(
            "submit_brief",
            what_moved=[{"text": "Boltworks grows.", "symbols": ["BOLT"], "sources": [ref_of(request, "opens")]}],
            ideas=[idea | {"reasoning": "The contract fills the year.", "sources": [ref_of(request, "wins")]}],
        )

    model.script(submit)
    return write()


def test_a_decision_on_an_idea_is_traced_back_to_its_headline(book, brief, admin_client):
    basis, held = f"{brief.id}:{brief.ideas[0].id}", list(book.positions.values())
    url = f"/books/{book.pk}/decisions/?brief={brief.id}&idea={brief.ideas[0].id}"
    assert f'value="{basis}" selected' in admin_client.get(url).text
    for _ in range(2):
        page = admin_client.post(url, {"what": "Added ten", "basis": basis}, follow=True).text

    (made,) = list_decisions("Main")
    assert (made.symbol, made.brief, made.idea) == ("ACME", brief.id, brief.ideas[0].id)
    for words in ("Added ten", "The contract fills the year.", 'href="https://news.example/launch"'):
        assert words in page
    assert "Boltworks" not in page
    assert list(book.positions.values()) == held


def test_a_decision_on_no_name_is_traced_through_the_whole_brief(book, brief, admin_client):
    made = record_decision(NewDecision(book="Main", what="Did nothing", brief=brief.id))
    assert "Boltworks opens a plant" in admin_client.get(f"/decisions/{made.id}/").text
    admin_client.post(f"/decisions/{made.id}/remove/")
    assert admin_client.get(f"/decisions/{made.id}/").status_code == 404


def test_the_next_brief_reads_the_decision(brief, model):
    record_decision(NewDecision(book="Main", what="Added ten on the contract", idea=brief.ideas[0].id))
    write()
    assert "Added ten on the contract" in shown(model.requests[-1])


def test_a_decision_rests_only_on_its_own_books_past(brief):
    make_book("Other", BOLT=1)
    for basis in ({"brief": brief.id}, {"idea": brief.ideas[0].id}, {"brief": 10**30}):
        with pytest.raises(NotFoundError):
            record_decision(NewDecision(book="Other", what="Held", **basis))
    with pytest.raises(InputError):
        record_decision(NewDecision(book="Main", what="\u200b"))
    go_to("2024-05-14")
    with pytest.raises(NotFoundError):
        record_decision(NewDecision(book="Main", what="Held", brief=brief.id))


def test_a_refused_form_keeps_what_was_typed(book, admin_client):
    url = f"/books/{book.pk}/decisions/"
    page = admin_client.post(url, {"what": "Sold half", "why": "Too large", "symbol": "NOSUCH"}).text
    assert ('value="Sold half"' in page, "Too large" in page, 'role="alert">' in page) == (True, True, True)
    assert not Decision.objects.exists()
    assert [admin_client.get(url, {"brief": each}).status_code for each in ("x", "²", "999")] == [400, 400, 404]


def test_a_decision_is_scored_against_the_benchmark_and_a_split_is_no_move(tape, admin_client):
    tape.closes("SPY", {"2024-05-14": 500, "2024-05-15": 505}).add(
        "dividends", symbol="SPY", ex_date="2024-05-15", amount=5
    )
    tape.closes("ACME", {"2024-05-14": 100, "2024-05-15": 110})
    tape.add("splits", symbol="ACME", date="2024-05-15", ratio=2)
    book = make_book(ACME=1)
    record_decision(NewDecision(book="Main", what="Held", symbol="ACME"))
    assert trace(Decision.objects.get(), go_to("2024-05-15")).since_then is None
    refresh_prices(book, go_to("2024-05-16"))
    outcome = list_decisions("Main")[0].outcome
    assert (outcome.change, outcome.benchmark_change) == pytest.approx((0.1, 0.02))
    assert "8.0 points ahead" in admin_client.get(f"/decisions/{Decision.objects.get().pk}/").text
    assert "SPY +2.0%" in admin_client.get(f"/books/{book.pk}/decisions/").text


def test_a_book_can_be_deleted_with_its_decisions(book, brief):
    record_decision(NewDecision(book="Main", what="Added ten", idea=brief.ideas[0].id))
    book.delete()
    assert not Decision.objects.exists()
