"""One short request in which the model reads each statement of events beside its quotation, and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Literal, TypeVar

from research.core.shapes import Shape
from research.core.text import fenced
from research.reports.checker import Checker, Pair
from research.reports.claims import Verdict
from researchers.engine import budget
from researchers.engine.llm.prices import worst_cost
from researchers.engine.llm.types import ModelChoice, ModelError
from researchers.engine.loop import Assignment, UnusableError, converse
from researchers.engine.models import Run
from researchers.engine.requests import PROSE_BYTES_A_TOKEN, preamble_bytes, room_in_bytes
from researchers.engine.work import report

T = TypeVar("T")
PROMPT = Path(__file__).with_suffix(".md")
SHARE_OF_A_BRIEF = Decimal("0.15")
# A few sentences are always read. That costs less than the share of any brief that is paid for in full.
LEAST_BYTES, LEAST_REPLY = 700, 80
_PRICED_BY, _FRAMING = 1000, 50  # Tokens.
_VERDICTS = {"supported": Verdict.CONFIRMED, "unsupported": Verdict.UNCONFIRMED, "contradicted": Verdict.CONTRADICTED}


class Verdicts(Shape):
    """Hand in the verdicts."""

    verdicts: list[Literal["supported", "unsupported", "contradicted"]]


def checked_twice(
    run: Run, choice: ModelChoice, checker: Checker, check: Callable[[Checker], T], share: Decimal | None = None
) -> T:
    """What `check` makes of a finished draft, in the light of a second reading where there is a model to give one.
    `share` is the most that the reading may add to what the run has cost."""
    first = checker.afresh()
    checked = check(first)
    if choice.is_builtin or not (readings := second_reading(run, choice, first.pairs, share)):
        return checked
    return check(checker.afresh(readings))


def second_reading(
    run: Run, choice: ModelChoice, pairs: Mapping[Pair, Verdict], share: Decimal | None = None
) -> dict[Pair, Verdict]:
    """Empty if the caps leave no room for it or the model fails at it. Code's own verdicts then stand."""
    if not pairs or budget.turns_left(run) < 1:
        return {}
    money = share * budget.spent_by(run) if share else Decimal(0)
    if not (asked := _that_fit(pairs, _room(choice, money))):
        return {}

    def faults(submitted: Verdicts) -> list[str]:
        if len(submitted.verdicts) != len(asked):
            raise UnusableError(f"There are {len(asked)} sentences.")
        return []

    prompt = fenced("\n".join(f"{number}. {_line(pair)}" for number, pair in enumerate(asked, 1)))
    assignment = replace(
        _assignment(),
        prompt=prompt,
        faults=faults,
        max_output=_output_limit(choice, money, len(prompt.encode())),
    )
    report(run, "Reading each statement beside its source")
    try:
        submitted = converse(run, _with_least_effort(choice), assignment)
    except (ModelError, budget.OverLimitError):
        return {}
    return {pair: _VERDICTS[verdict] for pair, verdict in zip(asked, submitted.verdicts, strict=True)}


def _assignment() -> Assignment[Verdicts]:
    system = PROMPT.read_text(encoding="utf-8")
    return Assignment(system, "", "submit_reading", Verdicts, task="second reading", max_turns=1)


def _line(pair: Pair) -> str:
    return f"{pair.sentence}\nQuotation: {pair.quotation}"


def _preamble_tokens() -> int:
    return int(preamble_bytes(_assignment().system, _assignment().specs) / PROSE_BYTES_A_TOKEN) + _FRAMING


def _room(choice: ModelChoice, money: Decimal) -> float:
    """Bytes of sentences and quotations. The request may take half of the money, and the reply has the rest."""
    room = room_in_bytes(choice.window, _preamble_tokens()) if choice.window else inf
    if money and (a_token := worst_cost(choice, _PRICED_BY, 0) / _PRICED_BY):
        affordable = (float(money / 2 / a_token) - _preamble_tokens()) * PROSE_BYTES_A_TOKEN
        room = min(room, max(affordable, LEAST_BYTES))
    return room


def _output_limit(choice: ModelChoice, money: Decimal, size: int) -> int:
    """Thinking is paid for as output, so only a limit on it bounds the cost. 0 is the model's usual one."""
    if not (money and (a_token := worst_cost(choice, 0, _PRICED_BY) / _PRICED_BY)):
        return 0
    left = money - worst_cost(choice, _preamble_tokens() + int(size / PROSE_BYTES_A_TOKEN), 0)
    return min(max(int(left / a_token), LEAST_REPLY), choice.reply_limit)


def _that_fit(pairs: Mapping[Pair, Verdict], room: float) -> list[Pair]:
    """Those that code would pass come first: a false one costs the reader more than a needless mark."""
    chosen = []
    for pair in sorted(pairs, key=lambda pair: pairs[pair] is not Verdict.CONFIRMED):
        if (size := len(f"00. {_line(pair)}\n".encode())) <= room:
            chosen.append(pair)
            room -= size
    return chosen


def _with_least_effort(choice: ModelChoice) -> ModelChoice:
    """Thinking is paid for as output. With no effort set, the server may not take one."""
    return choice if choice.effort in ("", "none", "minimal") else replace(choice, effort="low")
