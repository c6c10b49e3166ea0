"""Add a message to a conversation. What the rules can settle is settled here, at once and for nothing."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from research.books.models import Book
from research.core import clock
from research.core.errors import RefusedError
from research.core.text import one_line
from research.facts import Facts
from researchers.consult.agents import Agent, Cause
from researchers.consult.dialogue.understanding import understand
from researchers.consult.models import Conversation, Exchange
from researchers.consult.question import Question
from researchers.consult.reader import read_question
from researchers.consult.routing import Choice, Routing, route
from researchers.engine.choice import BUILTIN_CHOICE, current_model
from researchers.engine.runs import open_run

MAX_EXCHANGES = 100
_MOST_BOOKS_OFFERED = 8


def has_model() -> bool:
    return current_model() != BUILTIN_CHOICE


def last_exchange(conversation: Conversation, now: datetime) -> Exchange | None:
    """Small talk does not break the thread."""
    return conversation.exchanges.filter(asked_at__lte=now).exclude(cause=Cause.OFF_TOPIC).last()


def start_conversation(
    message: str, book: Book | None, now: datetime, author: User | None, *, in_terminal: bool = False
) -> Conversation:
    """On a desk with one book, "my book" can only be that one."""
    books = [book] if book else list(Book.objects.all()[:2])
    return Conversation.objects.create(
        title=one_line(message, 120),
        author=author,
        book=books[0] if len(books) == 1 else None,
        started_at=now,
        updated_at=clock.wall_now(),
        in_terminal=in_terminal,
    )


@transaction.atomic
def add_message(conversation: Conversation, message: str, now: datetime, *, builtin: bool = False) -> Exchange:
    """The exchange has a queued run if there is work to do."""
    if conversation.exchanges.count() >= MAX_EXCHANGES:
        raise RefusedError(f"A conversation holds {MAX_EXCHANGES} messages at most. Start a new one.")
    facts = Facts(now, conversation.book)
    understood = understand(message, last_exchange(conversation, now), facts)
    if understood.book:
        conversation.book = Book.objects.filter(name=understood.book).first()
        facts = Facts(now, conversation.book)
    question = read_question(understood.question, facts)
    routing = route(question, facts, understood.chosen)
    if routing.agents and not conversation.book and _needs_a_book(question, routing):
        routing = _asking_for_a_book()
    exchange = Exchange(
        conversation=conversation,
        message=message,
        question=understood.question,
        asked_at=now,
        agents=[each.value for each in routing.agents or understood.chosen],
        cause=routing.cause or "",
        reason=routing.reason,
        choices=[each.model_dump() for each in routing.choices],
    )
    is_opinion = routing.cause == Cause.OPINION
    has_facts_to_give = is_opinion and any(each.is_known for each in question.listings)
    is_for_a_model = (routing.undecided or is_opinion) and not builtin and has_model()
    may_be_on_record = routing.undecided and question.has_a_name and routing.cause != Cause.NO_TASK
    if routing.agents or has_facts_to_give or is_for_a_model or may_be_on_record:
        exchange.run = open_run("consult", {"question": exchange.question}, book=conversation.book, builtin=builtin)
    exchange.save()
    conversation.updated_at = clock.wall_now()
    conversation.save(update_fields=["updated_at", "book"])
    return exchange


def _needs_a_book(question: Question, routing: Routing) -> bool:
    return routing.agent is Agent.PORTFOLIO or (question.is_ours and not question.listings)


def _asking_for_a_book() -> Routing:
    names = Book.objects.order_by("name").values_list("name", flat=True)[:_MOST_BOOKS_OFFERED]
    reason = (
        "Which book do you mean?" if names else "That is about a book, and this desk has none yet. Create one first."
    )
    return Routing(reason, cause=Cause.WHICH_BOOK, choices=tuple(Choice(label=name, value=name) for name in names))
