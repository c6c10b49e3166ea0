"""The questions of an evidence-only study. They follow the companies, metrics, period and topics asked about."""

from collections.abc import Iterator
from functools import partial

from research.companies.names import display_name
from research.companies.results import quarterly_results
from research.core import words
from research.core.clock import end_of
from research.facts.catalog import all_metrics
from research.facts.fact import Of
from research.language.periods import LATEST, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from research.market.models import Instrument
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask
from researchers.consult.findings import whose
from researchers.consult.question import Question
from researchers.consult.routing import route
from researchers.deep.builtin import figures, quotations, timeline
from researchers.deep.builtin.answer import SubAnswer
from researchers.deep.builtin.inquiry import FIGURES, LITERATURE, TIMELINE, Searches, SubQuestion
from researchers.deep.scope import last_of
from researchers.deep.spans import period_in_words, span_of

DAYS_BACK = (120, 400)  # With no period named: in the first round, and in the second for what is still open.
_A_MONTH, _HOLDINGS = Period.sessions(21), 3
_GENERAL_PICTURE = ["revenue", "operating_margin", "price_to_earnings"]
# The valuation specialist has more on these than their figure. Each has its question, and the press's word for it.
_OF_VALUATION = {
    "price_to_earnings": ("How does {} P/E compare with its own history and its peers?", "valuation"),
    "mean_target": ("What are analysts' ratings and price targets for {} shares?", "price target"),
}


