"""Find what each destination has not yet been told. Nothing has to remember to announce itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import urlencode

from django.urls import reverse

from desk.delivery.alerts import alerts
from desk.delivery.models import Destination, Topic
from desk.delivery.outbox import post
from desk.delivery.text import markdown_as_plain
from research.books.models import Book
from research.briefs import triggers
from research.briefs.models import Brief, WatchItem
from research.briefs.report import NOT_ORDERS, brief_as_markdown
from research.core import clock, words
from research.market.clock import market_now
from research.market.models import Bar
from research.reports.as_markdown import as_markdown
from research.theses.standing import ConditionStanding, standings
from researchers.briefing.weekly import Week, weekly_review
from researchers.digest.daily import DAILY_KEY
from researchers.engine.models import Run, State

RUNS_ARE_NEWS_FOR = timedelta(hours=24)
TRIGGERS_ARE_NEWS_FOR = timedelta(days=4)  # A close before a long weekend is still news after it.
CLOSES_ARE_IN_AFTER = timedelta(hours=3)
_WENT_WRONG = (State.FAILED, State.REFUSED, State.INTERRUPTED, State.MISSED)


@dataclass(frozen=True)
class Bulletin:
    topic: Topic
    key: str
    at: datetime
    title: str
    text: Callable[[], str]
    path: str  # Its page on the desk.


def post_news() -> None:
    if not (destinations := [each for each in Destination.objects.all() if each.topics]):
        return
    now = market_now()
    found = [*_runs(now), *_failed_digests(now), *_triggers(now), *_broken_theses(now)]
    if any(Topic.STORY in each.topics for each in destinations):
        found += _stories(now)
    if any(Topic.WEEKLY in each.topics for each in destinations):
        found += _weekly_reviews(now)
    for destination in destinations:
        told = set(destination.messages.values_list("key", flat=True))
        for news in found:
            by_market_time = news.topic in (Topic.TRIGGER, Topic.STORY, Topic.WEEKLY)
            since = destination.triggers_since if by_market_time else destination.listening_since
            if news.topic in destination.topics and news.at >= since and news.key not in told:
                text = f"{news.text()}\n\nOn the desk: {destination.link_to(news.path)}"
                post(destination, news.key, news.title, text)


def _runs(now: datetime) -> Iterator[Bulletin]:
    ended = Run.objects.filter(kind="brief", finished_at__gt=clock.wall_now() - RUNS_ARE_NEWS_FOR).exclude(book=None)
    runs = list(ended.select_related("book", "brief__book").order_by("pk"))
    # A desk that was off for a week says so once for each book, not ten times.
    last_missed = {run.book_id: run for run in runs if run.status == State.MISSED}
    for run in runs:
        at, scheduled = run.finished_at or now, "slot" in run.params
        if brief := run.brief:
            # Of a replay's briefs, only the one on which the clock came to rest is news.
            if "as_of" not in run.params or brief.as_of == now:
                topic = Topic.SCHEDULED_BRIEF if scheduled or "as_of" in run.params else Topic.REQUESTED_BRIEF
                title = f"{run.book}: {brief.get_kind_display().lower()}, {words.day(brief.as_of)}"
                yield Bulletin(
                    topic,
                    f"run:{run.key}",
                    at,
                    title,
                    partial(_brief_text, brief, now),
                    reverse("brief", args=[brief.pk]),
                )
        elif scheduled and run.status in _WENT_WRONG and (run.status != State.MISSED or run in last_missed.values()):
            title = f"{run.book}: no {run.params['kind']} brief ({run.get_status_display().lower()})"
            yield _failure(run, title, now)


def _failed_digests(now: datetime) -> Iterator[Bulletin]:
    daily = Run.objects.filter(key__startswith=DAILY_KEY, status__in=_WENT_WRONG)
    for run in daily.filter(finished_at__gt=clock.wall_now() - RUNS_ARE_NEWS_FOR).order_by("pk"):
        title = f"No daily topic digest ({run.get_status_display().lower()})"
        yield _failure(run, title, now)


def _failure(run: Run, title: str, now: datetime) -> Bulletin:
    text, page = partial(str, run.error or title), reverse("run", args=[run.pk])
    return Bulletin(Topic.FAILED_RUN, f"run:{run.key}", run.finished_at or now, title, text, page)


def _brief_text(brief: Brief, now: datetime) -> str:
    """Without its first line, which the title repeats."""
    return markdown_as_plain(brief_as_markdown(brief, now).partition("\n")[2])


def _stories(now: datetime) -> Iterator[Bulletin]:
    for alert in alerts(now):
        page = f"{reverse('feed')}?{urlencode({'symbol': alert.symbol})}"
        yield Bulletin(Topic.STORY, alert.key, alert.at, alert.title, partial(str, alert.text), page)


def _triggers(now: datetime) -> Iterator[Bulletin]:
    for book in Book.objects.all():
        for item in reversed(triggers.fired(book, now - TRIGGERS_ARE_NEWS_FOR, now)):
            # Several briefs may have been watching for the same event, so the key names the event.
            at = item.fired_at or now
            key = f"trigger:{book.pk}:{item.instrument_id}:{item.trigger}:{item.level}:{at.timestamp():.0f}"
            yield Bulletin(
                Topic.TRIGGER,
                key,
                at,
                f"{book}: {item}",
                partial(_trigger_text, item),
                reverse("brief", args=[item.brief_id]),
            )


def _trigger_text(item: WatchItem) -> str:
    return (
        f"A trigger from the brief of {words.moment(item.brief.as_of)} has fired.\n"
        f"{item}. {item.fired_by.rstrip('.')}.\n{item.unlocks}\n{NOT_ORDERS}"
    )


def _broken_theses(now: datetime) -> Iterator[Bulletin]:
    """The owner knows of one that was broken as it was written."""
    for book in Book.objects.all():
        for thesis in standings(book, now):
            for each in thesis.broken:
                noticed = each.finding and each.finding.noticed_at
                if noticed and each.since and noticed > max(each.test.written_at, now - TRIGGERS_ARE_NEWS_FOR):
                    key = f"thesis:{book.pk}:{each.test.pk}:{each.since.timestamp():.0f}"
                    title = f"{book}: your thesis on {each.symbol} is broken"
                    text = partial(_thesis_text, thesis.thesis.why, each)
                    yield Bulletin(
                        Topic.TRIGGER, key, noticed, title, text, reverse("thesis", args=[book.pk, each.symbol])
                    )


def _thesis_text(why: str, broken: ConditionStanding) -> str:
    sources = (f"Source: {each.title} {each.url}".strip() for each in broken.found.sources[:1])
    return "\n".join([f"Your test: {broken.test.text}", broken.found.sentence, *sources, f"You wrote: {why}"])


def _weekly_reviews(now: datetime) -> Iterator[Bulletin]:
    for book in Book.objects.filter(positions__isnull=False).distinct():
        week = Week.last_of(book, now - CLOSES_ARE_IN_AFTER)
        closes = Bar.objects.filter(instrument__positions__book=book, day=week.last)
        if now - week.ends_at < TRIGGERS_ARE_NEWS_FOR and closes.exists():
            text, page = partial(_weekly_text, book, week, now), reverse("weekly_review", args=[book.pk])
            yield Bulletin(Topic.WEEKLY, f"week:{book.pk}:{week.last}", now, f"{book}: {week.title}", text, page)


def _weekly_text(book: Book, week: Week, now: datetime) -> str:
    return markdown_as_plain(as_markdown(weekly_review(book, week, now)))
