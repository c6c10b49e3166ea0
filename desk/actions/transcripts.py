"""Add the transcript of an earnings call."""

from datetime import date, timedelta

from pydantic import Field

from research.companies.resolve import resolve_symbol
from research.core import words
from research.core.clock import end_of
from research.core.errors import InputError, RefusedError
from research.core.shapes import Shape
from research.documents.calls import store_transcript
from research.documents.reading.transcripts import read_transcript
from research.documents.store import paragraphs
from research.market.clock import market_now
from research.sources.records import TranscriptRecord


class NewTranscript(Shape):
    symbol: str = Field(max_length=40)
    fiscal_year: int = Field(ge=1990, le=2100)
    quarter: int = Field(ge=1, le=4)
    held_on: date | None = Field(None, ge=date(1990, 1, 1))
    replace: bool = Field(False, description="Take the place of a stored transcript of that quarter.")


class TurnOut(Shape):
    speaker: str
    title: str
    in_questions: bool
    text: str


class TranscriptOut(Shape):
    symbol: str
    period: str
    turns: list[TurnOut]

    @property
    def summary(self) -> str:
        speakers = words.count(len({turn.speaker for turn in self.turns}), "speaker")
        questions = sum(turn.in_questions for turn in self.turns)
        return (
            f"Stored the {self.symbol} {self.period} call: {words.count(len(self.turns), 'turn')} by {speakers}, "
            f"{questions or 'none'} of them in the Q&A."
        )


def upload_transcript(new: NewTranscript, content: bytes | str) -> TranscriptOut:
    call, now = read_transcript(content), market_now()
    if new.held_on and end_of(new.held_on - timedelta(days=2)) > now:
        raise InputError("The call's date is later than the desk's. Correct it, or leave it out.")
    instrument = resolve_symbol(new.symbol)
    stored = instrument.documents.filter(fiscal_year=new.fiscal_year, quarter=new.quarter).first()
    if stored and not new.replace:
        raise RefusedError(f"The desk already has the {stored}. Choose “replace” to put this one in its place.")
    held_at = end_of(new.held_on) if new.held_on else None
    record = TranscriptRecord(new.fiscal_year, new.quarter, held_at, call.speeches)
    transcript = store_transcript(instrument, record, "Your upload", now, call.questions_from)
    turns = [
        TurnOut(speaker=turn.speaker, title=turn.role, in_questions=turn.in_questions, text=turn.text)
        for turn in paragraphs(transcript.passages.all())
    ]
    return TranscriptOut(symbol=instrument.symbol, period=transcript.period, turns=turns)
