"""The three model APIs as the test server speaks them, and what each vendor refuses.

A script is written in Chat Completions messages. `finish_reason` in one stands for how the reply ended.
"""

import json
from itertools import count, pairwise

_ids = count(1)


class Refused(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Refused(message)


def _without_marks(value):
    return json.loads(json.dumps(value).replace(', "cache_control": {"type": "ephemeral"}', ""))


class Chat:
    def __init__(self, server):
        self.server, self.vendor = server, server.provider

    def check(self, request):
        messages = request["messages"]
        asked = [call["id"] for message in messages for call in message.get("tool_calls") or []]
        answered = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
        require(asked == answered, "Every tool call needs its result, in order.")
        require(request.get("tools") != [], "tools must not be empty.")
        require(not (request["model"].startswith("gpt-6") and "tools" in request), "Use /v1/responses for tools.")
        if self.vendor in ("ollama", "deepseek"):
            require("tool_choice" not in request and "response_format" not in request, "Not supported.")
            require("max_tokens" in request, "Only max_tokens is read.")
        if self.vendor == "deepseek":
            require(request.get("reasoning_effort", "high") in ("low", "high", "max"), "Unknown effort.")
        if self.vendor == "ollama":
            require(request.get("reasoning_effort", "low") in ("none", "low", "medium", "high"), "Invalid value.")
        roles = [message["role"] for message in messages]
        require(("user", "user") not in pairwise(roles), "Conversation roles must alternate.")
        for said in (message for message in messages if message["role"] == "assistant"):
            require(said.get("content") is not None or said.get("tool_calls"), "A message needs content.")
            require(self.vendor != "gemini" or said.get("content") or said.get("tool_calls"), "Empty text parameter.")
            require(self.vendor != "deepseek" or "reasoning_content" in said, "reasoning_content must be sent back.")
            require(self.vendor != "openrouter" or "reasoning_details" in said, "Expected a thinking block.")
            for call in said.get("tool_calls", []) if self.vendor == "gemini" else []:
                require("thought_signature" in json.dumps(call), "Function call is missing a thought_signature.")

    def error(self, message):
        if self.vendor != "gemini":
            return {"error": {"message": message}}
        wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "27s"}
        return [{"error": {"message": message, "details": [wait] if "429" in message else []}}]

    def reply(self, request, step, usage):
        message = {name: value for name, value in step.items() if name != "finish_reason"}
        if self.vendor == "deepseek":
            message["reasoning_content"] = ""
        if self.vendor == "openrouter":
            message["reasoning_details"] = [{"type": "reasoning.text", "signature": "signed"}]
        if self.vendor == "gemini" and message.get("tool_calls"):
            signature = {"extra_content": {"google": {"thought_signature": "signed"}}}
            message["tool_calls"] = [call | signature for call in message["tool_calls"]]
        finish = step.get("finish_reason") or ("tool_calls" if step.get("tool_calls") else "stop")
        if self.vendor == "ollama" and request.get("reasoning_effort") != "none" and request["max_tokens"] < 4096:
            message, finish = {"role": "assistant", "content": "", "reasoning": "Let me think."}, "length"
        choice = {"index": 0, "message": message, "finish_reason": finish}
        if self.vendor == "gemini" and finish.startswith("content_filter"):
            del choice["message"]
        return {
            "id": "reply",
            "object": "chat.completion",
            "model": request["model"],
            "choices": [choice],
            "usage": usage,
        }


