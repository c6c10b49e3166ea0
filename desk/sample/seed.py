"""Give a new sample desk its book and its history, by really running the pipeline over the sample tape."""

from collections.abc import Callable
from decimal import Decimal

from django.conf import settings
from django.db import transaction

from desk.accounts.owner import sample_visitor
from desk.actions import book_edits, books, calls, consult, decisions, deep, digests, pins
from desk.sample.cast import REPLAY_FROM, REPLAY_TO
from desk.sample.folder import READY
from desk.sample.theses import write_theses
from research.analysts.sync import sync_ratings
from research.books.edit import find_book
from research.books.models import Book
from research.core.clock import morning_of
from research.market.clock import market_now, set_market_time
from research.market.history import history_of
from research.market.instruments import stored_instrument
from research.market.models import DeskState
from researchers.briefing.replay import replay, sessions_to_replay

BOOK = "Sample book"
HOLDINGS = (("ZORBT", 60, 520), ("QUILL", 210, 131), ("MARMY", 380, 71), ("GLINT", 500, 29), ("NOODL", 240, 78))
WATCHED = ["PUFFN", "WOMBT"]
# By the number of the brief: what the fictional manager did after reading that morning's brief.
DECISIONS = {
    4: ("MARMY", "Keep Marmalade through its results", "The position is small enough to sit through a bad day."),
    10: ("", "Sell nothing into the sell-off", "The fall was market-wide, and no holding had news of its own."),
    20: ("ZORBT", "Add no more Zorbit before results", "It is already the largest position."),
}
OWN_CALLS = {
    1: ("GLINT", "1.03"),
    6: ("QUILL", "0.97"),
    11: ("ZORBT", "1.04"),
    15: ("NOODL", "1.02"),
    25: ("MARMY", "1.05"),
}
FIRST_DIGEST, DAILY_SESSIONS = 25, 10
QUESTIONS = ("What did Zorbit say about margins on its last call?", "What was Quillfeather's revenue in FY2025?")


def seed_sample(say: Callable[[str], None]) -> None:
    if (settings.DESK_HOME / READY).exists():
        return
    say("Replaying two months of the sample market. This happens once.")
    # Nothing else has this database yet, and one transaction is much quicker than thousands.
    with transaction.atomic():
        DeskState.objects.update(is_sample=True)
        sample_visitor()
        set_market_time(morning_of(REPLAY_FROM))
        positions = [{"symbol": symbol, "quantity": size, "cost_per_share": cost} for symbol, size, cost in HOLDINGS]
        opening = {"name": BOOK, "cash": 18_400, "watch": WATCHED, "holdings": {"positions": positions}}
        books.create_book(books.NewBook.model_validate(opening))
        book_edits.add_note(
            book_edits.NewNote(book=BOOK, text="No single name above a third of the book. Glintstone is the hedge.")
        )
        write_theses(BOOK)
        book = find_book(BOOK)
        sessions = sessions_to_replay(REPLAY_FROM, REPLAY_TO)
        # Every second morning until the last two weeks, which halves the wait at the first start.
        mornings = [*sessions[:-DAILY_SESSIONS:2], *sessions[-DAILY_SESSIONS:]]
        for session, run in enumerate(replay(book, mornings, builtin=True)):
            _act_as_manager(book, session, run.brief_id if run else None)
        pins.pin(pins.NewPin(book=BOOK, question="When does Quillfeather report its next results?"))
        sync_ratings(market_now())
    for question in QUESTIONS:
        consult.ask(consult.QuestionIn(question=question, book=BOOK, builtin=True))
    study = deep.StudyRequest(query="Is Zorbit Semiconductor's margin sustainable?", builtin=True)
    deep.work_study(deep.prepare_study(study).id)
    (settings.DESK_HOME / READY).touch()


def _act_as_manager(book: Book, session: int, brief: int | None) -> None:
    if session in DECISIONS:
        symbol, what, why = DECISIONS[session]
        decisions.record_decision(decisions.NewDecision(book=book.name, symbol=symbol, what=what, why=why, brief=brief))
    if session in OWN_CALLS:
        symbol, stretch = OWN_CALLS[session]
        level = history_of(stored_instrument(symbol), market_now()).closes[-1] * Decimal(stretch)
        text = f"{symbol} {'above' if Decimal(stretch) > 1 else 'below'} {level:.0f} within 10 days"
        calls.add_call(calls.NewCall(book=book.name, text=text, probability=0.6))
    if session >= FIRST_DIGEST:
        digests.write_digest(digests.DigestRequest(builtin=True))
    if session == 22:
        pins.pin(pins.NewPin(book=book.name, question="What is happening at Marmalade Robotics?"))
