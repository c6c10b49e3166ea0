"""The one HTTP client for vendors. Its errors name the host and never the address, which may hold a key."""

import hashlib
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from email.utils import parsedate_to_datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from research.core import clock
from research.core.files import write_private
from research.sources import addresses, hosts
from research.sources.base import SourceError, StatusError, UnreachableError

if TYPE_CHECKING:
    import httpx

AGENT = "Mozilla/5.0 (compatible; research-desk/0.1)"
CONNECT_SECONDS, READ_SECONDS, TOTAL_SECONDS = 4.0, 8.0, 30.0
MAX_BYTES = 8_000_000
MAX_REDIRECTS = 5
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True)
class VendorReply:
    host: str
    content: bytes
    content_type: str = ""

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig", errors="replace")

    def json(self) -> Any:
        """Fractions come as Decimals."""
        try:
            return json.loads(self.content, parse_float=Decimal)
        except ValueError:
            raise SourceError(f"{self.host} did not answer with data. It may be showing an error page.") from None


@cache
def connections() -> "httpx.Client":
    import httpx

    try:
        return httpx.Client()
    except (ImportError, ValueError, OSError):  # Such as a SOCKS proxy, which needs a package of its own.
        raise SourceError("The proxy or certificate settings in the environment cannot be used.") from None


def retry_after(header: str | None) -> float | None:
    """Seconds, from either form of the header."""
    if not header:
        return None
    try:
        if header.strip().isdigit():
            return float(header)
        return max(0, (parsedate_to_datetime(header) - clock.wall_now()).total_seconds())
    except (ValueError, TypeError):
        return None


@dataclass(frozen=True)
class Client:
    interval: float = 0.25  # Seconds between two requests to one host.
    cache_folder: Path | None = None
    retries: bool = True  # Off for a caller with retries of its own: one attempt each time, and no rest for the host.
    extra_seconds: float = 0  # For a host that is known to be slow to answer.

    def get(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        max_bytes: int = MAX_BYTES,
        conditional: bool = False,
        keep_for: float = 0,
        from_user: bool = False,
    ) -> VendorReply:
        """The body of a successful reply; anything else raises a SourceError (StatusError for a status).

        `conditional` keeps the reply, and next time asks only whether it has changed; for `keep_for` seconds it
        does not even ask. `from_user` refuses a private address, as every redirect to another host does.
        """
        import httpx

        try:
            target = httpx.URL(url).copy_merge_params(params) if params else httpx.URL(url)
        except (httpx.InvalidURL, ValueError):
            raise SourceError("That is not a web address.") from None
        path = self._path(str(target)) if conditional or keep_for else None
        kept = _read_kept(path) if path else {}
        if kept and 0 <= clock.wall_now().timestamp() - kept["at"] < keep_for:
            return VendorReply(target.host, kept["body"].encode("latin-1"), kept["type"])
        sent = {"User-Agent": AGENT, **kept.get("validators", {}), **(headers or {})}
        response, body = hosts.ask(
            target.host,
            self.interval,
            lambda: _follow(target, sent, max_bytes, from_user, self.extra_seconds),
            self.retries,
        )
        if response.status_code != 304 or not kept:
            validators = {ask: response.headers[told] for told, ask in _VALIDATORS.items() if told in response.headers}
            content_type = response.headers.get("content-type", "")
            kept = {"validators": validators, "type": content_type, "body": body.decode("latin-1")}
        if path and (kept["validators"] or keep_for):
            write_private(path, json.dumps(kept | {"at": clock.wall_now().timestamp()}))
        return VendorReply(target.host, kept["body"].encode("latin-1"), kept["type"])

    def discard(self, url: str) -> None:
        """Drop a kept reply that turned out to be no good."""
        if path := self._path(url):
            path.unlink(missing_ok=True)

    def _path(self, url: str) -> Path | None:
        return self.cache_folder and self.cache_folder / f"{hashlib.sha256(url.encode()).hexdigest()}.json"


def _read_kept(path: Path) -> Any:
    """One that is missing, pruned meanwhile or damaged is simply fetched again."""
    try:
        return json.loads(path.read_text())
    except (OSError, ValueError):
        return {}


def _follow(
    url: "httpx.URL", headers: dict[str, str], max_bytes: int, guard: bool, extra_seconds: float
) -> "tuple[httpx.Response, bytes]":
    ends = time.monotonic() + min(TOTAL_SECONDS + extra_seconds, hosts.time_left())
    for _ in range(MAX_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host:
            raise SourceError("Only http and https addresses are fetched.")
        extensions = addresses.public_only(url.host) if guard else {}
        response, body = _send(url, headers, max_bytes, READ_SECONDS + extra_seconds, ends, extensions)
        if response.next_request is None:
            return response, body
        following = response.next_request.url
        if (following.scheme, following.netloc) != (url.scheme, url.netloc):
            # Keys and the contact address are for the host that was asked.
            headers, guard = {"User-Agent": AGENT}, True
        url = following
    raise SourceError(f"{url.host} redirects too many times.")


def _send(
    url: "httpx.URL",
    headers: dict[str, str],
    max_bytes: int,
    read_seconds: float,
    ends: float,
    extensions: dict[str, Any],
) -> "tuple[httpx.Response, bytes]":
    import httpx

    left, body = max(0.1, ends - time.monotonic()), bytearray()
    timeout = httpx.Timeout(min(read_seconds, left), connect=min(CONNECT_SECONDS, left))
    try:
        with connections().stream("GET", url, headers=headers, timeout=timeout, extensions=extensions) as response:
            hosts.note_answer()
            if response.status_code >= 400:
                raise StatusError(url.host, response.status_code, retry_after(response.headers.get("retry-after")))
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > max_bytes:
                    raise SourceError(f"The reply from {url.host} is larger than {max_bytes / 1e6:g} MB.")
                if time.monotonic() > ends:
                    raise SourceError(f"{url.host} took too long to send its reply.")
    except httpx.TimeoutException:
        raise UnreachableError(f"{url.host} did not answer in time.") from None
    except (httpx.ConnectError, httpx.ProxyError):
        raise UnreachableError(f"{url.host} could not be reached.") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        raise SourceError(f"The reply from {url.host} was broken.") from None
    return response, bytes(body)
