"""What the three adapters share: how a client is set up, and how the parts of a reply are read."""

import json
from decimal import Decimal
from typing import Any
from uuid import uuid4

from researchers.engine.llm.types import USUAL_REPLY_LIMIT, ModelChoice, Usage

TIMEOUT, CONNECT_TIMEOUT = 600.0, 10.0  # Seconds. A longer reply than usual gets more time in proportion.
_MOST_TOKENS = 100_000_000


def client_options(choice: ModelChoice, sdk: Any, max_output: int) -> dict[str, Any]:
    """The address and the key are always given, so that an SDK never takes either from its own variables."""
    return {
        "base_url": choice.address,
        "api_key": choice.key or "none",
        "max_retries": 0,  # The loop retries, because it counts the cost.
        "timeout": sdk.Timeout(TIMEOUT * max(1, max_output / USUAL_REPLY_LIMIT), connect=CONNECT_TIMEOUT),
        "http_client": sdk.DefaultHttpxClient(follow_redirects=False),  # The key goes to one address only.
    }


def usage_of(tokens_in: Any, tokens_out: Any, read: Any = 0, written: Any = 0, cost: Any = None) -> Usage | None:
    """None unless the counts can be believed. No real request has no input, so zeros mean that nobody counted."""
    counts = [tokens_in, tokens_out, read or 0, written or 0]
    if not all(isinstance(each, int) and 0 <= each < _MOST_TOKENS for each in counts) or not tokens_in:
        return None
    read = min(counts[2], tokens_in)
    reported = Decimal(str(cost)) if isinstance(cost, int | float) and 0 < cost < 100_000 else None
    return Usage(tokens_in, tokens_out, read, min(counts[3], tokens_in - read), reported)


def arguments_text(arguments: Any) -> str:
    """Some servers send a tool's arguments as an object, and some as JSON text."""
    return arguments if isinstance(arguments, str) else json.dumps(arguments or {}, ensure_ascii=False)


def give_ids(calls: list[Any], field: str) -> None:
    """A result finds its call by id, which small servers leave out or repeat."""
    seen = set()
    for call in calls:
        if not getattr(call, field) or getattr(call, field) in seen:
            setattr(call, field, f"call_{uuid4().hex[:12]}")
        seen.add(getattr(call, field))
