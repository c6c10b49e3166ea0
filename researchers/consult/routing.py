"""The router's rules: one specialist, or one question back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from research.core import words
from research.core.shapes import Shape
from research.facts import Facts
from research.language.reading import Tag
from research.language.spellings import name_key
from researchers.consult.agents import QUOTING, Agent, Cause
from researchers.consult.asks import SOURCES, Ask
from researchers.consult.question import Question
from researchers.consult.tasks import tasks_in
from researchers.consult.wants import Want, want_of

MAX_COMPARED = 6
COMBINED, COMPARED = "A combined report", "Compare them"
OPINION = "Consult reports what is on the record, and gives no opinions, predictions or advice to buy or sell."
_OFF_TOPIC = "That is not a financial question, and Consult covers only your book, companies and markets."
# Each of these is a family of listed companies.
_GROUPS = frozenset("tata adani bajaj birla godrej jindal mitsubishi sumitomo".split())
_MARKET_WIDE = "market stocks fed fomc inflation economy economic rates tariff macro bond chip semiconductor".split()
_FINANCIAL = [
    *_MARKET_WIDE,
    *"stock share invest* company earnings quarter fiscal board ipo etf ceo cfo trading".split(),
]


class Choice(Shape):
    """A reply that is offered as a button. `value` is a specialist's key or a name."""

    label: str
    value: str = ""


@dataclass(frozen=True)
class Routing:
    reason: str
    agents: tuple[Agent, ...] = ()  # More than one only where the user chose a combined report.
    cause: Cause | None = None
    choices: tuple[Choice, ...] = ()
    undecided: bool = False  # The rules could not read it, so a model may be asked.

    @property
    def agent(self) -> Agent | None:
        return self.agents[0] if self.agents else None


def route(question: Question, facts: Facts, chosen: Sequence[Agent] = ()) -> Routing:
    """`chosen` are specialists that the user has already picked."""
    tasks = list(chosen) or tasks_in(question)
    is_known = any(each.is_known for each in question.named)
    names_a_source = bool(question.has(*SOURCES) or question.firm_metrics)
    is_financial = names_a_source or question.says(*_FINANCIAL) or tasks == [Agent.PORTFOLIO]
    is_financial = is_financial or (question.is_ours and question.has(Ask.HOLDINGS) and not question.unread)
    if not chosen:
        is_of_a_company = is_known and names_a_source and bool(set(tasks) - {Agent.MARKET, Agent.PORTFOLIO})
        is_of_a_company = is_of_a_company or (
            is_known and (question.is_a_what_if or question.says("earnings", "reports"))
        )
        is_of_a_company = is_of_a_company or (is_known and question.is_of_an_event) or _is_owned(question)
        if question.has(Ask.EVERYDAY) and not is_of_a_company and not question.says("stock", "share", "portfolio"):
            return Routing(_OFF_TOPIC, cause=Cause.OFF_TOPIC)
        if (is_financial or is_known or question.says("buy", "sell")) and _wants_an_opinion(question, tasks, facts):
            return Routing(OPINION, cause=Cause.OPINION)
        if len(tasks) > 1:
            asked = words.listed(each.subject for each in tasks)
            reason = f"That asks for {asked}: which should come first, or would you like a combined report?"
            return Routing(reason, cause=Cause.TWO_TASKS, choices=(*_offered(tasks), Choice(label=COMBINED)))
    has_a_ticker = any(each.text.isupper() for each in question.named)
    is_all_read = not question.unread and len(question.wording.tokens) > 2 and not question.says("about", "who", "want")
    if (
        not tasks
        and is_known
        and (is_all_read or question.periods or question.has(Ask.COMPARE) or _is_a_gauge(question))
    ):
        tasks = [Agent.MARKET]
    if (
        not tasks
        and is_known
        and question.telling
        and (want_of(question) is not Want.ACCOUNT or question.says("did", "what", "whats", "was", "has"))
    ):
        tasks = [Agent.NEWS]
    if tasks and (chosen or is_known or is_financial or has_a_ticker or (question.named and tasks == [Agent.FACTS])):
        return _unsettled(question, tasks, facts) or Routing(_reason(question, tasks), tuple(tasks))
    if is_known:
        names = words.listed((each.label for each in question.named), MAX_COMPARED)
        reason = (
            f"What would you like on {names}: prices, figures, valuation, the call, news, filings or company facts?"
        )
        return Routing(reason, cause=Cause.NO_TASK, choices=_offered(list(Agent)), undecided=bool(question.unread))
    if question.has(Ask.WHEN) and question.says("fed", "fomc"):
        return Routing("This asks for the date of a macro release.", (Agent.NEWS,))
    if is_financial:
        reason = "Which company is this about, and what would you like to know?"
        return Routing(reason, cause=Cause.NO_COMPANY, undecided=True)
    return Routing(_OFF_TOPIC, cause=Cause.OFF_TOPIC, undecided=len(question.text.split()) > 2)


def _offered(agents: list[Agent]) -> tuple[Choice, ...]:
    return tuple(Choice(label=each.label, value=each) for each in agents)


def _is_owned(question: Question) -> bool:
    """ "Acme's weather satellite" is no question on the weather."""
    return any(each.is_known and question.text[: each.end + 2].endswith(("'s", "’s")) for each in question.listings)


