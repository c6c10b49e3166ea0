"""The documents that the desk has read, a search of them, and one opened at a place."""

from pathlib import PurePath

from django import forms
from django.contrib import messages
from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from desk.actions import documents as actions
from desk.web.document_text import laid_out, marked_hits
from desk.web.errors import errors_into
from desk.web.frame import frame_of, page_of
from research.core import words
from research.core.symbols import normalise_or_none
from research.core.text import one_line
from research.documents.library import documents_known
from research.documents.reading import MAX_BYTES
from research.documents.search import search

_HITS, _PASSAGES_A_SCREEN = 15, 200


class DocumentForm(forms.Form):
    symbol = forms.CharField(max_length=40, help_text="Such as IBM or NESN.SW.")
    file = forms.FileField(help_text="PDF, HTML or text, up to 40 MB.")
    title = forms.CharField(label="Title (optional)", required=False, max_length=200)
    published_on = forms.DateField(label="Date (optional)", required=False, widget=forms.DateInput({"type": "date"}))


@require_http_methods(["GET", "HEAD", "POST"])
def documents(request: HttpRequest) -> HttpResponse:
    typed, asked = one_line(request.GET.get("symbol", ""), 40), one_line(request.GET.get("words", ""), 500)
    symbol = normalise_or_none(typed) or typed
    form = DocumentForm(
        request.POST if request.method == "POST" else None, request.FILES or None, initial={"symbol": symbol}
    )
    if form.is_valid():
        with errors_into(form):
            file = form.cleaned_data["file"]
            given = form.cleaned_data | {"title": form.cleaned_data["title"] or PurePath(file.name).stem}
            added = actions.add_document(actions.NewDocument.model_validate(given), file.read(MAX_BYTES + 1))
            messages.success(request, f"Added “{added.title}”: {words.count(added.pages, 'page')}.")
            return redirect("document", added.id)
    known = documents_known(frame_of(request).now, symbol)
    context = {
        "form": form,
        "symbol": symbol,
        "words": asked,
        "hits": marked_hits(search(asked, known, _HITS), asked) if asked else [],
        "page": page_of(request, known, 30),
    }
    return render(request, "documents/documents.html", context)


@require_safe
def document(request: HttpRequest, pk: int) -> HttpResponse:
    opened, asked = actions.stored_document(pk), one_line(request.GET.get("words", ""), 500)
    at = int(given) if (given := request.GET.get("at", "")[:9]).isdecimal() else 0
    before = (max(1, min(at, opened.size)) - 1) // _PASSAGES_A_SCREEN * _PASSAGES_A_SCREEN
    shown = list(opened.passages.filter(number__range=(before + 1, before + _PASSAGES_A_SCREEN)).defer("terms"))
    sections = opened.passages.exclude(section="").values("section").annotate(number=Min("number")).order_by("number")
    finding = one_line(request.GET.get("find", ""), 500)
    only_this = documents_known(frame_of(request).now).filter(pk=pk)
    context = {
        "document": opened,
        "paragraphs": laid_out(shown, at, asked),
        "first_page": shown[0].page if shown else 1,
        "last_page": shown[-1].page if shown else 1,
        "earlier": before and before - _PASSAGES_A_SCREEN + 1,
        "later": before + _PASSAGES_A_SCREEN + 1 if before + _PASSAGES_A_SCREEN < opened.size else 0,
        "sections": sections[:60],
        "others": opened.filing.documents.exclude(pk=pk).order_by("exhibit") if opened.filing else [],
        "finding": finding,
        "hits": marked_hits(search(finding, only_this, 8), finding) if finding else [],
    }
    return render(request, "documents/document.html", context)


@require_POST
def read(request: HttpRequest) -> HttpResponse:
    symbol = request.POST.get("symbol", "")
    for gap in actions.read_documents(symbol):
        messages.warning(request, gap)
    return redirect(f"{reverse('documents')}?{urlencode({'symbol': symbol, 'words': request.POST.get('words', '')})}")


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    removed = actions.remove_document(pk)
    messages.success(request, f"“{removed.title}” is deleted.")
    return redirect(f"{reverse('documents')}?{urlencode({'symbol': removed.symbol})}")


urlpatterns = [
    path("documents/", documents, name="documents"),
    path("documents/read/", read, name="read_documents"),
    path("documents/<int:pk>/", document, name="document"),
    path("documents/<int:pk>/delete/", delete, name="delete_document"),
]
