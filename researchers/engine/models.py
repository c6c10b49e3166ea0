from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db import models

from research.books.models import Book
from research.briefs.models import Brief
from research.calls.models import author_label
from research.core import clock
from researchers.engine.llm.types import ModelChoice


def dollars_field(**options: Any) -> "models.DecimalField[Any, Any]":
    return models.DecimalField(max_digits=14, decimal_places=8, **options)


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    REFUSED = "refused"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    MISSED = "missed"


ACTIVE = (State.QUEUED, State.RUNNING)


class Work(models.Model):
    """Something to do once. This row is the truth; the queue only says when to look at it. Times are wall time."""

    key = models.CharField(max_length=200, unique=True, help_text="The same key never runs twice.")
    kind = models.CharField(max_length=30)
    params = models.JSONField(default=dict, blank=True)
    result = models.JSONField(default=dict, blank=True)
    status = models.CharField(max_length=12, choices=State, default=State.QUEUED, db_index=True)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(db_index=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    worker = models.CharField(
        max_length=100, blank=True, help_text="The machine, group and process that took the lease."
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} {self.pk}"

    @property
    def table(self) -> str:
        return type(self).__name__.lower()

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def elapsed(self) -> timedelta:
        return (self.finished_at or clock.wall_now()) - (self.started_at or self.created_at)


class RunQuerySet(models.QuerySet["Run"]):
    def with_totals(self) -> "RunQuerySet":
        """Adds `turn_count`, `input_tokens`, `output_tokens` and `cost_usd`."""
        return self.annotate(
            turn_count=models.Count("turns"),
            input_tokens=models.Sum("turns__input_tokens", default=0),
            output_tokens=models.Sum("turns__output_tokens", default=0),
            cost_usd=models.Sum("turns__cost_usd", default=Decimal(0)),
        )


class Run(Work):
    """One piece of writing, by a model or built in. It outlives its book, because it carries the spend."""

    book = models.ForeignKey(Book, models.SET_NULL, null=True, blank=True, related_name="runs")
    brief = models.OneToOneField(Brief, models.SET_NULL, null=True, blank=True, related_name="run")
    model = models.CharField(max_length=200, help_text="builtin, or PROVIDER:NAME.")
    cap_usd = dollars_field()
    turn_cap = models.PositiveIntegerField()

    objects = RunQuerySet.as_manager()

    @property
    def writer(self) -> str:
        return author_label(self.model)


class Turn(models.Model):
    """One request to a model. These rows are the budget's ledger."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="turns")
    task = models.CharField(max_length=60, blank=True, help_text="Which of a run's conversations this belongs to.")
    day = models.DateField(db_index=True, help_text="The budget day, in Chicago.")
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    reserved_usd = dollars_field()
    cost_usd = dollars_field(help_text="The reservation, until a reply with usage settles it.")
    input_tokens = models.PositiveIntegerField(default=0)
    cached_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    sent = models.TextField(blank=True, help_text="What we said, other than tool results.")
    text = models.TextField(blank=True)
    raw = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Turn {self.pk} of {self.run}"

    @property
    def elapsed(self) -> timedelta | None:
        return self.finished_at - self.started_at if self.finished_at else None


class ToolUse(models.Model):
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="tool_uses")
    name = models.CharField(max_length=100)
    arguments = models.TextField(blank=True)
    result = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Limits(models.Model):
    """One row. Every reservation locks it, which puts parallel runs in line."""

    turn_cap = models.PositiveIntegerField(default=40)
    run_cap_usd = dollars_field(default=Decimal(5))
    daily_budget_usd = dollars_field(default=Decimal(25))

    class Meta:
        verbose_name_plural = "limits"

    def __str__(self) -> str:
        return "Limits"


class Connection(models.Model):
    """A provider, address, key, model and price. The key itself is in the secrets file."""

    provider = models.CharField(max_length=20)
    name = models.CharField(max_length=150)
    url = models.CharField(max_length=500, blank=True, help_text="Empty for the provider's usual address.")
    key_tag = models.CharField(
        max_length=32, blank=True, help_text="With the address, names its key in the secrets file."
    )
    effort = models.CharField(max_length=10, blank=True)
    price_in = dollars_field(null=True, blank=True, help_text="Dollars per million tokens.")
    price_out = dollars_field(null=True, blank=True)
    context_tokens = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def as_choice(self) -> ModelChoice:
        """Without its key."""
        price = None if self.price_in is None or self.price_out is None else (self.price_in, self.price_out)
        return ModelChoice(self.provider, self.name, self.url, "", self.effort, price, self.context_tokens)


class ChosenModel(models.Model):
    """One row, once a choice has been made in Settings. Without it, the environment chooses."""

    connection = models.ForeignKey(
        Connection, models.SET_NULL, null=True, blank=True, help_text="Empty for the built-in Researcher."
    )

    def __str__(self) -> str:
        return str(self.connection or "Built-in")


class SettingChange(models.Model):
    """The log of changes to the model and the limits, and of wrong codes. It never holds a key."""

    at = models.DateTimeField()
    username = models.CharField(max_length=150)
    what = models.TextField()
    proof = models.CharField(max_length=10, blank=True, help_text="code or password, where one was needed.")
    refused = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.what[:80]
