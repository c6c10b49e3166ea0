"""Deep research."""

from datetime import datetime
from decimal import Decimal
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from desk.actions import deep, pins
from desk.actions.study_status import studies_out
from desk.web.errors import errors_into
from desk.web.frame import frame_of, is_htmx, page_of, require_staff
from research.calls.models import BUILTIN
from research.core import words
from research.core.errors import InputError
from research.market.models import Instrument
from researchers.deep.coverage import answered
from researchers.deep.depths import DEFAULT_DEPTH, DEPTHS
from researchers.deep.models import Phase
from researchers.deep.report_file import policy_of
from researchers.engine.models import Run


class CapForm(forms.Form):
    cap_usd = forms.DecimalField(label="Cap, in dollars", required=False, min_value=Decimal("0.01"), decimal_places=2)


class StudyForm(CapForm):
    query = forms.CharField(
        label="Question",
        max_length=deep.MAX_QUERY,
        widget=forms.Textarea({"rows": 4, "placeholder": "Name a company, and say what you want to know"}),
    )
    depth = forms.ChoiceField(
        choices=[(name, f"{each.label}: up to {words.count(each.rounds, 'round')}") for name, each in DEPTHS.items()]
    )
    builtin = forms.BooleanField(label="Evidence only: no model, no cost", required=False)
    field_order = ["query", "depth", "cap_usd", "builtin"]


@require_http_methods(["GET", "HEAD", "POST"])
def studies(request: HttpRequest) -> HttpResponse:
    terms, search = deep.study_terms(), request.GET.get("q", "")
    initial = {"query": request.GET.get("query", ""), "depth": DEFAULT_DEPTH, "cap_usd": round(terms.cap_usd, 2)}
    form = StudyForm(request.POST if request.method == "POST" else None, initial=initial)
    if terms.model == BUILTIN:
        del form.fields["cap_usd"], form.fields["builtin"]
    if form.is_valid():
        with errors_into(form):
            book = frame_of(request).book
            asked = deep.StudyRequest(**form.cleaned_data, book=book.name if book else "")
            return redirect("study", deep.request_study(asked).id)
    page = page_of(request, deep.matching_studies(search), 20)
    found = studies_out(cast(QuerySet, page.object_list))
    context = {"form": form, "terms": terms, "search": search, "page": page, "studies": found}
    return render(request, "deep/studies.html", context)


@require_safe
def study(request: HttpRequest, pk: int) -> HttpResponse:
    """While it runs, the page asks for itself again; when it ends, the whole page reloads."""
    if not deep.show_study(pk).is_active and is_htmx(request):
        return HttpResponseClientRefresh()
    return _study_page(request, pk)


def _study_page(request: HttpRequest, pk: int, form: CapForm | None = None) -> HttpResponse:
    shown, row = deep.show_study(pk), deep.find_study(pk)
    brief = row.read_brief()
    context = {
        "study": shown,
        "row": row,
        "work": Run.objects.with_totals().filter(studies=row, pk=shown.run or 0).first(),
        "runs": row.runs.with_totals().order_by("pk"),
        "phases": [(phase, Phase.values.index(phase) < Phase.values.index(shown.phase)) for phase in Phase],
        "brief": brief,
        "scope": [(item, shown.coverage.by_scope.get(item.title, 0)) for item in brief.scope],
        "answered": answered(row.findings()),
        "form": form or CapForm(initial={"cap_usd": round(shown.cap_usd, 2)}),
        "terms": deep.study_terms(),
    }
    return render(request, "deep/standing.html" if is_htmx(request) else "deep/study.html", context)


@require_POST
def resume(request: HttpRequest, pk: int) -> HttpResponse:
    if (form := CapForm(request.POST)).is_valid():
        with errors_into(form):
            deep.request_resumption(deep.Resumption(study=pk, **form.cleaned_data))
            return redirect("study", pk)
    return _study_page(request, pk, form)


@require_POST
def report_now(request: HttpRequest, pk: int) -> HttpResponse:
    deep.request_resumption(deep.Resumption(study=pk, report_now=True))
    return redirect("study", pk)


@require_POST
def set_phase(request: HttpRequest, pk: int) -> HttpResponse:
    require_staff(request)
    deep.set_study_phase(deep.PhaseChange(study=pk, phase=request.POST.get("phase", "")))
    return redirect("study", pk)


@require_POST
def pin(request: HttpRequest, pk: int) -> HttpResponse:
    if not (book := frame_of(request).book):
        raise InputError("A pin belongs to a book. Create one first.")
    pins.pin(pins.NewPin(book=book.name, question=deep.find_study(pk).query))
    messages.success(request, f"Pinned. The next brief on {book} will take up its question.")
    return redirect("study", pk)


@require_POST
def clear(request: HttpRequest, pk: int) -> HttpResponse:
    deep.clear_study(pk)
    messages.success(request, "The study is cleared. What it spent stays on the Researcher page.")
    return redirect("studies")


@require_safe
def report(request: HttpRequest, pk: int) -> HttpResponse:
    html = deep.study_report(pk)
    response = HttpResponse(html, headers={"Content-Security-Policy": policy_of(html)})
    if "download" in request.GET:
        response["Content-Disposition"] = f'attachment; filename="study-{pk}.html"'
    return response


@require_safe
def export(request: HttpRequest, pk: int) -> FileResponse:
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, text in deep.study_files(pk).items():
            archive.writestr(f"study-{pk}/{name}", text)
    data.seek(0)
    return FileResponse(data, as_attachment=True, filename=f"study-{pk}.zip")


def symbol_context(instrument: Instrument, now: datetime) -> dict[str, Any]:
    """For `deep/on_symbol.html`."""
    return {"studies": deep.studies_of(instrument, now), "studies_about": instrument}


urlpatterns = [
    path("deep/", studies, name="studies"),
    path("deep/<int:pk>/", study, name="study"),
    path("deep/<int:pk>/resume/", resume, name="resume_study"),
    path("deep/<int:pk>/report-now/", report_now, name="report_study_now"),
    path("deep/<int:pk>/phase/", set_phase, name="set_study_phase"),
    path("deep/<int:pk>/pin/", pin, name="pin_study"),
    path("deep/<int:pk>/clear/", clear, name="clear_study"),
    path("deep/<int:pk>/report/", report, name="study_report"),
    path("deep/<int:pk>/export/", export, name="export_study"),
]
