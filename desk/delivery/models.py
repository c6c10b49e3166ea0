import os

from django.db import models

USUAL_DESK_URL = "http://127.0.0.1:8000"


class Topic(models.TextChoices):
    SCHEDULED_BRIEF = "scheduled_brief", "Scheduled briefs"
    REQUESTED_BRIEF = "requested_brief", "Briefs that you ask for"
    TRIGGER = "trigger", "Fired triggers and broken theses"
    FAILED_RUN = "failed_run", "Failed or missed scheduled runs"
    STORY = "story", "Major stories between briefs"
    WEEKLY = "weekly_review", "A weekly review"


USUAL_TOPICS: list[Topic] = [topic for topic in Topic if topic not in (Topic.STORY, Topic.WEEKLY)]


class Destination(models.Model):
    """Somewhere to send messages. Its apprise URL is a secret, and is not in the database."""

    name = models.CharField(max_length=80)
    service = models.CharField(max_length=80)
    topics = models.JSONField(default=list, blank=True)
    listening_since = models.DateTimeField(help_text="Wall time. No run that ended earlier is sent.")
    triggers_since = models.DateTimeField(help_text="Market time. No trigger that fired earlier is sent.")
    secret_tag = models.CharField(
        max_length=32, blank=True, help_text="Names its URL among the secrets, as a restore can reuse an id."
    )
    desk_url = models.CharField(max_length=300, blank=True, help_text="Where the desk was open when this was saved.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def secret_name(self) -> str:
        return f"delivery:{self.secret_tag or self.pk}"

    def link_to(self, path: str) -> str:
        """A page of the desk, at the address by which its owner reaches it."""
        return (os.environ.get("DESK_PUBLIC_URL") or self.desk_url or USUAL_DESK_URL).rstrip("/") + path


class Progress(models.TextChoices):
    WAITING = "waiting"
    SENDING = "sending"
    SENT = "sent"
    FAILED = "failed"
    UNCONFIRMED = "unconfirmed"


class Message(models.Model):
    """One thing for one destination. Times are wall time."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="messages")
    key = models.CharField(max_length=200, help_text="What it is about. The same key is never sent twice.")
    title = models.CharField(max_length=200)
    parts = models.JSONField(help_text="Plain text, split to fit the service.")
    parts_sent = models.PositiveSmallIntegerField(default=0)
    status = models.CharField(max_length=12, choices=Progress, default=Progress.WAITING, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField(help_text="When to try next; while sending, when to give the sender up for dead.")
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["destination", "key"], name="one_message_per_key")]

    def __str__(self) -> str:
        return self.title

    @property
    def needs_attention(self) -> bool:
        return bool(self.error) and self.status != Progress.SENDING
