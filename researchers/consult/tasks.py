"""Which specialists a question calls for. One task may touch several topics; then the source that it names wins."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from research.facts import Of
from research.facts.catalog import all_metrics
from research.feed.titles import ideas_in
from research.language.periods import Frame
from research.language.reading import Part, Tag
from research.language.tokens import tokens
from researchers.consult.agents import QUOTING, Agent
from researchers.consult.asks import SOURCES, Ask, hint_phrases
from researchers.consult.question import Question
from researchers.consult.wants import Want, want_of

_JOINTS = frozenset(", ; ? . & + and also plus then n along well".split())
_BEFORE_A_TOPIC = frozenset("about regarding on covering cover covers including focusing related identify".split())
_BEFORE_A_SOURCE = frozenset("in on from during per according".split())
_ANOTHER_REQUEST = frozenset("also plus its their what how who where".split())
_OPENERS = frozenset("what whats who how hows where when did".split())
_SOMEBODY = frozenset("who whos anyone anybody someone somebody".split())
_OF_THE_BOOK = (Ask.HOLDINGS, Ask.RISK, Ask.SECTORS, Ask.PERFORMANCE, Ask.MOST, Ask.LEAST, Ask.SHARES, Ask.COMPARE)
_ON_PRICES = (Ask.REACTION, Ask.BOUGHT, Ask.CORRELATION, Ask.SPLIT, Ask.NEEDED)


class _Sign(NamedTuple):
    start: int
    end: int
    agent: Agent


def tasks_in(question: Question) -> list[Agent]:
    """The distinct tasks, in the order asked. Empty where the words name none."""
    signs = _signs(question)
    if question.is_on_a_story or _asks_for_a_name(question, {each.agent for each in signs}):
        return [Agent.NEWS]
    if question.listings and question.says("new") and question.says("dividend", "buyback") and not question.is_ours:
        return [Agent.NEWS]  # No statement has it yet.
    if (
        question.says("record")
        and question.direction
        and ("market_value",) in [each.value for each in question.firm_metrics]
    ):
        return [Agent.NEWS]  # The press knows which day set a record.
    is_in_court = not {"+suit", "+insolvency"}.isdisjoint(ideas_in(question.text))
    if question.says("filed", "file") and not question.has(Ask.SAID) and is_in_court and len(signs) == 1:
        return [Agent.NEWS]  # With a court, not with the SEC.
    if question.has(Ask.BOSS) and question.says("stepping", "leaving", "changing", "replacing") and not signs:
        return [Agent.NEWS]
    if question.says("who", "who's") and question.has(Ask.BOSS) and question.says("new", "next", "incoming"):
        return [Agent.NEWS]
    if (not signs and (question.is_of_a_relation or _asks_who_or_what_did_it(question))) or _is_between_two(question):
        return [Agent.NEWS]
    if _is_for_the_portfolio(question, {each.agent for each in signs}):
        return [Agent.PORTFOLIO]
    groups = [[each] for each in signs[:1]]
    for before, sign in pairwise(signs):
        if _starts_a_task(question, groups[-1], before, sign):
            groups.append([])
        groups[-1].append(sign)
    agents = [_leading(question, [each.agent for each in group], len(groups) == 1) for group in groups]
    return list(dict.fromkeys(agents)) or list(filter(None, [_by_its_form(question) or _hinted(question)]))


def asks_why_it_moved(question: Question) -> bool:
    if question.is_on_a_story:
        return False
    is_of_a_figure = any(_agent_of(each) in (Agent.STATEMENTS, Agent.CALL) for each in question.firm_metrics)
    has_moved = question.direction or question.says("weak*", "strong", "move*", "do*", "react*", "underperform*", "hit")
    has_moved = has_moved or (question.has(Ask.WHY) and question.says("going"))
    return bool(question.has(Ask.WHY, Ask.HAPPENED) and has_moved and (question.is_ours or not is_of_a_figure))


def _agent_of(part: Part) -> Agent:
    meant = [all_metrics()[key] for key in part.value]
    return Agent.of(next((each for each in meant if Of.COMPANY in each.of), meant[0]))


def _signs(question: Question) -> list[_Sign]:
    signs = [_Sign(each.start, each.end, SOURCES[each.ask]) for each in question.where(*SOURCES)]
    signs += [_Sign(each.start, each.end, _agent_of(each)) for each in question.firm_metrics]
    if question.has(Ask.BOSS) and not question.has(Ask.NEWS, Ask.FILING):
        signs += [_Sign(each.start, each.end, Agent.CALL) for each in question.where(Ask.SAID, Ask.FORECAST, Ask.WHY)]
    signs = [each for each in signs if each.agent is not Agent.PORTFOLIO]
    return sorted([*signs, *_of_bare_clauses(question, signs)])


def _of_bare_clauses(question: Question, signs: list[_Sign]) -> Iterator[_Sign]:
    """In "who runs Intel and how much debt does it have", the first question names no source, and is still a task."""
    pairs = pairwise(question.wording.tokens)
    starts = [word.start for joint, word in pairs if joint.word in ("and", "plus") and word.word in _OPENERS]
    for start, end in pairwise([0, *starts, len(question.text)]) if starts and not question.is_ours else ():
        if any(start <= each.start < end for each in signs):
            continue
        hints = [_Sign(first, last, agent) for agent, first, last in question.wording.find(hint_phrases())]
        hints += [_Sign(each.start, each.end, Agent.CALL) for each in question.where(Ask.SAID)]
        clear = [each for each in hints if start <= each.start < end and _is_clear(question, each)]
        yield from sorted(clear, key=lambda each: each.start - each.end)[:1]


def _is_clear(question: Question, hint: _Sign) -> bool:
    typed = question.text[hint.start : hint.end].casefold()
    return hint.agent is Agent.CALL or typed == "stock" or (" " in typed and hint.agent in (Agent.FACTS, Agent.MARKET))


def _is_for_the_portfolio(question: Question, sources: set[Agent]) -> bool:
    if not question.is_ours or sources & set(QUOTING) or (question.has(Ask.FIRM) and not question.has(Ask.OURS)):
        return False
    if question.is_a_what_if or question.has(Ask.TRADE, Ask.BREAKEVEN):
        return True
    if question.has(Ask.WHEN) and question.has(Ask.RESULTS) and not question.firm_metrics and not question.direction:
        return False
    if question.says("miss*") and not question.tagged(Tag.DIRECTION):
        return False
    is_of_prices = sources == {Agent.MARKET} and all(each.of == Of.COMPANY for m in question.metrics for each in m)
    if len(question.listings) > 1 and is_of_prices and not question.has(Ask.COMPARE, Ask.SUPPOSE):
        return False
    if question.listings:
        has_own_metric = any(each.of != Of.COMPANY for meant in question.metrics for each in meant)
        has_own_metric = has_own_metric or question.is_of_income
        is_felt = question.says("me", "us") and question.says("cost*", "make", "made", "lose", "lost", "hurt")
        is_felt = is_felt or question.is_of_its_worth
        return is_felt or (
            not sources or has_own_metric or any(each.is_ours for each in question.named) or question.has(Ask.SUPPOSE)
        )
    is_of_results = question.has(Ask.WHEN, Ask.RESULTS) and not question.metrics
    if (is_of_results and not question.has(Ask.MOST, Ask.LEAST)) or (
        question.says("anything", "miss*") and not question.sides
    ):
        return bool(question.tagged(Tag.DIRECTION) or question.has(Ask.PERFORMANCE, Ask.IN_MONEY))
    return bool(
        question.named
        or question.metrics
        or question.says("make", "made", "much")
        or question.unit
        or question.has(Ask.FELL)
        or question.tagged(Tag.DIRECTION)
        or question.has(*_OF_THE_BOOK)
    )


def _starts_a_task(question: Question, group: list[_Sign], before: _Sign, sign: _Sign) -> bool:
    between = [each.word for each in tokens(question.text[before.end : sign.start])]
    if before.agent is sign.agent or not (joints := [place for place, word in enumerate(between) if word in _JOINTS]):
        return False
    is_guided = {before.agent, sign.agent} == {Agent.STATEMENTS, Agent.CALL} and question.has(Ask.GUIDANCE)
    if is_guided and all(between[each] in ",.?" for each in joints):
        return False  # "Capex, latest guidance?"
    clause = set(between[joints[-1] :])
    if sign.agent in QUOTING and clause & _BEFORE_A_SOURCE and not set(between) & _ANOTHER_REQUEST:
        return False  # "Revenue and margins on the call": the source covers the list before it.
    if source := next((each for each in group if each.agent in QUOTING), None):
        words = [each.word for each in question.wording.tokens if source.end <= each.start <= sign.start]
        has_a_topic = any(one in _BEFORE_A_TOPIC and other != "<co>" for one, other in pairwise(words))
        is_its_topic = has_a_topic or (source.agent is Agent.CALL and question.has(Ask.SAID))
        return not is_its_topic or bool(clause & _ANOTHER_REQUEST and sign.agent is not Agent.STATEMENTS)
    return Agent.VALUATION not in (before.agent, sign.agent) or sign.agent in QUOTING


def _leading(question: Question, agents: list[Agent], is_the_only_task: bool) -> Agent:
    """Of the specialists that one task touches, the one that takes it."""
    quoting = [each for each in agents if each in QUOTING]
    if question.has(Ask.WHEN) and question.says("earnings", "results") and question.says("announce*"):
        return Agent.CALL
    if quoting[:1] == [Agent.NEWS] and not (question.says("announce*") and len(set(quoting)) > 1):
        return Agent.NEWS
    if Agent.CALL in agents and (Agent.FILINGS not in agents or question.has(Ask.CALL)):
        return Agent.CALL
    if Agent.FILINGS in agents:
        wants_the_text = question.has(Ask.SAID) or question.says(
            "insider", "risk", "section", "link", "policy", "note", "md&a"
        )
        return Agent.STATEMENTS if Agent.STATEMENTS in agents and not wants_the_text else Agent.FILINGS
    if Agent.VALUATION in agents:
        return Agent.VALUATION
    is_of_a_call = question.has(Ask.SAID) or (question.has(Ask.SURPRISE) and Agent.STATEMENTS in agents)
    if is_of_a_call and is_the_only_task:
        return Agent.CALL
    if Agent.STATEMENTS in agents:
        return Agent.STATEMENTS
    return Agent.NEWS if asks_why_it_moved(question) else agents[0]


def _by_its_form(question: Question) -> Agent | None:
    frames = {each.frame for each in question.periods}
    names_the_stock = question.says("stock", "share", "trade*", "return*") or question.has(*_ON_PRICES)
    is_of_figures = any(Agent.of(each) is Agent.STATEMENTS for meant in question.metrics for each in meant)
    if asks_why_it_moved(question) and not question.has(Ask.BOSS) and not question.says("give", "gave"):
        return Agent.NEWS
    if question.has(Ask.SAID) and not question.says("people", "media", "press", "papers", "everyone", "publicly"):
        return Agent.CALL
    if question.has(Ask.BOSS) and question.says("explain*", "think*", "message", "expect*", "view"):
        return Agent.CALL
    if question.has(*_ON_PRICES):
        return Agent.MARKET
    is_of_a_sum = question.says("much") or (frames & {Frame.YEAR, Frame.QUARTER} and not question.has(Ask.RESULTS))
    if is_of_a_sum and question.says("make", "made", "earn*") and not names_the_stock:
        return Agent.STATEMENTS
    if is_of_figures and (question.says("much", "growth") or frames & {Frame.YEAR, Frame.TRAILING}):
        return Agent.STATEMENTS
    is_a_surprise = question.has(Ask.SURPRISE) and len(question.named) < 2 and not question.says("i", "we")
    # "The reported fault" and "numbers for the year to date" have a word for results, and are not about them.
    is_loose = Frame.TO_DATE in frames and question.says("numbers")
    is_loose = is_loose or bool(question.unread and question.says("reported") and len(question.where(Ask.RESULTS)) == 1)
    is_of_results = Frame.QUARTER in frames or (question.has(Ask.RESULTS) and not is_loose) or is_a_surprise
    if is_of_results and not names_the_stock and _hinted(question) is not Agent.STATEMENTS:
        return Agent.CALL
    is_reported = question.unread and question.listings and question.says("reported", "reportedly", "there")
    is_reported = is_reported and not question.direction
    return Agent.NEWS if question.has(Ask.HAPPENED) or is_reported or _is_of_an_event(question) else None


def _is_of_an_event(question: Question) -> bool:
    """ "Did Costco raise its fees?" has words that no figure goes by, in a sentence that asks what somebody did."""
    if (
        not (question.unread and question.listings)
        or question.firm_metrics
        or question.has(Ask.COMPARE, Ask.IN_PERCENT)
    ):
        return False
    opening = {each.word for each in question.wording.tokens[:3]}
    is_a_deed = opening & {"did", "has", "have"} or (
        opening & {"is", "are", "what", "whats"} and _is_under_way(question)
    )
    is_a_move = question.direction or question.has(Ask.MOST, Ask.LEAST) or question.says("how", "stock", "share")
    return bool(is_a_deed and not is_a_move and _hinted(question) in (None, Agent.MARKET, Agent.NEWS))


def _asks_who_or_what_did_it(question: Question) -> bool:
    """No figure answers "who is dumping Apple?" or "what is the Google trial about?", whatever else it speaks of."""
    if not (main := question.main_sentence) or not question.listings or question.firm_metrics:
        return False
    inside = range(main[0].start, main[-1].end)
    is_of_the_book = any(each.start in inside for each in question.where(Ask.OURS, Ask.TRADE))
    is_a_contest = question.has(Ask.COMPARE) and len(question.listings) > 1
    if is_of_the_book or is_a_contest or question.has(Ask.SAID, Ask.MOST, Ask.LEAST, Ask.WHY, Ask.WHEN):
        return False
    opening = [each.word.removesuffix("'s") for each in main[:2]]
    if not (unread := [each for each in question.unread if each.start in inside]):
        return opening[0] in _SOMEBODY and question.has(Ask.BOSS) and not _hinted(question)
    wants_a_name = not _SOMEBODY.isdisjoint(opening) or (opening[0] == "which" and len(question.listings) == 1)
    is_its_doing = opening[0] == "what" and unread[0].start == main[1].start and unread[0].word.endswith("ed")
    is_of_a_figure = question.direction or opening[0] in ("where", "how") or question.has(Ask.IN_PERCENT)
    is_an_event = not is_of_a_figure and bool(ideas_in(" ".join(each.text for each in unread), firm_only=False))
    is_an_event = is_an_event or "+layoffs" in ideas_in(question.text)  # "Cutting jobs" has a direction too.
    return bool(wants_a_name or is_its_doing or is_an_event) and _hinted(question) in (None, Agent.MARKET, Agent.NEWS)


def _asks_for_a_name(question: Question, sources: set[Agent]) -> bool:
    """No figure answers "who?" or "which?", unless it is a choice among the names given or held."""
    if (
        want_of(question) is not Want.NAME
        or not question.listings
        or not (question.telling or question.tagged(Tag.FIGURE))
    ):
        return False
    is_a_choice = len(question.listings) > 1 and not question.is_of_a_relation
    is_of_a_figure = question.says("where") and not question.is_of_an_event and not question.says("did", "going")
    is_of_the_book = any(each.word in ("i", "we", "my", "our", "me", "us") for each in question.main_sentence)
    is_of_the_book = is_of_the_book and question.is_ours
    is_of_a_filing = Agent.FILINGS in sources and not (question.says("filed") and question.says("for"))
    is_of_the_profile = _hinted(question) is Agent.FACTS and len(question.telling) == 1
    has_a_source = is_of_a_filing or is_of_the_profile or sources & {Agent.CALL, Agent.VALUATION}
    is_of_prices = question.firm_metrics and len(question.telling) < 2 and not question.says("who", "whom")
    return not (is_a_choice or is_of_a_figure or is_of_the_book or has_a_source or is_of_prices)


def _is_between_two(question: Question) -> bool:
    """It names two companies, and asks of something that befell them both, and not for a figure of each."""
    if len(question.listings) != 2 or question.has(Ask.OURS, Ask.TRADE, Ask.SUPPOSE):
        return False
    if want_of(question) in (Want.NAME, Want.AMOUNT) and (question.is_of_an_event or len(question.telling) > 1):
        return True
    is_joint = question.says("between", "with") and question.has(Ask.HAPPENED) and not question.periods
    is_joint = (
        is_joint
        or question.says("working", "talks")
        or (question.says("what", "did", "is", "was", "are", "much") and bool(question.telling))
    )
    if "+pact" in ideas_in(question.text, firm_only=False) and not question.firm_metrics:
        return True
    has_a_figure = question.firm_metrics or question.direction or question.has(*SOURCES, Ask.COMPARE, Ask.RESULTS)
    return is_joint and not has_a_figure


def _is_under_way(question: Question) -> bool:
    return any(each.word.endswith("ing") for each in question.wording.tokens)


def _hinted(question: Question) -> Agent | None:
    """A longer phrase is the stronger hint. A move, with nothing else to have moved, is the price's."""
    votes: Counter[Agent] = Counter()
    for agent, start, end in question.wording.find(hint_phrases()):
        votes[agent] += 2 * len(question.text[start:end].split()) + (agent is not Agent.MARKET)
    if any(each.frame in (Frame.DAY, Frame.DAYS, Frame.LIVE) for each in question.periods):
        del votes[Agent.FACTS]  # What a company is has no date.
    has_moved = question.tagged(Tag.DIRECTION) or question.has(Ask.PERFORMANCE, Ask.FELL)
    is_of_prices = any(Agent.of(each) is Agent.MARKET for meant in question.metrics for each in meant)
    if has_moved or is_of_prices:
        votes[Agent.MARKET] += 2
    return next((agent for agent, _ in votes.most_common(1)), None)
