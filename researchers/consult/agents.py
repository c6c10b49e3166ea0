"""The specialists, and the reasons for choosing none."""

from enum import StrEnum

from research.facts import Metric, Of, Timing, Unit


class Agent(StrEnum):
    CALL = "conference_call"
    STATEMENTS = "financial_statements"
    MARKET = "market_data"
    NEWS = "news"
    FACTS = "company_kb"
    FILINGS = "company_disclosures"
    PORTFOLIO = "portfolio"
    VALUATION = "valuation"

    @property
    def label(self) -> str:
        return _WORDS[self][0]

    @property
    def subject(self) -> str:
        return _WORDS[self][1]

    @classmethod
    def of(cls, metric: Metric) -> "Agent":
        """By what the metric declares, so that a new one needs nothing here."""
        if Of.COMPANY not in metric.of:
            return cls.PORTFOLIO
        if metric.forecast_of:
            return cls.CALL
        if "ratings" in metric.needs:
            return cls.VALUATION
        is_of_the_market = metric.unit is Unit.MONEY and metric.timing is Timing.AT
        return cls.STATEMENTS if "facts" in metric.needs and not is_of_the_market else cls.MARKET


_WORDS = {
    Agent.CALL: ("Earnings calls", "the earnings call"),
    Agent.STATEMENTS: ("Financial statements", "the reported figures"),
    Agent.MARKET: ("Market data", "the market data"),
    Agent.NEWS: ("News", "the news"),
    Agent.FACTS: ("Company facts", "the company facts"),
    Agent.FILINGS: ("Disclosures", "the filings"),
    Agent.PORTFOLIO: ("Portfolio", "the book's figures"),
    Agent.VALUATION: ("Valuation", "the valuation"),
}
QUOTING = (Agent.CALL, Agent.FILINGS, Agent.NEWS)  # For these, a metric's name is only a topic.


class Cause(StrEnum):
    TWO_TASKS = "two_tasks"
    NO_COMPANY = "no_company"
    SEVERAL_COMPANIES = "several_companies"
    WHICH_COMPANY = "which_company"
    WHICH_PERIOD = "which_period"
    WHICH_BOOK = "whole_book"
    NO_TASK = "no_task"
    OPINION = "opinion"
    OFF_TOPIC = "off_topic"

    @property
    def awaits_reply(self) -> bool:
        return self not in (Cause.OPINION, Cause.OFF_TOPIC)
