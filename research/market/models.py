from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django.db import models

from research.core.calendar import Calendar, calendar_for
from research.core.clock import CHICAGO
from research.core.symbols import TEN_YEAR, TWO_YEAR, VOLATILITY
from research.sources.records import Listing

FROM_A_HEADLINE = "headline"  # The source of a dividend that no vendor lists.


def amount_field(**options: Any) -> "models.DecimalField[Any, Any]":
    """A price, a quantity or a sum of money."""
    return models.DecimalField(max_digits=26, decimal_places=8, **options)


class DeskState(models.Model):
    """The one row that says whether this data folder is live or tape, and holds its clock and time zone."""

    tape_folder = models.TextField(blank=True)
    market_time = models.DateTimeField(null=True, blank=True)
    zone = models.CharField(max_length=64, default=CHICAGO.key, help_text="Of every page and message.")
    is_sample = models.BooleanField(default=False)
    contact = models.EmailField(blank=True, help_text="Sent to the SEC and the BLS, which ask who is calling.")

    def __str__(self) -> str:
        return "Tape desk" if self.tape_folder else "Live desk"


class SourceSwitch(models.Model):
    """A source with no row here is on."""

    source = models.CharField(max_length=40, unique=True)
    on = models.BooleanField()

    class Meta:
        verbose_name_plural = "source switches"

    def __str__(self) -> str:
        return self.source


class OwnFeed(models.Model):
    """An RSS or Atom feed that a user added."""

    url = models.URLField(max_length=1000, unique=True)
    title = models.CharField(max_length=100)

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def source_name(self) -> str:
        return f"feed-{self.pk}"


class Instrument(models.Model):
    symbol = models.CharField(max_length=24, unique=True)
    name = models.CharField(max_length=200, blank=True)
    currency = models.CharField(max_length=3)
    calendar_code = models.CharField(max_length=8)
    cik = models.PositiveIntegerField(null=True, blank=True)
    learned_holidays = models.TextField(
        blank=True, help_text="Days that its calendar has as sessions, and on which nothing traded."
    )

    class Meta:
        ordering = ["symbol"]

    def __str__(self) -> str:
        return self.symbol

    @property
    def calendar(self) -> Calendar:
        published = calendar_for(self.calendar_code)
        return published.without(self.holidays) if self.learned_holidays else published

    @property
    def holidays(self) -> tuple[date, ...]:
        return tuple(map(date.fromisoformat, self.learned_holidays.split()))

    @property
    def listing(self) -> Listing:
        return Listing(self.symbol, self.name, self.currency, self.cik)

    @property
    def is_company(self) -> bool:
        """False for an index, a rate, a future or a coin, which file nothing and report no earnings."""
        is_gauge = self.symbol in (VOLATILITY, TEN_YEAR, TWO_YEAR) or self.symbol.startswith("^")
        return not is_gauge and "=" not in self.symbol and self.calendar_code != "24/7"


class Bar(models.Model):
    """A finished session as traded that day, so that no later split changes a stored row."""

    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="bars", db_index=False)
    day: "models.DateField[date, date]" = models.DateField()
    open = amount_field(null=True, blank=True)
    high = amount_field(null=True, blank=True)
    low = amount_field(null=True, blank=True)
    close: "models.DecimalField[Decimal, Decimal]" = amount_field()
    volume = models.BigIntegerField(null=True, blank=True)
    source = models.CharField(max_length=40)

    class Meta:
        # The Regime strip averages every holding's closes from this index alone.
        indexes = [models.Index(fields=["instrument", "day", "close"], name="closes_by_day")]
        constraints = [
            models.UniqueConstraint(fields=["instrument", "day"], name="one_bar_a_day"),
            models.CheckConstraint(condition=models.Q(close__gt=0), name="close_is_positive"),
        ]

    def __str__(self) -> str:
        return f"{self.instrument} {self.day}"


class ActionKind(models.TextChoices):
    SPLIT = "split"
    FACTOR = "factor", "Price factor"
    DIVIDEND = "dividend"
    SYMBOL_CHANGE = "symbol_change", "Symbol change"


class CorporateAction(models.Model):
    """Something that a company did to its shares. Each field that its kind has no use for changes nothing."""

    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="actions")
    kind = models.CharField(max_length=16, choices=ActionKind, default=ActionKind.SPLIT)
    day = models.DateField(help_text="The first session on the new terms.")
    effective_at: "models.DateTimeField[datetime, datetime]" = models.DateTimeField()
    announced_at = models.DateTimeField(null=True, blank=True, help_text="Where it was known ahead.")
    expected = models.BooleanField(default=False, help_text="Announced, and not yet listed with the prices.")
    ratio = models.DecimalField(
        max_digits=22, decimal_places=14, default=Decimal(1), help_text="Earlier prices are divided by this."
    )
    new_shares = models.PositiveIntegerField(default=1)
    old_shares = models.PositiveIntegerField(default=1)
    by_owner = models.BooleanField(default=False, help_text="The owner set the shares.")
    amount = amount_field(null=True, blank=True, help_text="Cash for each share of that day, in the price's currency.")
    old_symbol = models.CharField(max_length=24, blank=True)
    new_symbol = models.CharField(max_length=24, blank=True)
    source = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["day", "pk"]
        constraints = [models.UniqueConstraint(fields=["instrument", "day", "kind"], name="one_such_action_a_day")]

    def __str__(self) -> str:
        return f"{self.instrument} {self.get_kind_display().lower()} {self.day}"

    @property
    def moves_prices(self) -> bool:
        return self.kind in (ActionKind.SPLIT, ActionKind.FACTOR)

    @property
    def share_ratio(self) -> Decimal:
        return Decimal(self.new_shares) / self.old_shares

    @property
    def terms(self) -> str:
        return f"{self.new_shares}-for-{self.old_shares}"

    def is_known(self, now: datetime) -> bool:
        return (self.announced_at or self.effective_at) <= now


class Quote(models.Model):
    """The latest price seen between closes, extended hours included. It never settles a Call."""

    instrument = models.OneToOneField(Instrument, models.CASCADE, related_name="quote")
    at = models.DateTimeField()
    price = amount_field()
    previous_close = amount_field(null=True, blank=True)
    source = models.CharField(max_length=40)

    def __str__(self) -> str:
        return f"{self.instrument} {self.at}"
