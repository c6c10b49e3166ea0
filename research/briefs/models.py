from collections.abc import Iterable
from datetime import datetime

from django.db import models

from research.books.models import Book
from research.calls.models import BUILTIN, Call, author_label
from research.core import words
from research.core.citation import Citation
from research.feed.models import Item
from research.market.models import Instrument, amount_field
from research.reports.claims import Claim


class BriefKind(models.TextChoices):
    DAY_ONE = "day_one", "Day-one brief"
    REQUESTED = "requested", "Requested brief"
    FOCUSED = "focused", "Focused brief"
    MORNING = "morning", "Morning brief"
    MIDDAY = "midday", "Midday brief"


class BriefPart(models.TextChoices):
    WHAT_MOVED = "what_moved"
    WHY_IT_MATTERS = "why_it_matters"
    PIN_ANSWER = "pin_answer"


class Trigger(models.TextChoices):
    CLOSE_ABOVE = "close_above"
    CLOSE_BELOW = "close_below"
    MOVE_PCT = "move_pct", "Move in a day"
    FILING = "filing"
    EARNINGS = "earnings"


class Direction(models.TextChoices):
    LONG = "long"
    TRIM = "trim"
    EXIT = "exit"
    AVOID = "avoid"
    WATCH = "watch"


class Brief(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="briefs")
    kind = models.CharField(max_length=12, choices=BriefKind)
    as_of = models.DateTimeField()
    window_start = models.DateTimeField()
    model = models.CharField(max_length=200, help_text="builtin, or PROVIDER:NAME.")
    focus = models.TextField(blank=True)
    gaps = models.JSONField(default=list, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    calls = models.ManyToManyField(Call, related_name="briefs", blank=True)
    useful = models.BooleanField(null=True, blank=True, help_text="The reader's rating.")

    class Meta:
        indexes = [models.Index(fields=["book", "as_of"])]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}, {words.moment(self.as_of, year=True)}"

    @property
    def is_builtin(self) -> bool:
        return self.model == BUILTIN

    @property
    def writer(self) -> str:
        return author_label(self.model)


class BriefSource(models.Model):
    """A source as it read when the brief was published. An analyst's report or a filing's text is no feed item."""

    brief = models.ForeignKey(Brief, models.CASCADE, related_name="sources")
    number = models.PositiveSmallIntegerField()
    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="citations")
    title = models.CharField(max_length=300)
    summary = models.TextField(blank=True)
    url = models.TextField(blank=True)
    publisher = models.CharField(max_length=120, blank=True)
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["brief", "item"], name="one_citation_per_item")]

    def __str__(self) -> str:
        return self.title

    @property
    def source_id(self) -> int:
        """The feed item's id. Any other source is known by minus its number, which no item has."""
        return self.item_id or -self.number

    @property
    def citation(self) -> Citation:
        same = ("title", "summary", "url", "publisher", "published_at", "item_id")
        return Citation(key=str(self.source_id), **{name: getattr(self, name) for name in same})


class Pin(models.Model):
    """A question, or a feed item, that the next brief must answer."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="pins")
    question = models.TextField()
    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="pins")
    created_at = models.DateTimeField()
    passed_over = models.PositiveSmallIntegerField(default=0, help_text="By model briefs.")
    answered_at = models.DateTimeField(null=True, blank=True)
    expired_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"“{self.item.title}” {self.question}" if self.item else self.question


class CheckedText(models.Model):
    """Prose that has been through the citation and figure checks."""

    text = models.TextField()
    sources = models.JSONField(default=list, blank=True, help_text="Ids of the cited sources.")
    figures = models.JSONField(default=list, blank=True, help_text="Each figure, and what it was checked against.")
    details = models.JSONField(default=dict, blank=True, help_text="Its lead, chip, quotations and other marks.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.text[:80]

    def as_claim(self, sources: Iterable[BriefSource] = ()) -> Claim:
        cited = [source.citation for source in sources]
        symbols = getattr(self, "symbols", [])
        return Claim(text=self.text, symbols=symbols, sources=cited, figures=self.figures, **self.details)

    def marked(self) -> str:
        return self.as_claim().marked()


class Point(CheckedText):
    brief = models.ForeignKey(Brief, models.CASCADE, related_name="points")
    section = models.CharField(max_length=16, choices=BriefPart)
    symbols = models.JSONField(default=list, blank=True)
    pin = models.ForeignKey(Pin, models.RESTRICT, null=True, blank=True, related_name="answers")

    class Meta:
        ordering = ["pk"]


class Idea(CheckedText):
    """Its text is the reasoning."""

    brief = models.ForeignKey(Brief, models.CASCADE, related_name="ideas")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="ideas")
    direction = models.CharField(max_length=5, choices=Direction)
    conviction = models.FloatField()
    days = models.PositiveSmallIntegerField(help_text="Trading sessions.")
    invalidation = models.TextField()
    reverses = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="reversed_by")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_direction_display()} {self.instrument}"


class WatchItem(models.Model):
    brief = models.ForeignKey(Brief, models.CASCADE, related_name="watching")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="watch_items")
    trigger = models.CharField(max_length=12, choices=Trigger)
    level = amount_field(null=True, blank=True, help_text="A price in the brief's shares, or per cent for a move.")
    distance = models.FloatField(null=True, blank=True, help_text="Of a price level from the brief's last close.")
    unlocks = models.TextField()
    lapses_at = models.DateTimeField(db_index=True)
    fired_at = models.DateTimeField(null=True, blank=True, db_index=True)
    fired_by = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        if self.trigger in (Trigger.FILING, Trigger.EARNINGS):
            return f"{self.instrument} {'makes a filing' if self.trigger == Trigger.FILING else 'reports results'}"
        if self.trigger == Trigger.MOVE_PCT:
            return f"{self.instrument} moves {words.quantity(self.level)}% or more in a day"
        side = self.trigger.removeprefix("close_")
        return f"{self.instrument} closes {side} {words.price(self.level, self.instrument.currency)}"

    def state_at(self, now: datetime) -> str:
        if self.fired_at and self.fired_at <= now:
            return "fired"
        return "lapsed" if self.lapses_at <= now else "waiting"
