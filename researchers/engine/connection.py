"""The connection test: one small, real request, on the ledger like any other."""

from pathlib import Path
from typing import Any

from research.core.errors import RefusedError
from researchers.engine.llm.types import Say, ToolSpec
from researchers.engine.models import Run
from researchers.engine.requests import ModelDialogue
from researchers.engine.runs import model_for

PROMPT = Path(__file__).with_name("connection.md")
_TOOL = ToolSpec("confirm", "Confirm the connection.", {"type": "object", "properties": {"word": {"type": "string"}}})


def check_connection(run: Run) -> dict[str, Any]:
    """The result says whether the model called a tool, and whether it said how many tokens it used."""
    if (choice := model_for(run)).is_builtin:
        raise RefusedError("The built-in Researcher has no connection to test. Choose a model first.")
    system = PROMPT.read_text(encoding="utf-8")
    reply, _ = ModelDialogue(run, choice, system, [_TOOL], "", max_output=2000).send(Say("Begin."))
    return {"calls_tools": any(call.name == _TOOL.name for call in reply.calls), "counts_tokens": bool(reply.usage)}
