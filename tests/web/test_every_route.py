"""What holds for every route, found from the URL table and by following every link on the sample desk."""

import gzip
import re
from html import unescape

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, get_resolver, resolve, reverse

from desk.delivery.models import Destination
from desk.jobs.queue import open_job
from desk.sample.seed import seed_sample
from desk.sample.tape import write_tape
from research.analysts.models import Analyst, Report
from research.companies.models import Filing
from research.core import clock
from research.decisions.models import Decision
from research.documents.models import Document
from research.market.clock import market_now, settle_mode
from research.notes.models import Note
from researchers.consult.models import Conversation
from researchers.deep.models import Study
from researchers.engine.models import Connection, Run
from tests.support.desks import make_book

OPEN = {"/accounts/login/", "/accounts/sample/", "/accounts/setup/x/", "/admin/login/", "/healthz"}
OF_THE_OPEN_BOOK = {"desk", "symbol", "review", "research", "briefs", "feed", "calendar", "calls", "pins", "consult"}
PARAMETER = re.compile(r"\(\?P<\w+>[^)]*\)|<[^>]+>")
WEIGHT_LIMIT = 150_000


def every_route(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern).strip("^$")
        if isinstance(each, URLPattern):
            yield route
        else:
            yield from every_route(each.url_patterns, route)


def filled(route, values=()):
    """Its parameters take these values in turn, and after them any value of their type."""
    given = iter(values)
    return PARAMETER.sub(lambda place: str(next(given, 1 if "<int:" in place[0] else "x")), route)


def every_path():
    return map(filled, every_route())


def things_that_exist():
    """By how a route begins, the values that make it name something on the sample desk."""
    now, run = clock.wall_now(), Run.objects.filter(kind="brief").last()
    return {
        "/analysts/by/": [Analyst.objects.first().author_id],
        "/analysts/reports/": [Report.objects.known(market_now()).first().pk],
        "/books/<int:book_id>/theses/": [run.book_id, "ZORBT"],
        "/books/": [run.book_id],
        "/consult/": [Conversation.objects.first().pk],
        "/decisions/": [Decision.objects.first().pk],
        "/deep/": [Study.objects.first().pk],
        "/documents/": [Document.objects.first().pk],
        "/filings/": [Filing.objects.filter(form__in=("10-K", "10-Q")).earliest("accepted_at").pk],
        "/next-session/": [open_job("next_session").pk],
        "/research/briefs/": [run.brief_id],
        "/research/writing/": [run.pk],
        "/researcher/runs/": [run.pk],
        "/researcher/settings/connections/": [Connection.objects.create(provider="openai", name="any").pk],
        "/researcher/settings/delivery/": [Destination.objects.create(listening_since=now, triggers_since=now).pk],
        "/review/": ["holdings"],
        "/symbols/": ["ZORBT"],
        "/topics/notes/": [Note.objects.exclude(kind="study").first().pk],
        "/work/": ["run", run.pk],
    }


def test_nothing_answers_without_credentials(tape, client):
    paths = set(every_path()) - OPEN
    assert len(paths) > 200
    for path in paths:
        for response in (client.get(path), client.post(path)):
            turned_away = response.status_code == 302 and "/login/" in response.url
            assert turned_away or response.status_code == 401, path


def test_settings_and_admin_are_for_staff(book, client):
    client.force_login(User.objects.create_user("reader"), "django.contrib.auth.backends.ModelBackend")
    assert client.get("/").status_code == 200
    for path in (path for path in every_path() if path.startswith("/researcher/settings/")):
        assert client.post(path).status_code in (403, 405), path
        assert client.get(path).status_code in (403, 405), path
    assert client.get("/admin/").status_code == 302


def test_the_sample_desk_has_sound_light_pages_that_write_nothing(db, tmp_path, client):
    write_tape(tmp_path / "tape")
    settle_mode(tmp_path / "tape")
    seed_sample(print)
    make_book("Zeta")  # With two, every link to a page of a book must name it.
    client.post("/accounts/sample/")
    assets = sum(
        len(gzip.compress(b"".join(client.get(path))))
        for path in re.findall(r'"(/static/[^"]+)"', client.get("/").text)
    )

    waiting, seen, bookless = ["/", "/search/?q=zorbit"], set(), set()
    while waiting:
        path = waiting.pop()
        kind = (resolve(path.partition("?")[0]).route, *sorted(re.findall(r"[?&](\w+)=", path)))
        if kind in seen or path.startswith(("/admin/", "/static/")):
            continue
        seen.add(kind)
        with CaptureQueriesContext(connection) as queries:
            response = client.get(path)
        assert response.status_code in (200, 302), path
        assert [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))] == [], (
            path
        )
        if "text/html" in response["Content-Type"]:
            assert "default-src" in response["Content-Security-Policy"], path
            assert len(gzip.compress(response.content)) + assets < WEIGHT_LIMIT, path
            links = list(map(unescape, re.findall(r'<a [^>]*href="([/?][^"#]*)', response.text)))
            bookless |= {(kind[0], link) for link in links if link[0] == "/" and lacks_its_book(link)}
            waiting += [link if link[0] == "/" else path.partition("?")[0] + link for link in links]
    assert len(seen) > 40
    assert bookless == set()

    # Every route, whether or not a link leads to it.
    things, failing = things_that_exist(), {}
    # The owner's link is used up.
    for route in (route for route in every_route() if not route.startswith(("/admin/", "/accounts/setup/"))):
        path = filled(route, next((values for start, values in things.items() if route.startswith(start)), ()))
        with CaptureQueriesContext(connection) as queries:
            status = client.get(path).status_code
        if status not in (200, 302, 401, 405) and path != "/healthz":
            failing[path] = status
        assert not any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries), path
    assert failing == {}
    check_admin(client)


def lacks_its_book(link):
    return resolve(link.partition("?")[0]).url_name in OF_THE_OPEN_BOOK and "book=" not in link


def check_admin(client):
    admin.autodiscover()
    ours = [
        model for model in apps.get_models() if model.__module__.split(".")[0] in ("desk", "research", "researchers")
    ]
    assert [model for model in ours if not admin.site.is_registered(model)] == []
    for model in ours:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert client.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200, model
        for row in model.objects.all()[:1]:
            page = client.get(reverse(f"{name}_change", args=[row.pk]))
            assert page.status_code == 200, model
            assert page.text.count("<option") < 40, model
    for name in ("calls_call", "engine_turn", "engine_limits", "engine_run"):
        assert client.post(reverse(f"admin:{name}_change", args=[1])).status_code == 403


@pytest.mark.parametrize(
    "path",
    ["/research/briefs/99999999999999999999/", "/symbols/%3Cb%3E/", "/search/?q=%00%22%25", "/?book=%C2%B2&page=x"],
)
def test_a_mistyped_address_is_no_server_error(book, admin_client, path):
    assert admin_client.get(path).status_code in (200, 400, 404)
