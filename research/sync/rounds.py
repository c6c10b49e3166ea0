"""One refresh. Each round asks, for whatever is due, the best source not yet tried; so a failure falls to the next."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from research.market.models import Instrument
from research.market.providers import active_sources
from research.sources.base import Source
from research.sync import attempts, kinds
from research.sync.attempts import Key
from research.sync.fetcher import Fetcher, FetchTask
from research.sync.freshness import Freshness, edition_of
from research.sync.kinds import DataKind, Request
from research.sync.models import Fetch, Outcome

Wanted = Mapping[DataKind, Sequence[Instrument]]


class Rounds:
    def __init__(self, wanted: Wanted, now: datetime) -> None:
        self.wanted, self.now, self.sources = wanted, now, active_sources()
        self.instruments = list({each.pk: each for names in wanted.values() for each in names}.values())
        self.editions = {source: edition_of(source) for source in self.sources}
        before = Fetch.objects.filter(symbol__in=["", *(each.symbol for each in self.instruments)])
        any_data = before.filter(kind__in=[each.name for each in kinds.BY_URGENCY])
        self.symbols_seen = set(any_data.order_by().values_list("symbol", flat=True).distinct())
        rows = before.filter(kind__in=[each.name for each in wanted])
        self.rows: dict[Key, Fetch] = {(row.kind, row.symbol, row.source): row for row in rows}
        self.asked: set[Key] = set()

    def run(self, seconds: float) -> None:
        fetcher = Fetcher(seconds)
        while tasks := list(self._plan()):
            rows: list[Fetch] = []
            for task in fetcher.run(tasks):
                rows += attempts.finish(task, self.rows, self.editions[task.request.source])
            attempts.save(rows)
            self.rows |= {(row.kind, row.symbol, row.source): row for row in rows}

    def fetched(self, kind: DataKind) -> list[Instrument]:
        """The names on which this refresh got an answer of this kind."""
        symbols = {key[1] for key in self.asked if key[0] == kind.name and self.rows[key].outcome == Outcome.OK}
        return [each for each in self.instruments if each.symbol in symbols]

    def _plan(self) -> Iterator[FetchTask]:
        fresh = Freshness(self.instruments, self.now)
        for kind in sorted(self.wanted, key=kinds.BY_URGENCY.index):
            sources = [source for source in self.sources if source.offers(kind.name)]
            if not kind.per_name:
                yield from (
                    self._task(kind, each, [], fresh) for each in sources if self._is_due(kind, each, None, fresh)
                )
                continue
            chosen = defaultdict(list)
            for instrument in dict.fromkeys(self.wanted[kind]):
                applies = instrument.is_company or not kind.companies_only
                if applies and (source := self._next_source(kind, instrument, sources, fresh)):
                    chosen[source].append(instrument)
            for source, names in chosen.items():
                for group in [names] if kind.together else [[each] for each in names]:
                    yield self._task(kind, source, group, fresh)

    def _next_source(
        self, kind: DataKind, instrument: Instrument, sources: list[Source], fresh: Freshness
    ) -> Source | None:
        for source in (each for each in sources if each.covers(instrument.symbol)):
            if self._is_due(kind, source, instrument, fresh):
                return source
            row = self.rows[kind.name, instrument.symbol, source.name]
            incomplete = kind is kinds.PRICES and not source.local and fresh.lacks_close(instrument)
            if row.outcome == Outcome.OK and not incomplete:
                break
        return None

    def _is_due(self, kind: DataKind, source: Source, instrument: Instrument | None, fresh: Freshness) -> bool:
        key = (kind.name, instrument.symbol if instrument else "", source.name)
        return key not in self.asked and fresh.is_due(kind, instrument, self.rows.get(key), self.editions[source])

    def _task(self, kind: DataKind, source: Source, names: list[Instrument], fresh: Freshness) -> FetchTask:
        keys = [(kind.name, symbol, source.name) for symbol in [each.symbol for each in names] or [""]]
        self.asked.update(keys)
        row = self.rows.get(keys[0])
        last = row.succeeded_at if row and row.edition == self.editions[source] else None
        last = last if last and last <= self.now else None
        if kind is not kinds.PRICES:
            return FetchTask(kind, Request(source, names, last, self.now))
        pk = names[0].pk
        stored = fresh.last_closes[pk], fresh.split_days[pk, False], bool(fresh.split_days[pk, True])
        return FetchTask(kind, Request(source, names, last, self.now, *stored))