def _is_a_gauge(question: Question) -> bool:
    return all(
        not each.mention or each.mention.symbol.startswith("^") or "=" in each.mention.symbol for each in question.named
    )


def _wants_an_opinion(question: Question, tasks: list[Agent], facts: Facts) -> bool:
    """On a call, in a filing or from analysts, a forecast is what somebody else said, which is on the record."""
    is_of_a_deed = question.says("did", "talks") or (want_of(question) is Want.AMOUNT and len(question.telling) > 1)
    if is_of_a_deed and not question.says("i", "we", "you", "should"):
        return False
    is_of_analysts = question.has(Ask.RATINGS, Ask.FIRM) and not question.says("your", "you")
    if question.has(Ask.ADVICE) and not is_of_analysts and not question.says("know", "read"):
        return True
    if question.has(Ask.WHEN, Ask.RATINGS, Ask.FIRM, Ask.GUIDANCE, Ask.SAID, Ask.CALL, Ask.FILING, Ask.NEWS, Ask.BOSS):
        return False
    if tasks == [Agent.PORTFOLIO] and (question.has(Ask.SUPPOSE, Ask.TRADE) or question.says("dividend")):
        return False
    if (
        question.telling
        and question.listings
        and want_of(question) in (Want.NAME, Want.TIME)
        and not question.says("will")
    ):
        return False  # "Under which law is it about to be fined?" is in the papers.
    is_far_ahead = any((each.year or 0) > facts.today.year + 2 for each in question.periods)
    return is_far_ahead or (question.has(Ask.FORECAST) and not question.says("report*") and Agent.CALL not in tasks[1:])


def _unsettled(question: Question, agents: list[Agent], facts: Facts) -> Routing | None:
    """The specialist is settled. What is left is whether the company and the period are."""
    listings = question.listings
    names = words.listed((each.label for each in listings), MAX_COMPARED)
    if not question.named and not _needs_no_company(question, agents):
        reason = f"For which company would you like {words.listed(each.subject for each in agents)}?"
        return Routing(reason, cause=Cause.NO_COMPANY, undecided=len(question.unread) > 1 or question.has_a_name)
    if group := next((each for each in listings if name_key(each.text) in _GROUPS), None):
        reason = f"Several listed companies are called {group.text.title()}: which one do you mean?"
        return Routing(reason, cause=Cause.WHICH_COMPANY)
    is_compared = question.has(Ask.COMPARE, Ask.SURPRISE, Ask.MOST, Ask.LEAST, Ask.WHICH) or question.says("or", "both")
    is_compared = is_compared or question.has(Ask.TOGETHER, Ask.CORRELATION)
    is_compared = is_compared or (agents == [Agent.NEWS] and _are_in_one_story(question, facts))
    if len(listings) > MAX_COMPARED or (len(listings) > 1 and not is_compared and agents != [Agent.PORTFOLIO]):
        choices = tuple(Choice(label=each.label, value=each.text) for each in listings[:8])
        asking = Routing("", cause=Cause.SEVERAL_COMPANIES, choices=choices)
        if len(listings) > MAX_COMPARED:
            return replace(asking, reason=f"At most {MAX_COMPARED} companies can be compared: which would you like?")
        reason = f"That names {names}: which one do you mean, or would you like them compared?"
        return replace(asking, reason=reason, choices=(*choices, Choice(label=COMPARED)))
    if question.tagged(Tag.BAD_DATE):
        return Routing("Which date do you mean, written like 2024-03-01?", cause=Cause.WHICH_PERIOD)
    for vague in question.where(Ask.VAGUE) if not question.periods else ():
        reason = f"Which period do you mean by “{question.text[vague.start : vague.end]}”, such as FY2023 or Q2 FY2024?"
        return Routing(reason, cause=Cause.WHICH_PERIOD)
    return None


def _are_in_one_story(question: Question, facts: Facts) -> bool:
    """Beside a name that the desk follows, one that it does not is a topic."""
    followed = [bool(each.subject and facts.instrument(each.subject.symbol)) for each in question.listings]
    is_said = question.is_of_a_relation or question.telling or question.says("between", "with", "working", "talks")
    return bool(is_said or sorted(followed) == [False, True])


def _needs_no_company(question: Question, agents: list[Agent]) -> bool:
    if agents == [Agent.PORTFOLIO] or (question.is_ours and agents[0] in (*QUOTING, Agent.VALUATION)):
        return agents[0] is not Agent.FILINGS
    if agents == [Agent.CALL]:
        return question.says("who", "which", "upcoming", "calendar") and question.has(Ask.RESULTS, Ask.WHEN)
    return agents == [Agent.NEWS] and question.says(*_MARKET_WIDE) and not question.has(Ask.IT)


def _reason(question: Question, agents: list[Agent]) -> str:
    names = words.listed((each.label for each in question.listings), MAX_COMPARED)
    subject = words.listed(each.subject for each in agents)
    opening = "This is a cross-company comparison of" if len(question.listings) > 1 else "This asks for"
    whose = f" {'on' if agents == [Agent.PORTFOLIO] else 'of'} {names}" if names else ""
    when = f", for {words.listed(each.label for each in question.periods)}" if question.periods else ""
    return f"{opening} {subject}{whose}{when}."
