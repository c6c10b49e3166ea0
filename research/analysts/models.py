from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from research.analysts.ratings import DIRECTIONS, Action, Grade, stance_of
from research.core import words
from research.core.symbols import venue_of
from research.market.models import amount_field

HORIZONS = {"1m": 21, "3m": 63, "6m": 126, "1y": 252}  # In sessions.
EXCESS_FIELDS = tuple(f"excess_{horizon}" for horizon in HORIZONS)
FILE = "file"


class Analyst(models.Model):
    """A person, or a firm whose reports name nobody."""

    author_id = models.CharField(max_length=140, unique=True, help_text="The vendor's id, or one made from the name.")
    name = models.CharField(max_length=120)
    name_key = models.CharField(max_length=120, db_index=True)
    is_firm = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class ReportQuerySet(models.QuerySet["Report"]):
    def known(self, now: datetime) -> "ReportQuerySet":
        return self.filter(known_at__lte=now)

    def newest_first(self) -> "ReportQuerySet":
        return self.order_by("-known_at", "-code")


class Report(models.Model):
    """It names its stock by symbol, because a stock can be rated that no source has prices for."""

    code = models.CharField(max_length=64, unique=True, help_text="The vendor's id, or one made from the contents.")
    source = models.CharField(max_length=40)
    file_name = models.CharField(max_length=200, blank=True)
    symbol = models.CharField(max_length=24)
    stock_name = models.CharField(max_length=120, blank=True)
    industry = models.CharField(max_length=120, blank=True)
    day = models.DateField()
    known_at = models.DateTimeField(db_index=True)
    firm = models.CharField(max_length=120, blank=True)
    title = models.CharField(max_length=300, blank=True)
    url = models.TextField(blank=True)
    rating = models.CharField(max_length=60, blank=True, help_text="In its usual spelling, or as written if unknown.")
    grade = models.CharField(max_length=12, choices=Grade, db_index=True)
    prior_rating = models.CharField(max_length=60, blank=True)
    action = models.CharField(max_length=8, choices=Action, blank=True)
    target = amount_field(null=True, blank=True, help_text="In the shares of the report's day, like the EPS.")
    prior_target = amount_field(null=True, blank=True)
    eps_last = amount_field(null=True, blank=True)
    eps_current = amount_field(null=True, blank=True)
    eps_next = amount_field(null=True, blank=True)

    benchmark = models.CharField(max_length=24, blank=True, db_index=True)
    entry_day = models.DateField(null=True, blank=True, help_text="The first session after the report's date.")
    # The stock's return less the benchmark's. A tape's clock can go back, so a reader checks that it was due.
    excess_1m = models.FloatField(null=True, blank=True)
    excess_3m = models.FloatField(null=True, blank=True)
    excess_6m = models.FloatField(null=True, blank=True)
    excess_1y = models.FloatField(null=True, blank=True)

    last_traded = models.DateField(
        null=True, blank=True, help_text="Where the stock's closes stopped. Later horizons end on this day."
    )

    objects = ReportQuerySet.as_manager()

    class Meta:
        # The last two hold all that a search by name and the data page read, so neither scans the table.
        indexes = [
            models.Index(fields=["symbol", "known_at"]),
            models.Index(fields=["stock_name", "symbol"]),
            models.Index(fields=["source", "file_name", "known_at", "day"]),
        ]

    def __str__(self) -> str:
        return self.heading

    @property
    def direction(self) -> int:
        return DIRECTIONS.get(self.grade, 0)

    @property
    def stance(self) -> str:
        return stance_of(self.grade)

    @property
    def currency(self) -> str:
        return venue_of(self.symbol).currency

    @property
    def terms(self) -> str:
        target = f", target {words.price(self.target, self.currency)}" if self.target else ""
        return f"{self.rating or 'No rating'}{target}"

    @property
    def heading(self) -> str:
        """The vendor's title, or one made from the rating and the target."""
        return self.title or f"{self.symbol}: {self.terms}"


class SpareReport(models.Model):
    """A file's version of a report that is stored from another file. It takes over when that file is removed."""

    code = models.CharField(max_length=64)
    file_name = models.CharField(max_length=200, db_index=True)
    day = models.DateField()
    draft = models.JSONField(encoder=DjangoJSONEncoder)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["code", "file_name"], name="one_spare_per_file")]

    def __str__(self) -> str:
        return f"{self.code} in {self.file_name}"


class Byline(models.Model):
    """Co-authors each get the report, and it may be a repeat for one and not for another."""

    analyst = models.ForeignKey(Analyst, models.CASCADE, related_name="bylines", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="bylines")
    counted = models.BooleanField(
        null=True, db_index=True, help_text="Bullish or bearish, with a benchmark, and no repeat. Empty until decided."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["analyst", "report"], name="one_byline_per_report")]

    def __str__(self) -> str:
        return f"{self.analyst}: {self.report}"


class Board(models.Model):
    """One row. It says which moment the stored standings are right for."""

    stamp = models.CharField(max_length=200, blank=True, help_text="Empty once a report or a result has changed.")
    synced_at = models.DateTimeField(null=True, blank=True, help_text="Market time.")
    unpriced = models.TextField(blank=True, help_text="Which results were due and had no close, when last scored.")

    def __str__(self) -> str:
        return "Leaderboard"


class Standing(models.Model):
    """One analyst's counts, kept so that a page need not add up every report."""

    analyst = models.OneToOneField(Analyst, models.CASCADE, related_name="standing")
    firm = models.CharField(max_length=120, blank=True)
    report_count = models.PositiveIntegerField()
    stock_count = models.PositiveIntegerField()
    win_1m = models.PositiveIntegerField()
    win_3m = models.PositiveIntegerField()
    win_6m = models.PositiveIntegerField()
    win_1y = models.PositiveIntegerField()
    valid_1m = models.PositiveIntegerField()
    valid_3m = models.PositiveIntegerField()
    valid_6m = models.PositiveIntegerField()
    valid_1y = models.PositiveIntegerField()

    def __str__(self) -> str:
        return str(self.analyst)
