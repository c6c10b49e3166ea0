from django.contrib import admin

from research.admin import Editable
from research.decisions.models import Decision


@admin.register(Decision)
class DecisionAdmin(Editable):
    list_display = ["what", "book", "instrument", "made_at", "brief"]
    list_filter = ["book"]
    search_fields = ["what", "why", "instrument__symbol"]
    readonly_fields = [
        "book",
        "brief",
        "idea",
        "report_key",
        "report_title",
        "report_opening",
        "report_path",
        "made_at",
    ]

    def has_add_permission(self, request: object) -> bool:
        """What a decision rested on is checked when it is recorded, on the book's Decisions page."""
        return False
