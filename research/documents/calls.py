"""Keep earnings calls, and find the one that a question is about. A call never changes, so it is fetched once."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from research.companies.models import RESULTS_ITEM
from research.companies.statements import reported
from research.core.errors import InputError, RefusedError
from research.core.text import plain, web_url
from research.documents.models import Document, DocumentKind, Passage
from research.documents.reading.blocks import TEXT, Block
from research.documents.reading.transcripts import MAX_BYTES, MAX_SPEECH, read_transcript
from research.documents.store import cut, save, up_to_date
from research.market.models import Instrument
from research.market.providers import ask_first, sources_for
from research.sources import records
from research.sources.base import NotCoveredError, NotSetUpError, Source, SourceError

_RECENT_CALLS = 4
_WELCOME = 2000  # Characters. The operator's welcome speaks of the questions to come.
_ANALYST = re.compile(r"(?i)\banalyst\b")
_OPENS_QUESTIONS = re.compile(
    r"(?i)\bfirst question\b|\bquestion (?:\w+ ){0,3}from\b"
    r"|\b(?:now|to) (?:begin|start|open) (?:\w+ ){0,3}(?:question|q&a)"
)


def is_operator(speaker: str, role: str) -> bool:
    return bool({speaker.casefold(), role.casefold()} & {"operator", "moderator"})


def first_question(speeches: Sequence[records.Speech]) -> int:
    """Where the Q&A begins: at the operator's cue, or the first analyst. Past the end if there is none."""
    # An operator's welcome also speaks of the questions to come, so the first turn is passed over.
    for index, speech in enumerate(speeches[1:], 1):
        is_cue = is_operator(speech.speaker, speech.title) and _OPENS_QUESTIONS.search(speech.text)
        if is_cue or _ANALYST.search(speech.title):
            return index
    return len(speeches)


def store_transcript(
    instrument: Instrument,
    record: records.TranscriptRecord,
    publisher: str,
    now: datetime,
    questions_from: int | None = None,
) -> Document:
    """It takes the place of any other of that quarter."""
    if len(record.speeches) == 1 and not record.speeches[0].speaker:
        passages = _from_text(record.speeches[0].text)
    else:
        passages = _from_turns(record.speeches, questions_from)
    details = {
        "kind": DocumentKind.CALL,
        "title": f"Q{record.quarter} FY{record.fiscal_year} earnings call",
        "publisher": plain(publisher, 120),
        "url": web_url(record.url),
        "published_at": record.held_at,
        "known_at": min(record.held_at or now, now),
    }
    with transaction.atomic():
        call, _ = instrument.documents.update_or_create(
            fiscal_year=record.fiscal_year, quarter=record.quarter, defaults=details
        )
        return save(call, passages)


def _from_turns(speeches: Sequence[records.Speech], questions_from: int | None) -> list[Passage]:
    first = first_question(speeches) if questions_from is None else questions_from
    blocks = [
        Block(
            TEXT,
            plain(speech.text, MAX_SPEECH),
            speaker=plain(speech.speaker, 120) or "Unnamed speaker",
            role=plain(speech.title, 160),
            in_questions=place >= first,
        )
        for place, speech in enumerate(speeches)
    ]
    return cut(blocks)


def _from_text(text: str) -> list[Passage]:
    """By speaker if the text names them. A machine's transcript of the sound does not."""
    with suppress(InputError, RefusedError):
        call = read_transcript(text)
        if sum(len(each.text) for each in call.speeches) > len(text) / 2:
            return _from_turns(call.speeches, call.questions_from)
    passages = cut([Block(TEXT, line) for each in text.splitlines() if (line := plain(each, MAX_BYTES))])
    spoken, in_questions = 0, False
    for passage in passages:
        in_questions = in_questions or (spoken > _WELCOME and bool(_OPENS_QUESTIONS.search(passage.text)))
        passage.in_questions, passage.continues = in_questions, False
        spoken += len(passage.text)
    return passages


def read_recent_calls(instrument: Instrument, now: datetime) -> None:
    """Only where asking costs nothing: a vendor allows few requests a day."""
    if not all(source.local for source in sources_for("transcript")):
        return
    with suppress(NotCoveredError, NotSetUpError):
        latest = transcript_of(instrument, now)
        newest = (latest.fiscal_year or 0) * 4 + (latest.quarter or 1) - 1
        for count in range(newest - 1, newest - _RECENT_CALLS, -1):
            transcript_of(instrument, now, count // 4, count % 4 + 1)


def transcript_of(
    instrument: Instrument, now: datetime, fiscal_year: int | None = None, quarter: int | None = None
) -> Document:
    """The latest call that fits what is given. Raises SourceError where none is to be had."""
    given = {name: number for name, number in (("fiscal_year", fiscal_year), ("quarter", quarter)) if number}
    known = instrument.documents.filter(kind=DocumentKind.CALL, known_at__lte=now, **given)
    stored = known.order_by("-fiscal_year", "-quarter").first()
    for period in _likely_periods(instrument, now, fiscal_year, quarter):
        if stored and period <= (stored.fiscal_year, stored.quarter):
            break
        try:
            label, record = ask_first("transcript", partial(_fetch, instrument, period, now))
        except NotCoveredError:
            continue
        except SourceError:
            if stored:
                break
            raise
        return store_transcript(instrument, record, label, now)
    if not stored:
        period_name = " ".join(
            f"{prefix}{number}" for prefix, number in (("Q", quarter), ("FY", fiscal_year)) if number
        )
        raise NotCoveredError(f"No source has a transcript of {instrument}'s {period_name or 'latest'} call.")
    return up_to_date(stored)


def _fetch(
    instrument: Instrument, period: tuple[int, int], now: datetime, source: Source
) -> tuple[str, records.TranscriptRecord]:
    return source.label, source.transcript(instrument.listing, *period, now)


def _fits(period: tuple[int, int], fiscal_year: int | None, quarter: int | None) -> bool:
    return fiscal_year in (None, period[0]) and quarter in (None, period[1])


def _likely_periods(
    instrument: Instrument, now: datetime, fiscal_year: int | None, quarter: int | None
) -> list[tuple[int, int]]:
    """Newest first. A vendor allows few requests a day, so it is asked about three quarters at most."""
    if fiscal_year and quarter:
        return [(fiscal_year, quarter)]
    free = all(source.local for source in sources_for("transcript"))
    newest = now.year * 4 + 7 if free else _last_reported(instrument, now)
    periods = [(count // 4, count % 4 + 1) for count in range(newest, newest - 60, -1)]
    return [period for period in periods if _fits(period, fiscal_year, quarter)][: None if free else 3]


def _last_reported(instrument: Instrument, now: datetime) -> int:
    """In quarters from year 0. A call comes some days before the figures are filed."""
    if not (figures := reported(instrument, "net_income", now)):
        return now.year * 4 + (now.month - 1) // 3 - 1
    last = figures[-1]
    next_end = last.end + timedelta(days=92)
    releases = instrument.filings.filter(items__contains=RESULTS_ITEM, accepted_at__lte=now)
    has_newer = releases.filter(filed_on__gt=next_end).exists() if releases.exists() else now.date() > next_end
    return last.fiscal_year * 4 + (last.quarter or 4) - 1 + has_newer
