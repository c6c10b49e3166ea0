"""Route a question, ask one, and read conversations."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from pydantic import Field

from desk.jobs.queue import enqueue
from research.books.edit import find_book
from research.core import clock
from research.core.errors import InputError, NotFoundError
from research.core.shapes import Shape
from research.decisions.models import Decision
from research.facts import Facts
from research.market.clock import market_now
from research.reports.as_json import SourceOut, WarningOut, source_out
from research.reports.claims import Claim
from research.reports.footnotes import Footnotes
from researchers.consult import conversations
from researchers.consult.agents import Agent, Cause
from researchers.consult.answer import answer_question
from researchers.consult.dialogue.understanding import understand
from researchers.consult.models import Conversation, Exchange
from researchers.consult.reader import clean_question, read_question
from researchers.consult.routing import route
from researchers.consult.shapes import Answer
from researchers.engine.models import ACTIVE, Run, State
from researchers.engine.runs import open_run
from researchers.engine.work import cancel, perform, raise_unless_done

REPLY_WITHIN = timedelta(minutes=30)


class QuestionIn(Shape):
    question: str
    book: str | None = Field(
        None, description="The book that “my” means. Its names are preferred where one is ambiguous."
    )
    conversation: int | None = Field(None, description="Continue this one, as when replying to a question.")
    builtin: bool = Field(False, description="Answer from the data alone, whatever model is chosen.")


class RouteOut(Shape):
    agent: Agent | None
    reason: str


class AnswerOut(RouteOut):
    answer: str | None = Field(
        description="Markdown. Null where the desk asks back, has nothing to give or is still working."
    )
    sources: list[SourceOut]
    period: str | None
    as_of: datetime
    id: int
    conversation: int
    question: str
    status: str = Field(description="answered, needs_reply or declined; or the state of an unfinished run.")
    choices: list[str]
    warnings: list[WarningOut]
    error: str
    run: int | None


def route_question(question: str) -> RouteOut:
    """Answers nothing. If the rules cannot decide and the model fails, the rules' own question stands."""
    question = clean_question(question)
    facts = Facts(market_now())
    routing = route(read_question(question, facts), facts)
    if routing.undecided and conversations.has_model():
        run = perform(open_run("consult", {"question": question, "route_only": True}), answer_question)
        if run.status == State.DONE:
            return RouteOut(**run.result)
    return RouteOut(agent=routing.agent, reason=routing.reason)


def request_answer(asked: QuestionIn, reader: User | None = None) -> AnswerOut:
    """Returns at once. While its status is queued or running, read it again with `show_answer`."""
    exchange = _add(asked, reader)
    if exchange.run:
        enqueue(exchange.run)
    return _out(exchange)


def ask(asked: QuestionIn, *, in_terminal: bool = False) -> AnswerOut:
    """Answer now, in this process. In a terminal, a reply to the question just put continues that conversation."""
    if in_terminal and asked.conversation is None:
        asked = asked.model_copy(update={"conversation": _awaiting(clean_question(asked.question))})
    exchange = _add(asked, None, in_terminal)
    if exchange.run:
        raise_unless_done(perform(exchange.run, answer_question))
    return show_answer(exchange.pk)


def show_answer(pk: int, reader: User | None = None) -> AnswerOut:
    return _out(_find_exchange(pk, reader))


def report_of(pk: int, reader: User | None, now: datetime) -> tuple[str, str, str]:
    """An answer's question, opening and address, for a decision that rests on it."""
    exchange = _find_exchange(pk, reader)
    if not exchange.answer or exchange.asked_at > now:
        raise NotFoundError(f"There is no answer {pk} from before the decision.")
    claims = [each.marked() for each in Answer.model_validate(exchange.answer).blocks() if isinstance(each, Claim)]
    return exchange.question, " ".join(claims[:5]), exchange.get_absolute_url()


def answer_again(pk: int, reader: User | None = None, *, builtin: bool = False) -> AnswerOut:
    """Queue a new try at a question whose run did not finish."""
    exchange = _find_exchange(pk, reader)
    if not exchange.run or exchange.run.status in (*ACTIVE, State.DONE):
        raise InputError("That question is already answered, or is being answered.")
    book = exchange.conversation.book
    exchange.run = open_run(
        "consult", exchange.run.params, book=book, key=f"consult:after:{exchange.run.pk}", builtin=builtin
    )
    exchange.save(update_fields=["run"])
    enqueue(exchange.run)
    return _out(exchange)


