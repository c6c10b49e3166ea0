"""Prose as a writer hands it in, before the check. Models are loose with types, so these read what was meant."""

import json
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from research.core.shapes import Shape


def as_list(value: Any) -> Any:
    """Models also send null for none, one thing by itself, and a list as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, list) else [value] if value else []


def as_texts(value: Any) -> list[str]:
    """Symbols or citations, also as "S1, S2" or as objects. An address may hold a comma, but no space."""
    found = []
    for each in as_list(value):
        if isinstance(each, dict):
            each = next(filter(None, map(each.get, ("ref", "url", "id", "symbol"))), None)
        if each is not None:
            found += re.split(r"[,;]\s+" if "/" in str(each) else "[,;]", str(each))
    return [each for each in found if each.strip()]


Texts = Annotated[list[str], BeforeValidator(as_texts)]


class DraftRow(Shape):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class TextRow(DraftRow):
    @model_validator(mode="before")
    @classmethod
    def _from_text_alone(cls, row: Any) -> Any:
        return {"text": row} if isinstance(row, str) else row


class QuoteDraft(TextRow):
    source: str = ""
    text: str = ""


Quotes = Annotated[list[QuoteDraft], BeforeValidator(as_list)]


class DraftLine(TextRow):
    text: str
    symbols: Texts = []
    sources: Texts = Field([], description="References, such as S3.")
    quotes: Quotes = Field([], description="For each event that the text states, the source's exact words.")
