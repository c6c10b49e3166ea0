"""Which quantity the words of a condition name: its metric, whose it is, its segment and its period."""

from collections.abc import Sequence

from research.core import words
from research.facts import Facts, Metric, Of, Timing, Unit
from research.facts.catalog import all_metrics
from research.facts.meant import takes
from research.language.cues import Cue
from research.language.figures import Figure, Measure
from research.language.periods import Frame, Period
from research.language.reading import Part
from research.language.tokens import stems
from research.theses.reading.clauses import ConditionClause, UnreadError
from research.theses.reading.marks import Keyword
from research.theses.rules import Horizon, Quantity

SESSIONS_IN = {"day": 1, "week": 5, "month": 21, "quarter": 63, "year": 252}
_MOST_SESSIONS = 3 * 252
_LEAST_FOR_A_COMPANY = 100_000


def owned(metric: str, subject: Part | None, symbol: str) -> Quantity:
    """The thesis's own name's, unless another subject was named or the metric is only the book's."""
    if subject and subject.value.is_group:
        return Quantity(metric=metric, group=subject.text)
    is_the_books = all_metrics()[metric].of is Of.BOOK
    return Quantity(metric=metric, symbol=subject.value.symbol if subject else "" if is_the_books else symbol)


def candidates(keys: Sequence[str], clause: ConditionClause, subject: Part | None) -> list[Metric]:
    """The metrics that one phrase can mean for this subject, the likeliest first."""
    declared = all_metrics()
    metrics = [declared[(clause.has(Cue.PER_SHARE) and declared[key].per_share) or key] for key in keys]
    if clause.has(Cue.ADJUSTED):
        metrics = [declared[key] for each in metrics if (key := f"adjusted_{each.key}") in declared]
        if not metrics:
            raise UnreadError("Of adjusted figures, the desk reads only EPS.")
    if subject and subject.value.is_book:
        return [each for each in metrics if Of.BOOK in each.of]
    return sorted(metrics, key=lambda each: each.of is Of.BOOK)


def can_be(figure: Figure, unit: Unit, *, is_fiscal: bool = False) -> bool:
    """ "Margin under 70" is in per cent, but "revenue under 30" is in no scale that can be guessed."""
    if not figure.value:
        return True
    if figure.measure is Measure.NUMBER and unit is Unit.RATIO:
        return figure.value > 1
    return takes(figure, unit) and not (is_fiscal and unit is Unit.MONEY and figure.value < _LEAST_FOR_A_COMPANY)


def forecast_of(key: str, kind: str) -> str:
    """`kind` is guidance or consensus."""
    line = {"net_income": "eps", "adjusted_eps": "eps" if kind == "consensus" else key}.get(key, key)
    if f"{line}_{kind}" not in all_metrics():
        raise UnreadError(f"The desk has no {kind} for {all_metrics()[key].label}.")
    return f"{line}_{kind}"


def with_segment(quantity: Quantity, unread: list[str], facts: Facts) -> Quantity:
    """Words that nothing else accounts for may name a segment that the company reports."""
    if not unread:
        return quantity
    lost = f"The desk has no figure for “{' '.join(unread)}”."
    metric = next((each for each in all_metrics().values() if quantity.metric in (each.key, each.part_of)
                   and each.part_of), None)  # fmt: skip
    if not metric or not quantity.symbol:
        raise UnreadError(f"{lost} To look for an event, begin with “news:”.")
    parts = list(dict.fromkeys(each.part for each in facts.readings(metric.key, facts.subject(quantity.symbol))))
    named = set(stems(" ".join(unread))) - set(stems("segment division business unit"))
    exact = [each for each in parts if named == set(stems(each))]
    found = exact or [each for each in parts if named and named <= set(stems(each))]
    if len(found) != 1:
        raise UnreadError(lost + f" The latest release gives revenue for {words.listed(parts)}." * bool(parts))
    return quantity.model_copy(update={"metric": metric.key, "part": found[0]})


def basis_of(clause: ConditionClause) -> str:
    """What a company's figure is compared with: the year before, unless the words say the quarter."""
    earlier = [each for each in clause.periods if each.frame is Frame.EARLIER]
    if any(each.count != 1 or each.unit not in ("year", "quarter") for each in earlier):
        raise UnreadError("A figure is compared with the year before or the quarter before.")
    return earlier[0].unit if earlier else ""


def with_span(quantity: Quantity, clause: ConditionClause) -> Quantity:
    periods = [each for each in clause.periods if each.frame is not Frame.EARLIER or not quantity.is_fiscal]
    if len(periods) > 1:
        raise UnreadError("It names two periods.")
    if quantity.is_fiscal:
        if clause.has(Keyword.ONE_DAY, Keyword.SINCE_WRITTEN):
            raise UnreadError(f"The {quantity.declared.label} is reported by the quarter.")
        return quantity.model_copy(update={"span": _fiscal_span(periods[0], quantity)}) if periods else quantity
    if quantity.declared.timing is not Timing.OVER:
        if periods and periods[0] != Period.sessions(1):
            raise UnreadError(f"The {quantity.declared.label} is tested at each close, and takes no period.")
        return quantity
    if clause.has(Keyword.ONE_DAY):
        periods = [Period.sessions(1)]
    if not periods:
        is_open = quantity.declared.is_change or clause.has(Keyword.SINCE_WRITTEN)
        return quantity.model_copy(update={"span": Horizon.SINCE_WRITTEN}) if is_open else quantity
    period = periods[0]
    if period.frame is Frame.TO_DATE and period.unit == "year":
        return quantity.model_copy(update={"span": Horizon.YEAR_TO_DATE})
    if period.frame not in (Frame.SESSIONS, Frame.TRAILING, Frame.EARLIER):
        raise UnreadError(_NO_DATES)
    if (sessions := period.count * SESSIONS_IN[period.unit]) > _MOST_SESSIONS:
        raise UnreadError("A test looks back three years at most.")
    return quantity.model_copy(update={"span": Horizon.SESSIONS, "sessions": sessions})


_NO_DATES = "A test is tried on each new figure, so it names no date and no one quarter."


def _fiscal_span(period: Period, quantity: Quantity) -> Horizon:
    is_named = period.year or period.quarters or period.ends_near
    if period.frame is Frame.TRAILING and period.count * SESSIONS_IN[period.unit] == SESSIONS_IN["year"]:
        return Horizon.TWELVE_MONTHS
    if period.frame is Frame.YEAR and not is_named:
        return Horizon.FULL_YEAR
    is_a_quarter = period.frame in (Frame.QUARTER, Frame.TRAILING) and period.count <= 1
    if period.unit == "quarter" and not is_named and (is_a_quarter or quantity.declared.forecast_of):
        return Horizon.LATEST
    raise UnreadError(_NO_DATES)
