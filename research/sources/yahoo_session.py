"""Requests to Yahoo, through yfinance: it keeps up with the cookie, crumb and handshake that Yahoo asks for.

Its session class is not its public API, so nothing that it raises is allowed past this module.
"""

import logging
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from research.sources import hosts
from research.sources.base import SourceError, StatusError, UnreachableError
from research.sources.client import MAX_BYTES, READ_SECONDS, TOTAL_SECONDS, VendorReply, retry_after

HOST = "query2.finance.yahoo.com"
TESTED_VERSION = "1.9.0"
# yfinance tries two cookie hosts before the request itself, so a silent network costs three of these.
CONNECT_SECONDS = 3.0
_one_at_a_time = threading.Lock()
log = logging.getLogger(__name__)


class LibraryError(SourceError):
    def __init__(self) -> None:
        super().__init__(
            f"The installed yfinance could not open a session with Yahoo. The desk is tested with {TESTED_VERSION}."
        )


class _NotFoundError(Exception):
    pass


@cache
def connection(cache_folder: Path | None) -> Any:
    import yfinance
    from yfinance.data import YfData

    logging.getLogger("yfinance").setLevel(logging.CRITICAL)  # Its failures are reported as the source's state.
    if cache_folder:
        yfinance.set_tz_cache_location(str(cache_folder.parent / "yfinance"))
    return YfData()


def load(cache_folder: Path | None) -> None:
    """Import yfinance ahead of time. If that fails, the first request says so."""
    with suppress(Exception):
        connection(cache_folder)


def get(path: str, params: dict[str, Any], interval: float, cache_folder: Path | None) -> Any:
    """The reply's JSON. It is read as sent: yfinance's frames would round, adjust, and hide an error as no rows."""
    return hosts.ask(HOST, interval, lambda: _send(cache_folder, path, params)).json()


def _send(cache_folder: Path | None, path: str, params: dict[str, Any]) -> VendorReply:
    if not _one_at_a_time.acquire(timeout=min(TOTAL_SECONDS, max(0.1, hosts.time_left()))):
        raise hosts.NotAskedError(f"There was no time left to ask {HOST}.")
    try:
        status, wait, content = _exchange(cache_folder, path, params)
        if status == 401:
            _forget_cookie()
    finally:
        _one_at_a_time.release()
    hosts.note_answer()
    if status >= 400:
        raise StatusError(HOST, status, retry_after(wait))
    if len(content) > MAX_BYTES:
        raise SourceError(f"The reply from {HOST} is larger than {MAX_BYTES / 1e6:g} MB.")
    return VendorReply(HOST, content)


def _exchange(cache_folder: Path | None, path: str, params: dict[str, Any]) -> tuple[int, str | None, bytes]:
    """The status, the Retry-After header and the body."""
    left = max(0.1, hosts.time_left())
    timeout = (min(CONNECT_SECONDS, left), min(READ_SECONDS, left))
    try:
        response = _get(connection(cache_folder), f"https://{HOST}{path}", params, timeout)
        return response.status_code, response.headers.get("retry-after"), response.content
    except _NotFoundError:
        return 404, None, b""
    except OSError:  # The base of both curl_cffi's errors and requests'.
        raise UnreachableError(f"{HOST} could not be reached.") from None
    except Exception as error:
        if type(error).__name__ == "YFRateLimitError":  # By name, as importing it could fail too.
            return 429, None, b""
        log.warning("yfinance failed: %r", error)
        _forget_cookie()
        raise LibraryError from None


def _get(session: Any, url: str, params: dict[str, Any], timeout: tuple[float, float]) -> Any:
    """yfinance meets any error status with a new cookie, a new crumb and a second try. A 404 needs none of them."""

    def send(**request: Any) -> Any:
        if (response := session._session.get(**request)).status_code == 404:
            raise _NotFoundError
        return response

    response = session._make_request(url, send, params=params, timeout=timeout)
    return session._accept_consent_form(response, timeout) if session._is_this_consent_url(response.url) else response


def _forget_cookie() -> None:
    """yfinance keeps its cookie on disk, and for a year loads again one that is broken or that Yahoo refuses."""
    with suppress(Exception):
        from yfinance.cache import get_cookie_cache

        get_cookie_cache().store("curlCffi", None)
