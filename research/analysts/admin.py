from django.contrib import admin

from research.admin import ReadOnly
from research.analysts.models import Analyst, Board, Byline, Report, SpareReport, Standing


@admin.register(Analyst)
class AnalystAdmin(ReadOnly):
    list_display = ["name", "author_id", "is_firm"]
    list_filter = ["is_firm"]
    search_fields = ["name", "author_id"]


@admin.register(Report)
class ReportAdmin(ReadOnly):
    list_display = ["day", "symbol", "firm", "rating", "target", "source"]
    list_filter = ["grade", "action", "source"]
    search_fields = ["=symbol", "=code", "firm", "title"]


@admin.register(SpareReport)
class SpareReportAdmin(ReadOnly):
    list_display = ["day", "code", "file_name"]
    search_fields = ["=code", "file_name"]


@admin.register(Byline)
class BylineAdmin(ReadOnly):
    list_display = ["analyst", "report", "counted"]
    list_filter = ["counted"]
    search_fields = ["analyst__name", "=report__symbol"]


@admin.register(Standing)
class StandingAdmin(ReadOnly):
    list_display = ["analyst", "firm", "report_count", "stock_count", "win_3m", "valid_3m"]
    list_filter = ["analyst__is_firm"]
    search_fields = ["analyst__name", "firm"]


@admin.register(Board)
class BoardAdmin(ReadOnly):
    list_display = ["__str__", "synced_at", "stamp"]
