from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.db import models, transaction
from django.urls import reverse

from research.books.models import Book
from research.calls.models import BUILTIN
from research.core import clock
from research.market.models import Instrument
from research.reports.claims import Claim
from researchers.deep.depths import DEPTHS, Depth
from researchers.deep.outputs import (
    Background,
    StudyBrief,
    StudyFinding,
    StudyOutline,
    StudyProse,
    Synthesis,
    TaskResult,
)
from researchers.engine.budget import total_of
from researchers.engine.models import Run, Turn, dollars_field
from researchers.engine.work import StoppedError

if TYPE_CHECKING:
    from research.reports.evidence import Evidence
    from researchers.engine.tools.context import ToolContext


class Phase(models.TextChoices):
    INITIAL_RESEARCH = "initial_research", "Initial research"
    BRIEF_BUILDER = "brief_builder", "Brief"
    PLANNING = "planning", "Planning"
    EXECUTION = "execution", "Execution"
    QUESTIONS_REVIEW = "questions_review", "Questions review"
    AGGREGATION = "aggregation", "Aggregation"
    STORY_LINING = "story_lining", "Layout"
    REPORTING = "reporting", "Reporting"
    COMPLETE = "complete", "Complete"


class TaskKind(models.TextChoices):
    OVERVIEW = "overview"
    DATA = "data"
    RESEARCH = "research"
    LITERATURE = "literature"
    FACT_CHECK = "fact_check"


class TaskState(models.TextChoices):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"


class Study(models.Model):
    """One question, and all that has been done on it. The JSON columns hold the shapes in `outputs.py`."""

    query = models.TextField()
    book = models.ForeignKey(
        Book, models.SET_NULL, null=True, blank=True, related_name="studies", help_text="What “my book” means."
    )
    depth = models.CharField(max_length=20, choices=[(name, depth.label) for name, depth in DEPTHS.items()])
    phase = models.CharField(max_length=20, choices=Phase, default=Phase.INITIAL_RESEARCH)
    iteration = models.PositiveSmallIntegerField(default=0, help_text="The round of tasks that it has reached.")
    as_of = models.DateTimeField(help_text="Market time. A resumed study still reads as of this instant.")
    model = models.CharField(max_length=200, help_text="builtin, or the PROVIDER:NAME that it last ran with.")
    cap_usd = dollars_field(help_text="For all of its runs together.")
    cut_short = models.BooleanField(default=False, help_text="It was told to report on what it had.")

    runs = models.ManyToManyField(Run, related_name="studies")
    run = models.ForeignKey(
        Run, models.PROTECT, null=True, blank=True, related_name="+", help_text="The only run that may write to it."
    )

    tags = models.JSONField(default=list, blank=True)
    entities = models.JSONField(default=list, blank=True)
    instruments = models.ManyToManyField(Instrument, related_name="studies", blank=True)
    search_text = models.TextField(blank=True, help_text="The query, tags and entities, in folded case.")
    background = models.JSONField(default=dict, blank=True)
    brief = models.JSONField(default=dict, blank=True)
    synthesis = models.JSONField(default=dict, blank=True)
    layout = models.JSONField(default=dict, blank=True)
    prose = models.JSONField(default=dict, blank=True)
    report_html = models.TextField(blank=True)

    created_at = models.DateTimeField(db_index=True)
    updated_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.query[:120]

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def key(self) -> str:
        """In the Researcher's memory, and on a decision that rested on it."""
        return f"study:{self.pk}"

    @property
    def reach(self) -> Depth:
        return DEPTHS[self.depth]

    @property
    def is_complete(self) -> bool:
        return self.phase == Phase.COMPLETE

    @property
    def evidence_only(self) -> bool:
        return self.model == BUILTIN

    @property
    def tickers(self) -> list[str]:
        """In the order in which the question names them."""
        return [entity["ticker"] for entity in self.entities if entity["ticker"]]

    def companies(self) -> list[Instrument]:
        return sorted(self.instruments.all(), key=lambda each: self.tickers.index(each.symbol))

    def context(self, evidence: "Evidence | None" = None) -> "ToolContext":
        from researchers.engine.tools.context import (
            ToolContext,  # Every command loads the models, and few need the check.
        )

        return ToolContext(self.as_of, self.book, evidence) if evidence else ToolContext(self.as_of, self.book)

    @contextmanager
    def saving(self, **fields: Any) -> Iterator[None]:
        """A transaction that sets these fields. A run that was cancelled and replaced, or given up for dead, cannot."""
        fields["updated_at"] = clock.wall_now()
        with transaction.atomic():
            if not Study.objects.filter(pk=self.pk, run=self.run_id).update(**fields):
                raise StoppedError("The study was cleared, or another run has taken it over.")
            for name, value in fields.items():
                setattr(self, name, value)
            yield

    def read_background(self) -> Background:
        return Background.model_validate(self.background)

    def read_brief(self) -> StudyBrief:
        return StudyBrief.model_validate(self.brief)

    def read_synthesis(self) -> Synthesis:
        return Synthesis.model_validate(self.synthesis)

    def read_layout(self) -> StudyOutline:
        return StudyOutline.model_validate(self.layout)

    @property
    def summary(self) -> str:
        return " ".join(line.marked() for line in self._opening()) if self.is_complete else ""

    def _opening(self) -> list[Claim]:
        """Of a complete study. A model's answer is its first paragraph, and code's is a few findings."""
        prose = StudyProse.model_validate(self.prose)
        return [*self.read_synthesis().findings[:2], *prose.summary] if prose.author == BUILTIN else prose.summary[:1]

    def findings(self) -> list[StudyFinding]:
        """The cited ones, in the order of the plan, whichever task ended first."""
        return [each for task in self.tasks.all() for each in task.read_result().findings if each.is_cited]

    def spent(self) -> Decimal:
        return total_of(Turn.objects.filter(run__studies=self))


class Task(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="tasks", db_index=False)
    key = models.CharField(max_length=8, help_text="The kind's first letter and a number, such as r2.")
    kind = models.CharField(max_length=12, choices=TaskKind)
    iteration = models.PositiveSmallIntegerField()
    scope = models.CharField(max_length=8, help_text="The id of the scope item that it serves.")
    questions = models.JSONField(default=list, help_text="The ids of the questions that it is to answer.")
    goal = models.TextField()
    status = models.CharField(max_length=8, choices=TaskState, default=TaskState.PENDING)
    result = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_task_per_key")]

    def __str__(self) -> str:
        return f"{self.key}: {self.goal[:80]}"

    def question_texts(self) -> dict[str, str]:
        questions = self.study.read_brief().questions
        return {key: questions[key].text for key in self.questions}

    def read_result(self) -> TaskResult:
        return TaskResult.model_validate(self.result)
