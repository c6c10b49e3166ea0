from datetime import datetime

from django.db import models

from research.companies.models import Filing
from research.market.models import Instrument


class Kind(models.TextChoices):
    HEADLINE = "headline"
    FILING = "filing"
    EARNINGS = "earnings", "Earnings date"
    DIVIDEND = "dividend", "Ex-dividend date"
    MACRO = "macro", "Macro release"
    MOVER = "mover"
    RATING = "rating", "Rating change"


# Their dates are known ahead, so they are visible before `at`.
SCHEDULED = (Kind.EARNINGS, Kind.MACRO)
STORIED = (Kind.HEADLINE, Kind.FILING, Kind.RATING)


class Genre(models.TextChoices):
    """Only the first reports an event."""

    NEWS = "news"
    OPINION = "opinion"
    PREVIEW = "preview"
    LIST = "list", "List of stocks"
    NOTICE = "notice", "Routine notice"
    ADVERT = "advert", "Advertisement"


class StoryKind(models.TextChoices):
    RESULTS = "results"
    GUIDANCE = "guidance"
    DEAL = "deal"
    LEGAL = "legal", "Legal or regulatory"
    PRODUCT = "product"
    MANAGEMENT = "management"
    OUTAGE = "outage", "Outage or setback"
    CAPITAL = "capital", "Capital return"
    RATING = "rating"
    BUSINESS = "business"
    PRICE = "price", "Share price"
    OTHER = "other", "News"


class ItemQuerySet(models.QuerySet["Item"]):
    def happened(self, now: datetime) -> "ItemQuerySet":
        return self.filter(at__lte=now)

    def known(self, now: datetime) -> "ItemQuerySet":
        return self.filter(models.Q(at__lte=now) | models.Q(kind__in=SCHEDULED))

    def unreferenced(self) -> "ItemQuerySet":
        """Those that no brief, pin, Call or anything else outside the feed points to."""
        inside = (Mention, Copy, StoryItem)
        outside = [each.name for each in Item._meta.related_objects if each.related_model not in inside]
        return self.filter(**{f"{name}__isnull": True for name in outside})

    def with_symbols(self) -> "ItemQuerySet":
        mentions = Mention.objects.select_related("instrument").order_by("-relevance", "instrument__symbol")
        return self.prefetch_related(models.Prefetch("mentions", mentions))


class Item(models.Model):
    """All text here is plain, bounded and untrusted."""

    key = models.CharField(max_length=120, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    at = models.DateTimeField(db_index=True, help_text="When it was published, or is due.")
    dated = models.BooleanField(default=True, help_text="Off: the vendor gave no time, so this is when it was seen.")
    title = models.CharField(max_length=300)
    summary = models.TextField(blank=True)
    url = models.TextField(blank=True)
    publisher = models.CharField(max_length=120, blank=True)
    source = models.CharField(max_length=40)
    importance = models.FloatField(default=1, help_text="The weight of this kind of event in the ranking.")
    suspicious = models.BooleanField(default=False, help_text="The text reads like an instruction to a model.")
    filing = models.OneToOneField(Filing, models.CASCADE, null=True, blank=True, related_name="item")

    objects = ItemQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["kind", "at"])]

    def __str__(self) -> str:
        return self.title

    @property
    def symbols(self) -> list[str]:
        """Load items `with_symbols()`, or this costs a query each."""
        return [mention.instrument.symbol for mention in self.mentions.all()]


class Mention(models.Model):
    """An item is about this name. Code decides that from the text, not from the vendor's tag."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="mentions", db_index=False)
    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="mentions", db_index=False)
    relevance = models.FloatField(default=1)
    at = models.DateTimeField(help_text="The item's time again, so that one index serves a name's feed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "instrument"], name="one_mention_per_name")]
        indexes = [models.Index(fields=["instrument", "at"])]

    def __str__(self) -> str:
        return f"{self.instrument}: {self.item}"


class Copy(models.Model):
    """Another address of an article that is already an item."""

    key = models.CharField(max_length=120, unique=True)
    item = models.ForeignKey(Item, models.CASCADE, related_name="copies")

    class Meta:
        verbose_name_plural = "copies"

    def __str__(self) -> str:
        return str(self.item)


class StoryItem(models.Model):
    """An item's place in a story. Whatever is said of a story is worked out from the items known at the time."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="in_story")
    story = models.BigIntegerField(null=True, db_index=True, help_text="The id of the item that began it. Empty: due.")
    site = models.CharField(max_length=120, blank=True, help_text="The publisher's, where the link is an aggregator's.")
    origin = models.CharField(max_length=120, blank=True, help_text="Who wrote it, where a site reprints a wire.")
    genre = models.CharField(max_length=12, choices=Genre, blank=True)
    kind = models.CharField(max_length=12, choices=StoryKind, blank=True)
    direction = models.SmallIntegerField(default=0, help_text="Which way the title says that the shares went.")
    is_denial = models.BooleanField(default=False, help_text="It denies or corrects something.")
    terms = models.TextField(blank=True, help_text="The companies, ideas and stems by which it is grouped.")

    def __str__(self) -> str:
        return str(self.item)


class NewsGap(models.Model):
    """A span in which a name's headlines may have been missed, because its feed holds only the latest few."""

    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="news_gaps")
    start = models.DateTimeField()
    end = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.instrument} until {self.end:%Y-%m-%d %H:%M}"


class MutedPublisher(models.Model):
    name = models.CharField(max_length=120, unique=True, help_text="A publisher's name or its site, in lower case.")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
