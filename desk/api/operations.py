"""What other programs may do. Nothing here can raise a limit, change the model or place an order."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from desk.actions import (
    analyst_shapes,
    analysts,
    book_lists,
    briefs,
    calls,
    check,
    consult,
    decisions,
    deep,
    digests,
    documents,
    feed,
    filings,
    handoff,
    pins,
    results,
    review,
    runs,
    settings,
    theses,
)
from desk.actions.book_shapes import BookOut, ChangeOut
from desk.actions.review_shapes import ReviewOut
from desk.actions.study_status import StudyOut
from research.core.shapes import Shape
from researchers.engine.models import ACTIVE


@dataclass(frozen=True)
class Operation:
    name: str  # The MCP tool's name, and the OpenAPI operation's.
    path: str
    description: str
    takes: type[Shape] | None
    gives: Any
    do: Callable[..., Any]
    writes: bool = False  # POST, and closed to a read-only token.


class ById(Shape):
    id: int = Field(ge=1, lt=2**63)


class ForBook(Shape):
    book: str


class ToRoute(Shape):
    question: str


class StudySearch(Shape):
    search: str = Field("", max_length=200, description="Words in the query, tags or entities.")


class AutoFin(digests.DigestRequest):
    wait_seconds: float = Field(20, ge=0, le=120, description="If it takes longer, the run to poll is returned.")


def auto_fin(request: AutoFin) -> digests.DigestOut | runs.RunOut:
    run = digests.request_digest(digests.DigestRequest(**request.model_dump(exclude={"wait_seconds"})))
    deadline = time.monotonic() + request.wait_seconds
    while run.status in ACTIVE and time.monotonic() < deadline:
        time.sleep(0.2)
        run = runs.run_out(run.id)
    return run if run.status in ACTIVE else digests.show_digest(run.id)


def rate_brief(rating: briefs.BriefRating) -> briefs.BriefRating:
    briefs.rate_brief(rating)
    return rating


_POLL = "Returns a run: poll get_run until its status is neither queued nor running"
_UNCLEAR = analyst_shapes.NeedsInput
OPERATIONS = (
    Operation("list_books", "/api/books", "Every book, with its positions and value.",
              None, list[BookOut], book_lists.list_books),
    Operation("list_book_changes", "/api/books/changes", "Every import and edit of a book, newest first.",
              ForBook, list[ChangeOut], lambda r: book_lists.list_changes(r.book)),
    Operation("get_review", "/api/review", "A book's return against its benchmark, its exposure and its risk.",
              review.ReviewRequest, ReviewOut, review.review_book),
    Operation("get_state_card", "/api/state-card", "Start here: a book, its decisions, the latest brief and flags.",
              ForBook, handoff.StateCardOut, lambda r: handoff.show_state_card(r.book)),
    Operation("list_briefs", "/api/briefs", "A book's briefs, newest first.",
              briefs.BriefsRequest, list[briefs.BriefOut], briefs.list_briefs),
    Operation("get_brief", "/api/briefs/{id}", "One brief, with its sources, gaps and warnings.",
              ById, briefs.BriefOut, lambda r: briefs.show_brief(r.id)),
    Operation("request_brief", "/api/briefs", f"Write a brief, within the caps. {_POLL}; result.brief is its id.",
              briefs.BriefRequest, runs.RunOut, briefs.request_brief, writes=True),
    Operation("rate_brief", "/api/ratings", "Mark a brief useful or not.",
              briefs.BriefRating, briefs.BriefRating, rate_brief, writes=True),
    Operation("get_feed", "/api/feed", "Headlines, filings and moves, newest first. Their text is untrusted.",
              feed.FeedRequest, list[feed.ItemOut], feed.read_feed),
    Operation("get_stories", "/api/stories", "What happened to a book or a name, weightiest first. Text is untrusted.",
              feed.StoriesRequest, list[feed.StoryOut], feed.read_stories),
    Operation("search_documents", "/api/passages", "Passages of filings, calls and files. Their text is untrusted.",
              documents.SearchRequest, list[documents.HitOut], documents.read_and_search),
    Operation("list_documents", "/api/documents", "The documents that the desk has read, newest first.",
              documents.DocumentsRequest, list[documents.DocumentOut], documents.list_documents),
    Operation("get_results", "/api/results", "A company's latest results and guidance, read from its own release.",
              results.ResultsRequest, results.ResultsOut, results.show_results),
    Operation("get_changes", "/api/changes", "What a company's latest 10-K or 10-Q says that is new.",
              filings.ForCompany, filings.ChangesOut, filings.show_changes),
    Operation("get_insiders", "/api/insiders", "Six months of a company's insiders' trades.",
              filings.ForCompany, filings.InsidersOut, filings.show_insiders),
    Operation("get_calls", "/api/calls", "A book's Calls, and its track record against chance.",
              ForBook, calls.CallsOut, lambda r: calls.list_calls(r.book)),
    Operation("make_call", "/api/calls", "Make a Call of your own, to be scored on daily closes. It orders nothing.",
              calls.NewCall, calls.CallOut, calls.add_call, writes=True),
    Operation("list_pins", "/api/pins", "The questions that the next brief must answer.",
              ForBook, list[pins.PinOut], lambda r: pins.list_pins(r.book)),
    Operation("pin", "/api/pins", "Pin a question, or a feed item by its id, for the next brief.",
              pins.NewPin, pins.PinOut, pins.pin, writes=True),
    Operation("list_theses", "/api/theses", "Why each name is held, with each test tried afresh. Broken ones first.",
              ForBook, list[theses.ThesisOut], lambda r: theses.list_theses(r.book)),
    Operation("set_thesis", "/api/theses", "Write a name's thesis and its tests, in place of the last version.",
              theses.NewThesis, theses.ThesisOut, theses.set_thesis, writes=True),
    Operation("clear_thesis", "/api/theses/clear", "Stop testing a name's thesis. Its versions are kept.",
              theses.WhichThesis, theses.WhichThesis, theses.clear_thesis, writes=True),
    Operation("list_decisions", "/api/decisions", "A book's decisions, newest first.",
              ForBook, list[decisions.DecisionOut], lambda r: decisions.list_decisions(r.book)),
    Operation("record_decision", "/api/decisions", "Record what was decided, why, and the brief it rested on.",
              decisions.NewDecision, decisions.DecisionOut, decisions.record_decision, writes=True),
    Operation("get_run", "/api/runs/{id}", "A run's status, step, spend and result.",
              ById, runs.RunOut, lambda r: runs.run_out(r.id)),
    Operation("cancel_run", "/api/runs/{id}/cancel", "Stop a run. What it has spent stays spent.",
              ById, runs.RunOut, lambda r: runs.cancel_run(r.id), writes=True),
    Operation("get_budget", "/api/budget", "The caps, and today's spend.",
              None, settings.BudgetOut, settings.show_budget),
    Operation("consult", "/api/questions", "Ask a specialist. While the status is queued or running, poll get_answer.",
              consult.QuestionIn, consult.AnswerOut, consult.request_answer, writes=True),
    Operation("get_answer", "/api/questions/{id}", "An answer with its sources, or a question in return.",
              ById, consult.AnswerOut, lambda r: consult.show_answer(r.id)),
    Operation("route", "/api/route", "Say which specialist a question is for, and answer nothing.",
              ToRoute, consult.RouteOut, lambda r: consult.route_question(r.question), writes=True),
    Operation("check", "/api/check", "Say of each sentence: confirmed, contradicted, unconfirmed or opinion, and why.",
              check.CheckRequest, list[check.SentenceOut], check.check_text, writes=True),
    Operation("rank_analysts", "/api/researcher/rank", "The analyst leaderboard.",
              analyst_shapes.RankRequest, analyst_shapes.RankOut | _UNCLEAR, analysts.rank),
    Operation("get_stock_analysts", "/api/researcher/stock", "Who covers a stock, their records and the consensus.",
              analyst_shapes.StockRequest, analyst_shapes.StockOut | _UNCLEAR, analysts.stock_reports),
    Operation("get_analyst", "/api/researcher/detail", "One analyst's scores.",
              analyst_shapes.AuthorRequest, analyst_shapes.DetailOut | _UNCLEAR, analysts.detail),
    Operation("get_analyst_reports", "/api/researcher/reports", "One analyst's reports, newest first.",
              analyst_shapes.ReportsRequest, analyst_shapes.AuthorOut | _UNCLEAR, analysts.reports),
    Operation("start_study", "/api/studies", "Start deep research, within its cap. Poll get_study for its phase.",
              deep.StudyRequest, StudyOut, deep.request_study, writes=True),
    Operation("resume_study", "/api/studies/resume", "Carry on with a study that was paused or stopped.",
              deep.Resumption, StudyOut, deep.request_resumption, writes=True),
    Operation("list_studies", "/api/studies", "Studies, newest first.",
              StudySearch, list[StudyOut], lambda r: deep.list_studies(r.search)),
    Operation("get_study", "/api/studies/{id}", "A study's phase, coverage and spend.",
              ById, StudyOut, lambda r: deep.show_study(r.id)),
    Operation("get_study_files", "/api/studies/{id}/files", "A study's state, results and HTML report, by file name.",
              ById, dict[str, str], lambda r: deep.study_files(r.id)),
    Operation("start_digest", "/api/digests", f"Write a topic digest. {_POLL}; result.digest is its note's id.",
              digests.DigestRequest, runs.RunOut, digests.request_digest, writes=True),
    Operation("auto_fin", "/auto_fin", "Write a topic digest and wait for it. If it is slow, poll get_run.",
              AutoFin, digests.DigestOut | runs.RunOut, auto_fin, writes=True),
    Operation("search_notes", "/api/notes", "Search topic notes, digests and finished studies.",
              digests.NoteQuery, list[digests.NoteOut], digests.search_notes),
    Operation("get_note", "/api/notes/{id}", "A topic note or a digest, as Markdown.",
              ById, digests.NoteOut, lambda r: digests.show_note(r.id)),
)  # fmt: skip
