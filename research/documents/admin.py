from django.contrib import admin

from research.admin import ReadOnly
from research.documents import models


@admin.register(models.Document)
class DocumentAdmin(ReadOnly):
    list_display = ["instrument", "title", "kind", "pages", "known_at"]
    list_filter = ["kind"]
    search_fields = ["instrument__symbol", "title"]


@admin.register(models.Passage)
class PassageAdmin(ReadOnly):
    list_display = ["document", "number", "page", "section", "speaker"]
    list_select_related = ["document__instrument"]
    search_fields = ["document__instrument__symbol", "section", "speaker"]


@admin.register(models.ResultsCard, models.Extract)
class ReadFromFilingAdmin(ReadOnly):
    list_display = ["filing", "version"]
    list_select_related = ["filing__instrument"]
    search_fields = ["filing__instrument__symbol"]
