"""Settings › Delivery."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from desk.actions import delivery
from desk.delivery.models import USUAL_TOPICS, Destination, Message, Progress, Topic
from desk.jobs.leases import workers_are_alive
from desk.web.errors import errors_into
from desk.web.frame import page_of, require_staff


class DestinationForm(forms.Form):
    url = forms.CharField(
        label="Webhook or apprise URL",
        max_length=delivery.MAX_URL,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="A secret: it is kept beside your keys and never shown again.",
    )
    name = forms.CharField(required=False, max_length=80, help_text="Optional, such as “My phone”.")

    def __init__(self, data: Any, destination: Destination | None) -> None:
        super().__init__(data, initial={"name": destination.name if destination else ""})
        if destination:
            self.fields["url"].required = False
            self.fields["url"].help_text = "Leave it empty to keep the one that is stored."
        for topic in Topic:
            chosen = topic in (destination.topics if destination else USUAL_TOPICS)
            self.fields[topic] = forms.BooleanField(label=topic.label, required=False, initial=chosen)


@sensitive_post_parameters("url")
@require_http_methods(["GET", "HEAD", "POST"])
def settings_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    require_staff(request)
    editing = None if pk is None else get_object_or_404(Destination, pk=pk)
    form = DestinationForm(request.POST if request.method == "POST" else None, editing)
    if form.is_valid():
        typed = form.cleaned_data
        with errors_into(form):
            topics = [topic for topic in Topic if typed[topic]]
            change = delivery.DestinationChange(
                id=pk, url=typed["url"], name=typed["name"], topics=topics, desk_url=request.build_absolute_uri("/")
            )
            saved = delivery.save_destination(change)
            messages.success(request, f"“{saved.name}” is saved. Send a test to be sure that it works.")
            return redirect("delivery")
    context = {
        "form": form,
        "editing": editing,
        "destinations": delivery.list_destinations(),
        "page": page_of(request, Message.objects.select_related("destination").order_by("-pk"), 25),
        "workers_alive": workers_are_alive(),
    }
    return render(request, "delivery/settings.html", context)


def _told(request: HttpRequest, outcome: delivery.MessageOut) -> HttpResponse:
    if outcome.status == Progress.SENT:
        messages.success(request, f"Sent: {outcome.title}.")
    elif outcome.status == Progress.SENDING:
        messages.info(request, "It is being sent now.")
    else:
        messages.error(request, f"Not delivered. {outcome.error}")
    return redirect("delivery")


@require_POST
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    require_staff(request)
    return _told(request, delivery.send_test(pk))


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    require_staff(request)
    return _told(request, delivery.retry_message(pk))


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    require_staff(request)
    delivery.remove_destination(pk)
    messages.success(request, "The destination is removed, and its URL forgotten.")
    return redirect("delivery")


urlpatterns = [
    path("researcher/settings/delivery/", settings_page, name="delivery"),
    path("researcher/settings/delivery/<int:pk>/", settings_page, name="destination"),
    path("researcher/settings/delivery/<int:pk>/test/", send_test, name="test_destination"),
    path("researcher/settings/delivery/<int:pk>/remove/", remove, name="remove_destination"),
    path("researcher/settings/delivery/messages/<int:pk>/retry/", retry, name="retry_message"),
]
