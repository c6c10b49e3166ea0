"""Request, read and rate briefs."""

import time
from datetime import datetime
from typing import Literal

from django.db import transaction
from pydantic import Field

from desk.actions.calls import CallOut, call_out
from desk.actions.runs import RunOut, RunTotals, run_out, totals_of
from desk.jobs.queue import enqueue
from research.books.edit import find_book
from research.books.models import Book
from research.briefs.models import Brief, BriefKind, Idea, Point
from research.briefs.reading import BriefContents, briefs_of, contents_of
from research.briefs.report import brief_as_markdown
from research.core.citation import Citation
from research.core.errors import NotFoundError
from research.core.shapes import Exact, Shape
from research.core.text import one_line
from research.market.clock import market_now
from research.reports.as_json import PointOut, SourceOut, SupportOut, WarningOut, point_out, source_out
from researchers.briefing import write
from researchers.engine.models import ACTIVE, Run
from researchers.engine.runs import open_run
from researchers.engine.work import mark_interrupted, perform, raise_unless_done

MAX_FOCUS = 2000


class BriefRequest(Shape):
    book: str
    focus: str = Field("", max_length=MAX_FOCUS)
    builtin: bool = Field(False, description="Use the free built-in Researcher, whatever model is chosen.")


class BriefsRequest(Shape):
    book: str
    limit: int = Field(5, ge=1, le=50)
    offset: int = Field(0, ge=0, le=10**9)


class BriefRating(Shape):
    brief: int
    useful: bool | None


class PinAnswerOut(PointOut):
    pin: int
    question: str


class WatchOut(Shape):
    symbol: str
    trigger: str
    level: Exact | None
    unlocks: str
    status: str


class IdeaOut(SupportOut):
    id: int
    symbol: str
    direction: Literal["long", "trim", "exit", "avoid", "watch"]
    conviction: float
    days: int
    reasoning: str
    invalidation: str
    reverses: str | None = Field(description="The direction of the last brief's Idea, if this one reverses it.")


class BriefOut(Shape):
    id: int
    book: str
    kind: str
    as_of: datetime
    model: str
    focus: str
    what_moved: list[PointOut]
    why_it_matters: list[PointOut]
    pin_answers: list[PinAnswerOut]
    watching: list[WatchOut]
    ideas: list[IdeaOut]
    calls: list[CallOut]
    sources: list[SourceOut] = Field(description="An id is the feed item's. Any other source has a negative one.")
    gaps: list[str]
    warnings: list[WarningOut]
    useful: bool | None
    run: RunTotals | None


def request_brief(request: BriefRequest) -> RunOut:
    """Queue a brief. While the same request is waiting or running, that run is returned instead."""
    return run_out(enqueue(_open(request)).pk)


def write_brief(request: BriefRequest) -> BriefOut:
    """Write one now, in this process. If another process is writing the same one, wait for that instead."""
    run = perform(_open(request), write.write_brief)
    while run.is_active:
        time.sleep(0.5)
        if mark_interrupted(Run.objects.filter(pk=run.pk)):
            return write_brief(request)
        run.refresh_from_db()
    raise_unless_done(run)
    return show_brief(run.result["brief"])


@transaction.atomic
def _open(request: BriefRequest) -> Run:
    book, focus = (
        Book.objects.select_for_update().get(pk=find_book(request.book).pk),
        one_line(request.focus, MAX_FOCUS),
    )
    write.require_names(book)
    mark_interrupted(book.runs.all())
    for run in book.runs.filter(kind="brief", status__in=ACTIVE):
        if run.params.get("focus", "") == focus and (run.model == "builtin" or not request.builtin):
            return run
    kind = BriefKind.FOCUSED if focus else BriefKind.REQUESTED if book.briefs.exists() else BriefKind.DAY_ONE
    return open_run("brief", {"kind": kind, "focus": focus}, book=book, builtin=request.builtin)


def rate_brief(rating: BriefRating) -> None:
    Brief.objects.filter(pk=find_brief(rating.brief).pk).update(useful=rating.useful)


def find_brief(pk: int) -> Brief:
    if brief := Brief.objects.filter(pk=pk).select_related("book").first():
        return brief
    raise NotFoundError("There is no such brief.")


def list_briefs(request: BriefsRequest) -> list[BriefOut]:
    briefs = briefs_of(find_book(request.book), market_now())
    return [show_brief(brief.pk) for brief in briefs[request.offset : request.offset + request.limit]]


def brief_markdown(pk: int) -> str:
    return brief_as_markdown(find_brief(pk), market_now())


def show_brief(pk: int) -> BriefOut:
    brief, now = find_brief(pk), market_now()
    contents = contents_of(brief)
    return BriefOut(
        id=brief.pk,
        book=brief.book.name,
        kind=brief.kind,
        as_of=brief.as_of,
        model=brief.model,
        focus=brief.focus,
        what_moved=[point_out(contents.claim(point), _id_of) for point in contents.what_moved],
        why_it_matters=[point_out(contents.claim(point), _id_of) for point in contents.why_it_matters],
        pin_answers=[_answer_out(point, contents) for point in contents.pin_answers],
        watching=[
            WatchOut(
                symbol=item.instrument.symbol,
                trigger=item.trigger,
                level=item.level,
                unlocks=item.unlocks,
                status=item.state_at(now),
            )
            for item in contents.watching
        ],
        ideas=[_idea_out(idea, contents) for idea in contents.ideas],
        calls=[call_out(call, now) for call in contents.calls],
        sources=[source_out(each.citation, _id_of) for each in contents.sources.values()],
        gaps=brief.gaps,
        warnings=brief.warnings,
        useful=brief.useful,
        run=totals_of(brief),
    )


def _id_of(source: Citation) -> int:
    return int(source.key)


def _answer_out(point: Point, contents: BriefContents) -> PinAnswerOut:
    question = point.pin.question if point.pin else ""
    return PinAnswerOut(**dict(point_out(contents.claim(point), _id_of)), pin=point.pin_id, question=question)


def _idea_out(idea: Idea, contents: BriefContents) -> IdeaOut:
    support = point_out(contents.claim(idea), _id_of).model_dump(include=set(SupportOut.model_fields))
    same = {name: getattr(idea, name) for name in ("id", "direction", "conviction", "days", "invalidation")}
    reverses = idea.reverses.direction if idea.reverses else None
    return IdeaOut(**support, **same, symbol=idea.instrument.symbol, reasoning=idea.text, reverses=reverses)
