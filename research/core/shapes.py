"""The base of every value that crosses a door as JSON, and its faults in plain words."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainSerializer, ValidationError

from research.core.money import trimmed

Exact = Annotated[Decimal, PlainSerializer(lambda value: f"{trimmed(value):f}", return_type=str, when_used="json")]

# By pydantic's type of fault, or else by the first word of that type.
_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is not expected",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "is too short",
    "string_too_long": "must be at most {max_length:,} characters",
    "string_type": "must be text",
    "too_short": "must have at least {min_length:,}",
    "too_long": "must have at most {max_length:,}",
    "decimal_max_digits": "must have at most {max_digits} digits",
    "decimal_max_places": "must have at most {decimal_places} decimal places",
    "decimal_whole_digits": "is too large",
    "literal": "must be {expected}",
    "enum": "must be {expected}",
    "int": "must be a whole number",
    "decimal": "must be a number",
    "float": "must be a number",
    "finite": "must be a number",
    "bool": "must be true or false",
    "date": "must be a date such as 2024-05-23",
    "datetime": "must be a time such as 2024-05-23T07:45",
    "time": "must be a time of day such as 07:45",
    "list": "must be a list",
    "dict": "must be an object with named fields",
    "model": "must be an object with named fields",
    "json": "is not JSON ({error})",
}


class Shape(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False, from_attributes=True)


def explain(error: ValidationError, *, exact_names: bool = False) -> str:
    """Without the value that was sent, which may be a key. A program or a model needs `exact_names` to mend it."""
    return " ".join(fault_in_words(fault, fault["loc"], exact_names) for fault in error.errors()[:8])


def fault_in_words(fault: Mapping[str, Any], place: Sequence[str | int], exact_names: bool) -> str:
    name = ".".join(map(str, place)) if exact_names else _plain_name(place)
    kind = fault["type"]
    if kind in ("value_error", "assertion_error"):  # Worded by our own validator.
        message = fault["msg"].partition(", ")[2].rstrip(".")
        return f"{name}: {message}." if name else f"{message}."
    wording = _FAULTS.get(kind) or _FAULTS.get(kind.partition("_")[0], "is not in the right form")
    subject = f"{name}:" if name and exact_names else name or "It"
    return f"{subject} {wording.format_map(fault.get('ctx', {}))}."


def _plain_name(place: Sequence[str | int]) -> str:
    """`("holdings", "positions", 2, "cost_per_share")` is `Cost per share (entry 3)`."""
    names = [part for part in place if isinstance(part, str) and part.isidentifier()]
    entries = [f" (entry {part + 1})" for part in place if isinstance(part, int)]
    return "".join([*names[-1:], *entries[-1:]]).replace("_usd", "").replace("_", " ").strip().capitalize()
