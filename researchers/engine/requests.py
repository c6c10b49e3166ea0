"""Send one request within the caps and the context window, and keep it as a turn."""

import json
from concurrent.futures import Future
from dataclasses import asdict
from decimal import Decimal

from django.db import connection

from research.core import clock
from research.core.text import storable
from researchers.engine import budget
from researchers.engine.llm.connect import adapter_for
from researchers.engine.llm.prices import cost_of, worst_cost
from researchers.engine.llm.types import (
    USUAL_REPLY_LIMIT,
    ModelChoice,
    ModelError,
    Reply,
    Say,
    TooLongError,
    ToolSpec,
    Transcript,
)
from researchers.engine.models import Run, Turn
from researchers.engine.work import StoppedError, in_background, pause, report, wait_for

LEAST_OUTPUT = 2_000
RETRY_WAITS = (1.0, 4.0)
LONGEST_WAIT = 60  # Seconds. A provider that asks for more is not tried again.
# Estimates, for fitting a window. Money is reserved at one byte a token, which no tokenizer exceeds.
PROSE_BYTES_A_TOKEN, DATA_BYTES_A_TOKEN = 3.5, 2.5
_FRAMING_TOKENS = 600  # What a provider adds around messages and tools.
_SHORTEST_REPLY = 300
_CUT = "\n[The rest was cut to fit your context window.]"


def preamble_bytes(system: str, tools: list[ToolSpec]) -> int:
    return len((system + json.dumps([asdict(tool) for tool in tools])).encode())


def least_cost(choice: ModelChoice, request_bytes: int) -> Decimal:
    """What must be left for a first request of this size to be sent."""
    return worst_cost(choice, request_bytes + _FRAMING_TOKENS, LEAST_OUTPUT)


def reply_room(window: int) -> int:
    """The tokens of a window that are kept for the reply."""
    return min(window // 4, USUAL_REPLY_LIMIT)


def room_in_bytes(window: int, tokens_used: float = 0) -> int:
    """How much more data a request can hold."""
    return int((window - reply_room(window) - tokens_used) * DATA_BYTES_A_TOKEN)


class ModelDialogue:
    """The system prompt and tools are fixed at the start, and the transcript is only ever appended to."""

    def __init__(
        self, run: Run, choice: ModelChoice, system: str, tools: list[ToolSpec], task: str, max_output: int = 0
    ) -> None:
        self.run, self.choice, self.system, self.tools, self.task = run, choice, system, tools, task[:60]
        self.adapter, self.max_output = adapter_for(choice), max_output or choice.reply_limit
        self.transcript: Transcript = []
        self._most_tokens = preamble_bytes(system, tools) + _FRAMING_TOKENS
        self._likely_tokens = preamble_bytes(system, tools) / PROSE_BYTES_A_TOKEN

    def is_short_of_money(self, say: Say) -> bool:
        """Whether this is the last request, bar a repair, that the money is sure to cover."""
        worst = worst_cost(self.choice, self._most_tokens + _size(say), min(self.max_output, USUAL_REPLY_LIMIT))
        return 2 * worst > max(budget.left_for(self.run), Decimal(0))

    def fitted(self, say: Say) -> tuple[Say, bool]:
        """Tool results cut to what the window has room for, and whether any was. Once sent, they cannot be trimmed."""
        if not (window := self.choice.window) or not say.results:
            return say, False
        room = room_in_bytes(window, self._likely_tokens)
        if _size(say) <= room:
            return say, False
        each = max(400, int(room / len(say.results)) - 200)
        return Say(say.text, {id: _cut(text, each) for id, text in say.results.items()}), True

    def send(self, say: Say) -> tuple[Reply, Turn]:
        say = Say(storable(say.text), {id: storable(text) for id, text in say.results.items()})
        self.transcript.append(say)
        self._most_tokens += _size(say)
        self._likely_tokens += _size(say) / DATA_BYTES_A_TOKEN
        for wait in RETRY_WAITS:
            try:
                return self._request(say)
            except ModelError as error:
                if not error.retry or error.wait > LONGEST_WAIT:
                    raise
                report(self.run, f"{self.choice.name} did not answer; trying again")
                pause(self.run, max(wait, error.wait))
        return self._request(say)

    def _output_limit(self) -> int:
        output, left = self.max_output, max(budget.left_for(self.run), Decimal(0))
        while output > LEAST_OUTPUT and worst_cost(self.choice, self._most_tokens, output) > left:
            output = max(output // 2, LEAST_OUTPUT)
        if not (window := self.choice.window):
            return output
        if (room := int(window - self._likely_tokens)) < _SHORTEST_REPLY:
            raise TooLongError(window)
        return min(output, room)

    def _request(self, say: Say) -> tuple[Reply, Turn]:
        report(self.run, f"Waiting for {self.choice.name}, turn {self.run.turns.filter(error='').count() + 1}")
        output = self._output_limit()
        turn = budget.reserve(self.run, worst_cost(self.choice, self._most_tokens, output), self.task, say.text)
        sent = in_background(lambda: self.adapter.send(self.system, self.transcript, self.tools, output))
        try:
            wait_for(self.run, sent)
        except StoppedError:
            sent.add_done_callback(lambda _: self._record_late(turn, sent))
            raise
        self._record(turn, sent)
        self.transcript.append(sent.result())
        return sent.result(), turn

    def _record(self, turn: Turn, sent: Future[Reply]) -> None:
        if isinstance(error := sent.exception(), ModelError):
            turn.error, turn.cost_usd = str(error), turn.reserved_usd if error.billed else 0
        elif error is None:
            self._settle(turn, sent.result())
        turn.finished_at = clock.wall_now()
        turn.save()

    def _record_late(self, turn: Turn, sent: Future[Reply]) -> None:
        """A cancelled run's worker has moved on. The reservation stands until this reply says what it cost."""
        self._record(turn, sent)
        if not connection.in_atomic_block:
            connection.close()

    def _settle(self, turn: Turn, reply: Reply) -> None:
        turn.text, turn.raw = storable(reply.text), _storable_json(reply.raw)
        if usage := reply.usage:
            turn.input_tokens, turn.output_tokens = usage.input_tokens, usage.output_tokens
            turn.cached_tokens, turn.cost_usd = usage.cache_read_tokens, cost_of(self.choice, usage)
            self._likely_tokens = usage.input_tokens + usage.output_tokens
            self._most_tokens = usage.input_tokens + usage.output_tokens + _FRAMING_TOKENS
        else:
            size = len(json.dumps(reply.raw))
            self._most_tokens += size
            self._likely_tokens += size / PROSE_BYTES_A_TOKEN


def _size(say: Say) -> int:
    return sum(len(text.encode(errors="replace")) + 20 for text in (say.text, *say.results.values()))


def _cut(text: str, size: int) -> str:
    kept = text.encode(errors="replace")[:size].decode(errors="ignore")
    if len(kept) == len(text):
        return text
    still_open = kept.count("<untrusted>") > kept.count("</untrusted>")
    return kept + ("\n</untrusted>" if still_open else "") + _CUT


def _storable_json(value: object) -> object:
    if isinstance(value, dict):
        return {storable(name): _storable_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_storable_json(each) for each in value]
    return storable(value) if isinstance(value, str) else value
