"""From a book to a published brief."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db import transaction

from research.analysts.feed import add_rating_changes
from research.books.models import Book
from research.briefs.draft import BriefDraft
from research.briefs.models import Brief
from research.briefs.publish import publish
from research.briefs.reading import window_start
from research.briefs.review import Reviewed, review
from research.briefs.triggers import check_triggers
from research.calls.settle import settle_calls
from research.core.errors import NotFoundError, RefusedError
from research.feed.placing import place_items
from research.market.clock import market_now
from research.reports.checker import Checker
from research.sync.refresh import refresh_book
from research.theses.checking import fetch_and_check
from research.theses.editing import rule_on
from research.theses.standing import standings
from researchers.briefing.builtin import theses
from researchers.briefing.builtin.writer import write_builtin
from researchers.briefing.chips import add_chips
from researchers.briefing.dossier import Dossier, gather
from researchers.briefing.model_writer import write_with_model
from researchers.briefing.thesis_text import judged_broken
from researchers.engine.models import Run
from researchers.engine.runs import model_for
from researchers.engine.second_reading import SHARE_OF_A_BRIEF, checked_twice
from researchers.engine.tools.context import ToolContext
from researchers.engine.work import report


def require_names(book: Book) -> None:
    if not book.positions.exists() and not book.watchlist.exists():
        raise RefusedError(
            f"The book “{book}” is empty, so there is nothing to brief on. Add a position or a name to watch, "
            "or import a holdings file."
        )


def write_brief(run: Run) -> dict[str, Any]:
    """Params: `kind`, and optionally `focus`, and `as_of` for a replay."""
    if (book := run.book) is None:
        raise NotFoundError("The book was deleted before its brief was written.")
    require_names(book)
    choice, kind, focus = model_for(run), run.params["kind"], run.params.get("focus", "")
    now = datetime.fromisoformat(run.params["as_of"]) if "as_of" in run.params else market_now()
    since = window_start(book, kind, now)

    report(run, "Fetching prices, news and filings")
    refresh_book(book, now, since)
    add_rating_changes(book.instruments(), since, now)
    place_items()
    settle_calls(now)
    check_triggers(now)
    fetch_and_check([book], now)
    report(run, "Building the dossier")
    dossier, context = gather(book, kind, focus, run.model, since, now), ToolContext(now, book)
    context.facts.take(dossier.valuation, dossier.histories.values())
    if choice.is_builtin:
        draft = write_builtin(dossier, context.evidence)
        checker = Checker(context.evidence, context.facts, by_code=True)  # It fetches nothing, so the facts stand.
    else:
        draft = write_with_model(run, choice, dossier, context)
        checker = context.checker()
    reviewed = checked_twice(
        run, choice, checker, lambda checker: review(draft, checker, dossier.valuation, dossier.pins), SHARE_OF_A_BRIEF
    )
    if not choice.is_builtin:
        _open_with_broken_theses(reviewed, draft, dossier, context)
    add_chips(reviewed, dossier)

    brief = Brief(book=book, kind=kind, as_of=now, window_start=since, model=run.model, focus=focus, gaps=dossier.gaps)
    with transaction.atomic():
        report(run, "Publishing")
        run.brief = publish(brief, reviewed)
        run.save(update_fields=["brief"])
    return {"brief": brief.pk}


def _open_with_broken_theses(reviewed: Reviewed, draft: BriefDraft, dossier: Dossier, context: ToolContext) -> None:
    """Code says this, so that it does not depend on what a model chose to tell."""
    checker = context.checker(by_code=True)
    for test, quotation in judged_broken(draft, dossier, checker).items():
        rule_on(test, True, quotation, dossier.now, by=dossier.author)
    points = theses.broken(replace(dossier, theses=standings(dossier.book, dossier.now)))
    opening = review(
        BriefDraft(what_moved=[each.drafted(context.evidence) for each in points]), checker, dossier.valuation, []
    )
    reviewed.points[:0] = opening.points
    reviewed.notices += [each for each in opening.notices if each not in reviewed.notices]
