from django.contrib import admin

from research.admin import Editable
from researchers.consult.models import Conversation, Exchange


@admin.register(Conversation)
class ConversationAdmin(Editable):
    list_display = ["title", "author", "book", "started_at", "updated_at", "in_terminal"]
    list_filter = ["in_terminal", "book"]
    search_fields = ["title"]


@admin.register(Exchange)
class ExchangeAdmin(Editable):
    list_display = ["message", "conversation", "asked_at", "agents", "cause"]
    list_filter = ["cause"]
    search_fields = ["message", "question"]
    readonly_fields = ["answer", "run"]  # An answer has passed its checks, so it is not edited afterwards.
