"""What a writer submits."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, SkipValidation, model_validator

from research.calls.terms import AnyCase, Days, Level, Share, Terms
from research.core.shapes import Shape
from research.reports.drafts import DraftLine, DraftRow, Quotes, Texts, as_list, as_texts


class PointDraft(DraftLine):
    text: str = Field(min_length=1)
    lead: str = Field("", max_length=160, description="A few words to open it in bold: the name, and what happened.")


class WatchDraft(DraftRow):
    symbol: str
    trigger: Annotated[Literal["close_above", "close_below", "move_pct", "filing", "earnings"], AnyCase]
    level: Level | None = Field(None, description="A price; for move_pct, per cent (5 means 5%).")
    unlocks: str = Field(min_length=1, description="The step that would then be open.")

    @model_validator(mode="before")
    @classmethod
    def _without_a_needless_level(cls, row: Any) -> Any:
        is_event = isinstance(row, dict) and str(row.get("trigger")).strip().lower() in ("filing", "earnings")
        return row | {"level": None} if is_event else row


class IdeaDraft(DraftRow):
    symbol: str
    direction: Annotated[Literal["long", "trim", "exit", "avoid", "watch"], AnyCase]
    conviction: Share
    days: Days
    reasoning: str = Field(min_length=1)
    invalidation: str = Field(min_length=1, description="What would prove it wrong.")
    sources: Texts = []
    quotes: Quotes = []


class CallDraft(Terms, DraftRow):
    probability: Share
    source: str = Field(description="The one item it rests on, such as S3.")

    @model_validator(mode="before")
    @classmethod
    def _with_one_source(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        return row | {"source": next(iter(as_texts(row.get("source") or row.get("sources"))), "")}


class PinAnswerDraft(DraftRow):
    pin: str = Field(description="The pin's reference, such as P7.")
    text: str = Field(min_length=1)
    sources: Texts = []
    quotes: Quotes = []


class BreakDraft(DraftRow):
    test: str = Field(description="A news: test, such as T3.")
    source: str
    quote: str = Field(description="The source's exact words.")


class BriefDraft(Shape):
    """The finished brief. Lists may be empty."""

    model_config = ConfigDict(extra="allow", json_schema_extra=lambda schema: schema.pop("additionalProperties"))

    # Each row is validated by itself when it is reviewed, so that one bad line never costs the brief.
    what_moved: Annotated[list[SkipValidation[PointDraft]], BeforeValidator(as_list)] = []
    why_it_matters: Annotated[list[SkipValidation[PointDraft]], BeforeValidator(as_list)] = []
    watching: Annotated[list[SkipValidation[WatchDraft]], BeforeValidator(as_list)] = []
    ideas: Annotated[list[SkipValidation[IdeaDraft]], BeforeValidator(as_list)] = []
    calls: Annotated[list[SkipValidation[CallDraft]], BeforeValidator(as_list)] = []
    pin_answers: Annotated[list[SkipValidation[PinAnswerDraft]], BeforeValidator(as_list)] = []
    broken_tests: Annotated[list[SkipValidation[BreakDraft]], BeforeValidator(as_list)] = []
