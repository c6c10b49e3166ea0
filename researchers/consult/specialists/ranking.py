"""The book's holdings in order of any metric: the biggest, the best, the worst, or those that are down."""

from dataclasses import replace
from decimal import Decimal

from research.core import words
from research.facts import Fact, Metric, NoFactError, Of, Unit
from research.facts.changes import derived, distance
from research.facts.fetching import fetch_for
from research.language.figures import Figure
from research.language.reading import Tag
from researchers.consult.asks import Ask, overlaps
from researchers.consult.findings import Findings, Grid, Inquiry
from researchers.consult.specialists.comparison import bars_of
from researchers.consult.specialists.figures import fact_for
from researchers.consult.specialists.meanings import ON_COST, declared, on_the_words, periods_meant
from researchers.consult.specialists.wording import during, period_of, tell_fact

MOST_ROWS, NAMED = 25, 3
_IN_MONEY = "contribute* contribution contributor hurt* help* drag* detract* cost* made make lost gain loss".split()
_PLACES = {"second": 1, "next": 1, "runner": 1, "two": 1, "2": 1, "third": 2, "three": 2, "3": 2, "fourth": 3, "4": 3}
_PLACES |= {"fifth": 4, "5": 4}
_OF_RISK = ("risk_share", "beta", "price_volatility")
_IN_THE_OTHER_UNIT = {"weight": "value", "return": "gain", "return_on_cost": "gain_on_cost", "contribution": "gain"}
_IN_THE_OTHER_UNIT |= {"gain": "return", "gain_on_cost": "return_on_cost"}
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ")


def is_wanted(inquiry: Inquiry) -> bool:
    question = inquiry.question
    is_counted = any(not overlaps(each, question.where(Ask.IN_PERCENT)) for each in question.where(Ask.COUNT))
    is_counted = is_counted and not question.has(Ask.SHARES) and not question.says("dollars", "bucks")
    if is_counted or question.has(Ask.MOST, Ask.LEAST, Ask.WHICH):
        return not any(each.key == "worst_drawdown" for meant in question.metrics for each in meant)
    is_bare = not (
        question.metrics or question.periods or question.tagged(Tag.DIRECTION) or question.has(Ask.PERFORMANCE)
    )
    is_of_holdings = question.has(Ask.HOLDINGS) or question.says("holding", "own", "hold")
    is_of_holdings = is_of_holdings or (question.says("in") and question.says("what", "whats", "show"))
    has_a_group = any(each.is_group for each in inquiry.subjects)
    if (
        has_a_group
        and question.says("what")
        and question.says("are", "am")
        and not (question.firm_metrics or question.periods)
    ):
        return not (question.direction or question.has(Ask.PERFORMANCE, Ask.TOGETHER) or question.says("worth"))
    return is_bare and is_of_holdings and not has_a_group and not (question.says("much", "big") or question.unit)


def _ordered_by(inquiry: Inquiry) -> list[Metric]:
    """The first orders the table."""
    question = inquiry.question
    if question.has(Ask.DISTANCE) and question.says("cost", "basis", "entry", "water", "paid"):
        return declared(*ON_COST[::-1])
    for meant in question.metrics if question.firm_metrics else ():
        own = [each for each in meant if Of.POSITION in each.of] or [each for each in meant if Of.COMPANY in each.of]
        if own and own[0].key in ON_COST:
            return declared(*(ON_COST[::-1] if question.unit is Unit.RATIO else ON_COST))
        if own and own[0].key == "contribution":
            return declared(*("contribution", "gain")[:: -1 if question.unit is Unit.MONEY else 1])
        if own and own[0].key not in ("return", "gain", "value", "weight", "close"):
            return [on_the_words(own[0], question)]
        if own and own[0].key == "close" and not question.direction and not question.has(Ask.PERFORMANCE):
            return own[:1]
    keys = {each.key for meant in question.metrics for each in meant}
    is_of_results = (
        question.tagged(Tag.DIRECTION) or question.has(Ask.PERFORMANCE, Ask.FELL) or keys & {"return", "gain"}
    )
    if not (
        is_of_results or question.says("best", "worst", "winner", "loser", "gainer", "laggard", "performer", *_IN_MONEY)
    ):
        is_by_value = question.unit is Unit.MONEY or question.says("value", "worth")
        return declared(*("weight", "value")[:: -1 if is_by_value else 1], "quantity", "gain_on_cost")
    in_money = question.says(*_IN_MONEY) or ("gain" in keys and "return" not in keys)
    in_money = question.unit is Unit.MONEY or (in_money and question.unit is not Unit.RATIO)
    is_of_prices = question.says("stock", "price", "fell", "fall", "rose", "rise", "drop*", "close*") and not in_money
    if question.periods and is_of_prices:
        return declared("change", "gain", "contribution")  # A short gains when its stock is down.
    if question.periods or question.says("mover", "move*"):
        return declared("gain", "return", "contribution") if in_money else declared("return", "gain", "contribution")
    return declared(*ON_COST) if in_money else declared(*ON_COST[::-1])


