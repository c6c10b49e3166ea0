"""Nothing here is edited in place: a change is a new row, and every time is market time."""

from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models

from research.books.models import Book
from research.core.citation import Citation
from research.market.models import Instrument

if TYPE_CHECKING:  # The rules import every metric, and every command imports the models.
    from research.theses.rules import Observation, Rule

OWNER = "owner"


class ThesisStatus(models.TextChoices):
    BROKEN = "broken"
    UNKNOWN = "unknown"
    HOLDS = "holds"


class ThesisTest(models.Model):
    """It outlives a version of the thesis for as long as its words stay the same."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="thesis_tests")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="thesis_tests")
    text = models.CharField(max_length=200)
    understood = models.JSONField(help_text="What the words were taken to mean, and shown to mean, when written.")
    written_at = models.DateTimeField(help_text="A level is in the shares of this instant.")

    def __str__(self) -> str:
        return self.text

    @cached_property
    def rule(self) -> "Rule":
        from research.theses.rules import Rule

        return Rule.model_validate(self.understood)


class Thesis(models.Model):
    """One version. The latest is in force, and one with no `why` clears the thesis."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="theses")
    instrument = models.ForeignKey(Instrument, models.PROTECT, related_name="theses")
    why = models.TextField(blank=True)
    set_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "theses"
        ordering = ["-set_at", "-pk"]

    def __str__(self) -> str:
        return f"{self.instrument} in {self.book}"


class ListedTest(models.Model):
    thesis = models.ForeignKey(Thesis, models.CASCADE, related_name="listed")
    test = models.ForeignKey(ThesisTest, models.CASCADE, related_name="listings")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.test)


class Finding(models.Model):
    """How a test stood from `at` until its next finding."""

    test = models.ForeignKey(ThesisTest, models.CASCADE, related_name="findings")
    at = models.DateTimeField()
    status = models.CharField(max_length=8, choices=ThesisStatus)
    since = models.DateTimeField(null=True, blank=True, help_text="When what broke it became known.")
    noticed_at = models.DateTimeField(null=True, blank=True, help_text="When the desk first found it broken.")
    details = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test", "at"], name="one_finding_per_instant")]

    def __str__(self) -> str:
        return f"{self.test}: {self.status}"

    @cached_property
    def found(self) -> "Observation":
        from research.theses.rules import Observation

        return Observation.model_validate(self.details)

    @property
    def source(self) -> Citation | None:
        return next(iter(self.found.sources), None)


class Ruling(models.Model):
    """Whether a `news:` test broke. Code never says."""

    test = models.ForeignKey(ThesisTest, models.CASCADE, related_name="rulings")
    at = models.DateTimeField()
    is_broken = models.BooleanField()
    by = models.CharField(max_length=120, default=OWNER, help_text="The owner, or a model's name.")
    details = models.JSONField(help_text="The quotation and its source.")

    class Meta:
        ordering = ["-at", "-pk"]

    def __str__(self) -> str:
        return f"{self.test}: {'broken' if self.is_broken else 'holds'}"
