"""Ask several sources side by side, each of them one request at a time, and stop waiting when time is up."""

import logging
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from research.sources import hosts
from research.sources.base import SourceError, UnreachableError
from research.sources.hosts import NotAskedError
from research.sync.kinds import DataKind, Request

PATIENCE = 11.0  # Seconds. If no source at all has answered by then, there is no network.
log = logging.getLogger(__name__)


@dataclass(eq=False)
class FetchTask:
    kind: DataKind
    request: Request
    found: Any = None
    error: SourceError | None = None

    def run(self) -> "FetchTask":
        try:
            self.found = self.kind.fetch(self.request)
        except SourceError as error:
            self.error = error
        return self


class Fetcher:
    """The time allowed runs from the first request, and covers every batch of tasks."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.started = seconds, 0.0
        self.asked: set[str] = set()

    def run(self, tasks: list[FetchTask]) -> Iterator[FetchTask]:
        """Yields each task as it ends, in the caller's thread, which alone uses the database."""
        by_source = defaultdict(list)
        for task in tasks:
            if task.request.source.local:
                yield task.run()
            else:
                by_source[task.request.source].append(task)
        if by_source:
            for source in by_source:
                source.prepare()
            self.started = self.started or time.monotonic()
            self.asked.update(source.name for source in by_source)
            yield from self._side_by_side(list(by_source.values()))

    def _side_by_side(self, by_source: list[list[FetchTask]]) -> Iterator[FetchTask]:
        ended: queue.SimpleQueue[FetchTask] = queue.SimpleQueue()
        waiting, stop = {task: None for in_turn in by_source for task in in_turn}, threading.Event()
        for in_turn in by_source if self._wait() > 0 else []:
            # A daemon, because a look-up of a name can hang with no timeout, and must not hold the process.
            threading.Thread(target=_work, args=(in_turn, self._left(self.seconds), ended, stop), daemon=True).start()
        try:
            while waiting and (self._wait() > 0 or not ended.empty()):
                with suppress(queue.Empty):
                    task = ended.get(timeout=max(0, self._wait()))
                    del waiting[task]
                    yield task
        finally:
            stop.set()
        if waiting:
            error = self._give_up()
            yield from (FetchTask(task.kind, task.request, error=error) for task in waiting)

    def _left(self, seconds: float) -> float:
        return self.started + seconds - time.monotonic()

    def _wait(self) -> float:
        return self._left(self.seconds if hosts.heard_since(self.started) else min(self.seconds, PATIENCE))

    def _give_up(self) -> SourceError:
        if hosts.heard_since(self.started):
            return NotAskedError("Time ran out; the next refresh goes on.")
        if len(self.asked) > 2:
            hosts.note_silence()
        return UnreachableError("No answer came.")


def _work(in_turn: list[FetchTask], seconds: float, ended: queue.SimpleQueue[FetchTask], stop: threading.Event) -> None:
    with hosts.within(seconds):
        for task in in_turn:
            if stop.is_set():
                return
            try:
                task.run()
            except Exception:
                log.exception("%s could not give %s", task.request.source.name, task.kind.name)
                task.error = SourceError("Its reply could not be read. The log has the details.")
            ended.put(task)
