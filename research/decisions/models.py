from django.db import models

from research.books.models import Book
from research.briefs.models import Brief, Idea
from research.core.text import one_line
from research.market.models import Instrument


class Decision(models.Model):
    """A record of something already decided. It changes no position and orders nothing."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="decisions")
    instrument = models.ForeignKey(Instrument, models.PROTECT, null=True, blank=True, related_name="decisions")
    what = models.CharField(max_length=300)
    why = models.TextField(blank=True)
    brief = models.ForeignKey(Brief, models.RESTRICT, null=True, blank=True, related_name="decisions")
    idea = models.ForeignKey(Idea, models.RESTRICT, null=True, blank=True, related_name="decisions")
    # A study or an answer can be deleted, so what it said is copied here.
    report_key = models.CharField(max_length=40, blank=True, help_text="Of what else it rested on, such as study:3.")
    report_title = models.TextField(blank=True)
    report_opening = models.TextField(blank=True)
    report_path = models.CharField(max_length=80, blank=True, help_text="Empty once that has been deleted.")
    made_at = models.DateTimeField()
    corrected_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["book", "made_at"])]

    def __str__(self) -> str:
        return self.what

    @property
    def report_name(self) -> str:
        """Such as `the study “Is it cheap?”`."""
        kind = self.report_key.partition(":")[0]
        return f"the {kind} “{one_line(self.report_title, 120)}”" if kind else ""
