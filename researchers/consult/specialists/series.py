"""What a run of sessions shows: the best and the worst, how often, the average, and what moved together."""

from datetime import date
from decimal import Decimal
from itertools import groupby, pairwise
from statistics import StatisticsError, correlation, linear_regression

from research.core import words
from research.core.symbols import BROAD_MARKET
from research.facts import Fact, Facts, NoFactError, Unit
from research.facts.changes import derived
from research.facts.fetching import fetch_for
from research.language.periods import LATEST, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from research.market.history import YEAR
from researchers.consult.asks import Ask, overlaps
from researchers.consult.findings import Findings, Inquiry, whose
from researchers.consult.question import Question
from researchers.consult.specialists.sessions import history_over, path_of, price_chart
from researchers.consult.specialists.wording import during, period_of

_GRAINS = {"day": "%F", "week": "%G-%V", "month": "%Y-%m", "quarter": "", "year": "%Y"}
_OF_A_LEVEL = {"close", "high", "low", "year_high", "year_low", "record_high", "worst_drawdown", "value"}
_FEWEST_PAIRS, _WEIGHED_IN_MONEY = 15, 5


def grain_of(question: Question) -> str:
    """What "the worst month" and "how many days" cut the period into."""
    read = question.tagged(Tag.PERIOD, Tag.METRIC)
    free = {each.word.removesuffix("s") for each in question.wording.tokens if not overlaps(each, read)}
    free |= {"day"} if free & {"daily", "session", "time", "when", "date"} else set()
    return next((grain for grain in _GRAINS if free & {grain, f"{grain}ly"}), "")


def tell_series(inquiry: Inquiry, subject: Subject, found: Findings) -> bool:
    """False where the question asks for none of these."""
    question, keys = inquiry.question, {each.key for meant in inquiry.question.metrics for each in meant}
    period = Period.sessions(YEAR) if inquiry.period == LATEST else inquiry.period
    has_a_level = any(not each.value.percent for each in question.tagged(Tag.FIGURE))
    is_of_a_move = question.direction or question.says("move")
    if question.has(Ask.MOST, Ask.LEAST) and "volume" in keys:
        _tell_volume(inquiry, subject, period, found)
    elif question.has(Ask.MOST, Ask.LEAST) and not keys & _OF_A_LEVEL and (grain_of(question) or is_of_a_move):
        _tell_extreme(inquiry, subject, period, found)
    elif has_a_level and question.has(Ask.WHEN, Ask.COUNT) and question.says("above", "below", "over", "under"):
        _tell_crossing(inquiry, subject, period, found)
    elif question.has(Ask.COUNT) and grain_of(question) and is_of_a_move:
        _tell_count(inquiry, subject, period, found)
    elif question.has(Ask.AVERAGE) and keys <= {"close"} and not subject.is_book and not is_of_a_move:
        _tell_average(inquiry, subject, period, found)
    else:
        return False
    whole = _change(inquiry.facts, subject, period)
    found.covers(period_of(whole))
    found.chart = None if subject.is_book else price_chart(inquiry.facts, whole)
    return True


def _change(facts: Facts, subject: Subject, period: Period) -> Fact:
    return facts.require("return" if subject.is_book else "change", subject, period)


def _changes(facts: Facts, subject: Subject, period: Period, grain: str) -> dict[Period, float]:
    def span(day: date) -> str:
        return day.strftime(_GRAINS[grain]) or f"{day.year} {(day.month + 2) // 3}"

    path = path_of(facts, subject, period)
    runs = [list(run) for _, run in groupby(list(path)[1:], span)]
    if not runs:
        raise NoFactError(f"The desk has no closes of {subject.name} for that period.")
    return {
        Period.on(run[0]) if grain == "day" else Period.between(run[0], run[-1]): path[run[-1]] / path[before[-1]] - 1
        for before, run in pairwise([list(path)[:1], *runs])
    }


def _tell_extreme(inquiry: Inquiry, subject: Subject, period: Period, found: Findings) -> None:
    question, facts, grain = inquiry.question, inquiry.facts, grain_of(inquiry.question) or "day"
    changes = _changes(facts, subject, period, grain)
    is_worst = question.direction < 0 or (question.has(Ask.LEAST) and not question.direction)
    if question.says("move", "swing") and not question.direction:
        is_worst = -min(changes.values()) > max(changes.values())
    is_ours = subject.is_book or (question.is_ours and subject.symbol in facts.held)
    found.reads(f"best and worst {grain}")
    found.uses(Ask.MOST, Ask.LEAST, Ask.WHEN)
    for sign in (-1, 1) if is_worst else (1, -1):
        side = -1 if is_ours and not subject.is_book and facts.held[subject.symbol].quantity < 0 else 1
        spans = sorted(changes, key=lambda each: -sign * side * changes[each])[:_WEIGHED_IN_MONEY]
        if is_ours and question.unit is Unit.MONEY:
            spans.sort(key=lambda each: -sign * facts.require("gain", subject, each).value)
        keys = ("return", "gain") if is_ours else ("change", "change_amount")
        move, amount = (facts.require(key, subject, spans[0]) for key in keys)
        last = spans[0].end or facts.today
        when = {"day": words.day(last, year=True), "month": f"{last:%B %Y}"}.get(grain, spans[0].label)
        name = f"{whose(subject)} {'best' if sign > 0 else 'worst'} {grain}"
        found.tell(f"{name} was {when}: {move.shown}, or {amount.shown}.", move, amount)


