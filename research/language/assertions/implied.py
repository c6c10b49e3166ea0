"""A comparison with no number still asserts one: "above its 200-day average" is a distance of more than nothing."""

from dataclasses import replace
from decimal import Decimal

from research.language.assertions.clauses import has_cue
from research.language.assertions.place import is_an_adjective, run_of
from research.language.cues import Cue
from research.language.figures import Figure, Measure
from research.language.reading import Part, Tag

_EXTREMES = {"year_high", "year_low", "record_high"}
_WHOSE = ("its", "their", "our", "both")
_CLIMBING_BACK = ("reclaimed", "regained", "retook")
_ANY, _NEXT_TO_NOTHING = Decimal(10**6), Decimal("0.01")


def with_implied_figures(parts: list[Part]) -> list[Part]:
    found: list[Part] = []
    for index, part in enumerate(parts):
        rest = parts[index + 1 :]
        gap = run_of(rest[:3], lambda each: each.word in _WHOSE or is_an_adjective(each) or each.tag is Tag.FIGURE)
        metric, after = next(iter(rest[len(gap) :]), None), rest[len(gap) + 1 :]
        has_a_figure = any(each.tag is Tag.FIGURE for each in parts[max(0, index - 2) : index])
        if metric and metric.tag is Tag.METRIC and gap and gap[0].tag is not Tag.FIGURE and not has_a_figure:
            # "A record" alone may be a record quarter, and "a 52-week high of $9" has a figure of its own.
            is_an_extreme = _EXTREMES & set(metric.value) and " " in metric.word and gap[0].word in ("a", "an")
            if part.word in _CLIMBING_BACK:
                part = replace(part, tag=Tag.CUE, value=Cue.ABOVE)
            if has_cue([part], Cue.ABOVE, Cue.BELOW) and "by" not in (each.word for each in after[:1]):
                found.append(_figure(part, _ANY))
            elif (
                is_an_extreme
                and part.word in ("at", "was", "is", "to", "hit", "set", "out", "notched", "posted", "made")
                and "of" not in (each.word for each in after[:1])
            ):
                found.append(_figure(metric, _NEXT_TO_NOTHING))
                part = replace(part, text="from")
        found.append(part)
    return found


def _figure(words: Part, most: Decimal) -> Part:
    figure = Figure(words.text, words.start, words.end, Decimal(0), Decimal(0), most, Measure.PERCENT, is_implied=True)
    return replace(words, tag=Tag.FIGURE, value=figure)
