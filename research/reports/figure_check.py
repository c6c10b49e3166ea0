"""Judge each figure of a text against the facts that its own clause names."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from research.facts import Fact, Facts, Timing, Unit
from research.facts.changes import growth
from research.facts.meant import Meant, facts_left_open, facts_meant, takes
from research.facts.vocabulary import reading_of
from research.language.assertions import Assertion, Doubt, Role, assertions_in, rereadings
from research.language.assertions.place import tagged
from research.language.figures import Figure, Measure
from research.language.periods import LATEST, Frame, Period
from research.language.precision import Hedge
from research.language.reading import Tag
from research.reports.agreement import (
    agrees,
    all_meant,
    first_agreeing,
    has_its_size,
    is_a_near_miss,
    nearest_of,
    times_apart,
)

Outcome = Literal["confirmed", "contradicted", "unconfirmed", "opinion"]
_A_MILLION = 10**6


@dataclass(frozen=True)
class FigureVerdict:
    figure: Figure
    verdict: Outcome
    fact: Fact | None = None  # What confirmed or contradicted it, or the nearest that there is.
    reason: str = ""
    is_final: bool = False  # Its value is right and the words around it are not, so no other reading can help.


def judge_figures(text: str, facts: Facts, about: Iterable[str] = ()) -> list[FigureVerdict]:
    """In the order of the text. `about` are the symbols that it is about until it names another."""
    assertions = assertions_in(reading_of(text, facts), [facts.subject(symbol) for symbol in about])
    # In "Reuters and 6 more" the number counts things, whatever else the sentence speaks of.
    assertions = [
        each for each in assertions if not (each.figure.is_bare and text.startswith(" more", each.figure.end))
    ]
    verdicts = {each: _judge(each, facts) for each in assertions}
    for _, sentence in groupby(assertions, lambda each: each.place.sentence):
        verdicts |= _reread({each: verdicts[each] for each in sentence}, facts)
    return list(filter(None, verdicts.values()))


def _reread(verdicts: dict[Assertion, FigureVerdict | None], facts: Facts) -> dict[Assertion, FigureVerdict]:
    """The figures of one sentence whose verdict changes once the rest have taken their facts."""
    settled = {
        each: found.fact for each, found in verdicts.items() if found and found.verdict == "confirmed" and found.fact
    }
    changed = {}
    for first, verdict in verdicts.items():
        figure = first.figure
        is_final = first.is_supposed or first.is_denied or figure.is_implied or (verdict and verdict.is_final)
        if first in settled or is_final or (figure.is_bare and figure.measure is Measure.NUMBER):
            continue
        for reading in rereadings(_doubt(first, list(verdicts), settled, facts)):
            if fact := first_agreeing(reading, facts):
                changed[first], settled[reading] = FigureVerdict(figure, "confirmed", fact), fact
                break
    # A fact that the sentence gives rightly is not what its other figure meant.
    given = {fact.describe() for each, fact in settled.items() if each.figure.hedge is Hedge.NONE}
    for each, found in verdicts.items():
        is_contradicted = found and found.verdict == "contradicted" and each not in changed
        if found and is_contradicted and found.fact and found.fact.describe() in given and not each.figure.is_implied:
            changed[each] = replace(found, verdict="unconfirmed")
    return changed


def _doubt(first: Assertion, sentence: list[Assertion], settled: dict[Assertion, Fact], facts: Facts) -> Doubt:
    meant = all_meant(first, facts)
    written = {each: fact for each, fact in settled.items() if not each.figure.is_implied}
    as_read = [
        replace(each, subjects=(fact.subject,), day=fact.period.end if fact.period.frame is Frame.DAY else None)
        for each, fact in written.items()
    ]
    nearest = nearest_of(first, meant)
    wanted = {each.fact.describe() for each in meant if each.is_named or each is nearest}
    # "Under $400" does not give the close its value.
    takers = [
        each.figure.start
        for each, fact in written.items()
        if fact.describe() in wanted and (each.figure.hedge is Hedge.NONE or fact.unit is not Unit.PRICE)
    ]
    return Doubt(
        first,
        others=[each for each in sentence if each is not first],
        settled=as_read,
        is_spent=any(start < first.figure.start for start in takers),
        is_overtaken=any(start > first.figure.start for start in takers),
        is_empty=not nearest,
        today=facts.today,
    )


def _judge(assertion: Assertion, facts: Facts) -> FigureVerdict | None:
    figure = assertion.figure
    agreed = first_agreeing(assertion, facts)
    if held := _on_the_other_side(assertion, facts):
        return FigureVerdict(
            figure, "unconfirmed", held, f"The position is the other way round: {held.describe()}.", True
        )
    agreed = agreed or _fitting_open_words(assertion, facts)
    if agreed and (change := _went_the_other_way(assertion, agreed, facts)):
        return FigureVerdict(figure, "unconfirmed", change, f"It came the other way: {change.describe()}.", True)
    if agreed and not assertion.is_denied:
        return FigureVerdict(figure, "confirmed", agreed)
    meant = all_meant(assertion, facts)
    if figure.is_implied:
        return _against_a_comparison(assertion, meant)
    for other in assertion.others:
        if (verdict := _judge(other, facts)) and verdict.verdict == "confirmed":
            return verdict
    is_a_count = figure.measure is Measure.SHARES and (
        assertion.is_ours
        or assertion.metrics
        or figure.value >= _A_MILLION
        or assertion.place.sentence[0].parts[0].word == "the"
    )
    if meant and (is_a_count or Role.MULTIPLE in assertion.roles):
        assertion = replace(assertion, figure=(figure := replace(figure, is_bare=False)))
    if figure.is_bare and not any(each.is_named for each in meant):
        return None  # A count, or part of a name.
    if assertion.is_supposed:
        return FigureVerdict(figure, "opinion")
    nearest = nearest_of(assertion, meant)
    if nearest and _is_certain(assertion, nearest, meant):
        if fits := _over_another_period(assertion, nearest.fact, facts):
            return FigureVerdict(figure, "unconfirmed", fits, f"It gives no period. It would fit {fits.describe()}.")
        return FigureVerdict(figure, "contradicted", nearest.fact, f"The desk has {nearest.fact.describe()}.")
    if worked_out := _calculated(assertion, facts):
        return FigureVerdict(figure, "confirmed", worked_out)
    if figure.is_bare and not (nearest and nearest.is_named):
        return None
    if nearest:
        return FigureVerdict(figure, "unconfirmed", nearest.fact, f"The nearest fact is {nearest.fact.describe()}.")
    return FigureVerdict(figure, "unconfirmed", reason="The desk has no fact that fits these words.")


def _on_the_other_side(assertion: Assertion, facts: Facts) -> Fact | None:
    """It speaks of a long where the book is short, or the reverse."""
    held = facts.get("quantity", assertion.subjects[0]) if assertion.side and len(assertion.subjects) == 1 else None
    return held if held and assertion.is_ours and held.value * assertion.side < 0 else None


def _fitting_open_words(assertion: Assertion, facts: Facts) -> Fact | None:
    figure = assertion.figure
    is_telling = figure.is_telling and not figure.is_bare
    if not (assertion.is_open and is_telling) or assertion.is_supposed or assertion.is_forecast:
        return None
    meant = (each for subject in assertion.subjects for each in facts_left_open(assertion, subject, facts))
    return next((each.fact for each in meant if has_its_size(figure, each.fact)), None)


def _went_the_other_way(assertion: Assertion, level: Fact, facts: Facts) -> Fact | None:
    """In "narrowed to 30%" the level may be right and the verb wrong."""
    if not assertion.went or level.metric.is_change:
        return None
    if level.metric.timing is Timing.FISCAL:
        units = [assertion.went_since.unit] if assertion.went_since else ["year", "quarter"]
        changes = [each for unit in units if (each := growth(facts, level, unit))]
    else:
        periods = assertion.periods if level.metric.key == "close" else ()
        changes = [each for period in periods for each in facts.readings("change", level.subject, period)]
    return changes[0] if changes and all(each.value * assertion.went < 0 for each in changes) else None


def _against_a_comparison(assertion: Assertion, meant: list[Meant]) -> FigureVerdict | None:
    """With no number in it, it is left to the rest of the check unless the desk knows better."""
    if not meant or assertion.is_supposed or assertion.is_denied or assertion.is_forecast:
        return None
    fact = meant[0].fact
    verdict: Outcome = "contradicted" if assertion.is_plain and assertion.is_dated else "unconfirmed"
    return FigureVerdict(assertion.figure, verdict, fact, f"The desk has {fact.describe()}.")


def _is_certain(assertion: Assertion, nearest: Meant, meant: list[Meant]) -> bool:
    """Whether the words can only mean a fact that the desk has, and are further from it than a slip in rounding."""
    if (
        not assertion.is_plain
        or assertion.others
        or assertion.is_denied
        or assertion.is_forecast
        or assertion.figure.is_bare
        or Role.MULTIPLE in assertion.roles
    ):
        return False
    fact = nearest.fact
    is_passed_over = assertion.metrics and not assertion.or_unnamed and not nearest.is_named
    # "Added $5bn of revenue" may be on the year or the quarter, and "sank $5bn into plant" is no change at all.
    is_a_filed_amount = nearest.role is Role.CHANGE and fact.metric.timing is Timing.FISCAL and fact.unit is Unit.MONEY
    is_a_range = any({"day_high", "day_low"} <= set(keys) for keys in assertion.metrics[:1])
    # "We tripled our money in Apple" is not of the whole book.
    is_of_a_part = fact.subject.is_book and any(
        each.value.symbol for each in tagged(assertion.place.after, Tag.SUBJECT)
    )
    if is_passed_over or is_a_filed_amount or is_a_range or (is_of_a_part and not assertion.is_dated):
        return False
    is_ours = assertion.is_ours or fact.subject.is_book or fact.metric.of.name == "COMPANY"
    is_a_price = fact.unit is Unit.PRICE and times_apart(assertion.figure, fact) < 4
    is_said = (
        nearest.is_named
        or nearest.role is not Role.LEVEL
        or is_a_price
        or fact.unit is Unit.SHARES
        or not assertion.is_open
    )
    if not (is_ours and is_said) or fact.subject.is_group or fact.note.startswith("stale"):
        return False
    return not any(is_a_near_miss(assertion, each) for each in meant)


def _over_another_period(assertion: Assertion, nearest: Fact, facts: Facts) -> Fact | None:
    """A figure that is given no period is taken as the latest, but is not wrong for being a month's or last year's."""
    if assertion.is_dated:
        return None
    today = facts.today
    usual = [
        *map(Period.sessions, (1, 2, 3, 5, 20, 21, 63, 252)),
        Period.between(today.replace(month=1, day=1), today),
        LATEST,
    ]
    if nearest.metric.timing is Timing.FISCAL:
        usual = [Period(Frame.EARLIER, count=count, unit="quarter") for count in range(1, 9)]
        usual += [Period(Frame.YEAR, year=today.year - back) for back in range(-1, 3)]
        usual += [Period(Frame.TRAILING, count=1, unit="year")]
    elif assertion.basis or Role.CHANGE not in assertion.roles:
        return None
    widened = replace(assertion, periods=tuple(usual), is_dated=True, is_ours=True)
    meant = (each for subject in assertion.subjects for each in facts_meant(widened, subject, facts))
    return next((each.fact for each in meant if agrees(assertion, each)), None)


def _calculated(assertion: Assertion, facts: Facts) -> Fact | None:
    """A writer's own arithmetic, where it is on facts about what the clause names."""
    named = {symbol for subject in assertion.subjects for symbol in subject.symbols}
    for fact in facts.calculated:
        is_about_it = not named or named & {symbol for each in fact.inputs for symbol in each.subject.symbols}
        has_its_sign = not assertion.direction or fact.value * assertion.direction > 0 or fact.value > 0
        if is_about_it and has_its_sign and takes(assertion.figure, fact.unit) and has_its_size(assertion.figure, fact):
            return fact
    return None
