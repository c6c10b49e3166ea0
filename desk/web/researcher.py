"""The Researcher: what did it do, and was it worth it?"""

from decimal import Decimal
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from desk.actions.consult import private_runs
from desk.actions.notices import notices_of
from desk.actions.settings import show_budget
from desk.web.frame import page_of, user_of
from research.core import charts, words
from researchers.engine.models import Run, State
from researchers.engine.spending import spend_by_day, worth_by_writer

DAYS = 30
KINDS = {
    "brief": "Brief",
    "consult": "Consult",
    "deep": "Deep research",
    "digest": "Topic digest",
    "connection": "Connection test",
}


def _subject(run: Run) -> str:
    asked = next((run.params[name] for name in ("focus", "question", "query") if run.params.get(name)), "")
    return str(asked or ", ".join(map(str, run.params.get("topics") or [])))


def _outcome_url(run: Run) -> str:
    if run.brief_id:
        return reverse("brief", args=[run.brief_id])
    if run.kind == "deep":  # It has no study once that is cleared.
        return next((study.get_absolute_url() for study in run.studies.only("pk")), "")
    if "conversation" in run.result:
        return reverse("conversation", args=[run.result["conversation"]])
    return reverse("topics") if run.kind == "digest" and run.status == State.DONE else ""


def _described(run: Run, private: set[int]) -> dict[str, Any]:
    """Everyone sees what a run cost. What was asked in Consult is for its author."""
    described: dict[str, Any] = {
        "run": run,
        "label": run.brief.get_kind_display() if run.brief else KINDS.get(run.kind, run.kind.capitalize()),
    }
    if run.pk in private:
        return described | {"is_private": True}
    notices = notices_of(run)
    return described | {
        "subject": _subject(run),
        "outcome_url": _outcome_url(run),
        "warnings": [each.detail for each in notices if not each.withheld],
        "withheld": [each for each in notices if each.withheld],
    }


@require_safe
def runs(request: HttpRequest) -> HttpResponse:
    offered = {"kind": KINDS, "status": State.values}
    filters = {name: request.GET[name] for name, known in offered.items() if request.GET.get(name) in known}
    # Only the page's own runs are totalled, however long the ledger is.
    page = page_of(request, Run.objects.filter(**filters).order_by("-pk").values_list("pk", flat=True))
    shown = Run.objects.filter(pk__in=list(page)).with_totals().select_related("book", "brief").order_by("-pk")
    private = private_runs(shown, user_of(request))
    days = spend_by_day(DAYS)
    total = sum(days.values(), Decimal(0))
    chart = charts.bar_chart(
        f"Spend on each of the last {DAYS} days, {words.price(total)} in all",
        [f"{day.day} {day:%b}" for day in days],
        list(days.values()),
        lambda amount: words.price(Decimal(amount)),
    )
    if chart:
        chart.y_title = "Dollars"
    context = {
        "page": page,
        "rows": [_described(run, private) for run in shown],
        "filters": filters,
        "kinds": KINDS.items(),
        "states": State.choices,
        "budget": show_budget(),
        "days": DAYS,
        "total": total,
        "chart": chart if total else None,
        "worth": worth_by_writer(),
    }
    return render(request, "researcher/runs.html", context)


@require_safe
def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.with_totals().select_related("book", "brief"), pk=pk)
    private = private_runs([run], user_of(request))
    turns = run.turns.none() if private else run.turns.defer("raw").prefetch_related("tool_uses")
    return render(request, "researcher/run.html", _described(run, private) | {"page": page_of(request, turns, 40)})


urlpatterns = [
    path("researcher/", runs, name="researcher"),
    path("researcher/runs/<int:pk>/", run_page, name="run"),
]