def known_conversations(reader: User | None = None) -> QuerySet[Conversation]:
    """A conversation is its author's. With no reader, as for a command or a token, only those with no author."""
    own = Q(author=reader) | Q(author=None) if reader and reader.is_staff else Q(author=reader)
    return Conversation.objects.filter(own, started_at__lte=market_now()).order_by("-updated_at", "-pk")


def private_runs(runs: Iterable[Run], reader: User) -> set[int]:
    """Those of these runs whose question and turns are not this reader's to see."""
    asked = {run.pk for run in runs if run.kind == "consult" and not (reader.is_staff and "route_only" in run.params)}
    own = Exchange.objects.filter(run__in=asked, conversation__in=known_conversations(reader))
    return asked - set(own.values_list("run", flat=True))


def find_conversation(pk: int, reader: User | None = None) -> Conversation:
    if conversation := known_conversations(reader).select_related("book").filter(pk=pk).first():
        return conversation
    raise NotFoundError("There is no such conversation.")


def delete_conversation(pk: int, reader: User | None = None) -> None:
    """Its runs stay, because they carry the spend."""
    conversation = find_conversation(pk, reader)
    for run in Run.objects.filter(exchange__conversation=conversation, status__in=ACTIVE):
        cancel(run)
    keys = [f"answer:{each}" for each in conversation.exchanges.values_list("pk", flat=True)]
    Decision.objects.filter(report_key__in=keys).update(report_path="")
    conversation.delete()


@transaction.atomic
def _add(asked: QuestionIn, author: User | None, in_terminal: bool = False) -> Exchange:
    message, now = clean_question(asked.question), market_now()
    book = find_book(asked.book) if asked.book else None
    if asked.conversation is None:
        conversation = conversations.start_conversation(message, book, now, author, in_terminal=in_terminal)
    else:
        conversation = find_conversation(asked.conversation, author)
        if book and book != conversation.book:
            conversation.book = book
            conversation.save(update_fields=["book"])
    return conversations.add_message(conversation, message, now, builtin=asked.builtin)


def _awaiting(message: str) -> int | None:
    now = market_now()
    recent = known_conversations().filter(in_terminal=True, updated_at__gt=clock.wall_now() - REPLY_WITHIN).first()
    last = conversations.last_exchange(recent, now) if recent else None
    if not recent or not last or not last.cause or not Cause(last.cause).awaits_reply:
        return None
    understood = understand(message, last, Facts(now, recent.book))
    return recent.pk if understood.question != message else None


def _find_exchange(pk: int, reader: User | None) -> Exchange:
    readable = Exchange.objects.filter(conversation__in=known_conversations(reader), asked_at__lte=market_now())
    if exchange := readable.filter(pk=pk).select_related("run").first():
        return exchange
    raise NotFoundError("There is no such question.")


def _status(exchange: Exchange) -> str:
    if exchange.run and exchange.run.status != State.DONE:
        return exchange.run.status
    if not exchange.cause:
        return "answered"
    return "needs_reply" if Cause(exchange.cause).awaits_reply else "declined"


def _out(exchange: Exchange) -> AnswerOut:
    answer = Answer.model_validate(exchange.answer) if exchange.answer else None
    footnotes = Footnotes.of(answer) if answer else Footnotes()
    # A specialist that asks which listing is meant has still been chosen.
    has_agent = exchange.agents and (not exchange.cause or exchange.doubt)
    return AnswerOut(
        agent=exchange.agents[0] if has_agent else None,
        reason=exchange.reason,
        answer=answer.markdown() if answer else exchange.reason if exchange.doubt else None,
        sources=[source_out(note.source, lambda source: footnotes[source].number) for note in footnotes],
        period=answer.period or None if answer else None,
        as_of=exchange.asked_at,
        id=exchange.pk,
        conversation=exchange.conversation_id,
        question=exchange.question,
        status=_status(exchange),
        choices=[each["label"] for each in exchange.choices],
        warnings=answer.warnings if answer else [],
        error=exchange.run.error if exchange.run else "",
        run=exchange.run_id,
    )
