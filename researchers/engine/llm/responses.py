"""OpenAI Responses. Nothing is stored there, so every output item goes back, with its encrypted reasoning."""

from typing import Any

import openai
from openai.types.responses import Response, ResponseUsage

from researchers.engine.llm.failures import explained, refusal
from researchers.engine.llm.types import ModelChoice, Reply, ToolCall, ToolSpec, Transcript, Usage
from researchers.engine.llm.wire import arguments_text, client_options, give_ids, usage_of


class ResponsesAdapter:
    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice

    def send(self, system: str, transcript: Transcript, tools: list[ToolSpec], max_output: int) -> Reply:
        request: dict[str, Any] = {
            "model": self.choice.name,
            "instructions": system,
            "input": _items(transcript),
            "max_output_tokens": max_output,
            "store": False,
            "include": ["reasoning.encrypted_content"],
        }
        if tools:
            # Strict mode would make every optional field required.
            request["tools"] = [
                {
                    "type": "function",
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.schema,
                    "strict": False,
                }
                for tool in tools
            ]
        if self.choice.effort:
            request["reasoning"] = {"effort": self.choice.effort}
        options = client_options(self.choice, openai, max_output)
        with openai.OpenAI(**options) as client, explained(self.choice, openai):
            response = client.responses.create(**request)
            if response.error:
                raise refusal(self.choice, 502, response.error.message)
            return _reply(response)


def _items(transcript: Transcript) -> list[dict[str, Any]]:
    items = []
    for message in transcript:
        if isinstance(message, Reply):
            # A reply cut off while thinking ends in reasoning, which is refused without the item that follows it.
            kept = list(message.raw)
            while kept and kept[-1]["type"] == "reasoning":
                kept.pop()
            items += kept
            continue
        items += [
            {"type": "function_call_output", "call_id": id, "output": text} for id, text in message.results.items()
        ]
        if message.text:
            items.append({"role": "user", "content": message.text})
    return items


def _reply(response: Response) -> Reply:
    calls = [item for item in response.output if item.type == "function_call"]
    give_ids(calls, "call_id")
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    reason = response.incomplete_details and response.incomplete_details.reason
    refused = reason == "content_filter" or any(part.type == "refusal" for part in parts)
    return Reply(
        text=response.output_text,
        calls=[ToolCall(call.call_id, str(call.name), arguments_text(call.arguments)) for call in calls],
        usage=_usage(response.usage) if response.usage else None,
        stop="refused" if refused else "cut_off" if response.status == "incomplete" else "done",
        raw=[item.to_dict(warnings=False) for item in response.output],
    )


def _usage(counts: ResponseUsage) -> Usage | None:
    details = counts.input_tokens_details
    cached = (details.cached_tokens, details.cache_write_tokens) if details else ()
    return usage_of(counts.input_tokens, counts.output_tokens, *cached)
