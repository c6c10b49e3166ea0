from urllib.parse import urlencode

from django.db import models

from research.companies.models import Filing
from research.core.text import one_line
from research.documents.reading.blocks import TABLE, row_in_words, table_rows
from research.documents.reading.statements import NAMES
from research.market.models import Instrument

_LONGEST_PLACE = 70  # A release may have a whole sentence as a heading.


class DocumentKind(models.TextChoices):
    FILING = "filing"
    EXHIBIT = "exhibit"
    CALL = "call", "Earnings call"
    OWN = "own", "Your file"


class Document(models.Model):
    """A filing, one of its exhibits, an earnings call or a user's file. Its text is plain, bounded and untrusted."""

    instrument = models.ForeignKey(Instrument, models.CASCADE, related_name="documents")
    kind = models.CharField(max_length=10, choices=DocumentKind)
    title = models.CharField(max_length=200)
    publisher = models.CharField(max_length=120)
    url = models.TextField(blank=True, help_text="Where the original is.")
    published_at = models.DateTimeField(null=True, blank=True, help_text="Empty where the source gives no date.")
    known_at = models.DateTimeField(help_text="When it was published or, failing that, when it was stored.")
    pages = models.PositiveIntegerField(default=1)
    size = models.PositiveIntegerField(default=0, help_text="How many passages it has.")
    version = models.PositiveSmallIntegerField(default=0, help_text="Of the rules that cut and indexed its passages.")
    filing = models.ForeignKey(Filing, models.CASCADE, null=True, blank=True, related_name="documents")
    exhibit = models.CharField(max_length=20, blank=True, help_text="Its type in the filing, such as EX-99.1.")
    fiscal_year = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Of a call.")
    quarter = models.PositiveSmallIntegerField(null=True, blank=True)
    checksum = models.CharField(max_length=64, blank=True, help_text="Of a user's file, so that it is added once.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["filing", "exhibit"], name="one_document_an_exhibit"),
            models.UniqueConstraint(fields=["instrument", "fiscal_year", "quarter"], name="one_call_a_quarter"),
        ]

    def __str__(self) -> str:
        return f"{self.instrument} {self.title}"

    def get_absolute_url(self) -> str:
        return f"/documents/{self.pk}/"

    @property
    def period(self) -> str:
        return f"Q{self.quarter} FY{self.fiscal_year}" if self.quarter else ""


def place_url(document_id: int, number: int, words: str = "") -> str:
    """Opens a document at a passage, with those words marked. Commands need it too, and load no routes."""
    query = urlencode({"at": number} | ({"words": words} if words else {}))
    return f"/documents/{document_id}/?{query}#here"


class Passage(models.Model):
    """A quotable piece of a document: a heading, a table, or some sentences of one paragraph.

    The word index is attached to this table by SQL: see `index.py` before altering it.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    number = models.PositiveIntegerField()
    page = models.PositiveIntegerField(default=1)
    part = models.PositiveIntegerField(help_text="What is read together: a page, or a speaker's turn.")
    kind = models.CharField(max_length=10, default="text")
    continues = models.BooleanField(default=False, help_text="The paragraph of the passage before.")
    section = models.CharField(max_length=200, blank=True)
    heading = models.CharField(max_length=200, blank=True)
    statement = models.CharField(max_length=10, blank=True, choices=list(NAMES.items()))
    speaker = models.CharField(max_length=120, blank=True)
    role = models.CharField(max_length=160, blank=True)
    in_questions = models.BooleanField("in the Q&A", default=False)
    text = models.TextField()
    terms = models.TextField(blank=True, help_text="The stems of its words, in order.")

    class Meta:
        ordering = ["document_id", "number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_passage_a_number")]
        indexes = [
            models.Index(fields=["statement"], condition=models.Q(statement__gt=""), name="passages_of_statements")
        ]

    def __str__(self) -> str:
        return f"{self.document}, page {self.page}"

    def get_absolute_url(self) -> str:
        return place_url(self.document_id, self.number)

    @property
    def quotation(self) -> str:
        """The text on one line. A table's rows are parted by semicolons."""
        return "; ".join(map(row_in_words, table_rows(self.text))) if self.kind == TABLE else self.text

    @property
    def said_by(self) -> str:
        return f"{self.speaker}, {self.role}" if self.role not in ("", self.speaker) else self.speaker

    @property
    def part_of_call(self) -> str:
        return "Q&A" if self.in_questions else "prepared remarks"

    @property
    def place(self) -> str:
        """Where a reader would say that it is."""
        if self.document.kind == DocumentKind.CALL:
            return ", ".join(filter(None, [self.said_by, self.part_of_call]))
        return NAMES.get(self.statement) or self.section or one_line(self.heading, _LONGEST_PLACE)


class ResultsCard(models.Model):
    """What was read from the release of an 8-K that reports results."""

    filing = models.OneToOneField(Filing, models.CASCADE, related_name="results_card")
    version = models.PositiveSmallIntegerField()
    content = models.JSONField(null=True, blank=True, help_text="Empty where no quarter's revenue was borne out.")
    is_interim = models.BooleanField(default=False, help_text="It has no earnings at all, as a report of deliveries.")

    def __str__(self) -> str:
        return str(self.filing)


class Extract(models.Model):
    """What was worked out from a filing: a Form 4's trades, or what a 10-K or 10-Q changed."""

    filing = models.OneToOneField(Filing, models.CASCADE, related_name="extract")
    version = models.PositiveSmallIntegerField()
    content = models.JSONField()

    def __str__(self) -> str:
        return str(self.filing)
