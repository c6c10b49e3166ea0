"""Analysts' ratings and targets: the consensus, one firm's or analyst's word, and the latest changes."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from itertools import islice

from rapidfuzz import fuzz

from research.analysts.consensus import RECENT
from research.analysts.feed import change_in
from research.analysts.models import Report
from research.analysts.names import firm_key, name_key, shown_name
from research.analysts.ratings import SCALE, Action
from research.companies.results import quarterly_results
from research.core import words
from research.core.clock import end_of
from research.facts import Fact, NoFactError, Unit
from research.facts.changes import derived
from research.language.periods import LATEST, Frame
from research.language.reading import Tag
from research.language.subjects import Subject
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.specialists.wording import period_of
from researchers.consult.wants import rating_changes_asked

_CONSENSUS = ("mean_target", "to_mean_target", "lowest_target", "highest_target", "bullish", "neutral", "bearish")
_OF_A_RATING = """analyst analysts street wall buy sell hold target targets consensus firm firms broker brokers
cover covers covering downside implied implies imply upgrade upgraded downgrade downgraded think thinks stance set
cut raised published action note""".split()
_SAME_FIRM = (
    {"baml", "bofa", "bankofamerica", "merrill"},
    {"jpm", "jpmorgan"},
    {"ms", "morganstanley"},
    {"gs", "goldmansachs"},
    {"db", "deutschebank"},
)
_LOOKED_BACK, _OVERNIGHT, _TOLD = timedelta(days=730), timedelta(days=1), 3


def tell_analysts(inquiry: Inquiry, subject: Subject, found: Findings) -> None:
    question = inquiry.question
    others = [each for each in question.unread if each.word not in _OF_A_RATING]
    firms = [question.text[each.start : each.end] for each in question.where(Ask.FIRM)]
    typed = [each.removesuffix("'s").removesuffix("’s") for each in firms or [" ".join(o.text for o in others)] if each]
    if typed and question.has(Ask.RATINGS, Ask.FIRM) and (firms or not question.says("who", "which")):
        for name in typed:
            _tell_one(inquiry, subject, name, found)
        found.unused += [each.text for each in others if firms]
    elif (
        rating_changes_asked(question)
        or question.says("action", "note", "change*")
        or (question.says("latest", "last", "recent") and not question.says("consensus", "mean", "average"))
    ):
        _tell_latest(inquiry, subject, found)
        found.unused += [each.text for each in others]
    else:
        _tell_consensus(inquiry, subject, found)
        found.unused += [each.text for each in others]
    found.uses(Tag.UNREAD)


def _is_after_results(inquiry: Inquiry) -> bool:
    is_of_results = inquiry.period.frame is Frame.QUARTER or (
        inquiry.question.has(Ask.RESULTS) and inquiry.period == LATEST
    )
    return is_of_results and inquiry.question.says("after", "since", "post", "following")


def _reports(inquiry: Inquiry, subject: Subject) -> list[Report]:
    """Newest first, up to the period's end."""
    until = (
        inquiry.now
        if _is_after_results(inquiry)
        else min(inquiry.now, end_of(inquiry.period.end or inquiry.facts.today))
    )
    known = Report.objects.filter(symbol=subject.symbol, known_at__gt=until - _LOOKED_BACK).known(until)
    return list(known.newest_first().prefetch_related("bylines__analyst"))


def _is_by(report: Report, name: str) -> bool:
    key, firm = firm_key(name), firm_key(report.firm)
    is_inside = min(len(key), len(firm)) > 2 and (key.startswith(firm) or firm.startswith(key) or firm.endswith(key))
    if is_inside or fuzz.ratio(key, firm) >= 85 or any({key, firm} <= same for same in _SAME_FIRM):
        return True
    surname = name_key(name).split()[-1:]
    return any(each.analyst.name_key.split()[-1:] == surname for each in report.bylines.all())


def _tell_one(inquiry: Inquiry, subject: Subject, name: str, found: Findings) -> None:
    found.reads(f"the word of “{name}”")
    found.uses(Ask.FIRM, Ask.WHEN, Tag.PERIOD, Tag.METRIC)
    if not (own := [each for each in _reports(inquiry, subject) if _is_by(each, name)]):
        found.caveats.append(f"The desk has no rating of {subject.name} by “{name}”. This is the consensus.")
        return _tell_consensus(inquiry, subject, found)
    with_a_target = [each for each in own if each.target][:1] if not own[0].target else []
    for report in (own[0], *with_a_target):
        _tell_report(inquiry, subject, report, found)
    if inquiry.now - own[0].known_at > RECENT and inquiry.period == LATEST:
        found.lack("That is over 180 days old, and the desk has nothing newer from them.")
    return None


def _target(inquiry: Inquiry, close: Fact, value: Decimal, report: Report) -> Fact:
    """In today's shares."""
    instrument = inquiry.facts.instrument(report.symbol)
    factor = inquiry.facts.history(instrument).price_factor(end_of(report.day)) if instrument else 1
    return derived("price target", value / factor, Unit.PRICE, (close,))


def _change_in(report: Report) -> tuple[str, str]:
    """Many sources give only the two ratings, and no word for the change."""
    return (change_in(report) if report.grade in SCALE else None) or ("", "")


