"""Results and earnings calls: the release's figures and guidance, and what was said, by whom."""

from dataclasses import replace
from datetime import date, timedelta

from research.companies.statements import FiscalCalendar
from research.core import words
from research.documents.calls import transcript_of
from research.documents.models import Document
from research.documents.speakers import call_passages
from research.feed.models import StoryKind
from research.feed.reading import next_earnings
from research.feed.stories import EXPLAINS, stories_about
from research.language.periods import Frame, Period
from research.market.models import Instrument
from research.sources.base import NotSetUpError, SourceError
from research.sync import kinds
from research.sync.refresh import refresh
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry, Quoted, whose
from researchers.consult.specialists import releases, stories
from researchers.engine.tools.quoting import show_passage

_JUST_OUT = timedelta(days=7)
_ASKING = (Ask.CONTINUES, Ask.SURPRISE, Ask.RESULTS, Ask.PERFORMANCE, Ask.COMPARE, Ask.WHEN, Ask.SAID)


def gather(inquiry: Inquiry, found: Findings) -> None:
    question = inquiry.question
    is_past = question.says("did", "was", "were", "last")
    if not inquiry.listings or (question.has(Ask.WHEN) and not is_past and not question.has(Ask.SAID, Ask.GUIDANCE)):
        return _tell_dates(inquiry, found)
    inquiry.fetch(kinds.REGISTRATION, kinds.PRICES, kinds.FILINGS, kinds.FACTS, kinds.EARNINGS)
    wants_words = question.has(Ask.CALL, Ask.SAID, Ask.BOSS)
    for instrument in inquiry.instruments:
        year, quarter = quarter_asked(instrument, inquiry)
        if question.has(Ask.GUIDANCE) and not wants_words and inquiry.period.frame is not Frame.DAYS:
            year = quarter = None  # The period is the one guided for, and the latest word on it counts.
        if question.has(Ask.WHEN):
            _tell_day(instrument, year, quarter, inquiry, found)
        if (
            not (year or quarter or inquiry.others)
            and _tell_newer_reports(instrument, inquiry, found)
            and not wants_words
        ):
            continue
        has_figures = (not wants_words or question.has(Ask.GUIDANCE)) and releases.tell_results(
            inquiry, instrument, year, quarter, found
        )
        try:
            _quote_call(transcript_of(instrument, inquiry.now, year, quarter), inquiry, found)
        except SourceError as error:
            needs_a_key = "Transcripts need a free Alpha Vantage key, on the Sources page."
            why = f"{needs_a_key if isinstance(error, NotSetUpError) else error} You can upload one."
            (found.caveats if wants_words else found.lacks).append(why)
            if wants_words and not has_figures:
                releases.tell_results(inquiry, instrument, year, quarter, found)
            releases.quote_release(inquiry, instrument, year, quarter, found)
    found.reads("guidance" if question.has(Ask.GUIDANCE) else "the call" if wants_words else "results")
    asked = [each for each in question.periods if each.frame not in (Frame.EARLIER, Frame.AHEAD)]
    found.unused += [each.label for each in asked[1:]]
    return None


def _tell_newer_reports(instrument: Instrument, inquiry: Inquiry, found: Findings) -> bool:
    """The press has results before the desk has the release, and a foreign issuer's may never come."""
    inquiry.fetch(kinds.HEADLINES, kinds.WIRE)
    since = inquiry.now - _JUST_OUT
    latest = releases.results_of(instrument, None, None, inquiry)
    if latest and latest.filing and latest.at > since - _JUST_OUT:
        return False
    reported = [
        each for each in stories_about([instrument], since, inquiry.now) if each.is_results_of(instrument.symbol)
    ]
    if not reported or reported[0].kind != StoryKind.RESULTS or reported[0].weight_for(instrument.symbol) < EXPLAINS:
        return False
    stories.tell_story(reported[0], instrument, found)
    stories.tell_more(reported[0], instrument, 2, found)
    found.lack(f"The desk has no release of these results of {whose(instrument)}, so this is what the press reports.")
    return True


def quarter_asked(instrument: Instrument, inquiry: Inquiry) -> tuple[int | None, int | None]:
    """The fiscal year and quarter. "The June quarter" ends in June, and "the June call" is held then."""
    period: Period = inquiry.period
    if period.quarters or period.year:
        return period.year, next(reversed(period.quarters), None)
    calendar = FiscalCalendar(instrument, inquiry.now)
    if not (calendar.is_known and period.start and period.end):
        return None, None
    if period.ends_near:
        return calendar.ending(period.ends_near)
    is_dated = period.frame is Frame.DAYS and period.unit == "month"
    return calendar.reported_on(period.start + (period.end - period.start) / 2) if is_dated else (None, None)


