"""All read-only: these rows are the ledger and the limits, which change only through Settings."""

from django.contrib import admin

from research.admin import ReadOnly
from researchers.engine.models import ChosenModel, Connection, Limits, Run, SettingChange, ToolUse, Turn


@admin.register(Run)
class RunAdmin(ReadOnly):
    list_display = ["__str__", "status", "model", "book", "created_at", "error"]
    list_filter = ["status", "kind", "created_at"]
    search_fields = ["key", "model", "error", "book__name"]


@admin.register(Turn)
class TurnAdmin(ReadOnly):
    list_display = ["pk", "run", "task", "day", "input_tokens", "cached_tokens", "output_tokens", "cost_usd", "error"]
    list_filter = ["day", "run__kind"]
    search_fields = ["run__model", "task", "error"]
    ordering = ["-pk"]


@admin.register(ToolUse)
class ToolUseAdmin(ReadOnly):
    list_display = ["name", "turn"]
    list_filter = ["turn__day"]
    list_select_related = ["turn__run"]
    search_fields = ["name", "arguments"]
    ordering = ["-pk"]


@admin.register(Limits)
class LimitsAdmin(ReadOnly):
    list_display = ["__str__", "daily_budget_usd", "run_cap_usd", "turn_cap"]


@admin.register(ChosenModel)
class ChosenModelAdmin(ReadOnly):
    list_display = ["__str__"]


@admin.register(Connection)
class ConnectionAdmin(ReadOnly):
    list_display = ["provider", "name", "url", "effort", "context_tokens"]


@admin.register(SettingChange)
class SettingChangeAdmin(ReadOnly):
    list_display = ["at", "username", "what", "proof", "refused"]
    list_filter = ["refused", "at"]
    search_fields = ["username", "what"]
