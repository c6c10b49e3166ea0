"""What the loop and an adapter say to each other."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, Protocol

from research.core.errors import DeskError
from researchers.engine.llm.presets import PRESETS, Preset

USUAL_REPLY_LIMIT = 16_000  # Tokens.
_LONGER_REPLY_LIMITS = {"high": 32_000, "xhigh": 48_000, "max": 64_000}
Stop = Literal["done", "cut_off", "refused", "malformed"]


class ModelError(DeskError):
    """`billed` is False only where the provider surely charged nothing."""

    def __init__(self, message: str, *, retry: bool = False, billed: bool = False, wait: float = 0) -> None:
        super().__init__(message)
        self.retry, self.billed, self.wait = retry, billed, wait


def window_advice(window: int | None) -> str:
    """The end of a sentence that stops at "the model's context window"."""
    size = f" of {window:,} tokens" if window else ""
    return (
        f"{size}. Give the model a larger window (OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp) "
        "and enter the same number in Settings, or choose another model."
    )


class TooLongError(ModelError):
    """The request does not fit the model's context window. `window` is its size in tokens, where that was told."""

    def __init__(self, window: int | None = None) -> None:
        super().__init__(f"The request does not fit the model's context window{window_advice(window)}")
        self.window = window


@dataclass(frozen=True)
class ModelChoice:
    provider: str  # builtin, or a key of PRESETS.
    name: str = ""
    url: str = ""
    key: str = field(default="", repr=False)
    effort: str = ""
    price: tuple[Decimal, Decimal] | None = None  # Dollars per million tokens in and out, from the user.
    context_tokens: int | None = None

    @property
    def is_builtin(self) -> bool:
        return self.provider == "builtin"

    @property
    def preset(self) -> Preset:
        return PRESETS[self.provider]

    @property
    def address(self) -> str:
        """Where requests, and so the key, go."""
        return "" if self.is_builtin else (self.url or self.preset.url).rstrip("/")

    @property
    def window(self) -> int | None:
        """The context window in tokens, where it is known to be small enough to matter."""
        return self.context_tokens or self.preset.context_tokens

    @property
    def reply_limit(self) -> int:
        """In tokens. Thinking counts against it, so it grows with the effort."""
        thinks_hard = "claude" in self.name or self.provider == "deepseek"
        return _LONGER_REPLY_LIMITS.get(self.effort or ("high" if thinks_hard else ""), USUAL_REPLY_LIMIT)

    @property
    def id(self) -> str:
        return self.provider if self.is_builtin else f"{self.provider}:{self.name}"


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the model wrote it.


@dataclass(frozen=True)
class Usage:
    input_tokens: int  # Cached ones included.
    output_tokens: int
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reported_cost: Decimal | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[ToolCall]
    usage: Usage | None
    stop: Stop
    raw: Any  # Goes back to the provider untouched.


@dataclass(frozen=True)
class Say:
    """A message from us: tool results by call id, then text."""

    text: str = ""
    results: dict[str, str] = field(default_factory=dict)


Transcript = list[Say | Reply]


class Adapter(Protocol):
    def send(self, system: str, transcript: Transcript, tools: list[ToolSpec], max_output: int) -> Reply: ...
