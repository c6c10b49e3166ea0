"""A question of an evidence-only study, with the means of answering it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from research.companies.names import display_name
from research.language.subjects import Subject
from research.market.models import Instrument
from researchers.consult.agents import Agent
from researchers.consult.findings import Inquiry, whose
from researchers.consult.gathering import settle
from researchers.consult.reader import read_question
from researchers.deep.builtin import quotations, stories, timeline
from researchers.deep.builtin.answer import SubAnswer, consulted
from researchers.deep.builtin.topics import Sought
from researchers.deep.depths import Depth
from researchers.deep.drafts import Kind
from researchers.deep.scope import StudyScope
from researchers.deep.spans import Timespan, period_in_words, span_of
from researchers.engine.tools.context import ToolContext

FIGURES, TIMELINE, QUOTATIONS, LITERATURE = "The figures", "Timeline", "In the company's words", "The literature"
KINDS: dict[str, Kind] = {FIGURES: "data", TIMELINE: "research", QUOTATIONS: "overview", LITERATURE: "literature"}


@dataclass(frozen=True)
class SubQuestion:
    section: str
    text: str
    answer: Callable[[], SubAnswer]
    in_summary: int = 1  # How many of its findings the opening may use.


class Searches:
    """Puts the questions that Consult, stories and documents answer, each over the period asked about."""

    def __init__(self, asked: StudyScope, context: ToolContext, depth: Depth, days_back: int) -> None:
        self.asked, self.context, self.facts = asked, context, context.facts
        self.depth, self.days_back = depth, days_back
        self.most = depth.findings - (len(asked.companies) > 1 or bool(asked.holding))
        self.past = [each for each in asked.periods if not each.start or each.start <= self.facts.today or each.fiscal]
        self.when = f" {period_in_words(self.past[0])}" if self.past else ""

    def span(self, company: Instrument | None, days_back: int = 0) -> Timespan:
        symbol, is_fiscal = company.symbol if company else "", bool(self.asked.fiscal_metrics)
        named = span_of(self.past[0], self.facts, symbol, fiscal=is_fiscal) if self.past else None
        return named or Timespan.last(days_back or self.days_back, self.facts.today)

    def consult(self, agent: Agent, text: str, subject: Subject | None, in_summary: int = 1) -> SubQuestion:
        """With no `subject`, it is about those that the text names."""

        def answer() -> SubAnswer:
            question = read_question(text, self.facts)
            subjects = [subject] if subject else settle(question, self.context)[0]
            return consulted(agent, Inquiry(question, subjects, self.context))

        return SubQuestion(FIGURES, text, answer, in_summary)

    def largest_moves(self, company: Instrument, in_summary: int, most: int = 0) -> SubQuestion:
        span, direction = self.span(company, 30), self.asked.direction
        answer = partial(timeline.largest_moves, self.context, company, span, direction, most or self.most + 1)
        return SubQuestion(TIMELINE, f"What were {whose(company)} largest moves{self.when}?", answer, in_summary)

    def main_stories(self, company: Instrument, in_summary: int) -> SubQuestion:
        span = self.span(company, self.days_back // 4)
        answer = partial(timeline.main_stories, self.context, company, span, self.asked.direction, self.most)
        return SubQuestion(TIMELINE, f"What was reported on {display_name(company)}{self.when}?", answer, in_summary)

    def stories(
        self, company: Instrument | None, topic: str, also: str = "", *, quoted: bool = True, in_summary: int = 1
    ) -> SubQuestion:
        about = (f"{display_name(company)} and " if company else "") + (f"“{topic}”" if quoted else topic)
        about += f" and “{also}”" if also else ""
        sought = Sought(topic, self.asked.beside(topic), required=also)
        answer = partial(stories.stories_on, self.context, company, sought, self.span(company), self.most)
        return SubQuestion(TIMELINE, f"What was reported on {about}{self.when}?", answer, in_summary)

    def quotations(
        self, company: Instrument, what: str, topic: str, also: str = "", in_summary: int = 1
    ) -> SubQuestion:
        sought = Sought(topic, also or self.asked.beside(topic) or "revenue", metrics=self.asked.fiscal_metrics)
        answer = partial(quotations.own_words, self.context, company, sought, self.span(company), self.most)
        return SubQuestion(
            QUOTATIONS, f"What did {display_name(company)} itself say of {what}{self.when}?", answer, in_summary
        )
