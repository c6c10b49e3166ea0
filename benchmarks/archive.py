"""Fill the other pages: copies of a real conversation, study and digest; generated ratings, theses and documents."""

from datetime import timedelta
from random import Random

from benchmarks.measuring import BOOK, FIRST_DAY, SCALE, TODAY, hand_over, sentence, timed
from desk.startup import start

start()

from django.db import transaction  # noqa: E402

from desk.actions import analysts, consult, deep, digests, theses  # noqa: E402
from research.books.edit import find_book  # noqa: E402
from research.core.calendar import calendar_for  # noqa: E402
from research.documents.library import add_file  # noqa: E402
from research.market.clock import market_now  # noqa: E402
from research.notes.models import Note  # noqa: E402
from researchers.consult.models import Conversation  # noqa: E402
from researchers.deep.models import Study  # noqa: E402
from researchers.digest.plan import DigestRequest  # noqa: E402

CONVERSATIONS, STUDIES, DIGESTS, RATINGS = 500 * SCALE, 50 * SCALE, 200 * SCALE, 10_000 * SCALE
THESES, DOCUMENTS = 10 * SCALE, 20 * SCALE
random, instruments = Random(1), find_book(BOOK).instruments()


def copy_of(row, **changes):
    values = {
        field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields if not field.primary_key
    }
    return type(row).objects.create(**values | changes)


def add_conversations() -> None:
    consult.ask(consult.QuestionIn(question=f"Any news about {instruments[0].symbol}?"))
    first = Conversation.objects.get()
    exchange = first.exchanges.get()
    with transaction.atomic():
        for _ in range(CONVERSATIONS - 1):
            copy_of(exchange, conversation_id=copy_of(first).pk, run_id=None)


def add_studies() -> None:
    deep.work_study(deep.prepare_study(deep.StudyRequest(query=f"What are the risks to {instruments[0].symbol}?")).id)
    first = Study.objects.get()
    tasks = list(first.tasks.all())
    with transaction.atomic():
        for _ in range(STUDIES - 1):
            study = copy_of(first)
            study.instruments.add(random.choice(instruments))
            for task in tasks:
                copy_of(task, study_id=study.pk)


def add_notes() -> None:
    digests.write_digest(DigestRequest(topics=",".join(each.name for each in instruments[:3])))
    notes = list(Note.objects.files())
    with transaction.atomic():
        for back in (timedelta(days=days) for days in range(1, DIGESTS)):
            for note in notes:
                key = note.key.replace(str(note.day), str(note.day - back))
                copy_of(note, key=key, day=note.day - back, as_of=note.as_of - back)


def add_ratings() -> None:
    days, rows = calendar_for().between(FIRST_DAY, TODAY), {}
    while len(rows) < RATINGS:
        who = random.randrange(RATINGS // 30)
        report = f"{random.choice(days)},{random.choice(instruments).symbol},Analyst {who},Firm {who % 90}"
        rows[report] = f"{report},{random.choice(['Buy', 'Buy', 'Hold', 'Sell'])}"
    analysts.import_ratings("\n".join(["date,symbol,analyst,firm,rating", *rows.values()]).encode(), "ratings.csv")


def add_theses() -> None:
    tests = ["close under 10", "more than 25% of the book", "news: product recall"]
    for each in instruments[:THESES]:
        theses.set_thesis(theses.NewThesis(book=BOOK, symbol=each.symbol, why=sentence(20), breaks_if=tests))


def add_documents() -> None:
    for number in range(DOCUMENTS):
        text = "\n\n".join(f"{sentence(60)}." for _ in range(100))
        add_file(instruments[number], text.encode(), f"Report {number}", None, market_now())


add_conversations()
add_studies()
add_notes()
add_ratings()
setting = timed(add_theses, parts=THESES)
add_documents()
counts = (Conversation.objects.count(), Study.objects.count(), Note.objects.files().count(), RATINGS)
figures = {"Conversations, studies, notes, ratings": "; ".join(f"{count:,}" for count in counts)}
hand_over(figures | {"Theses, documents": f"{THESES:,}; {DOCUMENTS:,}", "Setting a thesis of three tests": setting})
