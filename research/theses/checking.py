"""Try the tests in force on what is stored, and keep what was found."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from research.books.models import Book
from research.core import words
from research.facts import Facts, NoFactError, Unit
from research.market.models import Instrument
from research.sync import kinds
from research.sync.refresh import FOR_A_BRIEF, available, refresh, refresh_prices
from research.theses import wording
from research.theses.evidence import evidence_for
from research.theses.measuring import MOMENT, Measurement, facts_at, measure
from research.theses.models import OWNER, Finding, ThesisStatus, ThesisTest
from research.theses.rules import Observation, Relation, RulingQuotation
from research.theses.standing import ConditionStanding, ThesisStanding, standings

_MOST_STEPS_BACK = 300


def fetch_and_check(books: Iterable[Book], now: datetime, seconds: float = FOR_A_BRIEF) -> None:
    for book in books:
        if tests := [each.test for thesis in standings(book, now) for each in thesis.tests]:
            fetch_for_tests(book, tests, now, seconds)
            check_theses(book, now)


def fetch_for_tests(book: Book, tests: list[ThesisTest], now: datetime, seconds: float) -> None:
    quantities = [each for test in tests for each in test.rule.quantities]
    if any(not each.symbol or each.metric == "weight" for each in quantities):
        refresh_prices(book, now)
    wanted: dict[str, set[str]] = {}
    for quantity in (each for each in quantities if each.symbol):
        wanted.setdefault(quantity.symbol, set()).update(quantity.declared.needs)
    for symbol in (test.instrument.symbol for test in tests if test.rule.topic):
        wanted.setdefault(symbol, set()).update({kinds.WIRE.name, kinds.FILINGS.name})
    by_needs: dict[frozenset[str], list[Instrument]] = {}
    for instrument in available(wanted):
        needs = wanted.get(instrument.symbol, set())
        by_needs.setdefault(frozenset(needs | ({"registration"} if "filings" in needs else set())), []).append(
            instrument
        )
    for names, instruments in by_needs.items():
        refresh(instruments, now, [kind for kind in kinds.EVERYTHING if kind.name in names], seconds)


def check_theses(book: Book, now: datetime, instrument: Instrument | None = None) -> None:
    facts = Facts(now, book)
    for standing in (each for thesis in standings(book, now, instrument) for each in thesis.tests):
        if (finding := _finding(standing, facts)) is not standing.finding:
            fields = {name: getattr(finding, name) for name in ("status", "since", "noticed_at", "details")}
            Finding.objects.update_or_create(test=standing.test, at=now, defaults=fields)


def tried_at(book: Book, instant: datetime) -> list[ThesisStanding]:
    """For an instant at which the desk may not have looked. Nothing is stored."""
    facts = Facts(instant, book)
    return [
        replace(thesis, tests=[ConditionStanding(each.test, _finding(each, facts)) for each in thesis.tests])
        for thesis in standings(book, instant)
    ]


def _finding(standing: ConditionStanding, facts: Facts) -> Finding:
    """The last one, if nothing has changed."""
    test, last, now = standing.test, standing.finding, facts.now
    status, found, since = _of_news(test, facts) if test.rule.topic else _of_figures(test, facts, last)
    details = found.model_dump(mode="json")
    if last and (last.status, last.details, last.since) == (status, details, since):
        return last
    noticed_at = last.noticed_at if last and last.since == since else since and now
    return Finding(test=test, at=now, status=status, since=since, noticed_at=noticed_at, details=details)


def _meaning(test: ThesisTest, facts: Facts) -> str:
    return wording.meaning_of(test.rule, test.instrument.symbol, facts, test.written_at)


def _try(test: ThesisTest, facts: Facts) -> tuple[ThesisStatus, list[Measurement], str]:
    """With the conditions that decide it, or else why nothing does."""
    measured, reasons = [], []
    for condition in test.rule.conditions:
        try:
            measured.append(measure(condition, facts, test.written_at))
        except NoFactError as error:
            reasons.append(str(error))
    broken, holding = ([each for each in measured if each.is_broken == which] for which in (True, False))
    if test.rule.needs_all and holding:
        return ThesisStatus.HOLDS, holding, ""
    if broken and not (test.rule.needs_all and reasons):
        return ThesisStatus.BROKEN, broken, ""
    return (ThesisStatus.UNKNOWN, [], reasons[0]) if reasons else (ThesisStatus.HOLDS, sorted(holding, key=_room), "")


def _of_figures(
    test: ThesisTest, facts: Facts, last: Finding | None
) -> tuple[ThesisStatus, Observation, datetime | None]:
    status, measured, reason = _try(test, facts)
    if not measured:
        return status, Observation(meaning=_meaning(test, facts), sentence=reason), None
    first, used = measured[0], [fact for each in measured for fact in (each.own, each.other) if fact]
    condition = first.condition
    is_a_price = (condition.quantity.metric, condition.quantity.symbol) == ("close", test.instrument.symbol)
    is_alone = condition.in_a_row == 1 and not test.rule.needs_all and condition.currency in ("", first.own.currency)
    price = first.level if condition.relation in (None, Relation.AGAINST) else None
    if condition.relation is Relation.DISTANCE and first.other:
        price = first.other.value * (1 + first.level)
    found = Observation(
        meaning=_meaning(test, facts),
        sentence=" ".join(dict.fromkeys(map(wording.finding_of, measured))),
        value=round(first.value, 6),
        shown=wording.shown(first),
        figures_at=max(each.arrived_at for each in measured),
        room=round(_room(first), 4),
        price=round(price, 4) if price and is_a_price and is_alone else None,
        side=condition.side,
        sources=list({each.identity: each for fact in used for each in fact.citations()}.values()),
    )
    return status, found, _broken_since(test, facts, measured, last) if status == ThesisStatus.BROKEN else None


def _room(measured: Measurement) -> float:
    """For a price or an amount, the share that it must move; for a ratio, the points."""
    gap = abs(measured.value - measured.level)
    is_ratio = measured.fact.unit in (Unit.RATIO, Unit.POINTS)
    return float(gap if is_ratio or not measured.value else gap / abs(measured.value))


def _broken_since(test: ThesisTest, facts: Facts, measured: list[Measurement], last: Finding | None) -> datetime:
    """Goes back one close or report at a time, since the desk may not have looked when it broke."""
    for _ in range(_MOST_STEPS_BACK):
        since = max(test.written_at, *(each.arrived_at for each in measured))
        if last and last.since and since <= last.at:
            return last.since
        if since == test.written_at:
            break
        status, measured, _ = _try(test, facts_at(facts, since - MOMENT))
        if status != ThesisStatus.BROKEN:
            break
    return since


def _of_news(test: ThesisTest, facts: Facts) -> tuple[ThesisStatus, Observation, datetime | None]:
    ruling, meaning = test.rulings.filter(at__lte=facts.now).first(), _meaning(test, facts)
    if ruling and ruling.is_broken:
        quotation = RulingQuotation.model_validate(ruling.details)
        who = "You" if ruling.by == OWNER else f"The model {ruling.by}"
        sentence = f"{who} judged it broken" + (f", on these words: “{quotation.text}”" if quotation.text else ".")
        sources = [quotation.source] if quotation.source else []
        return ThesisStatus.BROKEN, Observation(meaning=meaning, sentence=sentence, sources=sources), ruling.at
    since = ruling.at if ruling else test.written_at
    if not (evidence := evidence_for(test.rule.topic, test.instrument, facts, since)):
        sentence = f"No story or passage on it has been found since {words.day(since, year=True)}."
        return ThesisStatus.HOLDS, Observation(meaning=meaning, sentence=sentence), None
    sources = [each.source for each in evidence if each.source]
    found = Observation(
        meaning=meaning,
        sentence=f"{words.count(len(evidence), 'source')} may bear on it. Whether it broke is for you to say.",
        figures_at=max((each.published_at for each in sources if each.published_at), default=None),
        sources=sources[:1],
        evidence=evidence,
    )
    return ThesisStatus.UNKNOWN, found, None