def _facts_of(inquiry: Inquiry, metric: Metric, found: Findings) -> dict[str, Fact]:
    """By symbol. A level such as a high or an average is given as the last close's distance from it."""
    facts, known, period = inquiry.facts, {}, periods_meant(inquiry, metric)[0]
    for symbol in inquiry.members:
        try:
            fact = fact_for(inquiry, metric, facts.subject(symbol), period, found)
        except NoFactError:
            continue
        is_a_gap = inquiry.question.has(Ask.DISTANCE) or inquiry.question.says("closest", "nearest", "furthest")
        if metric.unit is Unit.PRICE and is_a_gap and (close := facts.get("close", symbol)):
            gap = distance(close, fact)[0]
            fact = replace(gap, metric=replace(gap.metric, label=f"distance from the {metric.label}"))
        known[symbol] = fact
    return known


def tell_ranking(inquiry: Inquiry, found: Findings) -> None:
    question, metrics = inquiry.question, _ordered_by(inquiry)
    fetch_for(inquiry.facts, map(inquiry.facts.subject, inquiry.members), [each.key for each in metrics])
    ranked = add_table(inquiry, metrics, found)
    if not inquiry.members:
        return found.say("The book has no such holdings.")
    if not ranked:
        return found.lack(f"The desk has no {metrics[0].label} for any of those holdings.")
    first = ranked[0]
    found.reads(f"holdings by {first.what}")
    found.covers(period_of(first))
    if left_out := [each for each in inquiry.members if each not in {fact.subject.symbol for fact in ranked}]:
        found.lack(f"The desk has no {metrics[0].label} for {words.listed(left_out)}, so they are left out.")
    found.uses(Ask.MOST, Ask.LEAST, Ask.SHARE_OF, *[Ask.RISK] * (first.metric.key in _OF_RISK))
    sign = (
        -1
        if question.says("below", "under", "underwater", "loss", "losses")
        else 1
        if question.says("above", "over")
        else question.direction
    )
    limit = next((each.value for each in question.tagged(Tag.FIGURE) if each.value.percent), None)
    if (limit or (sign and first.metric.is_change)) and not question.has(Ask.MOST, Ask.LEAST):
        return _tell_those_past(inquiry, ranked, sign, limit, found)
    if question.has(Ask.COUNT):
        found.uses(Ask.COUNT)
        found.tell(f"That is {words.count(len(ranked), 'position')}.")
    if question.has(Ask.AVERAGE):
        found.uses(Ask.AVERAGE)
        mean = derived("average", sum(map(_size, ranked), Decimal(0)) / len(ranked), first.unit, tuple(ranked))
        found.tell(f"Their simple average {first.what} is {mean.shown}.", mean)
    is_both = question.has(Ask.MOST) and question.has(Ask.LEAST) and question.says("and", "&")
    wants_least = (question.has(Ask.LEAST) or sign < 0) and not (sign < 0 and question.says("least", "smallest"))
    if question.says("furthest", "farthest", "closest", "nearest", "mover") and not (
        sign and question.says("furthest", "farthest", "mover")
    ):
        wants_least = question.says("closest", "nearest")
        ranked.sort(key=lambda each: -abs(each.value))
    for least in (False, True) if is_both else (wants_least,):
        _tell_end(inquiry, ranked[::-1] if least else ranked, least, found)
    return None


