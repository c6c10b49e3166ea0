"""Anthropic Messages, with prompt caching. Replies go back whole and unchanged, thinking included."""

from typing import Any

import anthropic
from anthropic.types import Message

from researchers.engine.llm.failures import explained
from researchers.engine.llm.types import ModelChoice, Reply, ToolCall, ToolSpec, Transcript, Usage
from researchers.engine.llm.wire import arguments_text, client_options, give_ids, usage_of

_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


class MessagesAdapter:
    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice

    def send(self, system: str, transcript: Transcript, tools: list[ToolSpec], max_output: int) -> Reply:
        request: dict[str, Any] = {
            "model": self.choice.name,
            "system": system,
            "messages": _messages(transcript),
            "max_tokens": max_output,
            "cache_control": {"type": "ephemeral"},
        }
        if tools:
            request["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in tools
            ]
        if self.choice.effort:
            request["output_config"] = {"effort": self.choice.effort}
        options = client_options(self.choice, anthropic, max_output)
        with anthropic.Anthropic(**options) as client, explained(self.choice, anthropic):
            return _reply(client.messages.create(**request))


def _messages(transcript: Transcript) -> list[dict[str, Any]]:
    messages = []
    for message in transcript:
        if isinstance(message, Reply):
            role, blocks = "assistant", message.raw
        else:
            role = "user"
            blocks = [
                {"type": "tool_result", "tool_use_id": id, "content": text} for id, text in message.results.items()
            ]
            blocks += [{"type": "text", "text": message.text}] if message.text else []
        if blocks:  # The API can send an empty message, but does not take one.
            messages.append({"role": role, "content": blocks})
    return messages


def _reply(message: Message) -> Reply:
    calls, stop = [block for block in message.content if block.type == "tool_use"], message.stop_reason
    give_ids(calls, "id")
    return Reply(
        text="".join(block.text for block in message.content if block.type == "text"),
        calls=[ToolCall(call.id, str(call.name), arguments_text(call.input)) for call in calls],
        usage=_usage(message),
        stop="refused" if stop == "refusal" else "cut_off" if stop in _CUT_OFF else "done",
        raw=[block.to_dict(warnings=False) for block in message.content],
    )


def _usage(message: Message) -> Usage | None:
    if not (counts := message.usage) or counts.input_tokens is None:
        return None
    # Unlike everyone else's, this count of input leaves out the cached tokens.
    read, written = counts.cache_read_input_tokens or 0, counts.cache_creation_input_tokens or 0
    return usage_of(counts.input_tokens + read + written, counts.output_tokens, read, written)
