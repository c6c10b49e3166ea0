"""Ask the model about a question that no rule decides. Its choice must then pass the rules' own checks."""

from dataclasses import replace
from pathlib import Path

from pydantic import Field

from research.core.shapes import Shape
from research.core.text import fenced
from research.facts import Facts
from research.language.tokens import sentences
from research.reports.links import defanged
from researchers.consult.agents import Agent
from researchers.consult.question import Question
from researchers.consult.routing import Routing, route
from researchers.engine.llm.types import ModelChoice
from researchers.engine.loop import Assignment, converse
from researchers.engine.models import Run

PROMPT = Path(__file__).parent / "prompts" / "router.md"


class Route(Shape):
    """The specialist for the question, or null, and the reason in one sentence."""

    agent: Agent | None
    reason: str = Field(min_length=1)


def route_with_model(run: Run, choice: ModelChoice, question: Question, facts: Facts) -> Routing:
    assignment = Assignment(
        PROMPT.read_text(encoding="utf-8"), fenced(question.text), "submit_route", Route, task="route"
    )
    chosen = converse(run, choice, assignment)
    if chosen.agent:
        return route(question, facts, [chosen.agent])
    sentence = next(iter(sentences(" ".join(chosen.reason.split()))), "")
    undecided = route(question, facts)
    return replace(undecided, reason=defanged(sentence) or undecided.reason, undecided=False)
