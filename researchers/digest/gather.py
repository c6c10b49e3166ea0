"""The window's stories, newest first. A failed fetch is raised: it must never pass for a quiet day."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from research.core.citation import Citation
from research.core.text import gives_orders, plain
from research.feed.headlines import store_headlines
from research.feed.models import SCHEDULED, Item
from research.feed.muting import unmuted
from research.market.clock import market_now
from research.market.providers import sources_for, vendor
from research.reports.evidence import Evidence
from research.sources.base import NotCoveredError, NotSetUpError, Source, SourceError
from research.sources.records import Headline
from research.sources.vendors.cls import Cls, Telegram
from researchers.digest.plan import DigestPlan, require_source

Progress = Callable[[str], None]


def gather(plan: DigestPlan, progress: Progress) -> list[Citation]:
    require_source(plan.source)
    return _from_cls(plan, progress) if plan.source == "cls" else _from_feed(plan, progress)


def _from_feed(plan: DigestPlan, progress: Progress) -> list[Citation]:
    _fill_feed(plan, progress)
    # An item of no importance was withdrawn, as when its publisher is muted.
    items = Item.objects.filter(at__range=(plan.since, plan.now), dated=True, importance__gt=0)
    items = items.exclude(kind__in=SCHEDULED)
    evidence = Evidence()
    return [evidence.citations[evidence.show_item(item)] for item in items.with_symbols().order_by("-at", "key")]


def _fill_feed(plan: DigestPlan, progress: Progress) -> None:
    """Ask for the whole window. The feed's own refresh asks only for what is new, and a window may lie before that."""
    span = (plan.since - timedelta(seconds=1), plan.now)
    fetches: list[tuple[Source, str, Callable[[], list[Headline]]]] = [
        (source, f"Reading {source.label}", partial(source.wire, *span)) for source in sources_for("wire")
    ]
    fetches += [
        (source, f"Searching {source.label} for {topic}", partial(source.news_search, topic, *span))
        for source in sources_for("news_search")
        if not (source.local and source.offers("wire"))  # Its wire is all that it has.
        for topic in plan.topics
    ]
    absences: list[SourceError] = []
    for source, step, fetch in fetches:
        progress(step)
        try:
            store_headlines(unmuted(fetch()), source.name, market_now())
        except (NotCoveredError, NotSetUpError) as absence:
            absences.append(absence)
        except SourceError as error:
            raise SourceError(f"No digest was written, because news from {source.label} is missing. {error}") from error
    if len(absences) == len(fetches):
        raise absences[0] if absences else NotSetUpError("No source of news is switched on. See the Sources page.")


def _from_cls(plan: DigestPlan, progress: Progress) -> list[Citation]:
    telegrams = vendor(Cls).telegrams(
        plan.since,
        plan.now,
        interval=plan.request_interval,
        attempts=plan.max_retries,
        on_page=lambda page: progress(f"Reading the CLS telegraph, page {page}"),
    )
    return [story for story in map(_story_of, telegrams) if story.title]


def _story_of(telegram: Telegram) -> Citation:
    title, text = plain(telegram.title, 300), plain(telegram.text, 1000)
    return Citation(
        key=f"cls:{telegram.id}",
        title=title or plain(text, 120),
        summary="" if text == (title or plain(text, 120)) else text,
        url=telegram.url,
        publisher="财联社",
        published_at=telegram.at,
        suspicious=any(map(gives_orders, (title, text, telegram.text[:4000]))),
    )
