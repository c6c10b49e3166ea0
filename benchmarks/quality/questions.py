"""Whether Consult gives the right value to questions as a portfolio manager types them, on the tape."""

import sys
import time
from collections.abc import Iterator
from datetime import datetime
from statistics import median

from benchmarks.quality.bench import Bench, Result, share
from benchmarks.quality.question_set import CASH, HELD, NOW, Expected, Tape, later_questions, questions
from desk.actions import consult
from desk.actions.books import NewBook, create_book
from research.language.figures import find_figures
from research.market.clock import set_market_time
from research.reports.claims import Claim
from research.reports.report import Remark
from researchers.consult.models import Exchange
from researchers.consult.shapes import Answer

BOOK = "Questions"
OPENING = 3  # The right value must be in this many sentences from the top.


def measure(bench: Bench) -> Iterator[Result]:
    tape = Tape(bench.path("tape"))
    cases = questions(tape)
    set_market_time(datetime.fromisoformat(NOW))
    positions = [{"symbol": symbol, "quantity": size, "cost_per_share": cost} for symbol, (size, cost) in HELD.items()]
    create_book(NewBook.model_validate({"name": BOOK, "cash": CASH, "holdings": {"positions": positions}}))
    yield from _score("later set", later_questions(tape), bench)
    yield from _score("first set", cases, bench)
    if not bench.with_model:
        seconds = sorted(_ask(question)[1] for question in list(cases)[::2])
        value = f"{median(seconds):.2f} s, {seconds[len(seconds) * 9 // 10]:.2f} s"
        yield Result("CPU time of an answer from stored data: median, 90th centile", value, len(seconds))


def _score(name: str, cases: dict[str, Expected], bench: Bench) -> Iterator[Result]:
    outcomes = {question: _outcome(_ask(question)[0], expected) for question, expected in cases.items()}
    for question, (outcome, said) in outcomes.items() if bench.show_misses else ():
        if outcome != "right":
            print(f"{outcome}: {question} (expected {cases[question]}): {said}", file=sys.stderr)
    yield share(f"Questions, {name}: right", (outcome == "right" for outcome, _ in outcomes.values()))
    yield share(f"Questions, {name}: wrong with no warning", (outcome == "wrong" for outcome, _ in outcomes.values()))


def _ask(messages: str) -> tuple[Exchange, float]:
    conversation = None
    for message in messages.split(" > "):
        started = time.process_time()
        out = consult.ask(consult.QuestionIn(question=message, book=BOOK, conversation=conversation))
        conversation = out.conversation
    return Exchange.objects.get(pk=out.id), time.process_time() - started


def _outcome(exchange: Exchange, expected: Expected) -> tuple[str, str]:
    """Right, wrong, or hedged where the desk asked back or warned before it answered."""
    blocks = list(Answer.model_validate(exchange.answer).blocks()) if exchange.answer else []
    claims = [each for each in blocks if isinstance(each, Claim)][:OPENING]
    before = blocks[: blocks.index(claims[0])] if claims else blocks
    warnings = [each.text for each in before if isinstance(each, Remark) and each.style == "warning"]
    opening = " ".join(each.text for each in claims)
    if not warnings and all(
        _is_in(each, opening) for each in (expected if isinstance(expected, tuple) else [expected])
    ):
        return "right", opening
    return "wrong" if claims and not warnings else "hedged", " ".join([*warnings, opening or exchange.reason])[:300]


def _is_in(expected: str | float, text: str) -> bool:
    """Words, or a figure's size to within its rounding. `a|b` is either. `$1.9 billion` is also $1,895 million."""
    if isinstance(expected, str):
        choices = expected.casefold().split("|")
        amounts = [each for choice in choices for each in find_figures(choice) if each.written == choice]
        is_written_otherwise = any(one.matches(other) for one in amounts for other in find_figures(text))
        return is_written_otherwise or any(each in text.casefold() for each in choices)
    sizes = [abs(float(each.value)) for each in find_figures(text, bare_numbers=True)]
    return any(abs(size - abs(expected)) <= max(0.051, abs(expected) / 5000) for size in sizes)
