from django.db import models

from research.market.models import Instrument, amount_field
from research.sources.records import FilingRecord, Listing

RESULTS_ITEM = "2.02"
RELEASE_FORM = "release"  # Of a figure that was read from an earnings release.


class Profile(models.Model):
    instrument = models.OneToOneField(Instrument, models.CASCADE, related_name="profile")
    description = models.TextField(blank=True)
    sector = models.CharField(max_length=200, blank=True)
    industry = models.CharField(max_length=200, blank=True)
    headquarters = models.CharField(max_length=200, blank=True)
    website = models.TextField(blank=True)
    employees = models.PositiveIntegerField(null=True, blank=True)
    founded = models.PositiveSmallIntegerField(null=True, blank=True)
    founders = models.TextField(blank=True)
    url = models.TextField(blank=True, help_text="Where these facts can be read.")
    source = models.CharField(max_length=40)
    fetched_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.instrument)


class SectorCorrection(models.Model):
    """The owner's word, kept apart from the profile so that no refresh overwrites it."""

    instrument = models.OneToOneField(Instrument, models.CASCADE, related_name="sector_correction")
    sector = models.CharField(max_length=80, blank=True)
    industry = models.CharField(max_length=80, blank=True)

    def __str__(self) -> str:
        return str(self.instrument)


class Filing(models.Model):
    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="filings")
    accession = models.CharField(max_length=40)
    form = models.CharField(max_length=20)
    filed_on = models.DateField()
    accepted_at = models.DateTimeField()
    period = models.DateField(null=True, blank=True)
    items = models.CharField(max_length=120, blank=True, help_text="An 8-K's item numbers, separated by commas.")
    description = models.CharField(max_length=200, blank=True)
    url = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instrument", "accession"], name="one_row_per_filing")]
        indexes = [models.Index(fields=["instrument", "accepted_at"])]

    def __str__(self) -> str:
        return f"{self.instrument} {self.form} {self.filed_on}"

    @property
    def item_numbers(self) -> tuple[str, ...]:
        return tuple(filter(None, self.items.split(",")))

    @property
    def has_results(self) -> bool:
        return self.form == "8-K" and RESULTS_ITEM in self.item_numbers

    @property
    def record(self) -> FilingRecord:
        return FilingRecord(self.accession, self.form, self.filed_on, self.accepted_at, self.url, self.item_numbers)


class FiledFigure(models.Model):
    """One reported value as one filing gave it. A later filing may restate it, in a row of its own."""

    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="filed_figures", db_index=False)
    tag = models.CharField(max_length=200)
    unit = models.CharField(max_length=20)
    start = models.DateField(help_text="The same as the end for a balance.")
    end = models.DateField()
    value = amount_field()
    fiscal_year = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Of the filing, not the row.")
    fiscal_period = models.CharField(max_length=4, blank=True)
    form = models.CharField(max_length=20, blank=True)
    accession = models.CharField(max_length=40, blank=True)
    known_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["instrument", "tag", "unit", "start", "end", "accession"], name="one_row_per_fact"
            )
        ]

    def __str__(self) -> str:
        return f"{self.instrument} {self.tag} {self.end}"


class EarningsDate(models.Model):
    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="earnings_dates")
    day = models.DateField()
    at = models.DateTimeField(null=True, blank=True, help_text="Empty where the hour is not known.")
    estimated = models.BooleanField(default=False)
    eps_estimate = amount_field(null=True, blank=True)
    revenue_estimate = amount_field(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instrument", "day"], name="one_earnings_date_a_day")]

    def __str__(self) -> str:
        return f"{self.instrument} {self.day}"


class DirectoryEntry(models.Model):
    """A company that a source can name, whether or not the desk follows it."""

    symbol = models.CharField(max_length=24, unique=True)
    name = models.CharField(max_length=200, blank=True)
    key = models.CharField(max_length=200, db_index=True, help_text="The name as it is matched.")
    currency = models.CharField(max_length=3, blank=True)
    cik = models.PositiveIntegerField(null=True, blank=True)
    rank = models.PositiveIntegerField(help_text="Its place in the source's list. The SEC lists the largest first.")
    fetched_at = models.DateTimeField()

    class Meta:
        ordering = ["rank"]
        verbose_name_plural = "directory entries"

    def __str__(self) -> str:
        return self.symbol

    @property
    def listing(self) -> Listing:
        return Listing(self.symbol, self.name, self.currency, self.cik)
