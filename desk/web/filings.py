"""What a report changed, and the filings' part of a symbol's page."""

from datetime import datetime
from difflib import SequenceMatcher
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST

from desk.actions import filings as actions
from desk.web.frame import frame_of
from research.documents.changes import ChangedSentence, FilingChange
from research.documents.developments import changes_in_words
from research.documents.extracts import INSIDER_FORM, REPORT_FORMS, comparison_of, trades_of
from research.documents.models import place_url
from research.market.models import Instrument

_GROUPS = (
    ("New risk factors", "risk", "new"),
    ("Risk factors that were dropped", "risk", "dropped"),
    ("New on legal matters", "legal", "new"),
    ("No longer said on legal matters", "legal", "dropped"),
    ("Risk factors that changed", "risk", "changed"),
    ("Legal matters that changed", "legal", "changed"),
)
_DECISIONS = ("purchase", "sale", "planned_purchase", "planned_sale")


@require_http_methods(["GET", "HEAD", "POST"])
def changes(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        actions.compare(pk)
        return redirect("changes", pk)
    report = actions.known_report(pk)
    context: dict[str, Any] = {"report": report}
    if comparison := comparison_of(report):
        document = report.documents.filter(exhibit="").first()
        groups = [
            (title, sorted(comparison.of(*which), key=lambda each: -len(each.added))) for title, *which in _GROUPS
        ]
        context |= {
            "comparison": comparison,
            "document": document,
            "summary": changes_in_words(comparison),
            "earlier": report.instrument.filings.filter(pk__in=comparison.earlier).order_by("-accepted_at"),
            "groups": [
                (title, [_shown(each, document.pk if document else None) for each in found])
                for title, found in groups
                if found
            ],
        }
    return render(request, "documents/changes.html", context)


@require_POST
def read_insiders(request: HttpRequest, symbol: str) -> HttpResponse:
    found = actions.show_insiders(actions.ForCompany(symbol=symbol))
    for gap in found.gaps:
        messages.warning(request, gap)
    return redirect(reverse("symbol", args=[found.symbol]) + f"{frame_of(request).book_query}#insiders")


def filings_context(instrument: Instrument, now: datetime) -> dict[str, Any]:
    known, since = instrument.filings.filter(accepted_at__lte=now), now - actions.INSIDERS_FOR
    report = known.filter(form__in=REPORT_FORMS).select_related("extract").order_by("-accepted_at").first()
    comparison = report and comparison_of(report)
    trades = trades_of([instrument], since, now)
    decided = [each for each in trades if each[1].kind in _DECISIONS]
    return {
        "last_report": report,
        "report_changes": changes_in_words(comparison) if comparison else [],
        "insider_trades": sorted(decided, key=lambda each: not each[1].is_notable)[:6],
        "routine_trades": len(trades) - len(decided),
        "unread_forms": known.filter(form=INSIDER_FORM, accepted_at__gt=since, extract=None).count(),
    }


def _shown(change: FilingChange, document_id: int | None) -> dict[str, Any]:
    sentences = [
        each for each in change.sentences if change.title not in (each.now, each.before) or (each.now and each.before)
    ]
    return {
        "title": change.title,
        "url": place_url(document_id, change.number) if document_id and change.kind != "dropped" else "",
        "added": [each.now for each in sentences if not each.before],
        "dropped": [each.before for each in sentences if not each.now],
        "reworded": [_edits(each) for each in sentences if each.now and each.before],
    }


def _edits(sentence: ChangedSentence) -> list[tuple[str, str, str]]:
    """Runs of words: kept, taken out and put in."""
    before, now = sentence.before.split(), sentence.now.split()
    return [
        (" ".join(now[start:end]), "", "")
        if step == "equal"
        else ("", " ".join(before[old:old_end]), " ".join(now[start:end]))
        for step, old, old_end, start, end in SequenceMatcher(None, before, now, autojunk=False).get_opcodes()
    ]


urlpatterns = [
    path("filings/<int:pk>/changes/", changes, name="changes"),
    path("symbols/<symbol>/insiders/", read_insiders, name="read_insiders"),
]
