"""Open a run, and find the model that it was opened with."""

from decimal import Decimal
from typing import Any
from uuid import uuid4

from research.books.models import Book
from research.calls.models import BUILTIN
from research.core import clock
from research.core.errors import DeskError
from researchers.engine import budget
from researchers.engine.choice import BUILTIN_CHOICE, current_model, require_usable
from researchers.engine.llm.types import ModelChoice
from researchers.engine.models import Run
from researchers.engine.requests import least_cost


def open_run(
    kind: str,
    params: dict[str, Any],
    *,
    book: Book | None = None,
    key: str | None = None,
    builtin: bool = False,
    cap_usd: Decimal | None = None,
) -> Run:
    """A queued run, or the one that already has this key. Its cap may be below the user's limit, never above."""
    limits = budget.limits()
    fields = {
        "kind": kind,
        "params": params,
        "book": book,
        "model": BUILTIN if builtin else current_model().id,
        "cap_usd": limits.run_cap_usd if cap_usd is None else min(cap_usd, limits.run_cap_usd),
        "turn_cap": limits.turn_cap,
        "created_at": clock.wall_now(),
    }
    return Run.objects.get_or_create(key=key or f"{kind}:{uuid4()}", defaults=fields)[0]


def model_for(run: Run) -> ModelChoice:
    """Call this first: it refuses a model with no price, and any paid run once the day's budget is gone."""
    if run.model == BUILTIN:
        return BUILTIN_CHOICE
    if (choice := current_model()).id != run.model:
        raise DeskError(f"The model was changed from {run.model} after this was requested. Ask again.")
    require_usable(choice)
    if least_cost(choice, 0) > max(budget.left_today(), Decimal(0)):
        raise budget.day_refusal()
    return choice
