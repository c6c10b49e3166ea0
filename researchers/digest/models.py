from django.db import models


class NewsSource(models.TextChoices):
    FEED = "feed", "The desk's feed and a news search"
    CLS = "cls", "CLS telegraph (Chinese markets)"


class Following(models.Model):
    """One row, once the user has saved topics."""

    topics = models.JSONField(default=list)
    source = models.CharField(max_length=4, choices=NewsSource, default=NewsSource.FEED)
    window_hours = models.FloatField(default=24)
    timezone = models.CharField(max_length=64, blank=True, help_text="Empty: the usual one for the source.")
    daily = models.BooleanField(default=True, help_text="Write a digest each day at 09:00.")
    daily_since = models.DateTimeField(help_text="Market time. No digest is owed for an earlier 09:00.")

    class Meta:
        verbose_name = verbose_name_plural = "followed topics"

    def __str__(self) -> str:
        return ", ".join(self.topics)

    @property
    def is_due_daily(self) -> bool:
        return self.daily and bool(self.topics)