def _tell_those_past(inquiry: Inquiry, ranked: list[Fact], sign: int, limit: Figure | None, found: Findings) -> None:
    """Those that are up or down, or past a level: "down more than 10%", "under 5% of the book"."""
    first, is_short_of = ranked[0], inquiry.question.says("less", "within")
    level = derived("limit", limit.value / 100 if limit else Decimal(0), Unit.RATIO, (first,))
    if first.metric.is_change:
        sizes = {each.subject: each.value * sign if sign else abs(each.value) for each in ranked}
        side = {1: "positive", -1: "negative", 0: "away from zero"}[sign]
        side += f" by {'less' if is_short_of else 'more'} than {level.shown}" * bool(limit)
    else:
        sizes, is_short_of = {each.subject: _size(each) for each in ranked}, is_short_of or sign < 0
        side = f"{'under' if is_short_of else 'over'} {level.shown}"
    ranked = sorted(ranked, key=lambda each: -sizes[each.subject])
    fitting = [
        each for each in ranked if sizes[each.subject] > 0 and (sizes[each.subject] < level.value) == is_short_of
    ]
    named = f": {_named(fitting, MOST_ROWS)}." if fitting else "."
    found.tell(
        f"The {first.what} {during(first)} is {side} for {len(fitting)} of {len(ranked)}{named}", level, *fitting
    )
    found.uses(Ask.COUNT, *[Tag.FIGURE] * bool(limit))


def _tell_end(inquiry: Inquiry, ranked: list[Fact], is_least: bool, found: Findings) -> None:
    question, first = inquiry.question, ranked[0]
    ranks = " ".join(question.text[each.start : each.end].casefold() for each in question.where(Ask.RANK))
    place = min(next((n for word, n in _PLACES.items() if word in ranks), 0), len(ranked) - 1)
    count = next((int(each.value.value) for each in question.tagged(Tag.FIGURE) if each.value.is_bare), 0)
    found.uses(Ask.RANK, *[Tag.FIGURE] * bool(count))
    is_a_group = any(each.is_group for each in inquiry.subjects) and not first.metric.is_change
    leader, *others = ranked[place:][: count or (len(ranked) if is_a_group else NAMED)]
    end = ("smallest" if is_least else "largest") if first.metric.sign_is_side else "lowest" if is_least else "highest"
    end = ("smallest" if is_least else "largest") if question.says("furthest", "farthest", "closest", "mover") else end
    then = f" Then: {_named(others, len(others))}." if others else ""
    name = f"{leader.subject.name} ({leader.subject.symbol})"
    text = f"{name} has the {_ORDINALS[place]}{end} {leader.what} {during(leader)}: {leader.shown}.{then}"
    found.tell(text, leader, *others, about=inquiry.facts.instrument(leader.subject.symbol))
    key = _IN_THE_OTHER_UNIT.get(leader.metric.key)
    if key and (amount := inquiry.facts.get(key, leader.subject, periods_meant(inquiry, leader.metric)[0])):
        tell_fact(found, inquiry.facts, amount)


def _size(fact: Fact) -> Decimal:
    """A short is as large as its size."""
    return abs(fact.value) if fact.metric.sign_is_side else fact.value


def _named(facts: list[Fact], most: int) -> str:
    return words.listed((f"{each.subject.symbol} {each.shown}" for each in facts), most)


def add_table(inquiry: Inquiry, metrics: list[Metric], found: Findings) -> list[Fact]:
    """Returns the first metric's facts, highest first."""
    columns = [_facts_of(inquiry, each, found) for each in metrics]
    ranked = sorted(columns[0].values(), key=_size, reverse=True)
    if not ranked:
        return []
    shown = ranked if len(ranked) <= MOST_ROWS else [*ranked[: MOST_ROWS - 10], *ranked[-10:]]
    columns = list(filter(None, columns))
    labels = [next(iter(column.values())).what for column in columns]
    rows = [
        [each.subject.symbol, *(fact.shown if (fact := column.get(each.subject.symbol)) else "–" for column in columns)]
        for each in shown
    ]
    note = f"The ends of {len(ranked)} holdings." if len(shown) < len(ranked) else ""
    headings = ["", *(label[0].upper() + label[1:] for label in labels)]
    found.grids.append(Grid(f"Holdings, {period_of(ranked[0])}", headings, rows, note=note))
    found.chart = bars_of(shown) if len(shown) <= 12 else None
    return ranked
