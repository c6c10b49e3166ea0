from django.contrib import admin

from research.admin import Editable, ReadOnly
from research.market.models import Bar, CorporateAction, DeskState, Instrument, OwnFeed, Quote, SourceSwitch


@admin.register(DeskState)
class DeskStateAdmin(ReadOnly):
    list_display = ["__str__", "tape_folder", "market_time", "contact"]


@admin.register(Instrument)
class InstrumentAdmin(Editable):
    list_display = ["symbol", "name", "currency", "calendar_code", "cik"]
    list_filter = ["currency", "calendar_code"]
    search_fields = ["symbol", "name"]
    readonly_fields = [
        "symbol",
        "currency",
        "calendar_code",
        "learned_holidays",
    ]  # Stored closes and Calls rest on these.

    def has_add_permission(self, request: object) -> bool:
        return False


@admin.register(Bar)
class BarAdmin(ReadOnly):
    list_display = ["instrument", "day", "close", "volume", "source"]
    list_filter = ["day"]
    search_fields = ["=instrument__symbol"]


@admin.register(CorporateAction)
class CorporateActionAdmin(ReadOnly):
    list_display = ["instrument", "kind", "day", "ratio", "terms", "amount", "source"]
    list_filter = ["kind", "day"]
    search_fields = ["instrument__symbol"]


@admin.register(Quote)
class QuoteAdmin(ReadOnly):
    list_display = ["instrument", "at", "price", "previous_close", "source"]
    list_filter = ["source"]
    search_fields = ["instrument__symbol"]


@admin.register(SourceSwitch)
class SourceSwitchAdmin(Editable):
    list_display = ["source", "on"]
    list_filter = ["on"]
    search_fields = ["source"]


@admin.register(OwnFeed)
class OwnFeedAdmin(Editable):
    list_display = ["title", "url"]
    search_fields = ["title", "url"]
