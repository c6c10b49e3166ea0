"""From a dropped file to a book: preview, correct, confirm."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from desk.actions import books, briefs
from desk.actions.book_layouts import remember_layout
from desk.actions.book_shapes import BookOut
from desk.web.book_forms import ImportForm, NewBookForm, ReadingForm, SourceForm
from desk.web.errors import errors_into
from desk.web.frame import frame_of
from research.books.holdings import Holdings
from research.books.importing import ImportPlan
from research.books.layouts import recall
from research.books.models import Book
from research.books.reading import read_holdings
from research.books.reading.choices import LABELS, Choices, UnreconciledError
from research.books.reading.outline import outline
from research.core import words
from research.core.errors import DeskError, InputError
from research.core.symbols import split_symbols

# A request may carry 1,000 fields, so only this many rows get a box for their symbol. Those that need one come first.
EDITABLE_ROWS = 300


@dataclass
class Target:
    """Where the holdings are going."""

    plan: Callable[[Holdings], ImportPlan]
    save: Callable[[Holdings], HttpResponse]
    context: dict[str, Any]


@require_http_methods(["GET", "HEAD", "POST"])
def new_book(request: HttpRequest) -> HttpResponse:
    is_first = not frame_of(request).books
    form = NewBookForm(request.POST or None, request.FILES or None, initial={"name": "Main" if is_first else ""})
    context: dict[str, Any] = {"form": form, "is_first": is_first}

    def new(holdings: Holdings) -> books.NewBook:
        given = form.cleaned_data
        watch = split_symbols(given["watch"])
        return books.NewBook(name=given["name"], currency=given["currency"] or None, watch=watch, holdings=holdings)

    def plan(holdings: Holdings) -> ImportPlan:
        context["target"], planned = books.plan_new_book(new(holdings), quick=True)
        return planned

    def save(holdings: Holdings) -> HttpResponse:
        return _after_creating(request, books.create_book(new(holdings), quick=True), is_first)

    if form.is_valid():
        with errors_into(form):
            content = form.content()
            if content is None:
                return save(Holdings())
            return _preview(request, form, content, Target(plan, save, context))
    return render(request, "books/new.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def import_into(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    form = ImportForm(request.POST if request.method == "POST" else None, request.FILES or None)
    context = {"form": form, "book": book, "target": book}

    def wanted(holdings: Holdings) -> books.Import:
        given = form.cleaned_data
        return books.Import(
            book=book.name, holdings=holdings, account=given["account"], keep_others=given["keep_others"]
        )

    def save(holdings: Holdings) -> HttpResponse:
        imported = books.import_holdings(wanted(holdings), quick=True)
        changed = words.count(len(imported.difference.changes), "position")
        messages.success(
            request, "Nothing changed." if imported.difference.is_empty else f"Imported: {changed} changed."
        )
        return redirect("book", book.pk)

    if form.is_valid():
        with errors_into(form):
            if (content := form.content()) is None:
                raise InputError("Choose a file, or paste a table.")
            target = Target(lambda holdings: books.plan_holdings(wanted(holdings), quick=True), save, context)
            return _preview(request, form, content, target)
    return render(request, "books/import.html", context)


def _preview(request: HttpRequest, form: SourceForm, content: bytes, target: Target) -> HttpResponse:
    """Confirming saves only what was shown. With any correction since, the preview is shown again."""
    choices = given = _choices(request, reading := ReadingForm(request.POST))
    if "shown" not in request.POST:
        choices = recall(content, given)
        reading = ReadingForm(initial=choices.model_dump())
    is_remembered = choices != given
    shape = outline(content, choices)
    plan, question = None, ""
    with errors_into(form):
        try:
            plan = target.plan(read_holdings(content, choices))
        except UnreconciledError as error:
            question = str(error)
            plan = target.plan(read_holdings(content, choices.model_copy(update={"accept": True})))
        # A symbol found by its ISIN goes into its box, so that confirming does not depend on a second search.
        choices.symbols |= plan.resolved.found
        is_as_shown = request.POST.get("shown") == _mark(choices, form) and reading.is_valid()
        if "confirm" in request.POST and is_as_shown and not question:
            saved = target.save(read_holdings(content, choices))
            remember_layout(content, choices)
            return saved
    rows = _rows(plan, choices) if plan else []
    editable = {row["holding"].written for row in rows if row["editable"]}
    context = target.context | {
        "plan": plan,
        "rows": rows,
        "reading": reading,
        "outline": shape,
        "choices": choices,
        "meanings": LABELS.items(),
        "other_fixes": {
            written: symbol or "-" for written, symbol in choices.symbols.items() if written not in editable
        },
        "carried": base64.b64encode(content).decode(),
        "shown": _mark(choices, form),
        "corrected": "confirm" in request.POST and not form.errors and not question,
        "question": question,
        "is_remembered": is_remembered,
    }
    return render(request, "books/preview.html", context)


def _mark(choices: Choices, form: SourceForm) -> str:
    settings = [
        choices.model_dump(mode="json", exclude={"accept"}),
        *map(form.cleaned_data.get, ("keep_others", "account", "currency")),
    ]
    return sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()


def _choices(request: HttpRequest, reading: ReadingForm) -> Choices:
    def named(prefix: str) -> dict[str, str]:
        given = ((name, str(request.POST[name]).strip()) for name in sorted(request.POST) if name.startswith(prefix))
        return {name.removeprefix(prefix): value for name, value in given if value}

    reading.is_valid()
    given: dict[str, Any] = {name: value for name, value in reading.cleaned_data.items() if value}
    symbols = {written: "" if symbol == "-" else symbol for written, symbol in named("symbol:").items()}
    given["accept"] = "accept" in request.POST
    return Choices.model_validate(
        given | {"columns": named("column:"), "symbols": symbols, "sheet": request.POST.get("sheet", "")}
    )


def _rows(plan: ImportPlan, choices: Choices) -> list[dict[str, Any]]:
    resolved = plan.resolved
    usable = sorted(resolved.positions, key=lambda each: not each.needs)
    return [
        {
            "holding": holding,
            "instrument": resolved.instruments.get(holding.key),
            "editable": place < EDITABLE_ROWS,
            "typed": choices.symbols.get(holding.written, ""),
        }
        for place, holding in enumerate([*resolved.unresolved, *usable])
    ]


def _after_creating(request: HttpRequest, created: BookOut, is_first: bool) -> HttpResponse:
    book = Book.objects.get(name=created.name)
    frame_of(request).open(book)
    if not created.positions and not created.watchlist:
        messages.info(request, "The book is empty, so it has no brief yet. Add a position or a symbol to watch.")
    elif is_first:
        return redirect("setup_model")
    else:
        try:
            return redirect("writing", briefs.request_brief(briefs.BriefRequest(book=book.name)).id)
        except DeskError as error:
            messages.warning(request, f"The book was created, but its first brief was not started. {error}")
    return redirect("book", book.pk)