def _last_firm(report: Report) -> str:
    theirs = Report.objects.known(report.known_at).filter(bylines__analyst__in=report.bylines.values("analyst"))
    return theirs.exclude(firm="").newest_first().values_list("firm", flat=True).first() or ""


def _tell_report(inquiry: Inquiry, subject: Subject, report: Report, found: Findings) -> None:
    authors = words.listed(shown_name(each.analyst.name) for each in report.bylines.all() if not each.analyst.is_firm)
    firm = report.firm if len(report.firm) < 5 else shown_name(report.firm)
    who = f"{firm} ({authors})" if firm and authors else firm or authors or "A firm"
    if authors and not firm and (earlier := _last_firm(report)):
        who += f" (last known at {earlier if len(earlier) < 5 else shown_name(earlier)})"
    action, prior = _change_in(report)
    did = {Action.UP.value: "upgraded {} to", Action.DOWN.value: "downgraded {} to"}.get(action, "rated {}")
    said = f"{did.format(subject.name)} {report.rating}" if report.rating else f"wrote on {subject.name}"
    said += f" from {prior}" * bool(prior and action != Action.FIRST)
    text, close, told = f"{who} {said} on {words.day(report.day, year=True)}", inquiry.facts.get("close", subject), []
    if report.target and close:
        told.append(target := _target(inquiry, close, report.target, report))
        told.append(gap := derived("distance to the target", target.value / close.value - 1, Unit.RATIO, (close,)))
        text += f", with a target of {target.shown}" + " in today's shares" * (target.value != report.target)
        text += f", {words.percent(abs(gap.value))} {'above' if gap.value > 0 else 'below'} the last close"
    if report.target and close and report.prior_target not in (None, report.target):
        told.append(before := _target(inquiry, close, report.prior_target or report.target, report))
        text += f". The target before was {before.shown}"
    source = inquiry.facts.get("bullish", subject)
    found.tell(f"{text}.", *told, refs=found.refs_of(source) if source else ())


def _tell_latest(inquiry: Inquiry, subject: Subject, found: Findings) -> None:
    question, period = inquiry.question, inquiry.period
    start = period.start or inquiry.facts.today - (_OVERNIGHT if period.frame is Frame.LIVE else _LOOKED_BACK / 2)
    if _is_after_results(inquiry) and (instrument := inquiry.facts.instrument(subject.symbol)):
        start = max((each.day for each in quarterly_results(instrument, inquiry.now)), default=start)
    wanted = rating_changes_asked(question)
    reports = [each for each in _reports(inquiry, subject) if each.day >= start]
    if not (reports := list(islice((each for each in reports if not wanted or _change_in(each)[0] in wanted), _TOLD))):
        kind = " or ".join(each.label.lower() for each in wanted) or "rating"
        found.lack(f"The desk's ratings hold no {kind} of {subject.name} for that period.")
        found.uses(Ask.WHEN, Tag.PERIOD)
        return
    found.reads("the latest ratings")
    found.uses(Ask.WHEN, Tag.PERIOD)
    for report in reports:
        _tell_report(inquiry, subject, report, found)


def _tell_consensus(inquiry: Inquiry, subject: Subject, found: Findings) -> None:
    facts, question = inquiry.facts, inquiry.question
    try:
        source = facts.require("bullish", subject, inquiry.period if question.has(Ask.RATINGS) else LATEST)
    except NoFactError as error:
        return found.lack(str(error))
    mean, upside, low, high, *ratings = (facts.get(key, subject) for key in _CONSENSUS)
    counts = [int(each.value) if each else 0 for each in ratings]
    rated = (
        f"Of {sum(counts)} firms that rate {subject.name}, {counts[0]} say buy, {counts[1]} hold and {counts[2]} sell."
    )
    said = [(rated, [*filter(None, ratings)])]
    if mean and low and high:
        gap = replace(upside, value=abs(upside.value)).shown if upside else ""
        gap = f", {gap} {'above' if upside.value > 0 else 'below'} the last close" if upside else ""
        text = f"The mean price target for {subject.name} is {mean.shown}{gap}."
        text += f" Targets run from {low.shown} to {high.shown}."
        said.insert(question.says("rate*", "rating", "buy", "many"), (text, [*filter(None, (mean, upside, low, high))]))
        if question.has(Ask.MOST, Ask.LEAST) or question.says("highest", "lowest", "high", "low"):
            is_low = question.has(Ask.LEAST) or question.says("lowest", "low", "bearish")
            _tell_holder(inquiry, low if is_low else high, found)
    for text, told in said:
        found.tell(text, *told)
    found.reads("each firm's latest rating and target in 180 days")
    found.uses(Ask.COUNT, Ask.AVERAGE, Ask.SHARE_OF)
    found.period = found.period or period_of(source)
    return None


def _tell_holder(inquiry: Inquiry, target: Fact, found: Findings) -> None:
    found.uses(Ask.MOST, Ask.LEAST)
    found.tell(f"The {target.what} for {target.subject.name} is {target.shown}.", target)
    for report in _reports(inquiry, target.subject):
        if report.target and abs(_target(inquiry, target, report.target, report).value - target.value) < 0.005:
            return _tell_report(inquiry, target.subject, report, found)
    return None
