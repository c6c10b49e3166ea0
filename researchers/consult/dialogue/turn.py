"""A message, with the exchange that it follows."""

from dataclasses import dataclass

from research.facts import Facts
from research.reports.claims import Claim
from researchers.consult.agents import Agent
from researchers.consult.models import Exchange
from researchers.consult.question import Question
from researchers.consult.shapes import Answer


@dataclass(frozen=True)
class Understood:
    question: str  # It stands by itself, so it can be pinned or studied.
    chosen: tuple[Agent, ...] = ()
    book: str = ""


@dataclass(frozen=True)
class Turn:
    new: Question
    last: Question
    previous: Exchange
    facts: Facts

    @property
    def chosen(self) -> tuple[Agent, ...]:
        """The user's pick is remembered while the desk asks about something else."""
        agents = tuple(map(Agent, self.previous.agents))
        return agents if self.previous.cause or len(agents) > 1 else ()


def first_claim(exchange: Exchange) -> Claim | None:
    blocks = Answer.model_validate(exchange.answer).blocks() if exchange.answer else ()
    return next((each for each in blocks if isinstance(each, Claim)), None)
