"""The least that must be left of a budget for a model's brief to start."""

from decimal import Decimal
from functools import cache

from django.db.models.functions import Length

from research.books.models import Book
from research.briefs.draft import BriefDraft
from research.core import clock
from researchers.briefing.model_writer import PROMPT
from researchers.engine.llm.types import ModelChoice
from researchers.engine.loop import Assignment
from researchers.engine.models import Turn
from researchers.engine.requests import least_cost, preamble_bytes, room_in_bytes
from researchers.engine.tools.catalog import desk_tools
from researchers.engine.tools.context import ToolContext

SMALL_DOSSIER = 1500  # Bytes, for a book of one or two names.


def least_brief_cost(choice: ModelChoice) -> Decimal:
    """With a dossier as long as the last one that a model was sent."""
    first_turns = Turn.objects.filter(run__kind="brief").order_by("-run_id", "pk")
    size = _preamble() + (first_turns.values_list(Length("sent"), flat=True).first() or SMALL_DOSSIER)
    return least_cost(choice, min(size, room_in_bytes(choice.window)) if choice.window else size)


@cache
def _preamble() -> int:
    tools = desk_tools(ToolContext(clock.wall_now(), Book()))
    brief = Assignment(PROMPT.read_text(encoding="utf-8"), "", "submit_brief", BriefDraft, tools)
    return preamble_bytes(brief.system, brief.specs)