class Agenda(Searches):
    def inquiries(self) -> list[SubQuestion]:
        """Those that bear most directly on the question come first."""
        asked = self.asked
        if bad_dates := asked.question.tagged(Tag.BAD_DATE):
            return [_unanswerable("Which day is meant?", bad_dates[0].value)]
        if asked.holding:
            found = [*self._on_the_holding(asked.holding)]
        elif asked.companies:
            found = [*self._on_companies(asked.companies)]
        else:
            found = [*self._on_a_theme()]
        if "literature" in asked.wants or self.depth.rounds > len(DAYS_BACK):
            terms = " ".join([*map(display_name, asked.companies[:1]), *asked.topics[:2], *asked.metric_words[:1]])
            search = partial(quotations.papers, self.context, terms, self.most)
            papers = [SubQuestion(LITERATURE, f"What have scholars published on “{terms}”?", search)] if terms else []
            found = [*papers, *found] if "literature" in asked.wants else [*found, *papers]
        found = list({each.text: each for each in found}.values())
        return found or [_unanswerable("Which company is meant?", "No company was recognised. Give its ticker.")]

    def _on_companies(self, companies: list[Instrument]) -> Iterator[SubQuestion]:
        asked, is_alone = self.asked, len(companies) == 1
        is_general = not (asked.metrics or asked.topics or asked.about_the_price or asked.wants)
        segments = [each for company in companies for each in self._on_segments(company)]
        on_metrics = [*self._on_metrics(companies, _GENERAL_PICTURE if is_general else asked.metrics, bool(segments))]
        if asked.about_the_price:
            yield from self._on_prices(companies)
        if segments:  # Then figures answer the question, and words explain them.
            yield from (*segments, *on_metrics)
        for company in companies:
            if asked.fiscal_metrics and asked.question.has(Ask.SAID):
                yield self._said_of_the_metric(company)
            yield from self._on_topics(company)
            yield from self._on_the_kinds_wanted(company)
        yield from on_metrics
        if is_general:
            yield from self._on_prices(companies, with_stories=False)
        for other in () if asked.metrics else companies[1:]:
            yield self.stories(companies[0], display_name(other), quoted=False)
        if asked.metrics and not asked.topics and "guidance" not in asked.wants:
            yield from (self._said_of_the_metric(each) for each in companies if asked.fiscal_metrics)
            if is_alone:
                yield self.stories(companies[0], self._metric_word)
        if "news" in asked.wants and not asked.topics:
            yield from (self.main_stories(each, 4 // len(companies) or 1) for each in companies)
        elif is_alone and (is_general or asked.about_the_price):
            yield self.main_stories(companies[0], 0 if asked.direction else 2)

    @property
    def _metric_word(self) -> str:
        """What the press and the company would call the first metric."""
        key = self.asked.metrics[0]
        usual = _OF_VALUATION[key][1] if key in _OF_VALUATION else all_metrics()[key].label
        return next(iter(self.asked.metric_words), usual)

    def _said_of_the_metric(self, company: Instrument) -> SubQuestion:
        is_alone = len(self.asked.companies) == 1
        return self.quotations(company, f"its {self._metric_word}", self._metric_word, in_summary=int(is_alone))

    def _on_prices(self, companies: list[Instrument], *, with_stories: bool = True) -> Iterator[SubQuestion]:
        """A move with no period is looked for in the last month."""
        asked, subjects = self.asked, [self.facts.subject(each.symbol) for each in companies]
        for period in asked.periods or [_A_MONTH if asked.direction else Period.sessions(252)]:
            for subject in subjects:
                span = span_of(period, self.facts, subject.symbol) if period.fiscal else None
                days = Period.between(span.start, span.end) if span else period
                move = partial(figures.price_move, self.context, subject, days, asked.direction * bool(asked.periods))
                yield SubQuestion(FIGURES, f"How did {whose(subject)} shares do {period_in_words(period)}?", move)
        for company in companies if with_stories else ():
            yield self.largest_moves(company, max(1, (2 if asked.topics else 3) // len(companies)))

    def _on_segments(self, company: Instrument) -> Iterator[SubQuestion]:
        subject = self.facts.subject(company.symbol)
        for fact in figures.segments_named(self.facts, subject, self.asked.topics, next(iter(self.past), LATEST)):
            text = f"What was {whose(subject)} {fact.what}{self.when}?"
            yield SubQuestion(FIGURES, text, partial(figures.segment, self.context, fact))

    def _on_topics(self, company: Instrument) -> Iterator[SubQuestion]:
        yield from (self.quotations(company, f"“{topic}”", topic) for topic in self.asked.topics)
        yield from (self.stories(company, topic) for topic in self.asked.topics if not topic.isdigit())

    def _on_the_kinds_wanted(self, company: Instrument) -> Iterator[SubQuestion]:
        asked, span = self.asked, self.span(company, 30)
        if "risks" in asked.wants and not asked.topics:
            yield self.quotations(company, "its risks", "adversely or negatively", "risk factors demand", 2)
        if "filings" in asked.wants and not asked.topics:
            filed = partial(timeline.filings, self.context, company, self.span(company), 2 * self.most)
            yield SubQuestion(TIMELINE, f"What has {display_name(company)} filed{self.when}?", filed, 3)
        # Where results fell inside a move, what was said of the next quarter is as likely a cause as the figures.
        results = quarterly_results(company, self.context.now) if asked.direction and not asked.topics else ()
        last_close = company.calendar.close_at(company.calendar.last_completed(end_of(span.end)))
        if "guidance" in asked.wants or any(span.start <= each.day and each.at <= last_close for each in results):
            yield from self._on_guidance(company, asked.metrics or ["revenue"])
            yield self.quotations(
                company, "its outlook", "expect or guidance or outlook", asked.beside("") + " revenue"
            )

    def _on_metrics(self, companies: list[Instrument], keys: list[str], by_parts: bool) -> Iterator[SubQuestion]:
        """A period still to come has no figure, so the latest stands beside it."""
        asked = self.asked
        for period in [*asked.periods, *([] if self.past else [LATEST])]:
            when = "" if period == LATEST else f" {period_in_words(period)}"
            for key in keys:
                label = all_metrics()[key].label
                have_it = [each.symbol for each in companies if self.facts.get(key, each.symbol, last_of(period))]
                is_compared = len(have_it) > 1 and key in asked.fiscal_metrics and last_of(period) == period
                if is_compared:
                    yield self.consult(Agent.STATEMENTS, f"Compare the {label} of {words.listed(have_it)}{when}.", None)
                for company in companies:
                    subject = self.facts.subject(company.symbol)
                    is_central = key in asked.metrics[:1] and not asked.topics and len(companies) == 1
                    told = 0 if (is_compared and len(keys) > 1) or (by_parts and key == "revenue") else 1 + is_central
                    if key in _OF_VALUATION and period == LATEST and self.facts.get(key, subject):
                        yield self.consult(Agent.VALUATION, _OF_VALUATION[key][0].format(whose(subject)), subject, told)
                        continue
                    answer = partial(figures.figure, self.context, subject, key, last_of(period))
                    yield SubQuestion(FIGURES, f"What was {whose(subject)} {label}{when}?", answer, told)
                    if (
                        key in asked.fiscal_metrics[:1]
                        and not asked.topics
                        and not self.facts.get(key, subject, period)
                    ):
                        yield self._said_of_the_metric(company)
        for company in () if self.past else companies:
            yield from self._on_guidance(company, keys)

    def _on_guidance(self, company: Instrument, keys: list[str]) -> Iterator[SubQuestion]:
        guided = [f"{key}_guidance" for key in keys if f"{key}_guidance" in all_metrics()]
        if any(self.facts.get(key, company.symbol) for key in guided):
            answer = partial(figures.outlook, self.context, company, keys)
            yield SubQuestion(FIGURES, f"What is {whose(company)} guidance?", answer)

    def _on_the_holding(self, holding: Subject) -> Iterator[SubQuestion]:
        """Consult's portfolio specialist has the figures. The positions that count most then get their own evidence."""
        asked, question, period = self.asked, self.asked.question, next(iter(self.asked.periods), _A_MONTH)
        if not self.facts.held:
            yield _unanswerable("What does the book hold?", "The desk has no book with a position in it.")
            return
        of_companies = [key for key in asked.metrics if Of.COMPANY in all_metrics()[key].of]
        is_on_risk = "risks" in asked.wants
        is_on_returns = asked.about_the_price or not (asked.metrics or asked.topics or is_on_risk)
        ask, name = partial(self.consult, Agent.PORTFOLIO, subject=holding), _called(holding, question)
        if not (question.unread or question.has(Ask.WHY)) and route(question, self.facts).agent is Agent.PORTFOLIO:
            yield self.consult(Agent.PORTFOLIO, question.text, None, 3 - is_on_risk)
        if is_on_returns:
            yield ask(f"How did {name} do {period_in_words(period)}?")
            if not holding.symbol:
                how = "hurt me" if asked.direction < 0 else "contributed"
                yield ask(f"Which of my holdings {how} most {period_in_words(period)}?")
        elif not holding.is_book:
            yield ask(f"What is the weight of {name}?")
        if is_on_risk and holding.is_book:
            yield ask("Where does the risk in my book lie?", in_summary=2)
            yield ask("What happens to my book if the S&P 500 falls 10%?", subject=None)
        for key in (key for key in asked.metrics if key not in (*of_companies, "return", "gain")):
            yield ask(f"What was the {all_metrics()[key].label} of {name}{self.when}?")
        by = ("contribution", period) if is_on_returns else ("risk_share" if is_on_risk else "weight", LATEST)
        companies = self._counting_most(holding, *by)
        yield from self._on_metrics(companies, of_companies, by_parts=False)
        for company in companies:
            yield from self._on_topics(company)
            if is_on_returns:
                yield self.largest_moves(company, 1, most=2 if len(companies) > 1 else 0)
            if {"news", "risks"} & asked.wants and not asked.topics:
                yield self.main_stories(company, int(not is_on_risk))

    def _counting_most(self, holding: Subject, key: str, period: Period) -> list[Instrument]:
        """In the direction of the move that is asked about, or in either."""
        found = filter(None, (self.facts.get(key, symbol, period) for symbol in holding.symbols or self.facts.held))
        ranked = sorted(found, key=lambda fact: -self.asked.direction * fact.value or -abs(fact.value))
        return [self.facts.held[each.subject.symbol].history.instrument for each in ranked[:_HOLDINGS]]

    def _on_a_theme(self) -> Iterator[SubQuestion]:
        """With no company, a story must join the first topic to the rest of the question."""
        theme, *others = self.asked.topics or [""]
        for other in [*others, *self.asked.qualifiers, *self.asked.metric_words] if theme else ():
            yield self.stories(None, theme, other, in_summary=3)
        if theme:
            yield self.stories(None, theme, in_summary=3)


def _called(holding: Subject, question: Question) -> str:
    if holding.is_group:
        return f"my {next((each.text for each in question.named if each.subject == holding), holding.name)} holdings"
    return "my book" if holding.is_book else f"my {holding.name} position"


def _unanswerable(text: str, why: str) -> SubQuestion:
    return SubQuestion(FIGURES, text, lambda: SubAnswer(gaps=[why]))
