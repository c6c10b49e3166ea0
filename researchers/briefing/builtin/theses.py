"""What the owner's own tests say: which broke, which have new evidence, and which are nearest to breaking."""

import math
from collections.abc import Iterator
from datetime import timedelta

from research.briefs.draft import IdeaDraft, WatchDraft
from research.core import words
from research.core.text import one_line
from research.feed.models import Kind
from research.reports.evidence import Evidence
from research.theses.models import ThesisStatus
from research.theses.standing import ConditionStanding
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.builtin.watching import as_price
from researchers.briefing.builtin.wording import name_of
from researchers.briefing.dossier import Dossier

_OPENS = 1000  # No story outweighs the owner's own word on what matters.
_MOST_IDEAS, _IDEA_SESSIONS = 3, 10
_AWAITS_A_DECISION = timedelta(days=14)
_WITHIN_REACH = 4.0  # In normal days.
_LONGEST_WHY = 140


def _quoted(text: str, most: int = 200) -> str:
    return words.quoted(one_line(text, 2000).rstrip("."), most)


def _name(standing: ConditionStanding, dossier: Dossier) -> str:
    return name_of(dossier.histories[standing.symbol]) if standing.symbol in dossier.histories else standing.symbol


def _tests(dossier: Dossier) -> Iterator[ConditionStanding]:
    """Those of the largest position first."""
    places = {symbol: place for place, symbol in enumerate(dossier.valuation.histories)}
    for thesis in sorted(dossier.theses, key=lambda each: places.get(each.symbol, len(places))):
        yield from thesis.tests


def _is_news(standing: ConditionStanding, dossier: Dossier) -> bool:
    """It broke in the window, or was found since the last brief, or a new report leaves it broken."""
    finding, previous = standing.finding, dossier.previous
    if not finding or not finding.since or not finding.noticed_at:
        return False
    is_reported = all(each.is_fiscal for each in standing.test.rule.quantities)
    latest = (finding.found.figures_at if is_reported else None) or finding.since
    is_untold = not previous or finding.noticed_at > previous.as_of
    is_set_since = bool(previous and finding.noticed_at == previous.as_of and not _told(standing, dossier))
    return is_untold or is_set_since or max(latest, finding.since) > dossier.since


def _told(standing: ConditionStanding, dossier: Dossier) -> bool:
    """On a tape the clock stands still, so a test may be written after a brief of the same instant."""
    return bool(
        dossier.previous and dossier.previous.points.filter(text__contains=_quoted(standing.test.text)).exists()
    )


def _broke(tests: list[ConditionStanding], dossier: Dossier) -> tuple[str, list[str]]:
    """With the words that it takes from the desk's own rows."""
    texts, findings = [_quoted(each.test.text) for each in tests], [each.found.sentence for each in tests]
    said = f"{' '.join(dict.fromkeys(findings))} That breaks your test{'s' * (len(tests) > 1)} {words.listed(texts)}."
    return said, [*texts, *findings]


def broken(dossier: Dossier) -> Iterator[Candidate]:
    new: dict[str, list[ConditionStanding]] = {}
    for each in _tests(dossier):
        if _is_news(each, dossier):
            new.setdefault(each.symbol, []).append(each)
    reasons = {each.symbol: _quoted(each.thesis.why, _LONGEST_WHY) for each in dossier.theses}
    for place, (symbol, tests) in enumerate(new.items()):
        text, records = _broke(tests, dossier)
        is_again = dossier.previous and all(_was_known(each, dossier) for each in tests)
        lead = f"{_name(tests[0], dossier)}: your thesis is {'still ' * bool(is_again)}broken."
        sources = list({source.identity: source for each in tests for source in each.found.sources[:1]}.values())
        short = Candidate(_OPENS - place, text, lead, [symbol], [*sources], records, is_required=True)
        full = f"{text} You wrote: {reasons[symbol]}."
        yield Candidate(short.score, full, lead, [symbol], [*sources], [*records, reasons[symbol]], True, short)


def _was_known(standing: ConditionStanding, dossier: Dossier) -> bool:
    noticed = standing.finding and standing.finding.noticed_at
    return bool(noticed and noticed < dossier.since)


def evidence(dossier: Dossier) -> Iterator[Candidate]:
    for each in _tests(dossier):
        for quotation in each.found.evidence:
            if (source := quotation.source) and source.published_at and source.published_at > dossier.since:
                test, said = _quoted(each.test.text), _quoted(quotation.text)
                text = f"{said} may bear on your test {test}. Whether it broke is for you to say."
                lead = f"{_name(each, dossier)}: news on your thesis."
                yield Candidate(3.5, text, lead, [each.symbol], [source], [test, said], is_required=True)
                break


def ideas(dossier: Dossier, shown: Evidence) -> Iterator[IdeaDraft]:
    """For a fortnight, or until the owner records a decision on the name."""
    waiting: dict[str, list[ConditionStanding]] = {}
    for each in _tests(dossier):
        if each.since and (dossier.now - each.since < _AWAITS_A_DECISION or _is_news(each, dossier)):
            decided = (one for one in dossier.decisions if one.instrument_id == each.test.instrument_id)
            if not any(one.made_at >= each.since for one in decided):
                waiting.setdefault(each.symbol, []).append(each)
    for symbol, tests in list(waiting.items())[:_MOST_IDEAS]:
        first, test = tests[0], _quoted(tests[0].test.text)
        since = words.day(first.since or dossier.now)
        text = f"Your test {test} has been broken since {since}. Record a decision, or rewrite the thesis."
        point = Candidate(0, text, "", [symbol], [*first.found.sources[:1]], [test]).drafted(shown)
        mended = "You judge that the test still holds." if first.test.rule.topic else f"The test {test} holds again."
        yield IdeaDraft(
            symbol=symbol,
            direction="watch",
            conviction=0.5,
            days=_IDEA_SESSIONS,
            reasoning=text,
            invalidation=mended,
            sources=point.sources,
        )


def nearest(dossier: Dossier) -> Iterator[WatchDraft]:
    """Tests that results now due will try, and then prices within reach."""
    due = {symbol for item in dossier.coming if item.kind == Kind.EARNINGS for symbol in item.symbols}
    holding = sorted(
        (each for each in _tests(dossier) if each.status == ThesisStatus.HOLDS), key=lambda x: x.found.room or 0
    )
    for each in holding:
        if each.symbol in due and any(one.is_fiscal and one.symbol == each.symbol for one in each.test.rule.quantities):
            unlocks = f"The results try your test {_quoted(each.test.text)}. Going in, it read {each.found.shown}."
            yield WatchDraft(symbol=each.symbol, trigger="earnings", unlocks=unlocks)
    yield from (item for normal_days, item in _prices(dossier) if normal_days <= _WITHIN_REACH)


def further(dossier: Dossier) -> Iterator[WatchDraft]:
    return (item for _, item in _prices(dossier))


def _prices(dossier: Dossier) -> list[tuple[float, WatchDraft]]:
    found = []
    for each in _tests(dossier):
        history, price = dossier.histories.get(each.symbol), each.found.price
        if each.status == ThesisStatus.HOLDS and history and history.close and price and price > 0:
            item = WatchDraft(
                symbol=each.symbol,
                trigger="close_below" if each.found.side < 0 else "close_above",
                level=as_price(history.at_the_open(price)),
                unlocks=f"That breaks your test {_quoted(each.test.text)}.",
            )
            found.append((abs(math.log(price / history.close)) / (history.volatility or 0.02), item))
    return sorted(found, key=lambda pair: pair[0])
