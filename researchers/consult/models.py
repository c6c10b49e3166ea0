from django.conf import settings
from django.db import models
from django.urls import reverse

from research.books.models import Book
from researchers.engine.models import Run


class Conversation(models.Model):
    title = models.CharField(max_length=120, help_text="Its first question.")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="conversations",
        help_text="Empty if it was started by a command or a token. It is then read by those, and by staff.",
    )
    book = models.ForeignKey(Book, models.SET_NULL, null=True, blank=True, related_name="conversations")
    started_at = models.DateTimeField(help_text="In market time.")
    updated_at = models.DateTimeField(db_index=True, help_text="In wall time.")
    in_terminal = models.BooleanField(default=False, help_text="It was started with desk ask.")

    def __str__(self) -> str:
        return self.title


class Exchange(models.Model):
    """A message and the desk's reply to it: an answer, a question back, or a refusal."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="exchanges")
    message = models.TextField(help_text="As it was typed.")
    question = models.TextField(help_text="With what it takes from the messages before it.")
    asked_at = models.DateTimeField(help_text="In market time.")
    agents = models.JSONField(default=list, blank=True, help_text="The specialists that were chosen.")
    cause = models.CharField(max_length=20, blank=True, help_text="Why there is no answer, if there is none.")
    reason = models.TextField()
    choices = models.JSONField(default=list, blank=True, help_text="The replies that are offered.")
    doubt = models.CharField(max_length=200, blank=True, help_text="The name that the user is asked about.")
    answer = models.JSONField(null=True, blank=True)
    run = models.OneToOneField(Run, models.SET_NULL, null=True, blank=True, related_name="exchange")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.message[:60]

    def get_absolute_url(self) -> str:
        return f"{reverse('conversation', args=[self.conversation_id])}#exchange-{self.pk}"
