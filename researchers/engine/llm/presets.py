"""How the providers differ. Adding one that speaks a known API is adding a row."""

from dataclasses import dataclass
from typing import Literal

EFFORTS = ("none", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Preset:
    label: str
    url: str
    api: Literal["messages", "responses", "chat"] = "chat"
    models: tuple[str, ...] = ()  # Suggestions. The first is used when no name is given.
    price_list: str | None = None  # The provider's id in genai-prices.
    efforts: tuple[str, ...] = EFFORTS[1:4]
    default_effort: str = ""  # Sent when the user has chosen none.
    needs_key: bool = True
    is_local: bool = False  # Free unless the user gives a price.
    context_tokens: int | None = None
    marks_cache: bool = False  # Claude behind it caches only up to a marked content block.
    reports_cost: bool = False
    wants_reasoning_back: bool = False


PRESETS = {
    "anthropic": Preset(
        "Anthropic",
        "https://api.anthropic.com",
        "messages",
        ("claude-fable-5-1", "claude-fable-5-2", "claude-opus-5-5", "claude-sonnet-5-5", "claude-haiku-5-5"),
        "anthropic",
        EFFORTS[1:],
    ),
    "openai": Preset("OpenAI", "https://api.openai.com/v1", "responses", ("gpt-6.2-sol",), "openai", EFFORTS[1:]),
    "openrouter": Preset(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        models=("anthropic/claude-fable-5.1",),
        price_list="openrouter",
        marks_cache=True,
        reports_cost=True,
    ),
    "gemini": Preset(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        models=("gemini-3.8-flash",),
        price_list="google",
    ),
    "deepseek": Preset(
        "DeepSeek",
        "https://api.deepseek.com",
        models=("deepseek-flash", "deepseek-v4-pro"),
        price_list="deepseek",
        efforts=("low", "high", "max"),
        wants_reasoning_back=True,
    ),
    # Ollama cuts a prompt that is too long without a word, so its default window is assumed. Thinking would fill it.
    "ollama": Preset(
        "Ollama",
        "http://localhost:11434/v1",
        efforts=EFFORTS[:4],
        default_effort="none",
        needs_key=False,
        is_local=True,
        context_tokens=4096,
    ),
    "llamacpp": Preset("llama.cpp", "http://localhost:8080/v1", efforts=(), needs_key=False, is_local=True),
    "compatible": Preset("Another Chat Completions server", "", efforts=EFFORTS, needs_key=False),
}
