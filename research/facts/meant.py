"""The facts that an assertion could be about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from research.facts import changes
from research.facts.catalog import all_metrics
from research.facts.fact import Fact, Metric, Of, Timing, Unit
from research.facts.known import Facts
from research.facts.sessions import IN_THE_SESSION
from research.language.assertions import Assertion, Keys, Role
from research.language.assertions.place import tagged
from research.language.figures import Figure, Measure
from research.language.period_arithmetic import since
from research.language.periods import LATEST, Frame, Period
from research.language.reading import Tag
from research.language.subjects import BOOK, Subject
from research.language.tokens import stems

_UNITS = {
    Measure.MONEY: {Unit.PRICE, Unit.MONEY},
    Measure.PERCENT: {Unit.RATIO, Unit.POINTS},
    Measure.POINTS: {Unit.RATIO, Unit.POINTS, Unit.NUMBER},
    Measure.TIMES: {Unit.TIMES},
    Measure.SHARES: {Unit.SHARES},
    Measure.NUMBER: {Unit.PRICE, Unit.MONEY, Unit.NUMBER, Unit.TIMES, Unit.SHARES},
}
_MOST_FOR_A_SHARE = 1_000_000
_RECORDS = {"record_high", "year_high", "year_low"}
_PEAKS = {"high", "year_high", "record_high"}


@dataclass(frozen=True)
class Meant:
    fact: Fact
    role: Role
    is_named: bool  # The words name its metric.


def takes(figure: Figure, unit: Unit) -> bool:
    return unit in _UNITS[figure.measure] and (unit is not Unit.PRICE or figure.value < _MOST_FOR_A_SHARE)


def facts_meant(assertion: Assertion, subject: Subject, facts: Facts) -> list[Meant]:
    """The likeliest first."""
    return list(each_fact_meant(assertion, subject, facts))


def each_fact_meant(assertion: Assertion, subject: Subject, facts: Facts) -> Iterator[Meant]:
    return (meant for role in assertion.roles for meant in _Search(facts, assertion, subject, role).meant())


def facts_left_open(assertion: Assertion, subject: Subject, facts: Facts) -> list[Meant]:
    """Where the words give no metric, it may be any of those that people leave unnamed: a move, a gain, sales."""
    is_fiscal = any(period.frame in (Frame.QUARTER, Frame.YEAR) for period in assertion.periods)
    as_a_change = replace(assertion, metrics=(), needs_a_metric=False, roles=(Role.CHANGE,))
    as_a_result = replace(assertion, metrics=(("revenue", "net_income"),), or_unnamed=False, roles=(Role.LEVEL,))
    return [
        each for reading in (as_a_change, *[as_a_result] * is_fiscal) for each in facts_meant(reading, subject, facts)
    ]


def _is_as_long(fact: Fact, other: Fact) -> bool:
    return fact.metric.timing is not Timing.FISCAL or fact.period.frame is other.period.frame


@dataclass(frozen=True)
class _Search:
    facts: Facts
    assertion: Assertion
    subject: Subject
    role: Role

    def meant(self) -> Iterator[Meant]:
        named = next(filter(None, map(self._able, self.assertion.metrics)), [])
        is_open = not named and not self.assertion.needs_a_metric and not self._is_named_otherwise
        unnamed = self._able(self._unnamed) if is_open or (named and self.assertion.or_unnamed) else []
        for metric in dict.fromkeys([*named, *unnamed]):
            for fact in self._facts(metric):
                # An index that added 65 points did not rise 65%.
                is_mistaken = self.assertion.figure.measure is Measure.POINTS and fact.metric.key == "change"
                is_mistaken = is_mistaken or (
                    self._is_a_close and any(each.note.startswith(IN_THE_SESSION) for each in (fact, *fact.inputs))
                )
                if takes(self.assertion.figure, fact.unit) and not is_mistaken and self._is_the_part(metric, fact):
                    yield Meant(fact, self.role, metric in named or bool(self.assertion.reference))

    @cached_property
    def _is_a_close(self) -> bool:
        """Its words say "closing high", so a price within a session will not do."""
        place = self.assertion.place
        return any(
            " " in part.word and "clos" in part.word for part in tagged([*place.lead_in, *place.after[:5]], Tag.METRIC)
        )

    @property
    def _is_named_otherwise(self) -> bool:
        """In "volume fell 3%" the metric can take no such figure, and yet the price is not meant."""
        named = [all_metrics()[key] for keys in self.assertion.metrics[:1] for key in keys]
        is_a_price = any(metric.unit is Unit.PRICE or metric.of is not Of.COMPANY for metric in named)
        return bool(named) and not self.assertion.or_unnamed and not is_a_price

    @property
    def _unnamed(self) -> Keys:
        """What goes without saying."""
        assertion = self.assertion
        if self.subject.is_book:
            return ("value",)
        if self.role is Role.DISTANCE:
            return (
                "close",
                *["value"] * ("cost" in assertion.reference),
                *(key for key in assertion.reference if all_metrics()[key].timing is Timing.FISCAL),
            )
        if self.role is Role.MULTIPLE:
            return ("close", "value", "volume", "change")
        if self.role in (Role.CHANGE, Role.LEAD):
            is_ours = assertion.is_ours or any("cost" in keys for keys in assertion.metrics)
            return ("value", "close", "contribution") if is_ours else ("close", "gain", "gain_on_cost", "contribution")
        ours = ("value", "weight", "quantity", *["volume"] * (not assertion.is_ours))
        return (*ours, "close", "cost_per_share") if assertion.is_ours else ("close", *ours)

    def _able(self, keys: Keys) -> list[Metric]:
        """Those that can take such a figure of such a subject."""
        assertion, declared = self.assertion, all_metrics()
        metrics = [declared[(assertion.is_per_share and declared[key].per_share) or key] for key in keys]
        if assertion.is_forecast:
            forecasts = [
                each for each in declared.values() if each.forecast_of in keys or (each.forecast_of and each in metrics)
            ]
            metrics = forecasts or [each for each in metrics if each.timing is not Timing.FISCAL]
        if assertion.qualifier:
            metrics += [each for each in declared.values() if each.part_of in keys]
        kinds = Of.BOOK if self.subject.is_book else Of.COMPANY
        if self.subject.symbols and all(symbol in self.facts.held for symbol in self.subject.symbols):
            kinds |= Of.POSITION
        return [metric for metric in metrics if metric.of & kinds and self._can_take_it(metric)]

    def _can_take_it(self, metric: Metric) -> bool:
        figure = self.assertion.figure
        if self.role is Role.SHARE:
            return metric.unit in (Unit.MONEY, Unit.RATIO, Unit.POINTS)
        if self.role is Role.MULTIPLE:
            return metric.unit is not Unit.TIMES
        if self.role is Role.DISTANCE:
            return not metric.is_change and metric.unit in (Unit.PRICE, Unit.MONEY, Unit.RATIO)
        if self.role in (Role.LEVEL, Role.EARLIER) or metric.is_change:
            return takes(figure, metric.unit) or (metric.unit is Unit.PRICE and self._is_a_rate)
        is_growth = metric.timing is Timing.FISCAL and (figure.percent or takes(figure, metric.unit))
        return bool(metric.changes) or is_growth

    @cached_property
    def _is_a_rate(self) -> bool:
        is_percent = self.assertion.figure.percent and self.subject.symbol.startswith("US")
        return is_percent and any(fact.unit is Unit.RATIO for fact in self.facts.readings("close", self.subject))

    def _is_the_part(self, metric: Metric, fact: Fact) -> bool:
        """ "Cloud revenue" is not revenue."""
        part = next((each.part for each in (fact, *fact.inputs) if each.part), "")
        if metric.timing is not Timing.FISCAL:
            return not part
        ignored = set(stems("segment division business unit"))
        return set(stems(self.assertion.qualifier)) - ignored == set(stems(part)) - ignored

    def _facts(self, metric: Metric) -> Iterable[Fact]:
        basis = self.assertion.basis
        match self.role:
            case Role.CHANGE:
                return self._changes(metric, self.subject)
            case Role.LEAD:
                return self._leads(metric)
            case Role.DISTANCE:
                return self._distances(metric)
            case Role.MULTIPLE:
                return self._multiples(metric)
            case Role.SHARE:
                return self._shares(metric)
            case _ if metric.timing is Timing.FISCAL and (basis or self.role is Role.EARLIER):
                return [each for fact in self._levels(metric) for each in self._before(fact, ("year", "quarter"))]
            case _ if basis and not metric.is_change:
                return self.facts.readings(metric.key, self.subject, basis)
            case Role.EARLIER if metric.key in ("close", "value"):
                return self._levels(all_metrics()["start_close" if metric.key == "close" else "start_value"])
        found = self._levels(metric)
        if metric.key in (*_RECORDS, "high", "low") and (day := self._day_of_a_record):
            return [each for each in found if each.period.end == day]
        return found

    @property
    def _day_of_a_record(self) -> date | None:
        """As in "a record close on Tuesday" and "a new record"."""
        assertion, place = self.assertion, self.assertion.place
        if assertion.periods[0].frame is Frame.DAY and assertion.is_dated and len(place.clause.of(Tag.FIGURE)) == 1:
            return assertion.periods[0].end
        days = [period.end for period in assertion.periods if period.frame is Frame.DAY]
        if days and sum(len(clause.of(Tag.FIGURE)) for clause in place.sentence) == 1 and place.number:
            return days[0]  # "Its best close, $9, came on 10 July"
        is_new = not assertion.is_dated and any(part.word in ("new", "fresh") for part in place.lead_in[:4])
        return next((each.period.end for each in self.facts.readings("close", self.subject) if is_new), None)

    def _levels(self, metric: Metric, subject: Subject | None = None) -> list[Fact]:
        subject = subject or self.subject
        if subject.stands_in and not metric.is_change and self.role in (Role.LEVEL, Role.EARLIER):
            return []  # A fund moves as its index does, at another level.
        return [fact for period in self._periods(metric) for fact in self.facts.readings(metric.key, subject, period)]

    def _periods(self, metric: Metric) -> list[Period]:
        """A period that was carried over may not suit this metric: a quarter for a close, a session for revenue."""
        assertion, periods = self.assertion, list(self.assertion.periods)
        if assertion.basis and metric.timing is Timing.OVER and metric.is_change:
            basis = assertion.basis
            return [since(basis, self.facts.today), *basis.others]
        frames = {period.frame for period in periods}
        if metric.timing is Timing.FISCAL:
            is_brief = all(period.frame in (Frame.LIVE, Frame.SESSIONS) or period.unit == "week" for period in periods)
            is_unsuited = is_brief or (not assertion.is_dated and not frames & {Frame.QUARTER, Frame.YEAR})
        elif metric.timing is Timing.OVER:
            is_unsuited = not assertion.is_dated and (Frame.QUARTER in frames or not metric.is_change)
        else:
            is_unsuited = not assertion.is_dated and (Frame.DAY not in frames or metric.of is not Of.COMPANY)
        return list(dict.fromkeys([*periods, *[LATEST] * is_unsuited]))

    def _changes(self, metric: Metric, subject: Subject) -> list[Fact]:
        if metric.is_change:
            return self._levels(metric, subject)
        if metric.timing is not Timing.FISCAL:
            return [fact for key in metric.changes for fact in self._levels(all_metrics()[key], subject)]
        return [
            change
            for fact in self._levels(metric, subject)
            for before in self._before(fact, ("year",))
            for change in changes.change_between(before, fact, f"change on {before.when}")
        ]

    def _before(self, fact: Fact, unless_said: tuple[str, ...]) -> list[Fact]:
        """The company's figure that this one is compared with."""
        basis = self.assertion.basis
        if (
            basis
            and basis.frame is not Frame.EARLIER
            and (basis.year or basis.quarters or basis.ends_near or basis.frame in (Frame.DAY, Frame.DAYS))
        ):
            named = self.facts.readings(fact.metric.key, fact.subject, basis)
            return [each for each in named if each.part == fact.part and each != fact]
        if basis and basis.unit == "month":
            basis = replace(basis, unit="quarter", count=round(basis.count / 3))
        steps = [(basis.unit, basis.count or 1)] if basis else [(unit, 1) for unit in unless_said]
        return [each for step in steps if (each := changes.earlier(self.facts, fact, *step))]

    def _leads(self, metric: Metric) -> list[Fact]:
        rival = self.assertion.rival
        if not rival:
            return []
        theirs = all_metrics()["value" if rival.is_book else "close"]
        rivals = [*self._changes(theirs, rival), *self._levels(all_metrics()["total_return"], rival)]
        pairs = [(own, other) for own in self._changes(metric, self.subject) for other in rivals]
        return [lead for own, other in pairs if own.period == other.period for lead in changes.lead_over(own, other)]

    def _distances(self, metric: Metric) -> list[Fact]:
        assertion = self.assertion
        if self.subject.is_book:
            is_drawdown = _PEAKS & set(assertion.reference) and "drawdown" in all_metrics()
            return self.facts.readings("drawdown", self.subject) if is_drawdown else []
        whose = assertion.rival if assertion.rival and not assertion.rival.is_book else self.subject
        found = []
        for fact in self._levels(metric):
            for reference in map(all_metrics().__getitem__, assertion.reference):
                if reference.is_change:
                    continue
                is_dated_too = (
                    reference.timing is not Timing.OVER
                    and reference.of is Of.COMPANY
                    and not assertion.reference_period
                )
                period = fact.period if is_dated_too else assertion.reference_period or LATEST
                if reference.key in _RECORDS:
                    period = fact.period
                for other in self.facts.readings(reference.key, whose, LATEST if reference.adds_up else period):
                    found += changes.distance(fact, other) if other.metric is not fact.metric or other != fact else []
        return found

    def _multiples(self, metric: Metric) -> list[Fact]:
        """Of another metric, of another subject's, or of its own at another time."""
        assertion, found = self.assertion, []
        whose, period = assertion.rival or self.subject, assertion.reference_period
        for fact in self._levels(metric):
            others = [each for key in assertion.reference for each in self.facts.readings(key, whose, period or LATEST)]
            others += self.facts.readings(metric.key, whose, period or fact.period)
            if metric.timing is Timing.FISCAL and not assertion.rival:
                others += self._before(fact, ("year",))
            if metric.key == "volume":
                others += self.facts.readings("usual_volume", whose)
            found += [
                each
                for other in others
                if other != fact and _is_as_long(fact, other)
                for each in changes.multiple(fact, other)
            ]
        return found

    def _shares_of_the_gain(self) -> list[Fact]:
        """A name's part of what the book made or lost."""
        found = []
        for key in self.assertion.reference if not self.subject.is_book else ():
            for part in self._levels(all_metrics()[key]):
                wholes = self.facts.readings(key, BOOK, part.period if key == "gain" else LATEST)
                for whole in (each for each in wholes if each.value * part.value > 0):
                    found += changes.share(replace(part, value=abs(part.value)), replace(whole, value=abs(whole.value)))
        return found

    def _shares(self, metric: Metric) -> list[Fact]:
        assertion = self.assertion
        whose = assertion.rival or self.subject
        if "gain" in assertion.reference:
            return self._shares_of_the_gain()
        if metric.unit is not Unit.MONEY:
            return self._levels(metric) if whose.is_book and metric.of is not Of.COMPANY else []
        if whose.is_book and assertion.direction and metric.key == "value":
            return self._levels(all_metrics()["return" if self.subject.is_book else "contribution"])
        if metric.key == "value":
            return self._levels(all_metrics()["weight"]) if whose.is_book and not self.subject.is_book else []
        if whose.is_book and metric.timing is Timing.FISCAL:
            return []
        return [
            share
            for part in self._levels(metric)
            for key in assertion.reference
            for whole in self.facts.readings(key, whose, part.period if part.period.ends_near else LATEST)
            for share in changes.share(replace(part, value=abs(part.value)), whole)
        ]
