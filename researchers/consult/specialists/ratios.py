"""One of a company's figures against another: as a share of it, or less it."""

from research.facts import Fact, Metric, NoFactError, Timing, Unit
from research.facts.changes import derived
from research.language.periods import Period
from research.language.subjects import Subject
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry, whose
from researchers.consult.specialists.meanings import periods_meant
from researchers.consult.specialists.wording import during, period_of

_OVER = ("to", "/", "over", "-to-", "relative to", "per dollar of")


def tell_ratio(inquiry: Inquiry, subject: Subject, asked: list[list[Metric]], found: Findings) -> bool:
    """False where the question sets no two figures against each other."""
    question, parts = inquiry.question, inquiry.question.firm_metrics
    if len(asked) != 2 or len(parts) != 2 or any(each[0].timing is not Timing.FISCAL for each in asked):
        return False
    between = question.text[parts[0].end : parts[1].start].strip().casefold()
    is_less = between in ("minus", "less", "net of")
    if not (is_less or between in _OVER or question.has(Ask.SHARE_OF)):
        return False
    # In "what percent of revenue was capex", the whole comes first.
    is_whole_first = any(each.end <= parts[0].start for each in question.where(Ask.SHARE_OF)) and between not in _OVER
    top, bottom = (each[0] for each in (asked[::-1] if is_whole_first else asked))
    for period in periods_meant(inquiry, top):
        part = inquiry.facts.require(top.key, subject, period)
        tell_against(part, _beside(inquiry, bottom, part, period), found, is_less=is_less)
    return True


def _beside(inquiry: Inquiry, metric: Metric, part: Fact, period: Period) -> Fact:
    whole = inquiry.facts.require(metric.key, part.subject, period)
    return whole if whole.when == part.when else inquiry.facts.require(metric.key, part.subject, part.period)


def tell_against(part: Fact, whole: Fact, found: Findings, *, is_less: bool = False) -> None:
    if (part.unit, part.currency) != (whole.unit, whole.currency) or (whole.value <= 0 and not is_less):
        raise NoFactError(f"{whose(part.subject)} {part.what} cannot be set against its {whole.what} of {whole.shown}.")
    label = f"{part.what} {'less' if is_less else 'over'} {whole.what}"
    if is_less:
        told = [derived(label, part.value - whole.value, part.unit, (part, whole))]
    else:
        units = [Unit.RATIO, *[Unit.TIMES] * (part.value >= whole.value / 2)]
        told = [derived(label, part.value / whole.value, unit, (part, whole)) for unit in units]
    value = ", or ".join(each.shown for each in told)
    text = f"{whose(part.subject)} {label} {during(part)} was {value}: {part.shown} against {whole.shown}."
    found.tell(text, *told, part, whole)
    found.reads(label)
    found.covers(period_of(part))
    found.uses(Ask.SHARE_OF, Ask.LESS)
