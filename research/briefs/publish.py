"""Store what stood the review."""

from typing import Any

from django.db import transaction

from research.briefs import pins
from research.briefs.draft import WatchDraft
from research.briefs.models import Brief, BriefPart, BriefSource, Direction, Idea, Point, Trigger, WatchItem
from research.briefs.reading import briefs_of
from research.briefs.review import Reviewed
from research.briefs.triggers import LAPSES_AFTER
from research.calls.make import make_call
from research.core.text import one_line
from research.feed.models import Item
from research.market.history import History
from research.reports.claims import Claim
from research.reports.footnotes import Footnotes

_LEANING: dict[str, int] = {Direction.LONG: 1, Direction.TRIM: -1, Direction.EXIT: -1, Direction.AVOID: -1}


@transaction.atomic
def publish(brief: Brief, reviewed: Reviewed) -> Brief:
    """Save an unsaved brief with its rows, all or nothing."""
    previous = briefs_of(brief.book, brief.as_of).first()
    brief.warnings = [notice.model_dump() for notice in reviewed.notices]
    brief.save()
    footnotes = _store_sources(brief, reviewed)
    Point.objects.bulk_create(
        [
            Point(brief=brief, section=section, symbols=each.symbols, **_fields(each, footnotes))
            for section, each in reviewed.points
        ]
        + [
            Point(brief=brief, section=BriefPart.PIN_ANSWER, pin=pin, symbols=each.symbols, **_fields(each, footnotes))
            for pin, each in reviewed.answers.items()
        ]
    )
    _store_watching(brief, reviewed)
    _store_ideas(brief, reviewed, list(previous.ideas.all()) if previous else [], footnotes)
    items = Item.objects.in_bulk([source.item_id for *_, source in reviewed.calls])
    brief.calls.set(
        make_call(brief.book, brief.model, terms, history, items[source.item_id])
        for terms, history, source in reviewed.calls
    )
    pins.record_outcomes(brief, reviewed.answers, reviewed.skipped_pins)
    return brief


def _fields(claim: Claim, footnotes: Footnotes) -> dict[str, Any]:
    ids = {source.key: footnotes[source].source.item_id or -footnotes[source].number for source in claim.sources}
    quotations = [{"source": str(ids[each.source]), "text": each.text} for each in claim.quotations]
    details = claim.model_dump(include={"lead_end", "chip", "unsupported"})
    return {
        "text": claim.text,
        "sources": list(dict.fromkeys(ids.values())),
        "figures": [figure.model_dump() for figure in claim.figures],
        "details": {"version": 1, "quotations": quotations, **details},
    }


def _store_watching(brief: Brief, reviewed: Reviewed) -> None:
    for watch, history in reviewed.watching:
        calendar = history.instrument.calendar
        WatchItem.objects.create(
            brief=brief,
            instrument=history.instrument,
            trigger=watch.trigger,
            level=watch.level,
            distance=_distance(watch, history),
            unlocks=watch.unlocks,
            lapses_at=calendar.close_at(calendar.shift(calendar.next_to_close(brief.as_of), LAPSES_AFTER - 1)),
        )


def _distance(watch: WatchDraft, history: History) -> float | None:
    if watch.trigger in (Trigger.CLOSE_ABOVE, Trigger.CLOSE_BELOW) and watch.level and history.close:
        return float(abs(watch.level / history.at_the_open(history.close) - 1))
    return None


def _store_ideas(brief: Brief, reviewed: Reviewed, earlier: list[Idea], footnotes: Footnotes) -> None:
    for idea, instrument, reasoning in reviewed.ideas:
        opposed = (
            each
            for each in earlier
            if each.instrument_id == instrument.pk
            and _LEANING.get(each.direction, 0) * _LEANING.get(idea.direction, 0) < 0
        )
        Idea.objects.create(
            brief=brief,
            instrument=instrument,
            reverses=next(opposed, None),
            **idea.model_dump(include={"direction", "conviction", "days", "invalidation"}),
            **_fields(reasoning, footnotes),
        )


def _store_sources(brief: Brief, reviewed: Reviewed) -> Footnotes:
    claims = [
        *(each for _, each in reviewed.points),
        *reviewed.answers.values(),
        *(each for *_, each in reviewed.ideas),
    ]
    cited = [*(source for each in claims for source in each.sources), *(each for *_, each in reviewed.calls)]
    # Where a filing was cited both as an item and through its text, the item stands for both.
    items = {source.identity: source for source in cited if source.item_id}
    footnotes = Footnotes(items.get(source.identity, source) for source in cited)
    details = {"item_id", "summary", "url", "published_at"}
    BriefSource.objects.bulk_create(
        BriefSource(
            brief=brief,
            number=note.number,
            title=one_line(note.source.title, 300),
            publisher=one_line(note.source.publisher, 120),
            **note.source.model_dump(include=details),
        )
        for note in footnotes
    )
    return footnotes
