"""What a reader keeps in mind from clause to clause, and supplies where a clause leaves it out."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from research.language.assertions.assertion import Assertion, Keys, Role
from research.language.assertions.clauses import Clause, has_cue, list_ending_at, opening_subject, together
from research.language.assertions.own_words import OwnWords, own_words_at
from research.language.assertions.place import Place, tagged
from research.language.assertions.spans import with_spans
from research.language.cues import Cue
from research.language.periods import LATEST, Frame, Period
from research.language.reading import Tag
from research.language.subjects import BOOK, Subject

_APPOSITION = {Cue.COMMA, Cue.OPEN, Cue.CLOSE, Cue.OR, Cue.VERSUS}
_TURNS = ("leaving", "taking", "bringing", "putting", "including", "capping", "extending")
_MARGIN_OF = {"gross_profit": "gross_margin", "operating_income": "operating_margin", "net_income": "net_margin"}
_BACK = ("that", "this", "it")
_NOW = ("now", "is", "are", "currently", "remains", "sits", "stands")


@dataclass
class Thread:
    topics: list[Subject]  # Who a clause with no name is about, the likeliest first.
    company: Subject | None = None  # Whose "the stock" is, once the topic has turned to the book.
    metrics: tuple[Keys, ...] = ()
    periods: tuple[Period, ...] = ()
    made: list[Assertion] = field(default_factory=list)  # In this sentence.

    def follow(self, sentence: list[Clause]) -> list[Assertion]:
        self.made, outside = [], None
        is_ours = any(clause.has(Cue.WE, Cue.COST_US) for clause in sentence)
        for number, clause in enumerate(sentence):
            if Cue.OPEN in clause.joins:
                outside = (self.topics, self.metrics, self.periods)
            if Cue.CLOSE in clause.joins and outside:
                (self.topics, self.metrics, self.periods), outside = outside, None
            topics = self._topics_of(clause, sentence[number - 1] if number else None)
            for index, part in enumerate(clause.parts):
                if part.tag is Tag.FIGURE:
                    own = own_words_at(Place(sentence, number, index))
                    found = own.assertion
                    found = replace(
                        found, is_ours=is_ours or found.is_ours, is_plain=found.is_plain and own.stands_alone
                    )
                    found = self._with_periods(self._with_metrics(self._with_subjects(found, own, topics), own), own)
                    self.made.append(_with_its_margin(self._in_parallel(found, own) if self.made else found))
            self._move_on(clause, topics)
        return with_spans(self.made)

    def _topics_of(self, clause: Clause, before: Clause | None) -> list[Subject]:
        if before and before.parts[-1].tag is Tag.SUBJECT:
            just_named = together(list_ending_at(before.parts, len(before.parts) - 1))
            if clause.joins & {Cue.OPEN, Cue.WHICH} and not just_named.is_book:
                return [just_named]
            is_a_rival = has_cue(before.parts[-2:-1], Cue.ABOVE, Cue.BELOW, Cue.BEAT, Cue.LAGGED) and self.topics
            if clause.joins <= {Cue.COMMA, Cue.OPEN, Cue.WHICH} and not is_a_rival:
                return list(dict.fromkeys([*self.topics, just_named]))
        if clause.has(Cue.STOCK, Cue.HOLDING) and BOOK in self.topics[:1]:
            return [self.company] if self.company else []
        return self.topics

    def _move_on(self, clause: Clause, topics: list[Subject]) -> None:
        has_a_figure, is_an_aside = bool(clause.of(Tag.FIGURE)), bool(clause.joins & {Cue.WHICH, Cue.VERSUS})
        opening = opening_subject(clause)
        if opening and Cue.VERSUS not in clause.joins:
            # After "Apple fell as Intel warned", "it" may still be Apple.
            is_in_passing = not clause.of(Tag.FIGURE, Tag.METRIC) and clause.joins - {Cue.COMMA}
            self.topics = [opening] if isinstance(opening, Subject) else []
            self.topics += topics[:1] if is_in_passing else []
        elif not is_an_aside:
            is_one_figure = has_a_figure and len(self.made[-1].place.listed) == 1
            self.topics = list(self.made[-1].subjects) if is_one_figure else topics
        named = [each for each in [*self.topics, *(part.value for part in clause.of(Tag.SUBJECT))] if not each.is_book]
        self.company = named[0] if named else self.company
        if has_a_figure and Cue.VERSUS not in clause.joins:
            self.metrics, self.periods = self.made[-1].metrics, self.made[-1].periods
        elif not has_a_figure:
            named_metrics = tuple(part.value for part in reversed(clause.of(Tag.METRIC)))
            self.metrics = named_metrics or (self.metrics if clause.joins and not opening else ())
            self.periods = tuple(part.value for part in clause.of(Tag.PERIOD)[-1:]) or self.periods

    def _with_subjects(self, found: Assertion, own: OwnWords, topics: list[Subject]) -> Assertion:
        place, clause = own.place, own.place.clause
        if own.owner.is_a_stranger:
            return found
        if found.subjects:
            # In "Apple fell, taking $9 off the book", the book is not who fell.
            is_an_object = found.subjects == (BOOK,) and opening_subject(clause) != BOOK and place.number
            return replace(found, subjects=(*topics[:1], BOOK)) if is_an_object else found
        subjects = [each for topic in topics for each in _in_turn(topic, place)]
        later = next(filter(None, map(opening_subject, place.sentence[place.number + 1 :])), None)
        named = [part.value for part in tagged([*place.earlier, *clause.parts], Tag.SUBJECT)]
        if clause.has(Cue.FORMER, Cue.LATTER) and len(named) > 1:
            return replace(found, subjects=(named[-2 if clause.has(Cue.FORMER) else -1],))
        is_fronted = set(named) <= {found.rival} and not place.has_a_verb
        if is_fronted and isinstance(later, Subject) and not clause.has(Cue.WE):  # "At $9, Apple is cheap"
            named_later = tuple(part.value for part in place.sentence[place.number + 1].of(Tag.METRIC)[:1])
            return replace(found, subjects=(later,), metrics=found.metrics or named_later, is_plain=False)
        if Cue.VERSUS in clause.joins:  # "Apple beat Intel, rising 3% against 2%"
            return replace(found, subjects=tuple(dict.fromkeys([*subjects, *named])), is_plain=False)
        if clause.has(Cue.IT, Cue.STOCK, Cue.HOLDING) and subjects:
            return replace(found, subjects=tuple(subjects))
        is_new_matter = not place.number and (not subjects or found.metrics or found.is_dated)
        may_be_the_book = clause.has(Cue.WE) or is_new_matter or found.rival == BOOK
        is_a_guess = not subjects and not clause.has(Cue.WE)
        subjects = list(dict.fromkeys([*subjects, *[BOOK] * bool(may_be_the_book)]))
        return replace(found, subjects=tuple(subjects), is_plain=found.is_plain and not is_a_guess)

    def _with_metrics(self, found: Assertion, own: OwnWords) -> Assertion:
        place, last = own.place, self.made[-1] if self.made else None
        refers_back = place.number or own.owner.is_possessive or any(part.word in _BACK for part in place.before)
        if found.metrics or place.clause.has(Cue.STOCK) or not refers_back:
            return found
        found = replace(found, metrics=self.metrics, qualifier=found.qualifier or (last.qualifier if last else ""))
        if last and BOOK in last.subjects and own.owner.parts and last.figure.measure is found.figure.measure:
            return replace(found, or_unnamed=not last.metrics)  # "Gains total $9, of which Apple has $3"
        if Role.MULTIPLE in found.roles:
            return replace(found, or_unnamed=not found.metrics)
        # "Revenue was $5bn, up 3%" stays with revenue. "Revenue was $5bn, and Intel fell 3%" may not.
        is_apposed = place.clause.joins <= _APPOSITION and not own.owner.parts and not place.has_a_verb
        if is_apposed and self.metrics and len(place.clause.parts) == 1:  # "Its lowest close, $9, came in June"
            return replace(found, is_open=False, or_unnamed=False)
        if last and is_apposed:
            return replace(
                found,
                is_open=found.is_open and not last.metrics,
                or_unnamed=last.or_unnamed or bool(last.reference),
                needs_a_metric=found.needs_a_metric or last.needs_a_metric,
                is_forecast=found.is_forecast or last.is_forecast,
            )
        return found

    def _with_periods(self, found: Assertion, own: OwnWords) -> Assertion:
        place, earlier = own.place, tuple(period for period in self.periods if period != LATEST)
        last_day = earlier[0].end if earlier else None
        if last_day and (found.periods[0].frame, found.periods[0].unit) == (Frame.AHEAD, "day"):  # "The next day"
            return replace(found, periods=(Period.on(last_day + timedelta(3 if last_day.weekday() == 4 else 1)),))
        if last_day and earlier[0].frame is Frame.DAY and any(part.word == "on the day" for part in place.after):
            return replace(found, periods=earlier)
        if found.is_dated:
            return found
        if last_day and not found.reference and any(part.word == "since" for part in place.clause.parts):
            return replace(found, basis=earlier[0])  # "It has since fallen 9%"
        if last_day and Role.CHANGE in found.roles and any(part.word == "now" for part in place.clause.parts):
            found = replace(
                found, others=(replace(found, basis=earlier[0]),)
            )  # "Peaked on 5 July, and is 9% lower now"
        # A period holds for the clauses that run parallel to its own. Others may have moved on.
        has_turned = (place.clause.joins & {Cue.BUT, Cue.WHEN} and self.made) or place.clause.parts[0].word in _TURNS
        is_fronted = place.number == 1 and not place.sentence[0].of(Tag.FIGURE, Tag.SUBJECT)
        has_turned = has_turned or any(part.word in _NOW for part in place.before)
        # "Tuesday's record" dates the record alone.
        has_turned = has_turned or (
            self.made and any(part.is_possessive for part in tagged(place.earlier, Tag.PERIOD)[-1:])
        )
        has_turned = has_turned or (Cue.AND in place.clause.joins and not self.made and place.clause.has(Cue.WE))
        is_parallel = own.is_elliptical or is_fronted or not has_turned
        if earlier and is_parallel and tagged(place.earlier, Tag.PERIOD):
            return replace(found, periods=earlier, is_dated=own.is_elliptical)
        later = [part.value for each in place.sentence[place.number + 1 :] for part in each.of(Tag.PERIOD)]
        return replace(found, periods=(LATEST, *earlier, *later[:1]))

    def _in_parallel(self, found: Assertion, own: OwnWords) -> Assertion:
        """In "Apple fell 2% and Intel 3%", the second figure does whatever the first did."""
        joins, last = own.place.clause.joins, self.made[-1]
        alike = [each for each in self.made if each.figure.measure == found.figure.measure]
        model = alike[-1] if alike and Cue.OR not in joins else last
        if not own.says_nothing:
            if Cue.OR in joins and Role.SHARE in found.roles and Role.CHANGE in last.roles:  # "Lost $9, or 3% of it"
                return replace(found, direction=last.direction)
            # "Grew revenue 2% and profit 3%"
            is_gapped = alike and Role.CHANGE in model.roles and found.roles == (Role.LEVEL,) and found.figure.percent
            is_gapped = is_gapped and bool(tagged(own.place.lead_in[:1], Tag.METRIC))
            as_a_change = replace(found, roles=(Role.CHANGE,), direction=model.direction, basis=model.basis)
            return replace(found, others=(*found.others, as_a_change)) if is_gapped else found
        is_restated = bool(joins & {Cue.OR, Cue.OPEN}) and Role.SHARE not in model.roles  # "Lost $9, or 3%"
        if not alike and (not is_restated or (model.reference and Cue.OPEN in joins)):
            return found
        parallel = _like(model, found)
        if Cue.VERSUS in joins and not own.owner.parts and not found.is_dated and Role.LEVEL in model.roles:
            return replace(parallel, roles=(Role.EARLIER, Role.LEVEL))
        if own.is_elliptical:
            return parallel
        # "Apple's $5bn of sales beat Intel's $4bn"
        return (
            replace(found, others=(*found.others, parallel)) if own.place.preposition not in ("to", "from") else found
        )


def _with_its_margin(found: Assertion) -> Assertion:
    """In "operating income of $9, a 30% margin" it is that profit's margin and no other."""
    before = tagged([*found.place.earlier, *found.place.before], Tag.METRIC)
    margins = [_MARGIN_OF[key] for part in before for key in part.value if key in _MARGIN_OF]
    is_bare = found.metrics and len(found.metrics[0]) > 1 and margins and margins[-1] in found.metrics[0]
    return replace(found, metrics=((margins[-1],),)) if is_bare else found


def _in_turn(topic: Subject, place: Place) -> list[Subject]:
    own = place.in_turn(topic.listed)
    return own if len(own) == 1 else [topic]


def _like(model: Assertion, found: Assertion) -> Assertion:
    return replace(
        found,
        metrics=model.metrics,
        or_unnamed=model.or_unnamed,
        needs_a_metric=model.needs_a_metric,
        qualifier=model.qualifier,
        roles=model.roles,
        reference=model.reference,
        reference_period=model.reference_period,
        rival=model.rival,
        basis=found.basis or (None if found.is_dated and Role.CHANGE not in model.roles else model.basis),
        direction=found.figure.sign or model.direction,
        is_open=model.is_open,
        is_ours=found.is_ours or model.is_ours,
        is_forecast=found.is_forecast or model.is_forecast,
    )
