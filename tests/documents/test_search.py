import json
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from desk.actions import documents as actions
from research.core.errors import NotFoundError
from research.documents import search
from research.documents.library import documents_of, latest_filing
from research.documents.models import Document, Passage
from research.market.instruments import instrument_for
from research.sources.base import SourceError
from tests.support.desks import go_to, write
from tests.support.documents import add_document, annual_report, pdf


@pytest.fixture
def filed(tape):
    add_document(tape, "2024-02-01T21:30:00Z", "10-K", annual_report())
    turns = [{"speaker": "Ada Lovell", "title": "CEO", "content": "Titanium is dear, and we have a second supplier."}]
    call = json.dumps({"transcript": turns})
    add_document(tape, "2024-05-14", "transcript", call, ending="json", fiscal_year=2024, quarter=2)
    return tape


@pytest.fixture(params=["ranked whole", "chosen by the index"])
def either_way(request, monkeypatch):
    if request.param == "chosen by the index":
        monkeypatch.setattr(search, "_READ_WHOLE", 0)


def find(words, **options):
    return actions.read_and_search(actions.SearchRequest(words=words, **{"symbol": "ACME"} | options))


def add(content, title="A note", **options):
    return actions.add_document(actions.NewDocument(symbol="ACME", title=title, **options), content)


@pytest.mark.parametrize(
    ("words", "page", "section", "text"),
    [
        (
            "What was Acme's FY2023 capex?",
            4,
            "Cash flow statement",
            "Purchases of property and equipment | (57) | (44)",
        ),
        ("is it capital-intensive", 4, "Cash flow statement", "2023 | 2022"),
        ("regulator stopping a flight", 3, "Item 1A. Risk factors", "Regulators may stop"),
        ("risk factors", 3, "Item 1A. Risk factors", "Regulators may stop"),
        ('"second supplier"', 1, "Ada Lovell, CEO, prepared remarks", "Titanium"),
    ],
)
def test_a_question_finds_the_place_in_the_words_of_the_filing(filed, either_way, words, page, section, text):
    hit = find(words)[0]
    assert (hit.page, hit.section) == (page, section)
    assert text in hit.text


@pytest.mark.parametrize("words", ["submarines", '"supplier second"', "\"* OR NEAR( ' \\ %", "the"])
def test_what_is_not_there_finds_nothing(filed, either_way, words):
    assert find(words) == []


def test_a_document_is_unknown_before_its_time(filed):
    assert find("titanium")
    go_to("2024-05-14T16:00")  # A call with no hour is known at the end of its day.
    assert find("titanium") == []
    go_to("2024-02-01T15:29")
    assert find("rockets") == actions.list_documents(actions.DocumentsRequest()) == []


def test_a_brief_opens_no_report_that_it_does_not_use(filed, book):
    write()
    assert not Document.objects.exists()


def test_your_own_file_is_added_once_and_removed_from_the_index(filed, either_way):
    content = pdf(["A broker writes at some length."], ["Our target rests on hydrogen engines."])
    added = add(content)
    assert add(content, "Renamed", published_on=date(2024, 5, 1)).id == added.id
    [hit] = find("hydrogen")
    assert (hit.document, hit.page, hit.title, added.pages) == (added.id, 2, "Renamed", 2)
    assert find("rockets", document=added.id) == []
    actions.remove_document(added.id)
    add(b"Another note, whose passages may take the same ids.")
    assert find("hydrogen") == []
    with pytest.raises(NotFoundError):
        actions.remove_document(added.id)


def test_text_stored_by_earlier_rules_is_indexed_when_first_searched(tape):
    added = add(b"Item 1A. Risk Factors\n\nA shortage of titanium would delay us.")
    Passage.objects.update(terms="", section="")
    Document.objects.update(version=0)
    assert [(each.document, each.section) for each in find("titanium")] == [(added.id, "Item 1A. Risk Factors")]


def test_a_tape_cannot_name_a_file_outside_itself(filed):
    (filed.folder.parent / "private.txt").write_text("Private words.")
    filed.tables["documents"][0]["path"] = "../private.txt"
    filed.save("documents")
    assert "outside the tape" in actions.read_documents("ACME")[0]
    with pytest.raises(SourceError, match="outside the tape"):
        documents_of(latest_filing(instrument_for("ACME"), go_to("2024-05-15")))


def test_a_hit_opens_the_document_at_the_place_with_its_words_marked(filed, admin_client):
    admin_client.post("/documents/read/", {"symbol": "ACME"})
    url = find("capex")[0].url
    assert url.partition("?")[0] in admin_client.get("/search/?q=capex").text
    page = admin_client.get(url).text
    assert "<mark>Purchases of property</mark>" in page.partition('id="here"')[2]


def test_a_file_is_uploaded_as_text_and_deleted(book, admin_client):
    def upload(content):
        form = {"symbol": "acme", "file": SimpleUploadedFile("Broker.txt", content)}
        return admin_client.post("/documents/", form, follow=True).text

    assert "The PDF is scanned" in upload(pdf(None))
    assert "1 &lt; 2 &lt;script&gt;" in upload(b"We hold that 1 < 2 <script>alert(1)</script>.")
    admin_client.post(f"/documents/{Document.objects.get(title='Broker').pk}/delete/")
    assert not Passage.objects.exists()
