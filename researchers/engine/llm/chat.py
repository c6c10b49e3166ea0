"""Chat Completions, at any address."""

from dataclasses import replace
from typing import Any

import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion, ChatCompletionMessage

from researchers.engine.llm.failures import explained, refusal
from researchers.engine.llm.types import ModelChoice, Reply, Stop, ToolCall, ToolSpec, Transcript, Usage
from researchers.engine.llm.wire import arguments_text, client_options, give_ids, usage_of

# By a word in `finish_reason`. Gemini passes its own reasons on, alone or after one of OpenAI's.
_STOPS: dict[str, Stop] = {
    "malformed": "malformed",
    "length": "cut_off",
    **dict.fromkeys(("content_filter", "safety", "recitation", "prohibited", "blocklist"), "refused"),
}


class ChatAdapter:
    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice

    def send(self, system: str, transcript: Transcript, tools: list[ToolSpec], max_output: int) -> Reply:
        request: dict[str, Any] = {
            "model": self.choice.name,
            "messages": self._messages(system, transcript),
            "max_tokens": max_output,
        }
        if tools:
            request["tools"] = [
                {
                    "type": "function",
                    "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
                }
                for tool in tools
            ]
        if effort := self.choice.effort or self.choice.preset.default_effort:
            request["reasoning_effort"] = effort
        options = client_options(self.choice, openai, max_output)
        with openai.OpenAI(**options) as client, explained(self.choice, openai):
            return self._reply(client.chat.completions.create(**request))

    def _messages(self, system: str, transcript: Transcript) -> list[dict[str, Any]]:
        messages: list[dict[str, Any]] = [{"role": "system", "content": system}]
        for message in transcript:
            if isinstance(message, Reply):
                messages += [message.raw] if message.text or message.calls else []  # Gemini refuses an empty turn.
                continue
            messages += [{"role": "tool", "tool_call_id": id, "content": text} for id, text in message.results.items()]
            if message.text and messages[-1]["role"] == "user":  # Many chat templates insist on taking turns.
                messages[-1]["content"] += f"\n\n{message.text}"
            elif message.text:
                messages.append({"role": "user", "content": message.text})
        if self.choice.preset.marks_cache and "claude" in self.choice.name:
            for ours in (each for each in messages if each["role"] != "assistant"):
                ours["content"] = [{"type": "text", "text": ours["content"]}]
            messages[-1]["content"][0]["cache_control"] = {"type": "ephemeral"}
        return messages

    def _reply(self, completion: ChatCompletion) -> Reply:
        # OpenRouter reports a failure upstream inside a 200.
        if error := getattr(completion, "error", None) or getattr(completion.choices[0], "error", None):
            code = error.get("code") if isinstance(error, dict) else None
            raise refusal(self.choice, code if isinstance(code, int) else 502, error)
        answer = completion.choices[0]
        message = answer.message or ChatCompletionMessage(role="assistant")  # Gemini sends none with a refusal.
        calls: list[Any] = message.tool_calls or []
        give_ids(calls, "id")
        for call in calls:
            call.type, call.function.arguments = "function", arguments_text(call.function.arguments)
        content: Any = message.content or ""
        reason = str(answer.finish_reason).lower()
        stop: Stop = next((each for word, each in _STOPS.items() if word in reason), "done")
        return Reply(
            text=content if isinstance(content, str) else "".join(part.get("text", "") for part in content),
            calls=[ToolCall(call.id, str(call.function.name), call.function.arguments) for call in calls],
            usage=self._usage(completion.usage) if completion.usage else None,
            stop="refused" if message.refusal else stop,
            raw=self._to_send_back(message),
        )

    def _to_send_back(self, message: ChatCompletionMessage) -> dict[str, Any]:
        """With all that the provider added: reasoning_details, reasoning_content, thought signatures."""
        given = {name: value for name, value in message.to_dict(warnings=False).items() if value not in (None, [])}
        reasoning = {"reasoning_content": ""} if self.choice.preset.wants_reasoning_back else {}
        return {"content": None, **reasoning, **given, "role": "assistant"}

    def _usage(self, counts: CompletionUsage) -> Usage | None:
        details = counts.prompt_tokens_details
        usage = usage_of(
            counts.prompt_tokens,
            counts.completion_tokens,
            (details and details.cached_tokens) or getattr(counts, "prompt_cache_hit_tokens", 0),
            details and details.cache_write_tokens,
            _reported_cost(counts.model_extra or {}) if self.choice.preset.reports_cost else None,
        )
        # Where thinking is counted only in the total, it is still charged as output.
        if usage and (whole := usage_of(usage.input_tokens, counts.total_tokens)):
            return replace(usage, output_tokens=max(usage.output_tokens, whole.output_tokens - usage.input_tokens))
        return usage


def _reported_cost(extra: dict[str, Any]) -> Any:
    """With the user's own provider key, OpenRouter's `cost` is only its fee, and the provider bills the rest."""
    if not extra.get("is_byok"):
        return extra.get("cost")
    upstream = (extra.get("cost_details") or {}).get("upstream_inference_cost")
    return round(upstream + (extra.get("cost") or 0), 10) if upstream else None
