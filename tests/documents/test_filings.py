import pytest

from desk.actions.filings import ForCompany, show_changes, show_insiders
from research.companies.models import Filing
from research.documents.developments import developments
from research.documents.insiders import read_form_4
from research.feed.models import Item
from research.market.instruments import instrument_for
from research.sync import kinds
from research.sync.filings import read_filings
from research.sync.refresh import refresh
from tests.support.desks import instant, make_book, write
from tests.support.documents import add_document, annual_report, bold, form_4, html, paragraph

ACME = ForCompany(symbol="ACME")
LAUNCH = ("A failed launch could ground our whole fleet.", "Regulators may stop all of our flights for 6 months.")
METAL = ("We buy all of our titanium from one supplier.", "A shortage of the metal would delay our deliveries.")
STAFF = ("Skilled welders are scarce in northern Nevada.", "Wages there have risen faster than our prices have.")
EXPORTS = ("New export rules bar sales to some customers.", "We have applied for licences that may never come.")


def told():
    instruments, since, now = [instrument_for("ACME")], instant("2024-05-13"), instant("2024-05-15")
    refresh(instruments, now, [kinds.FILINGS])
    assert read_filings(instruments, since, now, 10) == []
    return developments(instruments, since, now)


@pytest.mark.parametrize(
    ("item", "paragraphs", "quoted", "is_material"),
    [
        ("5.02", ["(b) On May 13, 2024, James Okafor, our CFO, resigned from Acme Inc."], "On May 13", True),
        ("5.02", ["On May 13, 2024, the Board raised the salary of our CEO."], "On May 13", False),
        ("5.02", ["On May 13, 2024, Lee Park, Vice President, said that he will retire."], "On May 13", False),
        ("8.01", ["In January 2021, a rival sued Acme over the design of its nozzle.",
                  "On May 10, 2024, the court entered a judgment of $90 million against Acme."], "On May 10", True),
        ("8.01", ["The information in this item shall not be deemed to be filed for any purpose.",
                  "Acme sold $50 million of notes to pay for an acquisition."], "Acme sold", False),
    ],
)  # fmt: skip
def test_an_8k_is_told_in_its_own_words(tape, item, paragraphs, quoted, is_material):
    page = html(bold(f"Item {item} The item's title"), *map(paragraph, paragraphs), bold("SIGNATURES"))
    add_document(tape, "2024-05-14T21:00:00Z", "8-K", page, item)
    [development] = told()
    assert development.citation.summary.startswith(quoted) and development.citation.summary in page
    assert development.is_material == is_material
    assert Item.objects.get(filing=development.filing).summary == f"“{development.citation.summary}”"


def test_a_report_is_compared_with_the_one_before(tape, admin_client):
    add_document(tape, "2023-05-14T21:00:00Z", "10-K", annual_report([LAUNCH, METAL, STAFF]))
    launch = (LAUNCH[0], LAUNCH[1].replace("6", "9"))
    metal = (
        METAL[0],
        "A shortage of the metal has badly delayed our deliveries. Our only furnace burned down in April.",
    )
    add_document(tape, "2024-05-14T21:00:00Z", "10-K", annual_report([launch, metal, EXPORTS]))
    [development] = told()
    assert development.is_material and development.citation.summary == EXPORTS[0]
    found = {each.kind: (each.title, each.added) for each in show_changes(ACME).changes}
    assert found == {
        "changed": (METAL[0], ["Our only furnace burned down in April."]),
        "new": (EXPORTS[0], list(EXPORTS)),
        "dropped": (STAFF[0], []),
    }
    assert "<del>would delay</del> <ins>has badly delayed</ins>" in admin_client.get(development.citation.path).text


def test_a_quarterly_update_drops_nothing_and_is_no_base_for_what_is_new(tape, admin_client):
    add_document(tape, "2024-02-14T21:00:00Z", "10-Q", annual_report([METAL]))
    add_document(tape, "2024-05-14T21:00:00Z", "10-K", annual_report([LAUNCH, METAL, STAFF]))
    add_document(tape, "2024-05-14T22:00:00Z", "10-Q", annual_report([METAL]))
    assert told() == []
    assert (show_changes(ACME).compared, show_changes(ACME).changes) == (["risk"], [])
    assert "not compared" in admin_client.get(f"/filings/{Filing.objects.get(form='10-K').pk}/changes/").text


@pytest.mark.parametrize(
    ("form", "kind", "is_notable"),
    [
        (form_4("P", 1000), "purchase", True),
        (form_4("P", 10), "purchase", False),
        (form_4("S", 40_000), "sale", True),
        (form_4("S", 40_000, held=900_000), "sale", False),
        (form_4("S", 40_000, plan="1"), "planned_sale", False),
        (form_4("S", 40_000, note="Under a Rule 10b5-1 plan of last year."), "planned_sale", False),
        (form_4("S", 40_000, note="Sold to cover tax withholding."), "tax", False),
        (form_4("F", 40_000), "tax", False),
        (form_4("A", 40_000), "grant", False),
    ],
    ids=range(9),
)
def test_a_decision_is_told_from_being_paid_in_shares(form, kind, is_notable):
    [trade] = read_form_4(form.encode(), 1).trades
    assert (trade.kind, trade.is_notable) == (kind, is_notable)


def test_a_purchase_is_told_and_a_form_on_another_company_is_not(tape, admin_client):
    add_document(tape, "2024-05-14T22:00:00Z", "4", form_4("P", 1000), ending="xml")
    add_document(tape, "2024-05-14T22:01:00Z", "4", form_4("P", 9000, cik=77), ending="xml")
    add_document(tape, "2024-05-14T22:02:00Z", "4", "<html>Not found", ending="xml")
    sentence = "Lovell Ada (CEO) bought 1,000 shares for $100,000 on the open market on 13 May 2024."
    assert [each.text for each in told()] == [sentence]
    assert show_insiders(ACME).gaps == ["Of the forms filed, 1 could not be read."]
    assert sentence in admin_client.get("/symbols/ACME/").text


def test_a_brief_tells_what_is_material_in_the_filings_own_words(tape):
    said = "On May 14, 2024, James Okafor, our CFO, resigned from Acme Inc."
    add_document(tape, "2024-05-14T21:00:00Z", "8-K", html(bold("Item 5.02 Officers"), paragraph(said)), "5.02")
    add_document(tape, "2024-05-14T22:00:00Z", "4", form_4("P", 1000), ending="xml")
    add_document(tape, "2024-05-14T22:01:00Z", "4", form_4("S", 40_000, plan="1"), ending="xml")
    add_document(tape, "2023-05-14T21:00:00Z", "10-K", annual_report([LAUNCH, METAL]))
    add_document(tape, "2024-05-14T21:00:00Z", "10-K", annual_report([LAUNCH, METAL, EXPORTS]))
    make_book(ACME=100)
    brief = write()
    text = " ".join(point.text for point in brief.what_moved)
    assert all(words in text for words in (said, "bought 1,000 shares", "1 new risk factor", EXPORTS[0]))
    assert "5.02" not in text and "sold" not in text
    assert brief.warnings == []
