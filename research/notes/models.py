from datetime import datetime

from django.db import models


class NoteKind(models.TextChoices):
    TOPIC = "topic", "Topic note"
    DIGEST = "digest", "Topic digest"
    STUDY = "study", "Study"


class NoteQuerySet(models.QuerySet["Note"]):
    def known(self, now: datetime) -> "NoteQuerySet":
        """Newest first, and none from after `now`."""
        return self.filter(as_of__lte=now).order_by("-as_of", "-pk")

    def before(self, now: datetime) -> "NoteQuerySet":
        """What a digest that is decided at `now` may call earlier."""
        return self.known(now).exclude(as_of=now)

    def files(self) -> "NoteQuerySet":
        return self.exclude(kind=NoteKind.STUDY)

    def on(self, topic: str) -> "NoteQuerySet":
        return self.filter(kind=NoteKind.TOPIC, topic=topic)

    def headings(self) -> "NoteQuerySet":
        """For lists, which need none of the long columns."""
        return self.defer("text", "earlier", "terms", "heading_terms")


class Note(models.Model):
    """Finished writing that later runs may recall. A topic note or a digest is also a file in the notes folder."""

    kind = models.CharField(max_length=6, choices=NoteKind)
    key = models.CharField(max_length=255, help_text="A study's key, or the path in the notes folder.")
    as_of = models.DateTimeField(db_index=True)
    day = models.DateField(null=True, blank=True, db_index=True, help_text="In the time zone of its digest.")
    topic = models.TextField(blank=True)
    language = models.CharField(max_length=2, default="en", help_text="Of its headings and fixed lines.")
    title = models.CharField(max_length=400)
    description = models.TextField(blank=True)
    text = models.TextField(help_text="Markdown.")
    earlier = models.TextField(
        blank=True, help_text="Markdown: what the day's earlier runs wrote and this one does not."
    )
    symbols = models.JSONField(default=list, blank=True)
    url = models.TextField(blank=True, help_text="A study's page.")
    model = models.CharField(max_length=200, blank=True, help_text="builtin, or PROVIDER:NAME.")
    story_count = models.PositiveIntegerField(default=0)
    warnings = models.JSONField(default=list, blank=True)
    links = models.ManyToManyField("self", symmetrical=False, related_name="backlinks", blank=True)
    heading_terms = models.TextField(editable=False, help_text="The title, topic and symbols, folded for search.")
    terms = models.TextField(editable=False, help_text="All of its words, folded for search.")

    objects = NoteQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_note_per_key")]

    def __str__(self) -> str:
        return self.title

    @property
    def full_text(self) -> str:
        return f"{self.text}\n\n{self.earlier}" if self.earlier else self.text

    def get_absolute_url(self) -> str:
        return self.url or f"/topics/notes/{self.pk}/"
