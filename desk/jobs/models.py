from django.db import models

from desk.jobs.slots import AUTOMATIC
from research.books.models import Book
from researchers.engine.models import Work


class Job(Work):
    """Work that spends no model money, such as a refresh or a scoring pass."""


class ScheduleSwitch(models.Model):
    """One row. With no row the schedule is off."""

    on = models.BooleanField(default=False)
    morning = models.CharField(max_length=5, default=AUTOMATIC, help_text="HH:MM in the desk's zone, auto or off.")
    midday = models.CharField(max_length=5, default=AUTOMATIC)
    handled_until = models.DateTimeField(help_text="Market time. Only a later slot can run or be missed.")
    changed_at = models.DateTimeField()
    changed_by = models.CharField(max_length=150, blank=True)

    class Meta:
        verbose_name_plural = "schedule switch"

    def __str__(self) -> str:
        return "Schedule on" if self.on else "Schedule off"


class BookHours(models.Model):
    """Where a book differs from the desk. An empty field follows the desk."""

    book = models.OneToOneField(Book, models.CASCADE, related_name="hours")
    morning = models.CharField(max_length=5, blank=True, help_text="HH:MM, auto or off.")
    midday = models.CharField(max_length=5, blank=True)
    zone = models.CharField(max_length=64, blank=True)
    market = models.CharField(max_length=8, blank=True, help_text="Empty: where most of its names trade.")

    class Meta:
        verbose_name_plural = "book hours"

    def __str__(self) -> str:
        return f"Hours of {self.book}"
