from django.contrib import admin

from research.admin import Editable, ReadOnly
from research.companies import models

_COMPANY = ("instrument__symbol", "instrument__name")


@admin.register(models.Profile)
class ProfileAdmin(Editable):
    list_display = ["instrument", "sector", "industry", "headquarters", "founded", "source", "fetched_at"]
    list_filter = ["sector", "source"]
    search_fields = [*_COMPANY, "industry"]


@admin.register(models.SectorCorrection)
class SectorCorrectionAdmin(Editable):
    list_display = ["instrument", "sector", "industry"]
    list_filter = ["sector"]
    search_fields = [*_COMPANY, "industry"]


@admin.register(models.Filing)
class FilingAdmin(ReadOnly):
    list_display = ["instrument", "form", "filed_on", "period", "items", "description"]
    list_filter = ["form"]
    search_fields = [*_COMPANY, "accession"]


@admin.register(models.FiledFigure)
class FiledFigureAdmin(ReadOnly):
    list_display = ["instrument", "tag", "start", "end", "value", "unit", "form", "known_at"]
    list_filter = ["form", "fiscal_period"]
    search_fields = [*_COMPANY, "tag", "accession"]


@admin.register(models.EarningsDate)
class EarningsDateAdmin(Editable):
    list_display = ["instrument", "day", "at", "estimated", "eps_estimate"]
    list_filter = ["estimated"]
    search_fields = _COMPANY


@admin.register(models.DirectoryEntry)
class DirectoryEntryAdmin(ReadOnly):
    list_display = ["symbol", "name", "cik", "fetched_at"]
    list_filter = ["currency"]
    search_fields = ["symbol", "name"]
