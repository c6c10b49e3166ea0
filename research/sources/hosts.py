"""Manners towards each host: a pace, a rest after failures, and the caller's deadline."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from research.sources.base import SourceError, StatusError, UnreachableError

T = TypeVar("T")
ATTEMPTS = 3
LONGEST_WAIT = 8.0  # A longer Retry-After is obeyed by leaving the host alone, not by waiting for it.
LONGEST_REST = 3600.0
REST = 60.0
FAILURES_BEFORE_REST = 3

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class NotAskedError(SourceError):
    """The request was held back, so it says nothing new about the source."""


def pause(seconds: float) -> None:
    time.sleep(seconds)


def switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "false", "no", "off")


def is_offline() -> bool:
    return switched_on("DESK_OFFLINE")


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """No request in this block starts, or waits, past the time allowed."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def time_left() -> float:
    return _deadline.get() - time.monotonic()


@dataclass
class _Host:
    lock: threading.Lock = field(default_factory=threading.Lock)
    next_turn: float = 0
    answered_at: float = float("-inf")
    failures: int = 0
    rests_until: float = 0
    last_error: SourceError | None = None


@dataclass
class _Network:
    heard_at: float = float("-inf")
    down_until: float = float("-inf")


_hosts: dict[str, _Host] = {}
_network = _Network()


def note_answer() -> None:
    """Some host has begun to answer, with whatever status."""
    _network.heard_at = time.monotonic()


def heard_since(moment: float) -> bool:
    return _network.heard_at >= moment


def note_silence() -> None:
    """Several hosts were asked and none answered. For a while, nothing else in this process waits on the network."""
    _network.down_until = time.monotonic() + REST


def forget() -> None:
    """Give every host a fresh start."""
    _hosts.clear()
    _network.down_until = float("-inf")


def ask(name: str, interval: float, request: Callable[[], T], retries: bool = True) -> T:
    """Make a request at the host's pace, trying again after a rate limit or a server's error."""
    if is_offline():
        raise UnreachableError("DESK_OFFLINE is set.")
    if time.monotonic() < _network.down_until:
        raise UnreachableError("The network is not answering.")
    host = _hosts.setdefault(name, _Host())
    if retries and host.last_error and time.monotonic() < host.rests_until:
        raise host.last_error.with_traceback(None)

    def in_turn() -> T:
        with host.lock:
            wait = max(0, host.next_turn - time.monotonic())
            host.next_turn = time.monotonic() + wait + interval
        if wait >= time_left():
            raise NotAskedError(f"There was no time left to ask {name}.")
        pause(wait)
        return request()

    if not retries:
        return in_turn()
    try:
        answer = _with_retries(in_turn)
    except (UnreachableError, StatusError) as error:
        if isinstance(error, UnreachableError) and time_left() <= 0 and _was_answering(host):
            raise NotAskedError(f"There was no time left to wait for {name}.") from None
        _note_failure(host, error)
        raise
    host.failures, host.answered_at = 0, time.monotonic()
    return answer


def _was_answering(host: _Host) -> bool:
    return not host.failures and time.monotonic() < host.answered_at + REST


def _may_pass(error: StatusError) -> bool:
    return error.status in (429, 500, 502, 503, 504)


def _with_retries(request: Callable[[], T]) -> T:
    for attempt in range(1, ATTEMPTS):
        try:
            return request()
        except StatusError as error:
            wait = 0.5 * 2**attempt if error.retry_after is None else error.retry_after
            if not _may_pass(error) or wait > min(LONGEST_WAIT, time_left()):
                raise
            pause(wait)
    return request()


def _note_failure(host: _Host, error: UnreachableError | StatusError) -> None:
    if isinstance(error, StatusError) and not _may_pass(error) and error.status not in (401, 403):
        return  # Such as a 404, which is about one address and not the host.
    # One lost request among good ones must not cost every name that is still to be asked for.
    is_silent = isinstance(error, UnreachableError) and not _was_answering(host)
    host.failures, host.last_error = host.failures + 1, error
    if isinstance(error, StatusError) and error.retry_after:
        host.rests_until = time.monotonic() + min(error.retry_after, LONGEST_REST)
    elif is_silent or host.failures >= FAILURES_BEFORE_REST:
        host.rests_until = time.monotonic() + REST
