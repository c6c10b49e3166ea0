"""The Sources page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from desk.actions import sources as actions
from desk.jobs.refresh import active_refresh
from desk.web.errors import errors_into
from desk.web.frame import back, require_staff
from research.books.kept import names_of
from research.books.models import Book
from research.core import words
from research.feed.models import Item, Kind
from research.market.clock import desk_state, market_now
from research.market.providers import all_vendors
from research.market.secrets import secret
from research.sources.hosts import is_offline
from research.sources.vendor import Vendor
from research.sync.coverage import coverage
from research.sync.kinds import NEWS_HISTORY


class ContactForm(forms.Form):
    email = forms.CharField(label="E-mail address", required=False, max_length=254, widget=forms.EmailInput)


class FeedForm(forms.Form):
    url = forms.CharField(label="Address of an RSS or Atom feed", max_length=1000)
    title = forms.CharField(label="Name (optional)", required=False, max_length=100)


class MuteForm(forms.Form):
    publisher = forms.CharField(
        label="Publisher or site", max_length=1000, widget=forms.TextInput({"list": "publishers"})
    )


class KeysForm(forms.Form):
    """A key is never shown again, not even after an error."""

    def __init__(self, vendor: Vendor, data: Any = None) -> None:
        super().__init__(data)
        self.vendor, self.is_saved = vendor, any(secret(key.name) for key in vendor.keys)
        for key in vendor.keys:
            widget = forms.PasswordInput({"autocomplete": "off"})
            self.fields[key.name] = forms.CharField(label=f"{vendor.label} {key.label}", max_length=200, widget=widget)


def _page(request: HttpRequest, keys: KeysForm | None = None, **typed: forms.Form) -> HttpResponse:
    now = market_now()
    recent = Item.objects.filter(kind=Kind.HEADLINE, at__range=(now - NEWS_HISTORY, now)).exclude(publisher="")
    busiest = recent.values("publisher").annotate(stories=Count("pk")).order_by("-stories", "publisher")[:40]
    books = list(Book.objects.all())
    context = {
        "coverage": coverage(list({each for book in books for each in names_of(book, now)})),
        "sources": actions.list_sources(),
        "fetched_as_of": now,
        "is_tape": bool(desk_state().tape_folder),
        "is_offline": is_offline(),
        "has_books": bool(books),
        "refresh": active_refresh(),
        "contact": actions.contact(),
        "muted": actions.muted_publishers(),
        "publishers": [each["publisher"] for each in busiest],
        "contact_form": ContactForm(initial={"email": actions.contact()}),
        "feed_form": FeedForm(),
        "mute_form": MuteForm(),
        "key_forms": [
            keys if keys and keys.vendor.name == each.name else KeysForm(each) for each in all_vendors() if each.keys
        ],
    }
    return render(request, "sources/page.html", context | typed)


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("sources")


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
def refresh(request: HttpRequest) -> HttpResponse:
    actions.start_refresh()
    return redirect("sources")


@require_POST
def switch(request: HttpRequest, source: str) -> HttpResponse:
    require_staff(request)
    change = actions.Switch.model_validate({"source": source, "on": request.POST.get("on")})
    return _done(request, f"{actions.switch_source(change)} is {'on' if change.on else 'off'}.")


@require_POST
def contact(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    if (form := ContactForm(request.POST)).is_valid():
        with errors_into(form):
            actions.set_contact(email := form.cleaned_data["email"])
            return _done(request, "The contact address is saved." if email else "The saved address is forgotten.")
    return _page(request, contact_form=form)


@require_POST
def keys(request: HttpRequest, source: str) -> HttpResponse:
    require_staff(request)
    if not (vendor := next((each for each in all_vendors() if each.name == source and each.keys), None)):
        raise Http404
    if "forget" in request.POST:
        actions.set_keys(actions.Keys(source=source, values={}))
        return _done(request, f"The saved key for {vendor.label} is forgotten.")
    if (form := KeysForm(vendor, request.POST)).is_valid():
        with errors_into(form):
            actions.set_keys(actions.Keys(source=source, values=form.cleaned_data))
            return _done(request, f"The key for {vendor.label} is saved. The command “desk doctor” tests it.")
    return _page(request, keys=form)


@require_POST
def add_feed(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    if (form := FeedForm(request.POST)).is_valid():
        with errors_into(form):
            added = actions.add_feed(actions.NewFeed(**form.cleaned_data))
            return _done(request, f"{added.label} is added. Its stories arrive with the next refresh.")
    return _page(request, feed_form=form)


@require_POST
def remove_feed(request: HttpRequest, source: str) -> HttpResponse:
    require_staff(request)
    actions.remove_feed(source)
    return _done(request, "The feed is removed. Its stories stay.")


@require_POST
def mute(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    if (form := MuteForm(request.POST)).is_valid():
        with errors_into(form):
            gone = actions.mute_publisher(form.cleaned_data["publisher"])
            messages.success(request, f"Muted. {words.count(gone, 'story', 'stories')} left the feed.")
            return back(request, "sources") if request.POST.get("next") else redirect("sources")
    return _page(request, mute_form=form)


@require_POST
def unmute(request: HttpRequest) -> HttpResponse:
    require_staff(request)
    actions.unmute_publisher(request.POST.get("publisher", ""))
    return _done(request, "Unmuted. Its stories return with the next refresh.")


urlpatterns = [
    path("sources/", page, name="sources"),
    path("sources/refresh/", refresh, name="refresh_sources"),
    path("sources/contact/", contact, name="source_contact"),
    path("sources/feeds/", add_feed, name="add_feed"),
    path("sources/mute/", mute, name="mute_publisher"),
    path("sources/unmute/", unmute, name="unmute_publisher"),
    path("sources/<slug:source>/switch/", switch, name="switch_source"),
    path("sources/<slug:source>/keys/", keys, name="source_keys"),
    path("sources/<slug:source>/remove/", remove_feed, name="remove_feed"),
]
