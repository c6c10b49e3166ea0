"""Read only: every version is kept, so a thesis is changed on its own page."""

from django.contrib import admin

from research.admin import ReadOnly
from research.theses.models import Finding, ListedTest, Ruling, Thesis, ThesisTest


@admin.register(Thesis)
class ThesisAdmin(ReadOnly):
    list_display = ["instrument", "book", "why", "set_at"]
    list_filter = ["book"]
    search_fields = ["why", "instrument__symbol"]


@admin.register(ThesisTest)
class ThesisTestAdmin(ReadOnly):
    list_display = ["text", "instrument", "book", "written_at"]
    list_filter = ["book"]
    search_fields = ["text", "instrument__symbol"]


@admin.register(Finding)
class FindingAdmin(ReadOnly):
    list_display = ["test", "status", "at", "since"]
    list_filter = ["status"]


@admin.register(Ruling)
class RulingAdmin(ReadOnly):
    list_display = ["test", "is_broken", "by", "at"]


@admin.register(ListedTest)
class ListedTestAdmin(ReadOnly):
    list_display = ["test", "thesis"]
    list_select_related = ["test", "thesis__instrument", "thesis__book"]
