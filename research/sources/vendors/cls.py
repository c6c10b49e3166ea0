"""The CLS telegraph (财联社电报): a wire of Chinese market news, read through its website's own signed endpoint."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import md5, sha1
from typing import Any
from zoneinfo import ZoneInfo

from research.core.text import one_line
from research.sources import hosts
from research.sources.base import SourceError
from research.sources.client import Client
from research.sources.vendor import Vendor, VendorAccess

URL = "https://www.cls.cn/v1/roll/get_roll_list"
SITE_VERSION = "8.7.9"
PAGE_SIZE = 50  # Asked for 100, it answers with an empty list.
SHANGHAI = ZoneInfo("Asia/Shanghai")
_LAST_SECOND = 2**32


@dataclass(frozen=True)
class Telegram:
    id: int
    at: datetime
    title: str  # Often empty.
    text: str

    @property
    def url(self) -> str:
        return f"https://www.cls.cn/detail/{self.id}"


def signature(parameters: Mapping[str, object]) -> str:
    """It holds no secret: MD5 of the hexadecimal SHA-1 of the sorted query."""
    query = "&".join(f"{name}={parameters[name]}" for name in sorted(parameters))
    return md5(sha1(query.encode(), usedforsecurity=False).hexdigest().encode(), usedforsecurity=False).hexdigest()


class Cls(Vendor):
    name, label = "cls", "CLS telegraph"
    about = "Chinese market news, asked only by a topic digest that chooses it."
    terms = "The website's own endpoint, not a published API. Check its terms before you rely on it."

    def __init__(self, access: VendorAccess | None = None) -> None:
        super().__init__(access)
        self.client = Client(0, retries=False)  # The user sets the pace and the number of attempts.

    def probe(self) -> None:
        self._page(0)

    def telegrams(
        self, since: datetime, now: datetime, *, interval: float, attempts: int, on_page: Callable[[int], None]
    ) -> list[Telegram]:
        """All from `since` to `now`, newest first. Less than the whole window is a failure."""

        def attempt(number: int, before: int) -> list[dict[str, Any]]:
            on_page(number)
            try:
                return self._page(before)
            finally:
                hosts.pause(interval)

        def page(number: int, before: int) -> list[dict[str, Any]]:
            for failures in range(0 if hosts.is_offline() else attempts - 1):
                try:
                    return attempt(number, before)
                except SourceError:
                    hosts.pause(min(2**failures, 8))
            return attempt(number, before)

        found: dict[int, Telegram] = {}
        before, number = int(now.timestamp()) + 1, 1
        while True:
            rows = page(number, before)
            for telegram in filter(None, map(_telegram, rows)):
                if since <= telegram.at <= now:
                    found.setdefault(telegram.id, telegram)
            # A row that is pinned to the page says nothing of how far back the page goes.
            times = [second for row in rows if not row.get("is_top") and (second := _second(row))]
            if times and times[-1] < since.timestamp():
                return sorted(found.values(), key=lambda telegram: telegram.at, reverse=True)
            if not times or times[-1] + 1 >= before:
                reached = datetime.fromtimestamp(before - 1, SHANGHAI)
                raise SourceError(
                    f"CLS gave no news from before {reached:%Y-%m-%d %H:%M:%S}, Shanghai time, so the window is not "
                    "covered. Try again, or choose a shorter window."
                )
            # Rows are strictly older than the cursor, and the page may have ended in the middle of a second.
            before, number = times[-1] + 1, number + 1

    def _page(self, before: int) -> list[dict[str, Any]]:
        query = {
            "app": "CailianpressWeb",
            "os": "web",
            "sv": os.environ.get("DESK_CLS_VERSION") or SITE_VERSION,
            "refresh_type": 1,
            "rn": PAGE_SIZE,
            "last_time": before,
        }
        reply = self.client.get(
            os.environ.get("DESK_CLS_URL") or URL,
            query | {"sign": signature(query)},
            headers={"Referer": "https://www.cls.cn/telegraph"},
        ).json()
        with self.reading():
            # Errors come with status 200, and their number as a string.
            if str(reply["errno"]) != "0":
                cause = one_line(f"{reply['errno']} {reply.get('msg', '')}", 120)
                raise SourceError(f"CLS refused the request (error {cause}).")
            return [row for row in reply["data"]["roll_data"] if isinstance(row, dict)]


def _number(value: object) -> int:
    """A whole number above zero, or else zero."""
    return int(text) if (text := str(value)).isdecimal() and len(text) < 19 else 0


def _second(row: dict[str, Any]) -> int:
    return second if (second := _number(row.get("ctime"))) < _LAST_SECOND else 0


def _telegram(row: dict[str, Any]) -> Telegram | None:
    title, brief, content = (
        value.strip() if isinstance(value := row.get(name), str) else "" for name in ("title", "brief", "content")
    )
    if not (_number(row.get("id")) and _second(row) and (title or brief or content)):
        return None
    text = (content or brief).removeprefix(f"【{title}】")
    return Telegram(_number(row["id"]), datetime.fromtimestamp(_second(row), UTC), title, text)
