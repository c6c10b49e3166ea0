from datetime import date, datetime
from decimal import Decimal

from django.db import models

from research.books.models import Book
from research.core import words
from research.feed.models import Item
from research.market.models import Instrument, amount_field

USER, BUILTIN = "user", "builtin"
MAX_DAYS = 252


class Status(models.TextChoices):
    OPEN = "open"
    HIT = "hit"
    MISS = "miss"
    VOID = "void"


class Exclusion(models.TextChoices):
    REPEAT = "repeat", "a repeat of a Call not yet due"
    AFTER_RESULTS = "after_results", "made after results, before any price had reacted"
    FOREGONE = "foregone", "over 99% likely by chance when it was made"


def author_label(author: str) -> str:
    return {USER: "You", BUILTIN: "Built-in"}.get(author, author.partition(":")[2] or author)


class Call(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="calls")
    author = models.CharField(max_length=200, help_text="user, builtin, or the model as PROVIDER:NAME.")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="calls")
    direction = models.CharField(max_length=5, choices=[("above", "above"), ("below", "below")])
    level = amount_field(help_text="As stated, in the shares of the day it was made.")
    when = models.CharField(max_length=6, choices=[("within", "within"), ("at", "at")])
    days = models.PositiveSmallIntegerField(help_text="Trading sessions.")
    probability = models.FloatField(null=True, blank=True)
    chance = models.FloatField()
    reference_price = amount_field()
    source = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="calls")
    made_at = models.DateTimeField()
    new_shares_at = models.DateTimeField(
        null=True, blank=True, help_text="The open of a coming split, if the level was stated in its new shares."
    )
    due = models.DateField()
    due_at = models.DateTimeField()
    excluded = models.CharField(max_length=16, choices=Exclusion, blank=True)

    status = models.CharField(max_length=4, choices=Status, default=Status.OPEN, db_index=True)
    settled_at = models.DateTimeField(null=True, blank=True, help_text="The market time that decided it.")
    settled_close = amount_field(null=True, blank=True, help_text="In the same shares as the level.")

    class Meta:
        indexes = [
            models.Index(fields=["book", "made_at"]),
            models.Index(fields=["book", "settled_at"], name="calls_by_settling"),
        ]
        constraints = [
            models.CheckConstraint(condition=models.Q(days__range=(1, MAX_DAYS)), name="call_horizon_in_range"),
            models.CheckConstraint(condition=models.Q(level__gt=0), name="call_level_is_positive"),
        ]

    def __str__(self) -> str:
        level = words.price(self.level, self.instrument.currency)
        return f"{self.instrument} {self.direction} {level} {self.when} {words.count(self.days, 'day')}"

    @property
    def shares_at(self) -> datetime:
        """The instant whose shares the level, the reference price and the settling close are in."""
        return self.new_shares_at or self.made_at

    @property
    def settled_on(self) -> date | None:
        return self.settled_at and self.instrument.calendar.last_completed(self.settled_at)

    def is_met_by(self, price: Decimal) -> bool:
        return bool(price > self.level if self.direction == "above" else price < self.level)

    def status_at(self, now: datetime) -> str:
        """A tape's clock can go back to before the Call was decided."""
        return self.status if self.settled_at and self.settled_at <= now else Status.OPEN

    def counted_at(self, now: datetime) -> bool:
        """An early hit waits for its due date, or the record would show hits before their misses."""
        return not self.excluded and self.due_at <= now and self.status_at(now) in (Status.HIT, Status.MISS)
