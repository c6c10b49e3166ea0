from django.contrib import admin

from research.admin import ReadOnly
from research.feed.models import Copy, Item, Mention, MutedPublisher, NewsGap, StoryItem


@admin.register(Item)
class ItemAdmin(ReadOnly):
    list_display = ["title", "kind", "at", "publisher", "source", "importance", "suspicious"]
    list_filter = ["kind", "suspicious", "at"]
    search_fields = ["title", "publisher"]
    ordering = ["-at"]


@admin.register(Mention)
class MentionAdmin(ReadOnly):
    list_display = ["instrument", "item", "at", "relevance"]
    list_filter = ["at"]
    search_fields = ["=instrument__symbol", "item__title"]


@admin.register(StoryItem)
class StoryItemAdmin(ReadOnly):
    list_display = ["item", "story", "genre", "kind", "origin"]
    list_filter = ["genre", "kind"]
    search_fields = ["item__title", "=story"]


@admin.register(NewsGap)
class NewsGapAdmin(ReadOnly):
    list_display = ["instrument", "start", "end"]
    search_fields = ["=instrument__symbol"]


@admin.register(Copy)
class CopyAdmin(ReadOnly):
    list_display = ["item", "key"]
    search_fields = ["item__title"]


@admin.register(MutedPublisher)
class MutedPublisherAdmin(ReadOnly):
    """Muting also clears the feed, so it is done on the Sources page."""

    list_display = ["name"]
    search_fields = ["name"]