def _tell_dates(inquiry: Inquiry, found: Findings) -> None:
    instruments = inquiry.instruments or list(filter(None, map(inquiry.facts.instrument, inquiry.members)))
    if inquiry.listings and inquiry.question.is_ours and inquiry.question.has(Ask.EXCEPT):
        found.reads(f"without {words.listed(each.name for each in inquiry.listings)}")
        inquiry = replace(inquiry, subjects=[])
        instruments = [each for each in inquiry.instruments if each not in instruments]
    refresh(instruments, inquiry.now, [kinds.EARNINGS])
    found.reads("the next results")
    dates = {each: item for each in instruments if (item := next_earnings(each, inquiry.now))}
    period = inquiry.period
    days = {"week": 7, "month": 31}.get(period.unit, 0) if not inquiry.listings else 0
    last = inquiry.facts.today + timedelta(days * (2 if period.frame is Frame.AHEAD else 1)) if days else date.max
    if not inquiry.listings and period.frame is Frame.DAY and period.end and period.end >= inquiry.facts.today:
        days, last = 1, period.end
    if days and not any(words.local_day(item.at) <= last for item in dates.values()):
        found.say(f"None of them reports by {words.day(last)}. These come next.")
        last = date.max
    for instrument, item in sorted(dates.items(), key=lambda pair: pair[1].at):
        if words.local_day(item.at) <= last:
            found.say(f"{item.title.rstrip('.')}.", instrument, [inquiry.evidence.show_item(item)])
            if inquiry.listings and inquiry.question.says("many", "long"):
                found.say(f"That is {words.count((words.local_day(item.at) - inquiry.facts.today).days, 'day')} away.")
    if unknown := [each.symbol for each in instruments if each not in dates]:
        found.lack(f"No coming earnings date is known for {words.listed(unknown)}.")


def _tell_day(instrument: Instrument, year: int | None, quarter: int | None, inquiry: Inquiry, found: Findings) -> None:
    if results := releases.results_of(instrument, year, quarter, inquiry):
        found.say(f"{whose(instrument)} results came out on {words.day(results.day, year=True)}.", instrument)


def _quote_call(transcript: Document, inquiry: Inquiry, found: Findings) -> None:
    instrument, is_alone = transcript.instrument, len(inquiry.instruments) == 1
    about = "" if inquiry.others else inquiry.question.words_without(*_ASKING)
    result = call_passages(transcript, about, 4 if is_alone and not found.claims else 2)
    if result.missing_role and not result.topic:
        result.said = call_passages(transcript, "revenue margin outlook").said
    held = f", held on {words.day(transcript.published_at, year=True)}" if transcript.published_at else ""
    call = f"{whose(instrument)} {transcript.period} call{held}"
    who, topic = words.listed(result.speakers), f"“{' '.join(result.topic)}”" if result.topic else ""
    if found.period and is_alone and transcript.period not in found.period and not inquiry.question.has(Ask.GUIDANCE):
        return found.lack("The desk has no transcript of that call. You can upload one.")
    found.covers(transcript.period)
    found.uses(*[Ask.BOSS] * bool(result.speakers or result.missing_role))
    if result.missing_role:
        found.lack(f"The transcript gives nobody the title of {result.missing_role}, so all speakers were searched.")
    if not result.said:
        return (found.lacks if found.claims else found.caveats).append(
            f"Nothing {f'that {who} said ' if who else ''}on {call} matches {topic or 'that'}."
        )
    refs, first = [show_passage(inquiry.evidence, each) for each in result.said], result.said[0]
    if topic:
        speaker = f"from {first.said_by}, " if first.speaker else ""
        text = f"On {call}, the closest passage on {topic} is {speaker}in the {first.part_of_call}."
    elif who or first.in_questions:
        text = f"This is from {who or 'the Q&A'} on {call}."
    else:
        text = f"These are the passages on results and outlook from {call}."
    found.say(text, instrument, refs[:1])
    prefix = "" if is_alone else f"{instrument}: "
    for each, ref in zip(result.said, refs, strict=True):
        found.quoted.append(
            Quoted(each.text, f"{prefix}{each.said_by or 'A speaker'}, in the {each.part_of_call}", ref)
        )
    return None
