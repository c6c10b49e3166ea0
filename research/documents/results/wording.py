"""A card in words, for a brief, a prompt or a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

from research.core import words
from research.core.text import gives_orders
from research.documents.results.card import Announcement, CardFigure, DocumentPlace, Guidance
from research.documents.results.quarters import Expected, ReleasedQuarter

LABELS = {
    "revenue": "Revenue",
    "eps": "Diluted EPS",
    "adjusted_eps": "Adjusted EPS",
    "gross_margin": "Gross margin",
    "operating_income": "Operating income",
    "operating_margin": "Operating margin",
    "net_income": "Net income",
    "operating_cash_flow": "Operating cash flow",
    "capex": "Capital expenditure",
    "free_cash_flow": "Free cash flow",
}
_HEADLINES = ("revenue", "eps", "adjusted_eps")


@dataclass(frozen=True)
class CardSentence:
    """A sentence, and the places that it rests on."""

    metric: str  # Empty for an announcement or a segment.
    text: str
    places: tuple[tuple[ReleasedQuarter, DocumentPlace], ...]
    is_headline: bool = False  # It belongs in a few lines on the quarter.
    kind: str = "figure"  # Or guidance, against_guidance, consensus, or the kind of an announcement.


def amount(metric: str, value: Decimal, currency: str) -> str:
    if metric.endswith("margin"):
        return words.percent(value)
    if metric.endswith("eps"):
        return words.money(value, currency, places=2)
    if abs(value) < 10**9:
        return words.large(value, currency).replace(".0 ", " ")
    billions = value / 10**9
    is_round = billions == round(billions, 1) or abs(billions) >= 10
    return f"{words.money(billions, currency, places=1 if is_round else 2)} billion"


def span(metric: str, low: Decimal, high: Decimal, currency: str) -> str:
    ends = dict.fromkeys(amount(metric, each, currency) for each in (low, high))
    return " to ".join(ends)


def label(figure: CardFigure) -> str:
    return LABELS[figure.metric] + (f", {figure.months} months" if figure.months != 3 else "")


def on_the_year(figure: CardFigure, currency: str) -> str:
    """`up 262% on the year`, or the earlier figure where a percentage would mislead."""
    if figure.year_ago is None:
        return ""
    if figure.change is None or figure.metric.endswith("margin") or figure.value < 0:
        return f"against {amount(figure.metric, figure.year_ago, currency)} a year earlier"
    size = words.percent(abs(figure.change), places=0 if abs(figure.change) >= Decimal("0.095") else 1)
    return f"{'up' if figure.change >= 0 else 'down'} {size} on the year"


def announced(announcement: Announcement, currency: str) -> str:
    value = announcement.value
    if announcement.kind == "split":
        new, old = (value, Decimal(1)) if value >= 1 else (Decimal(1), round(1 / value, 2))
        new, old = (2 * new, 2 * old) if new % 1 or old % 1 else (new, old)
        return f"a {words.quantity(new)}-for-{words.quantity(old)} {'stock' if value > 1 else 'reverse'} split"
    if announcement.kind == "buyback":
        return f"a buyback of up to {amount('buyback', value, currency)}"
    return f"a dividend of {words.price(value, currency)} a share"


def statements(quarter: ReleasedQuarter) -> list[CardSentence]:
    """Most telling first. The company is left unnamed."""
    currency, compared = quarter.card.currency, list(_compared(quarter))
    leading = {"revenue", "eps", *(each.metric for each in compared if each.is_headline)}
    found = [
        [
            CardSentence(metric, _sentence(figure, currency), ((quarter, figure.place),), metric in leading),
            *(each for each in compared if each.metric == metric),
        ]
        for metric in LABELS
        if (figure := quarter.figures.get(metric))
    ]
    ahead = [_guided(quarter, each) for each in quarter.card.guidance]
    said = [*chain(*found[:3]), *ahead, *_announcements(quarter), *chain(*found[3:]), *_segments(quarter)]
    return sorted(said, key=lambda each: not each.is_headline)


def _announcements(quarter: ReleasedQuarter) -> Iterator[CardSentence]:
    """A dividend is declared every quarter, so it is news only when it differs from the last."""
    before = quarter.before.card.announcements if quarter.before else []
    for each in quarter.card.announcements:
        is_repeated = any(
            (last.kind, last.value) == (each.kind, each.value) for last in before if last.kind == "dividend"
        )
        is_routine = each.kind == "dividend" and (is_repeated or not (quarter.before or "increas" in each.quote))
        yield CardSentence(
            "",
            f"It announced {announced(each, quarter.card.currency)}.",
            ((quarter, each.place),),
            not is_routine,
            each.kind,
        )


def _sentence(figure: CardFigure, currency: str) -> str:
    name = LABELS[figure.metric] + (f" for {figure.months} months" if figure.months != 3 else "")
    parts = [f"{name} was {amount(figure.metric, figure.value, currency)}", on_the_year(figure, currency)]
    return ", ".join(filter(None, parts)) + "."


def _noun(metric: str) -> str:
    return LABELS[metric][0].lower() + LABELS[metric][1:]


def _expected(expected: Expected, currency: str) -> str:
    metric = expected.figure.metric
    middle, whole = amount(metric, expected.middle, currency), span(metric, expected.low, expected.high, currency)
    return middle if whole == middle else f"{middle} ({whole})"


def _compared(quarter: ReleasedQuarter) -> Iterator[CardSentence]:
    currency = quarter.card.currency
    for each in (*quarter.against_guidance, *quarter.against_consensus):
        places = [(quarter, each.figure.place)]
        places += [(quarter.before, each.guidance.place)] if quarter.before and each.guidance else []
        whose = "its own guidance" if each.guidance else "the consensus"
        text = f"{LABELS[each.figure.metric]} was {each.verdict} {whose} of {_expected(each, currency)}."
        yield CardSentence(
            each.figure.metric,
            text,
            tuple(places),
            each.figure.metric in _HEADLINES,
            "against_guidance" if each.guidance else "consensus",
        )


def _guided(quarter: ReleasedQuarter, guidance: Guidance) -> CardSentence:
    currency, metric = quarter.card.currency, guidance.metric
    middle, whole = amount(metric, guidance.middle, currency), span(metric, guidance.low, guidance.high, currency)
    # A company that guides to a middle and a margin is quoted by its middle.
    is_around = whole != middle and any(mark in guidance.quote for mark in ("plus or minus", "+/-", "±"))
    revision = f", {revised} since the last release" if (revised := quarter.revision(guidance)) else ""
    given = f"{middle} ({whole})" if is_around else whole
    text = f"Its outlook for {quarter.period_of(guidance)} is {_noun(metric)} of {given}{revision}."
    return CardSentence(
        metric, text, ((quarter, guidance.place),), metric in _HEADLINES or revised in ("raised", "lowered"), "guidance"
    )


def _segments(quarter: ReleasedQuarter) -> Iterator[CardSentence]:
    currency = quarter.card.currency
    for each in quarter.card.segments:
        if not gives_orders(each.part):
            parts = [f"{each.part} revenue was {amount('revenue', each.value, currency)}", on_the_year(each, currency)]
            yield CardSentence("", ", ".join(filter(None, parts)) + ".", ((quarter, each.place),))
