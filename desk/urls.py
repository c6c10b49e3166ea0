from django.contrib import admin
from django.urls import include, path

from desk.api import rest
from desk.web import (
    accounts,
    analysts,
    books,
    briefs,
    calls,
    check,
    connections,
    consult,
    decisions,
    deep,
    delivery,
    documents,
    errors,
    feed,
    filings,
    handoff,
    health,
    home,
    progress,
    researcher,
    review,
    schedule,
    search,
    settings,
    setup,
    sources,
    symbols,
    theses,
    tokens,
    topics,
)

PAGES = (
    accounts, home, progress, health, tokens, setup, feed, calls, symbols, search, documents, filings, books, review,
    theses, briefs, sources, researcher, settings, connections, schedule, delivery, handoff, decisions, consult, check,
    analysts, deep, topics,
)  # fmt: skip

admin.autodiscover()
admin.site.site_header = admin.site.site_title = "Research Desk admin"
urlpatterns = [
    *(path("", include(each)) for each in PAGES),
    path("admin/", admin.site.urls),
    path("", include(rest)),
]
handler400 = errors.bad_request
handler500 = errors.server_error
