"""The one tool loop. Every model writer is a prompt, some tools and a shape to submit."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from research.core import words
from research.core.errors import DeskError
from research.core.shapes import explain
from research.core.text import storable
from researchers.engine.budget import OverLimitError, turns_left
from researchers.engine.llm.types import ModelChoice, ModelError, Reply, Say, ToolCall, ToolSpec, window_advice
from researchers.engine.llm.wire import arguments_text
from researchers.engine.models import Run, ToolUse, Turn
from researchers.engine.requests import ModelDialogue
from researchers.engine.tool import Tool, schema_of
from researchers.engine.work import report

T = TypeVar("T", bound=BaseModel)
MAX_CALLS_A_TURN = 12
MAX_IGNORED = 2  # Turns that a model may spend on tools after it was told to submit.
TURNS_TO_SUBMIT = 2  # A submission and its repair.
_CUT_OFF = "The reply was cut off before its end: it was too long."


@dataclass(frozen=True)
class Assignment(Generic[T]):
    system: str
    prompt: str
    submit: str  # The name of the tool that ends the conversation.
    shape: type[T]  # Its arguments. The shape's docstring describes the tool.
    tools: Sequence[Tool] = ()
    faults: Callable[[T], list[str]] = field(default=lambda submitted: [])  # The model gets one try at these.
    task: str = ""  # Tells apart the conversations of one run.
    max_tool_calls: int | None = None
    max_turns: int | None = None  # Its share of the run's turns, where other conversations must have theirs.
    max_output: int = 0  # Tokens in a reply, if fewer than usual.
    remedy: str = "Try again, or choose a lower effort or a model that is better with tools."

    @property
    def specs(self) -> list[ToolSpec]:
        submit = ToolSpec(self.submit, " ".join((self.shape.__doc__ or "").split()), schema_of(self.shape))
        return [*(tool.spec for tool in self.tools), submit]


def converse(run: Run, choice: ModelChoice, assignment: Assignment[T]) -> T:
    """What the model submitted, faults and all: the caller's checks decide what stands."""
    return _Loop(run, choice, assignment).finish()


