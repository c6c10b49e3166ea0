import re

from desk.actions.decisions import NewDecision, list_decisions, record_decision
from tests.support.desks import go_to, write


def test_one_recorded_from_a_symbols_page_starts_with_that_symbol(book, admin_client):
    link = re.search(r'href="([^"]*)">Record one', admin_client.get("/symbols/ACME/").text)[1]
    assert 'name="symbol" value="ACME"' in admin_client.get(link).text


def test_a_correction_keeps_the_date_says_so_and_cannot_rest_on_a_later_brief(book, admin_client):
    made = record_decision(NewDecision(book="Main", what="Trim by a fith", symbol="BOLT"))
    go_to("2024-05-17")
    page, typed = f"/decisions/{made.id}/", {"what": "Trim by a fifth", "why": "Too large", "symbol": "ACME"}
    assert 'name="symbol" value="BOLT"' in admin_client.get(page).text
    assert "not one of this book" in admin_client.post(page, typed | {"basis": write().id}).text
    assert [each.model_copy(update={"outcome": None}) for each in list_decisions("Main")] == [made]
    assert "Corrected 17 May 2024" in admin_client.post(page, typed, follow=True).text
    assert list_decisions("Main")[0].model_copy(update={"outcome": None}) == made.model_copy(update=typed)
