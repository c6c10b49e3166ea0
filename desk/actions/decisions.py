"""Record what the portfolio manager decided."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import Field

from desk.actions.consult import report_of
from desk.actions.deep import finished_studies
from research.books.edit import find_book
from research.books.models import Book
from research.briefs.models import Brief, Idea
from research.briefs.reading import briefs_of
from research.core.errors import InputError, NotFoundError
from research.core.shapes import Shape
from research.core.text import in_lines, one_line
from research.decisions.models import Decision
from research.decisions.outcomes import DecisionOutcome, outcomes_of
from research.decisions.reading import decisions_of
from research.market.clock import market_now
from research.market.instruments import instrument_for

MAX_WHAT, MAX_WHY = 300, 2000
_DOUBLE_CLICK = timedelta(minutes=1)


class NewDecision(Shape):
    book: str
    what: str = Field(min_length=1, max_length=MAX_WHAT)
    why: str = Field("", max_length=MAX_WHY)
    symbol: str = ""
    brief: int | None = None
    idea: int | None = None
    study: int | None = None
    answer: int | None = Field(None, description="Of Consult. Its opening is copied here, for all who share the book.")


class DecisionOut(Shape):
    id: int
    made_at: datetime
    symbol: str | None
    what: str
    why: str
    brief: int | None
    idea: int | None
    report: str | None = Field(None, description="What else it rested on, such as study:3.")
    outcome: DecisionOutcome | None = Field(None, description="What its name has returned since, and the benchmark.")


def record_decision(new: NewDecision, reader: User | None = None) -> DecisionOut:
    """A record only: it changes no position. The same decision sent twice within a minute is kept once."""
    book, now = find_book(new.book), market_now()
    fields = _fields(book, new, now) | _report_fields(new, now, reader)
    with transaction.atomic():
        decisions = Book.objects.select_for_update().get(pk=book.pk).decisions
        same = decisions.filter(made_at__range=(now - _DOUBLE_CLICK, now), **fields).first()
        return decision_out(same or decisions.create(made_at=now, **fields))


def correct_decision(pk: int, corrected: NewDecision, reader: User | None = None) -> DecisionOut:
    """It keeps its date, so it can rest only on what had been written by then."""
    book, now = find_book(corrected.book), market_now()
    if (decision := decisions_of(book, now).filter(pk=pk).first()) is None:
        raise NotFoundError("That decision is not one of this book's.")
    fields = _fields(book, corrected, decision.made_at)
    if _report_key(corrected) != decision.report_key:  # Otherwise its copy stands, even of what has been deleted.
        fields |= _report_fields(corrected, decision.made_at, reader)
    if any(getattr(decision, name) != value for name, value in fields.items()):
        Decision.objects.filter(pk=pk).update(corrected_at=now, **fields)
        decision.refresh_from_db()
    return scored([decision], book, now)[0]


def _fields(book: Book, new: NewDecision, now: datetime) -> dict[str, Any]:
    brief, idea = basis_of(book, new.brief, new.idea, now)
    if not (what := one_line(new.what, MAX_WHAT)):
        raise InputError("Write what you decided.")
    instrument = instrument_for(new.symbol) if new.symbol else idea.instrument if idea else None
    return {"instrument": instrument, "what": what, "why": in_lines(new.why, MAX_WHY), "brief": brief, "idea": idea}


def _report_key(new: NewDecision) -> str:
    given = {"study": new.study, "answer": new.answer}
    return next((f"{kind}:{pk}" for kind, pk in given.items() if pk is not None), "")


def _report_fields(new: NewDecision, now: datetime, reader: User | None) -> dict[str, Any]:
    title = opening = path = ""
    if new.study is not None:
        if (study := finished_studies(now).filter(pk=new.study).first()) is None:
            raise NotFoundError(f"There is no finished study {new.study} from before the decision.")
        title, opening, path = study.query, study.summary, study.get_absolute_url()
    elif new.answer is not None:
        title, opening, path = report_of(new.answer, reader, now)
    return {"report_key": _report_key(new), "report_title": title, "report_opening": opening, "report_path": path}


def basis_of(book: Book, brief: int | None, idea: int | None, now: datetime) -> tuple[Brief | None, Idea | None]:
    """The brief and the Idea with these ids, which must be this book's and already written."""
    written = briefs_of(book, now)
    if idea is not None:
        found = Idea.objects.filter(pk=idea, brief__in=written).select_related("brief", "instrument").first()
        if found is None or brief not in (None, found.brief_id):
            raise NotFoundError("That Idea is not in this book's brief.")
        return found.brief, found
    if brief is None:
        return None, None
    if (rested_on := written.filter(pk=brief).first()) is None:
        raise NotFoundError("That brief is not one of this book's.")
    return rested_on, None


def list_decisions(book: str, most: int = 100) -> list[DecisionOut]:
    """Newest first."""
    found, now = find_book(book), market_now()
    return scored(list(decisions_of(found, now)[:most]), found, now)


def scored(decisions: list[Decision], book: Book, now: datetime) -> list[DecisionOut]:
    outcomes = outcomes_of(decisions, book, now)
    return [decision_out(each, outcomes.get(each.pk)) for each in decisions]


def remove_decision(book: str, decision: int) -> None:
    find_book(book).decisions.filter(pk=decision).delete()


def decision_out(decision: Decision, outcome: DecisionOutcome | None = None) -> DecisionOut:
    return DecisionOut(
        id=decision.pk,
        made_at=decision.made_at,
        symbol=decision.instrument.symbol if decision.instrument else None,
        what=decision.what,
        why=decision.why,
        brief=decision.brief_id,
        idea=decision.idea_id,
        report=decision.report_key or None,
        outcome=outcome,
    )