class _Loop(Generic[T]):
    def __init__(self, run: Run, choice: ModelChoice, assignment: Assignment[T]) -> None:
        self.run, self.assignment = run, assignment
        self.conversation = ModelDialogue(
            run, choice, assignment.system, assignment.specs, assignment.task, assignment.max_output
        )
        self.tools = {tool.spec.name: tool for tool in assignment.tools}
        self.asked: set[tuple[str, str]] = set()
        self.standing: T | None = None
        self.turns = self.submissions = self.hurried = self.strays = 0
        self.must_submit = False

    def finish(self) -> T:
        try:
            return self._converse()
        except (ModelError, OverLimitError):
            # A repair that fails does not cost the draft that it was meant to mend.
            if self.standing is None:
                raise
            return self.standing

    def _converse(self) -> T:
        say = Say(self.assignment.prompt)
        # The first request is always tried, so that a run with no turn left is refused like one with no money.
        while ((left := self._turns_left()) > 0 or not self.turns) and self.hurried <= MAX_IGNORED:
            say, was_cut = self.conversation.fitted(say)
            if was_cut or self.must_submit or left <= TURNS_TO_SUBMIT or self.conversation.is_short_of_money(say):
                self.must_submit, self.hurried = True, self.hurried + 1
                say = Say(
                    f"{say.text}\n\nSubmit now with {self.assignment.submit}. Call no other tool.".strip(),
                    say.results,
                )
            reply, turn = self.conversation.send(say)
            self.turns += 1
            if reply.stop == "refused":
                raise ModelError("The model refused to answer. Reword the request, or choose another model.")
            answer = self._answer(reply, turn)
            if not isinstance(answer, Say):
                return answer
            say = answer
        remedy = "Try again" if left > 0 else "Raise the turn cap in Settings"
        raise ModelError(
            f"The model did not call {self.assignment.submit} properly in {words.count(self.turns, 'turn')}, "
            f"though it was told to. {remedy}, or choose a model that is better with tools."
        )

    def _turns_left(self) -> int:
        left, share = turns_left(self.run), self.assignment.max_turns
        return left if share is None else min(left, share - self.turns)

    def _answer(self, reply: Reply, turn: Turn) -> Say | T:
        if reply.stop == "malformed" and not reply.calls:
            self._count_stray()
            return Say("Your tool call was malformed and did not arrive. Make it again, with valid JSON arguments.")
        submitted = next((call for call in reply.calls if call.name == self.assignment.submit), None)
        results = {
            call.id: self._use(call, turn, number) for number, call in enumerate(reply.calls) if call is not submitted
        }
        if reply.calls and not submitted:
            return Say(results=results)
        complaint = self._receive(
            submitted.arguments if submitted else _json_in(reply.text, self.assignment.submit), reply
        )
        if submitted:
            _keep(turn, submitted, complaint or "Accepted.")
        if complaint and self.submissions < TURNS_TO_SUBMIT:
            complaint += f"\nYou have one more try: call {self.assignment.submit} again with all of it."
            return Say(results=results | {submitted.id: complaint}) if submitted else Say(complaint)
        if self.standing is None and reply.stop == "cut_off" and (window := self.conversation.choice.window):
            raise ModelError(f"The model's reply was cut off by its context window{window_advice(window)}")
        if self.standing is None:
            raise ModelError(
                f"The model's reply could not be used, even after a second try. {complaint} {self.assignment.remedy}"
            )
        return self.standing

    def _receive(self, arguments: str, reply: Reply) -> str:
        """Returns what is wrong with a submission, if anything."""
        self.submissions += 1
        # Anthropic sends a call that was cut off as valid JSON with its end missing.
        if reply.stop == "cut_off" and reply.calls:
            return _CUT_OFF
        try:
            submitted = self.assignment.shape.model_validate_json(storable(arguments))
        except ValidationError as error:
            if reply.stop == "cut_off":
                return _CUT_OFF
            if not reply.calls and "{" not in reply.text:
                return f"The reply was {'prose' if reply.text else 'empty'}, not a call of {self.assignment.submit}."
            return f"That was not a valid call of {self.assignment.submit}. {explain(error, exact_names=True)}"
        try:
            faults = self.assignment.faults(submitted)
        except UnusableError as error:
            return str(error)
        self.standing = submitted
        return "These checks failed:\n" + "\n".join(f"- {fault}" for fault in faults[:30]) if faults else ""

    def _count_stray(self) -> None:
        self.strays += 1
        self.must_submit |= self.strays > MAX_IGNORED

    def _use(self, call: ToolCall, turn: Turn, number: int) -> str:
        identity, most = (call.name, _canonical(call.arguments)), self.assignment.max_tool_calls
        if call.name == self.assignment.submit:
            result = f"Only the first call of {call.name} in a turn is read."
        elif call.name not in self.tools:
            result = f"There is no such tool. The tools are: {', '.join(spec.name for spec in self.assignment.specs)}."
            self._count_stray()
        elif identity in self.asked:
            result, self.must_submit = "You already have this result, above.", True
        elif most is not None and len(self.asked) >= most:
            result, self.must_submit = f"The limit of {most} tool calls is reached.", True
        elif number >= MAX_CALLS_A_TURN:
            result = f"At most {MAX_CALLS_A_TURN} tool calls a turn are answered."
        else:
            report(self.run, f"Reading: {call.name.removeprefix('get_').replace('_', ' ')}")
            self.asked.add(identity)
            result = self.tools[call.name].call(storable(call.arguments)) or "Nothing."
        _keep(turn, call, result)
        return result


class UnusableError(DeskError):
    """Raised by `faults` for a submission of which nothing could be published."""


def _keep(turn: Turn, call: ToolCall, result: str) -> None:
    ToolUse.objects.create(
        turn=turn, name=storable(call.name)[:100], arguments=storable(call.arguments), result=storable(result)
    )


def _canonical(arguments: str) -> str:
    """The same for two calls that differ only in spacing or the order of their arguments."""
    try:
        return json.dumps(json.loads(arguments or "{}"), sort_keys=True)
    except (ValueError, RecursionError):
        return arguments


def _json_in(text: str, submit: str) -> str:
    """The first JSON object in a reply that called no tool, past any thinking, chatter or code fence."""
    # Some chat templates open the thinking themselves, so only its end is in the reply. Unfinished, it is no answer.
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    start = found.start() if (found := re.search(r'\{\s*"', text)) else 0
    try:
        value, end = json.JSONDecoder().raw_decode(text, start)
    except (ValueError, RecursionError):
        return text
    # A small model may write the tool call out as text.
    if isinstance(value, dict) and value.get("name") == submit:
        return arguments_text(value.get("arguments") or value.get("parameters"))
    return text[start:end]