class Messages:
    def __init__(self, server):
        self.server = server

    def check(self, request):
        messages = request["messages"]
        require(not {"temperature", "top_p", "top_k", "thinking"} & set(request), "Not supported by this model.")
        require(request.get("tool_choice", {"type": "auto"})["type"] in ("auto", "none"), "No forced tool choice.")
        require(messages[-1]["role"] == "user", "This model does not support prefill.")
        require(request["max_tokens"] > 0, "max_tokens must be positive.")
        effort = request.get("output_config", {}).get("effort", "high")
        require(effort in ("low", "medium", "high", "xhigh", "max"), "Unknown effort.")
        asked = []
        for number, message in enumerate(messages):
            blocks = message["content"]
            require(blocks and all(block.get("text", "-") for block in blocks), "Content must not be empty.")
            require([block.get("tool_use_id") for block in blocks[: len(asked)]] == asked, "Results must come first.")
            asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
            if message["role"] == "assistant":
                signed = self.server.signed.get(blocks[0].get("signature"))
                before = self._history(request, messages[: number + 1])
                require(signed == before, "The history before a thinking block was changed.")

    def _history(self, request, messages):
        return _without_marks([request["system"], request.get("tools"), messages])

    def error(self, message):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def reply(self, request, step, usage):
        blocks = [{"type": "thinking", "thinking": "", "signature": f"signature_{next(_ids)}"}]
        blocks += [{"type": "text", "text": step["content"]}] if step.get("content") else []
        for call in step.get("tool_calls", []):
            arguments = json.loads(call["function"]["arguments"])
            blocks.append({"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": arguments})
        said = [*request["messages"], {"role": "assistant", "content": blocks}]
        self.server.signed[blocks[0]["signature"]] = self._history(request, said)
        stop = {"length": "max_tokens", "content_filter": "refusal"}.get(step.get("finish_reason"), "end_turn")
        reply = {"type": "message", "role": "assistant", "content": blocks, "stop_reason": stop}
        if not usage:
            return reply
        cached = usage.get("prompt_tokens_details", {}) if "cache_control" in request else {}
        read, written = cached.get("cached_tokens", 0), cached.get("cache_write_tokens", 0)
        counts = {
            "input_tokens": usage["prompt_tokens"] - read - written,
            "output_tokens": usage["completion_tokens"],
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
        }
        return reply | {"usage": counts}


class Responses:
    def __init__(self, server):
        self.server = server

    def check(self, request):
        items = request["input"]
        require(not {"temperature", "max_tokens", "reasoning_effort"} & set(request), "Unsupported parameter.")
        require(all("name" in tool for tool in request.get("tools", [])), "Missing required parameter: name.")
        kinds = [item.get("type") for item in items]
        asked = [item["call_id"] for item in items if item.get("type") == "function_call"]
        answered = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
        require(asked == answered, "No tool output found for a function call.")
        for number, kind in enumerate(kinds):
            if kind == "reasoning":
                require(request.get("store", True) or "encrypted_content" in items[number], "Item not found.")
                following = kinds[number + 1 : number + 2]
                require(following in (["message"], ["function_call"]), "Reasoning without its following item.")
            if kind in ("message", "function_call"):
                require(kinds[number - 1] in ("reasoning", "message", "function_call"), "Its reasoning is missing.")

    def error(self, message):
        return {"error": {"message": message, "type": "invalid_request_error"}}

    def reply(self, request, step, usage):
        output = [{"type": "reasoning", "id": f"rs_{next(_ids)}", "summary": []}]
        if "reasoning.encrypted_content" in request.get("include", []):
            output[0]["encrypted_content"] = "sealed"
        if step.get("content"):
            parts = [{"type": "output_text", "text": step["content"], "annotations": []}]
            output.append({"type": "message", "role": "assistant", "content": parts})
        output += [
            {"type": "function_call", "call_id": call["id"], **call["function"]} for call in step.get("tool_calls", [])
        ]
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(step.get("finish_reason"))
        counts = usage and {
            "input_tokens": usage["prompt_tokens"],
            "output_tokens": usage["completion_tokens"],
            "input_tokens_details": usage.get("prompt_tokens_details"),
        }
        ending = (
            {"status": "incomplete", "incomplete_details": {"reason": reason}} if reason else {"status": "completed"}
        )
        return {"object": "response", "output": output, "usage": counts, **ending}


APIS = {"/v1/chat/completions": Chat, "/v1/messages": Messages, "/v1/responses": Responses}
