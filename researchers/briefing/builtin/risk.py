"""What changed in the book's drawdown and exposure. What stands still is said once, in a book's first brief."""

from collections.abc import Iterator

from research.books.exposure import Slice
from research.books.review import Review
from research.briefs.models import BriefKind
from research.companies.sectors import UNCLASSIFIED
from research.core import words
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.dossier import Dossier

_STEP = 0.05  # A drawdown is news each time that it reaches a further step.
_CONCENTRATED, _SHIFT = 0.25, 0.02


def points(dossier: Dossier) -> Iterator[Candidate]:
    if dossier.kind == BriefKind.MIDDAY or not dossier.valuation.lines:
        return
    before = Review(dossier.book, dossier.previous_day.as_of) if dossier.previous_day else None
    fall = _drawdown(dossier, before)
    yield from fall
    yield from _concentration(dossier, before, is_falling=any(each.is_required for each in fall))
    yield from _net_exposure(dossier.review, before)


def _drawdown(dossier: Dossier, before: Review | None) -> list[Candidate]:
    if not (made := dossier.review.since_a_year):
        return []
    falls = [-each for each in made.drawdowns]
    told = [fall for day, fall in zip(made.days, falls, strict=True) if before and day <= before.last_close]
    peak = max((place for place, fall in enumerate(told) if not fall), default=0)
    deepest, recorded = max(told[peak:], default=0), dossier.review.recorded_since
    if falls[-1] // _STEP > deepest // _STEP:
        assumed = ", if it held then what it first recorded" * bool(recorded and made.peak_day < recorded)
        text = (
            f"The book is {words.percent(falls[-1])} below its peak. That was on {words.day(made.peak_day)}{assumed}."
        )
        return [Candidate(2.8, text, "Drawdown:", is_required=True)]
    if not falls[-1] and deepest >= _STEP:
        text = f"The book is back at a peak. The deepest fall on the way was {words.percent(deepest)}."
        return [Candidate(2.4, text, "Drawdown:", records=[text])]
    return []


def _concentration(dossier: Dossier, before: Review | None, *, is_falling: bool) -> Iterator[Candidate]:
    if not (exposure := dossier.review.exposure):
        return
    earlier = {each.name: each.weight for each in before.exposure.industries} if before and before.exposure else {}
    industries = [each for each in exposure.industries if each.name != UNCLASSIFIED and len(each.values) > 1]
    for place, industry in enumerate(industries[:3]):
        was = earlier.get(industry.name, 0) if before else industry.weight
        has_shifted = abs(industry.weight - was) >= _SHIFT
        is_due = not place and abs(industry.weight) >= _CONCENTRATED and (is_falling or not before)
        if has_shifted or is_due:
            text = _weight_of(industry) + f" At the last brief the net figure was {words.percent(was)}." * has_shifted
            yield Candidate(
                2.7 - place, text, "Exposure:", list(industry.values)[:6], records=[text], is_required=is_due
            )


def _weight_of(industry: Slice) -> str:
    longs, shorts = ([name for name, value in industry.values.items() if value * side > 0] for side in (1, -1))
    names = f"{industry.name} ({words.listed(longs or shorts, 4)})"
    if not (longs and shorts):
        return f"{words.percent(industry.gross)} of the book is {'short ' * bool(shorts)}in {names}."
    net = f"Net of the short in {words.listed(shorts, 2)} it is {words.percent(industry.weight)}."
    return f"{words.percent(industry.long)} of the book is long in {names}. {net}"


def _net_exposure(review: Review, before: Review | None) -> Iterator[Candidate]:
    if before and before.exposure and review.exposure:
        now, then = review.exposure.whole.weight, before.exposure.whole.weight
        if abs(now - then) >= _STEP:
            text = f"Net exposure is {words.percent(now)}. At the last brief it was {words.percent(then)}."
            yield Candidate(2.2, text, records=[text])
