import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.actions.decisions import NewDecision, record_decision
from research.core.errors import NotFoundError
from research.documents.models import Document
from researchers.consult.models import Conversation, Exchange
from researchers.engine.models import Run
from tests.support.desks import make_book, work_the_queue

CALL = "Ada Lovell (CEO): We launched <b>twice</b>.\nMia Tanaka (Analyst): Why twice?"


@pytest.fixture
def reader(client, django_user_model, acme):
    client.force_login(django_user_model.objects.create_user("reader"), "django.contrib.auth.backends.ModelBackend")
    return client


def say(reader, question, url="/consult/"):
    url = reader.post(url, {"question": question}).url.partition("#")[0]
    work_the_queue()
    return url


def test_a_question_is_queued_and_its_answer_is_kept(reader):
    url = reader.post("/consult/", {"question": "ACME EPS FY2023"}).url
    assert "Waiting for a worker" in reader.get(url).text
    work_the_queue()
    page = reader.get(url).text
    assert "$4.00" in page
    assert 'href="https://www.sec.gov/Archives/edgar/data/1/' in page
    assert 'class="bar"' not in page  # Two years are too few for a chart.
    assert "/deep/?query=ACME%20EPS%20FY2023" in page
    assert "ACME EPS FY2023" in reader.get("/consult/").text


def test_a_choice_is_a_button_and_what_was_typed_stays_text(reader):
    url = say(reader, "ACME share price and news <script>x</script>")
    page = reader.get(url).text
    assert 'value="A combined report"' in page
    assert "<script>x" not in page
    assert "<polyline" in reader.get(say(reader, "A combined report", url)).text


@pytest.mark.parametrize(("question", "message"), [("", "The question is empty"), ("x" * 2001, "at most 2,000")])
def test_a_bad_question_is_kept_in_the_field(reader, question, message):
    page = reader.post("/consult/", {"question": question}).text
    assert message in page
    assert question in page
    assert not Conversation.objects.exists()


def test_a_question_can_be_pinned_or_become_a_focused_brief(reader):
    book = make_book(ACME=10)
    page = reader.get(say(reader, "How exposed is my book to tariffs?")).text
    assert f'action="/books/{book.pk}/brief/"' in page
    assert 'name="focus" value="How exposed is my book to tariffs?"' in page
    reader.post(f"/consult/questions/{Exchange.objects.get().pk}/pin/")
    assert book.pins.get().question == "How exposed is my book to tariffs?"


def test_after_a_failure_the_data_alone_can_answer(reader, model):
    model.script(400)
    url = say(reader, "ACME EPS FY2023")
    assert "Answer without a model" in reader.get(url).text
    reader.post(f"/consult/questions/{Exchange.objects.get().pk}/again/", {"builtin": ""})
    work_the_queue()
    assert "$4.00" in reader.get(url).text


def test_deleting_a_conversation_stops_its_run(reader):
    reader.post("/consult/", {"question": "ACME EPS"})
    reader.post(f"/consult/{Conversation.objects.get().pk}/delete/")
    work_the_queue()
    assert (Exchange.objects.count(), Run.objects.get().status) == (0, "cancelled")


def test_queries_do_not_grow_with_the_conversation(reader):
    url, counts = say(reader, "ACME EPS"), []
    for question in ("ACME share price", "ACME 10-K"):
        with CaptureQueriesContext(connection) as queries:
            reader.get(url)
        counts.append(len(queries))
        say(reader, question, url)
    assert counts[0] == counts[1]


def test_an_upload_replaces_a_call_only_when_told_to(reader):
    def upload(text, **more):
        form = {"symbol": "bolt", "fiscal_year": 2024, "quarter": 1, "file": SimpleUploadedFile("c.txt", text.encode())}
        return reader.post("/consult/transcripts/", form | more, follow=True).text

    assert "2 turns by 2 speakers, 1 of them in the Q&amp;A" in upload(CALL)
    assert "already has" in upload(CALL.replace("twice", "once"))
    assert "could not be told apart" in upload("Only prose.", replace="on")
    assert Document.objects.get().passages.first().text == "We launched twice."
    upload(CALL.replace("twice", "once"), replace="on")
    assert "We launched once." in reader.get(say(reader, "Summarize BOLT's call")).text


def test_a_decision_rests_on_ones_own_answer_and_outlives_it(reader, django_user_model):
    book = make_book(ACME=10)
    page = reader.get(say(reader, "ACME EPS FY2023")).text
    exchange = Exchange.objects.get()
    form = f"/books/{book.pk}/decisions/?answer={exchange.pk}"
    assert form in page
    assert "Answer: ACME EPS FY2023" in reader.get(form).text
    made = reader.post(form, {"what": "Keep it", "basis": f"answer:{exchange.pk}"}).url
    with pytest.raises(NotFoundError):
        record_decision(NewDecision(book="Main", what="Peek", answer=exchange.pk))
    reader.post(f"/consult/{exchange.conversation_id}/delete/")
    assert "was $4.00" in reader.get(made).text