def _tell_volume(inquiry: Inquiry, subject: Subject, period: Period, found: Findings) -> None:
    history, days = history_over(inquiry.facts, subject, period)
    volumes = [(volume, day) for day, volume in zip(history.days, history.volumes, strict=True) if volume]
    if not (volumes := [each for each in volumes if days[0] < each[1] <= days[-1]]):
        raise NoFactError(f"The desk has no volume of {subject.name} for that period.")
    pick, end = (min, "lowest") if inquiry.question.has(Ask.LEAST) else (max, "highest")
    fact = inquiry.facts.require("volume", subject, Period.on(pick(volumes)[1]))
    found.reads(f"{end} volume")
    found.uses(Ask.MOST, Ask.LEAST, Ask.WHEN)
    found.tell(f"{whose(subject)} {end} volume in that period was {fact.shown}, {during(fact)}.", fact)


def _tell_count(inquiry: Inquiry, subject: Subject, period: Period, found: Findings) -> None:
    question, grain, way = inquiry.question, grain_of(inquiry.question), inquiry.question.direction
    changes, whole = _changes(inquiry.facts, subject, period, grain), _change(inquiry.facts, subject, period)
    least = next((each.value.value / 100 for each in question.tagged(Tag.FIGURE) if each.value.percent), Decimal(0))
    count = sum((change * way if way else abs(change)) > least for change in changes.values())
    moved = {1: "rose", -1: "fell", 0: "moved"}[way] + f" by more than {words.percent(least)}" * bool(least)
    found.reads(f"{grain}s that it {moved}")
    found.uses(Ask.COUNT, *[Tag.FIGURE] * bool(least))
    text = f"{subject.name} {moved} on {count} of {words.count(len(changes), grain)} {during(whole)}."
    found.tell(text, whole, *[derived("least move counted", least, Unit.RATIO, (whole,))] * bool(least))


def _tell_crossing(inquiry: Inquiry, subject: Subject, period: Period, found: Findings) -> None:
    question, close = inquiry.question, inquiry.facts.require("close", subject, period)
    level = next(each.value.value for each in question.tagged(Tag.FIGURE) if not each.value.percent)
    sign, side = (-1, "below") if question.says("below", "under") else (1, "above")
    closes = list(path_of(inquiry.facts, subject, period).items())[1:]
    beyond = [day for day, price in closes if (price - float(level)) * sign > 0]
    mark = derived("level asked about", level, close.unit, (close,))
    which, where = "first" if question.has(Ask.FIRST) else "last", f"{side} {mark.shown}"
    found.reads(f"closes {where}")
    found.uses(Ask.WHEN, Ask.COUNT, Tag.FIGURE)
    if question.has(Ask.COUNT) or not beyond:
        found.tell(f"{subject.name} closed {where} on {len(beyond)} of {len(closes)} days in that period.", mark)
    for day in beyond[:1] if which == "first" else beyond[-1:]:
        then = inquiry.facts.require("close", subject, Period.on(day))
        text = f"In that period {subject.name} {which} closed {where} at {then.shown} on {words.day(day, year=True)}."
        found.tell(text, then, mark)


def _tell_average(inquiry: Inquiry, subject: Subject, period: Period, found: Findings) -> None:
    history, days = history_over(inquiry.facts, subject, period)
    close, closes = inquiry.facts.require("close", subject, period), list(map(history.close_on, days[1:] or days))
    mean = derived("average close", sum(filter(None, closes), Decimal(0)) / len(closes), close.unit, (close,))
    found.reads("average close")
    found.uses(Ask.AVERAGE)
    found.tell(f"The average of {whose(subject)} {len(closes)} closes in that period was {mean.shown}.", mean)


def tell_together(inquiry: Inquiry, found: Findings) -> None:
    """Beta and correlation, from daily price returns: to the other name given, or else to the market."""
    facts, period = inquiry.facts, Period.sessions(YEAR) if inquiry.period == LATEST else inquiry.period
    own, other = [*inquiry.subjects, Subject((BROAD_MARKET,), BROAD_MARKET)][:2]
    fetch_for(facts, [own, other])
    ours, theirs = (_changes(facts, each, period, "day") for each in (own, other))
    pairs = [(theirs[day], ours[day]) for day in ours if day in theirs]
    across, along = [each[0] for each in pairs], [each[1] for each in pairs]
    try:
        if len(pairs) < _FEWEST_PAIRS:
            raise StatisticsError
        values = {"correlation with": correlation(across, along), "beta to": linear_regression(across, along).slope}
    except StatisticsError:
        raise NoFactError(f"There are too few closes to set {own.name} against {other.name}.") from None
    inputs = tuple(_change(facts, each, period) for each in (own, other))
    found.covers(period_of(inputs[0]))
    found.uses(Ask.CORRELATION, Ask.TOGETHER, Tag.METRIC)
    for label in sorted(values, reverse=not inquiry.question.says("beta")):
        fact = derived(label, Decimal(f"{values[label]:.2f}"), Unit.NUMBER, inputs)
        found.reads(label.split()[0])
        found.tell(f"{whose(own)} {label} {other.name} was {fact.value}, over {len(pairs)} daily returns.", fact)


def tell_splits(inquiry: Inquiry, subject: Subject, found: Findings) -> None:
    history, _ = history_over(inquiry.facts, subject, LATEST)
    found.reads("splits")
    found.uses(Ask.SPLIT, Ask.WHEN, Ask.SHARE_OF, Ask.COUNT, Tag.PERIOD)
    if not (splits := [each for each in history.splits if each.is_known(inquiry.now)]):
        raise NoFactError(f"The desk knows of no split of {subject.name} in the prices that it has.")
    for split in reversed(splits):
        verb = "split" if split.effective_at <= inquiry.now else "splits"
        found.say(f"{subject.name} {verb} {split.terms}, from {words.day(split.day, year=True)}.", history.instrument)
