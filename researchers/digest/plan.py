"""What a digest is asked for, and the plan that this comes to once every default is filled in."""

import datetime as dt
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AwareDatetime, Field

from research.core import words
from research.core.clock import CHICAGO, parse_instant
from research.core.errors import InputError, RefusedError
from research.core.shapes import Shape
from research.market.clock import desk_state, market_now
from research.notes.wording import CHINESE, ENGLISH, NoteLanguage
from researchers.digest.models import Following
from researchers.digest.topics import parse_topics, wording_of

MAX_WINDOW_HOURS = 31 * 24
DEFAULT_TOPICS = {"feed": ["gold", "robotics", "semiconductors"], "cls": ["黄金", "机器人", "半导体"]}
DEFAULT_ZONES = {"feed": CHICAGO.key, "cls": "Asia/Shanghai"}
_CLOCK_SKEW = dt.timedelta(minutes=2)  # Between a caller's clock and a live desk's.

SourceName = Literal["feed", "cls"]
Topics = Annotated[str, Field(max_length=12_000)] | Annotated[list[str], Field(max_length=200)]
WindowHours = Annotated[float, Field(gt=0, le=MAX_WINDOW_HOURS)]


class DigestRequest(Shape):
    """What is left out comes from the saved topics, or else from the source's defaults."""

    topics: Topics | None = Field(None, description="Comma-separated. Empty: the source's default topics.")
    source: SourceName | None = Field(None, description="feed: the desk's feed and a news search. cls: CLS telegraph.")
    window_hours: WindowHours | None = Field(None, description="How far back from the decision time. Usually 24.")
    now: str | None = Field(None, description="The decision time, ISO 8601. With no offset, it is in the time zone.")
    date: str | None = Field(None, description="YYYY-MM-DD. A check: it must be the day of the decision time.")
    timezone: str | None = Field(None, description="Such as Asia/Shanghai. It decides which day a digest belongs to.")
    request_interval: float = Field(10, ge=0, le=300, description="CLS: seconds to wait after every attempt.")
    max_retries: int = Field(3, ge=1, le=10, description="CLS: attempts for each page.")
    builtin: bool = Field(False, description="Use the free built-in Researcher, whatever model is chosen.")


class DigestPlan(Shape):
    """A run's parameters."""

    topics: list[str]
    source: SourceName
    window_hours: float
    now: AwareDatetime
    timezone: str
    request_interval: float
    max_retries: int

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def since(self) -> dt.datetime:
        return self.now - dt.timedelta(hours=self.window_hours)

    @property
    def day(self) -> dt.date:
        return self.now.astimezone(self.zone).date()

    @property
    def wording(self) -> NoteLanguage:
        return wording_of(self.topics, CHINESE if self.source == "cls" else ENGLISH)

    def wording_for(self, topic: str) -> NoteLanguage:
        return wording_of([topic], self.wording)

    def moment(self, when: dt.datetime, wording: NoteLanguage) -> str:
        local = when.astimezone(self.zone)
        return f"{wording.day(local.date())} {local:%H:%M}"

    def window_in_words(self, wording: NoteLanguage) -> str:
        since, now = self.moment(self.since, wording), self.moment(self.now, wording)
        return wording.window.format(since=since, now=now, zone=self.timezone)


def plan_for(request: DigestRequest) -> DigestPlan:
    saved = Following.objects.first()
    source = request.source or (saved.source if saved else "feed")
    if saved is None or saved.source != source:
        saved = Following()
    require_source(source)
    zone = ZoneInfo(zone_name(request.timezone or saved.timezone or DEFAULT_ZONES[source]))
    plan = DigestPlan(
        topics=(saved.topics if request.topics is None else parse_topics(request.topics)) or DEFAULT_TOPICS[source],
        source=source,
        window_hours=request.window_hours or saved.window_hours,
        now=decision_time(parse_instant(request.now, zone) if request.now else None),
        timezone=zone.key,
        request_interval=request.request_interval,
        max_retries=request.max_retries,
    )
    if request.date and _date(request.date) != plan.day:
        raise InputError(
            f"The date {request.date} is not the day of the decision time, which is {plan.day} in {zone.key}. "
            f"To write another day's digest, set now, such as {_date(request.date)}T09:00."
        )
    return plan


def decision_time(asked: dt.datetime | None) -> dt.datetime:
    """Never later than market time: the news up to a later instant is not known yet."""
    now = market_now()
    if asked is None:
        return now
    if asked.year < 1971:
        raise InputError("The decision time must be in 1971 or later.")
    if asked <= now:
        return asked
    if desk_state().tape_folder:
        raise RefusedError(
            f"That decision time is later than this desk's market time, {words.moment(now, year=True)}. "
            "Move the clock first, with DESK_NOW or Next session."
        )
    if asked > now + _CLOCK_SKEW:
        raise RefusedError("That decision time is in the future, so its news is not known yet.")
    return now


def require_source(source: str) -> None:
    if source == "cls" and desk_state().tape_folder:
        raise RefusedError("A tape desk never uses the network, so it cannot read CLS. Use the feed, or a live desk.")


def zone_name(text: str) -> str:
    wanted = text.strip().replace(" ", "_").casefold()
    if name := next((name for name in available_timezones() if name.casefold() == wanted), None):
        return name
    raise InputError(f"“{text[:40]}” is not a time zone. Write it like America/New_York or Asia/Shanghai.")


def _date(text: str) -> dt.date:
    try:
        return dt.date.fromisoformat(text)
    except ValueError:
        raise InputError(f"“{text[:40]}” is not a date. Write it like 2024-05-23.") from None
