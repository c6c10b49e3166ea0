"""One search over symbols, documents, briefs and the feed."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from desk.web.document_text import marked_hits
from desk.web.feed import feed_rows
from desk.web.frame import frame_of
from research.briefs.search import search_briefs
from research.companies.names import known_names
from research.core.symbols import normalise_or_none
from research.core.text import one_line
from research.documents import search as passages
from research.documents.library import documents_known
from research.feed.browse import browse
from research.market.models import Instrument
from research.notes import search as notes

SHOWN = 12


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    now, query = frame_of(request).now, one_line(request.GET.get("q", ""), 200)
    if not query:
        return render(request, "search.html")
    nicknamed = known_names().symbols_in(query, typed=True)
    named = (
        Q(symbol__in=[normalise_or_none(query), *nicknamed]) | Q(symbol__istartswith=query) | Q(name__icontains=query)
    )
    context = {
        "search_query": query,
        "book": frame_of(request).book,
        "symbols": Instrument.objects.filter(named)[:SHOWN],
        "hits": marked_hits(passages.search(query, documents_known(now)), query),
        "notes": notes.search(query, now, 5),
        "passages": search_briefs(query, now, SHOWN),
    }
    found = browse(now, query=query)
    return render(request, "search.html", context | feed_rows(request, found, list(found[:SHOWN])))


urlpatterns = [path("search/", search, name="search")]
