"""What a brief could not know. Failed, not set up, stale and nothing happened are four different statements."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Max

from research.books.valuation import Valuation
from research.core import words
from research.feed.models import Item, Kind, NewsGap
from research.market.models import Instrument
from research.market.providers import active_sources, sources_for
from research.sources.base import Source
from research.sync import kinds
from research.sync.kinds import DataKind
from research.sync.models import FAILURES, Fetch, Outcome
from research.sync.releases import release_gaps

_EVENING = timedelta(hours=4)
_NEWS = (kinds.WIRE.name, kinds.HEADLINES.name)
_REPORTED = (kinds.PRICES, kinds.QUOTES, kinds.HEADLINES, kinds.WIRE, kinds.FILINGS, kinds.EARNINGS, kinds.MACRO)


def gaps_of(valuation: Valuation, since: datetime) -> list[str]:
    sources = {source.name: source for source in active_sources()}
    rows = Fetch.objects.filter(source__in=sources, kind__in=[kind.name for kind in _REPORTED])
    fetches = list(rows.filter(symbol__in=["", *valuation.histories]).order_by("symbol"))
    outage = _outage(fetches, sources)
    explained = [Outcome.UNREACHABLE] if outage else []
    return [
        *outage,
        *_price_gaps(valuation),
        *_headline_gaps(valuation, since, [each for each in fetches if each.kind in _NEWS]),
        *_unread_spans(valuation, since),
        *(gap for kind in _REPORTED for gap in _source_gaps(kind, fetches, sources, explained)),
        *release_gaps([each.instrument for each in valuation.histories.values()], since, valuation.now),
        *_calendar_gaps(valuation.now, sources),
    ]


def absence(kind: DataKind, instrument: Instrument) -> str:
    """Why there is nothing of this kind on this name."""
    active = [source.name for source in sources_for(kind.name)]
    tried = list(Fetch.objects.filter(kind=kind.name, symbol=instrument.symbol, source__in=active))
    if any(each.outcome == Outcome.OK for each in tried):
        return f"{kind.label} for {instrument}: the source answered, and has none in that span."
    if not tried:
        return f"{kind.label} for {instrument}: not set up."
    worst = min(tried, key=lambda each: (each.outcome not in FAILURES, each.outcome == Outcome.NOT_COVERED))
    return f"{kind.label} for {instrument}: {worst.get_outcome_display().lower()}. {worst.error}"


def _outage(fetches: list[Fetch], sources: dict[str, Source]) -> list[str]:
    """One line in place of a dozen, when nothing has answered since several sources fell silent."""
    last = max(filter(None, (each.succeeded_at for each in fetches)), default=None)
    later = [each for each in fetches if last is None or each.tried_at > last]
    silent = {each.source for each in later if each.outcome == Outcome.UNREACHABLE}
    if len(silent) < 2 or any(each.outcome == Outcome.FAILED for each in later):
        return []
    stored = f"what was stored by {words.moment(last)}" if last else "what is stored, and nothing has been fetched yet"
    names = words.listed(source.label for name, source in sources.items() if name in silent)
    return [f"The network seems to be down: {names} could not be reached. This brief is written from {stored}."]


def _price_gaps(valuation: Valuation) -> list[str]:
    stale, absent = defaultdict(list), []
    for symbol, history in valuation.histories.items():
        if not history.days:
            absent.append(symbol)
        elif not history.fresh:
            stale[history.days[-1]].append(symbol)
    gaps = [
        f"The price of {words.listed(names)} is stale since {words.day(day, year=True)}: no later close is known."
        for day, names in sorted(stale.items())
    ]
    if absent:
        gaps.append(f"No price is known for {words.listed(absent)}; the book's value leaves that out.")
    if unconverted := [symbol for symbol in valuation.unvalued if symbol not in absent]:
        gaps.append(f"No exchange rate is known for {words.listed(unconverted)}; the book's value leaves that out.")
    return gaps


def _headline_gaps(valuation: Valuation, since: datetime, fetches: list[Fetch]) -> list[str]:
    """A trading day on which no source delivered a single story is a hole in the data."""
    now, calendar, stories = valuation.now, valuation.calendar, Item.objects.filter(kind=Kind.HEADLINE, dated=True)
    live = [each for each in fetches if not each.edition]
    if not stories.filter(at__gt=since, at__lte=now).exists():
        if live and all(each.outcome == Outcome.OK for each in live):
            return [f"The news sources answered, and had no story dated after {words.moment(since)}."]
        return [f"Headlines are missing: none has arrived since {words.moment(since)}. No news is not a quiet market."]
    # A feed holds only its latest stories, so it says nothing about the days before the desk first read it.
    collecting = max(since, min(filter(None, (each.first_succeeded_at for each in live)), default=since))
    silent = [
        words.day(day)
        for day in calendar.between(since.date(), calendar.last_completed(now))
        if calendar.open_at(day) >= collecting
        and not stories.filter(at__range=(calendar.open_at(day), min(now, calendar.close_at(day) + _EVENING))).exists()
    ]
    return [f"Headlines are missing for {words.listed(silent)}: a gap in the data, not a quiet day."] if silent else []


def _unread_spans(valuation: Valuation, since: datetime) -> list[str]:
    spans = NewsGap.objects.filter(instrument__symbol__in=valuation.histories, end__gt=since, start__lt=valuation.now)
    ends = dict(spans.order_by("end").values_list("instrument__symbol", "end"))
    if not ends:
        return []
    return [
        f"Headlines on {words.listed(sorted(ends))} from before {words.moment(max(ends.values()))} may be missing: "
        "their feed holds only the latest few, and no search could fill in the rest."
    ]


def _source_gaps(
    kind: DataKind, fetches: list[Fetch], sources: dict[str, Source], explained: list[Outcome]
) -> Iterator[str]:
    if not any(source.offers(kind.name) for source in sources.values()):
        yield f"{kind.label}: not set up. No source is switched on."
    tried = [each for each in fetches if each.kind == kind.name]
    answered = {each.symbol for each in tried if each.outcome == Outcome.OK}
    groups = defaultdict(list)
    for each in tried:
        # For a name, one source stands in for another. For news and calendars, each has its own to give.
        made_up_for = each.symbol in answered and (kind.per_name or each.outcome == Outcome.NOT_COVERED)
        optional = kind is kinds.QUOTES and each.outcome == Outcome.NOT_COVERED
        if each.outcome not in (Outcome.OK, *explained) and not made_up_for and not optional:
            groups[each.source, each.outcome].append(each)
    for (name, outcome), group in sorted(groups.items(), key=lambda pair: pair[0]):
        label = sources[name].label
        subject = kind.label + (f" for {words.listed(each.symbol for each in group)}" if kind.per_name else "")
        if outcome == Outcome.NOT_COVERED:
            yield f"{subject}: not covered by {label}."
        else:
            state = f"{label} failed" if outcome in FAILURES else Outcome(outcome).label.lower()
            yield f"{subject}: {state}. {group[0].error}"


def _calendar_gaps(now: datetime, sources: dict[str, Source]) -> list[str]:
    """Past an agency's last date, the truth is "not published", not "nothing scheduled"."""
    agencies = [name for name, source in sources.items() if source.offers(kinds.MACRO.name) and not source.local]
    listed = Item.objects.filter(kind=Kind.MACRO, source__in=agencies).order_by("source")
    return [
        f"The {sources[name].label} ends on {words.day(last, year=True)}: later releases are not published yet."
        for name, last in listed.values_list("source").annotate(Max("at"))
        if last < now
    ]
