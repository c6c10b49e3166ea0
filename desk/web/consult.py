"""Consult: the chat page, and the upload of transcripts."""

from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST

from desk.actions import consult, pins
from desk.actions.transcripts import NewTranscript, upload_transcript
from desk.web.errors import errors_into
from desk.web.frame import back, frame_of, page_of, user_of
from research.companies.names import display_name
from research.core.errors import InputError
from research.documents.library import documents_known
from research.documents.models import DocumentKind
from research.documents.reading.transcripts import MAX_BYTES
from researchers.consult.agents import Cause
from researchers.consult.models import Conversation, Exchange
from researchers.consult.shapes import Answer
from researchers.engine.models import Run, State

_EXAMPLES = (
    "How am I doing against the S&P this year?",
    "What is my biggest risk?",
    "What happens to my book if the Nasdaq falls 10%?",
    "Is {} expensive?",
    "Summarize the last earnings call of {}",
    "Show revenue and margins by quarter for {}",
    "Why did {} move this week?",
    "Any news on {} this week?",
    "What risk factors does {} list in its 10-K?",
)


class QuestionForm(forms.Form):
    # The action checks the length, so that every door gives the same message.
    question = forms.CharField(required=False, widget=forms.TextInput({"autocomplete": "off"}))


class TranscriptForm(forms.Form):
    symbol = forms.CharField(max_length=40, help_text="Such as IBM or TCS.NS.")
    fiscal_year = forms.IntegerField(min_value=1990, max_value=2100)
    quarter = forms.TypedChoiceField(choices=[(n, f"Q{n}") for n in range(1, 5)], coerce=int)
    held_on = forms.DateField(label="Held on (optional)", required=False, widget=forms.DateInput({"type": "date"}))
    file = forms.FileField(required=False, help_text="Plain text, CSV, xlsx or Alpha Vantage's JSON, up to 2 MB.")
    text = forms.CharField(label="Or paste it", required=False, widget=forms.Textarea({"rows": 8}))
    replace = forms.BooleanField(label="Replace a stored call of that quarter", required=False)


@dataclass(frozen=True)
class Shown:
    exchange: Exchange
    answer: Answer | None
    unfinished: Run | None

    @property
    def anchor(self) -> str:
        return f"source-{self.exchange.pk}-"

    @property
    def can_go_further(self) -> bool:
        return bool(self.answer) or self.exchange.cause in (Cause.WHICH_BOOK, Cause.OPINION)


def _thread(request: HttpRequest, conversation: Conversation) -> list[Shown]:
    exchanges = conversation.exchanges.filter(asked_at__lte=frame_of(request).now)
    runs = Run.objects.with_totals().filter(exchange__conversation=conversation).exclude(status=State.DONE).in_bulk()
    return [
        Shown(each, Answer.model_validate(each.answer) if each.answer else None, runs.get(each.run_id))
        for each in exchanges
    ]


def _examples(request: HttpRequest) -> list[str]:
    book = frame_of(request).book
    names = [display_name(each) for each in book.instruments() if each.is_company] if book else []
    return [text.format((names or ["Apple"])[place % max(1, len(names))]) for place, text in enumerate(_EXAMPLES)]


@require_http_methods(["GET", "HEAD", "POST"])
def chat(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    reader, frame = user_of(request), frame_of(request)
    conversation = consult.find_conversation(pk, reader) if pk else None
    book = frame.open(conversation.book) if conversation and conversation.book else frame.book
    form = QuestionForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        with errors_into(form):
            name = book.name if book and not (conversation and conversation.book) else None
            out = consult.request_answer(consult.QuestionIn(**form.cleaned_data, book=name, conversation=pk), reader)
            return redirect(f"{reverse('conversation', args=[out.conversation])}#exchange-{out.id}")
    context = {
        "form": form,
        "conversation": conversation,
        "page": page_of(request, consult.known_conversations(reader), 15),
    }
    if conversation:
        return render(request, "consult/conversation.html", context | {"thread": _thread(request, conversation)})
    form.fields["question"].widget.attrs["autofocus"] = True
    return render(request, "consult/start.html", context | {"examples": _examples(request)})


@require_POST
def again(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(
        "conversation", consult.answer_again(pk, user_of(request), builtin="builtin" in request.POST).conversation
    )


@require_POST
def pin(request: HttpRequest, pk: int) -> HttpResponse:
    if not (book := frame_of(request).book):
        raise InputError("A pin belongs to a book. Create one first.")
    pins.pin(pins.NewPin(book=book.name, question=consult.show_answer(pk, user_of(request)).question))
    messages.success(request, f"Pinned. The next brief on {book} will answer it.")
    return back(request, "consult")


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    consult.delete_conversation(pk, user_of(request))
    messages.success(request, "The conversation is deleted.")
    return redirect("consult")


@require_http_methods(["GET", "HEAD", "POST"])
def transcripts(request: HttpRequest) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = TranscriptForm(posted, request.FILES or None, initial=request.GET.dict())
    if form.is_valid():
        with errors_into(form):
            given = form.cleaned_data
            content = given["file"].read(MAX_BYTES + 1) if given["file"] else given["text"]
            messages.success(request, upload_transcript(NewTranscript.model_validate(given), content).summary)
            return redirect("transcripts")
    known = documents_known(frame_of(request).now).filter(kind=DocumentKind.CALL)
    page = page_of(request, known.order_by("instrument__symbol", "-fiscal_year", "-quarter"), 25)
    return render(request, "consult/transcripts.html", {"form": form, "page": page})


urlpatterns = [
    path("consult/", chat, name="consult"),
    path("consult/<int:pk>/", chat, name="conversation"),
    path("consult/<int:pk>/delete/", delete, name="delete_conversation"),
    path("consult/questions/<int:pk>/again/", again, name="answer_again"),
    path("consult/questions/<int:pk>/pin/", pin, name="pin_question"),
    path("consult/transcripts/", transcripts, name="transcripts"),
]
