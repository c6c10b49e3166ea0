"""One apprise URL: how much it takes at a time, and sending one part to it."""

import html
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from smtplib import SMTPServerDisconnected
from traceback import walk_tb
from typing import Any
from urllib.parse import unquote, urlsplit

from desk.delivery.text import plain_as_markdown, split, without_mentions
from research.core.errors import DeskError, InputError
from research.core.text import one_line

MOST_PARTS = 20
READ_TIMEOUT_SECONDS = 30
_SMALLER_LIMITS = {"Slack": 7000}  # apprise allows more, but Slack cuts an attachment at 8,000 characters.
_NO_ANSWER = (TimeoutError, ConnectionResetError, SMTPServerDisconnected)
_BEFORE_SENDING = {"connect", "create_connection", "starttls", "login"}


class NotSentError(DeskError):
    """The service was not reached, or said no. Trying again cannot double the message."""


class UnconfirmedError(DeskError):
    """The service was reached and gave no answer, so the message may have arrived."""


@dataclass
class _Complaints:
    texts: list[str] = field(default_factory=list)
    errors: list[BaseException] = field(default_factory=list)

    @property
    def may_have_arrived(self) -> bool:
        """A time-out is the same exception before and after the message has left. Where it was raised tells which."""
        places = {frame.f_code.co_name for error in self.errors for frame, _ in walk_tb(error.__traceback__)}
        return not places & _BEFORE_SENDING and any(isinstance(error, _NO_ANSWER) for error in self.errors)


_complaints: ContextVar[_Complaints] = ContextVar("complaints")


def _note_complaint(record: logging.LogRecord) -> bool:
    """apprise says why it failed only in its log, from inside its `except`. Lines can quote the URL: none passes."""
    if record.levelno >= logging.WARNING and (heard := _complaints.get(None)) is not None:
        heard.texts.append(record.getMessage())
        error = sys.exception()
        while error is not None:
            heard.errors.append(error)
            error = error.__context__
    return False


logging.getLogger("apprise").addFilter(_note_complaint)


@contextmanager
def _listening() -> Iterator[_Complaints]:
    heard = _Complaints()
    token = _complaints.set(heard)
    try:
        yield heard
    finally:
        _complaints.reset(token)


class Service:
    def __init__(self, url: str) -> None:
        self.url, self.plugin = url, _plugin(url)
        self.name = str(self.plugin.service_name)
        if self.name == "Discord":
            # Discord reads even plain text as Markdown, so it is sent as that, escaped.
            self.plugin = _plugin(f"{url}{'&' if '?' in url else '?'}format=markdown")
        self.plugin.socket_read_timeout = max(self.plugin.socket_read_timeout, READ_TIMEOUT_SECONDS)
        self.plugin.retry = 0
        if len(self.plugin) > 1:
            raise InputError(
                "That URL names several recipients. Add each as its own destination, so that a retry for one "
                "never repeats a message to another."
            )
        self.format = self.plugin.resolve_format("text").value

    def parts_of(self, title: str, text: str) -> list[str]:
        room = min(self.plugin.body_maxlen, _SMALLER_LIMITS.get(self.name, self.plugin.body_maxlen))
        if self.plugin.title_maxlen <= 0 or self.plugin.overflow_amalgamate_title:
            room -= self._size(self._title(title, MOST_PARTS, MOST_PARTS)) + len("<b></b><br />\r\n")
        return split(without_mentions(text), lambda part: self._size(part) <= room, MOST_PARTS)

    def send(self, title: str, part: str, number: int, of: int) -> None:
        title, given_as = self._title(title, number, of), "text"
        if self.format == "html":
            # Given plain text, apprise lets what looks like a tag through to Telegram as one.
            part, given_as = _as_html(part), "html"
            title = _as_html(title) if self.plugin.title_maxlen <= 0 else title
        elif self.format == "markdown":
            part, given_as = plain_as_markdown(part), "markdown"
            title = plain_as_markdown(title)
        with _listening() as heard:
            try:
                if self.plugin.notify(body=part, title=title, body_format=given_as, overflow="upstream"):
                    return
            except Exception as error:
                raise UnconfirmedError(f"{self.name} hit a fault ({type(error).__name__}).") from None
        if heard.may_have_arrived:
            raise UnconfirmedError(f"{self.name} gave no answer.")
        codes = [
            f"The mail server answered {code}." for each in heard.errors if (code := getattr(each, "smtp_code", 0))
        ]
        said = " ".join(f"{text.rstrip('.')}." for text in dict.fromkeys([*heard.texts, *codes]))
        raise NotSentError(one_line(self._without_secrets(said), 400) or f"{self.name} did not take the message.")

    def _title(self, title: str, number: int, of: int) -> str:
        count = f" ({number}/{of})" if of > 1 else ""
        longest = self.plugin.title_maxlen if self.plugin.title_maxlen > 0 else self.plugin.body_maxlen // 5
        return one_line(without_mentions(title), max(2, longest - len(count))) + count

    def _size(self, text: str) -> int:
        """In bytes once escaped, which is never less than the service's own count."""
        escaped = plain_as_markdown(text) if self.format == "markdown" else text
        return len((_as_html(text) if self.format == "html" else html.escape(escaped, quote=False)).encode())

    def _without_secrets(self, text: str) -> str:
        pieces = {*re.split(r"[/:@?&=]+", self.url.partition("://")[2]), self.plugin.password or ""}
        hidden = {form for piece in pieces for form in (piece, unquote(piece)) if len(form) > 3}
        for each in sorted(hidden, key=len, reverse=True):
            text = text.replace(each, "[hidden]")
        return text


def _as_html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")


def _plugin(url: str) -> Any:
    import apprise

    asset = apprise.AppriseAsset(app_id="Research Desk", app_desc="Research Desk", image_url_mask="", image_url_logo="")
    plugin = apprise.Apprise.instantiate(url, asset=asset)
    if plugin is None and (plugin := _webhook(url, asset)) is None:
        raise InputError(
            "apprise cannot use that URL. It starts with https:// or a service, such as mailtos:// or tgram://, "
            "and needs all of that service's tokens."
        )
    return plugin


def _webhook(url: str, asset: Any) -> Any:
    """A web address of no service that apprise knows. It is sent JSON, at exactly that path and query."""
    from apprise.plugins.custom_json import NotifyJSON

    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in url:
        return None
    sign_in = {"user": parts.username, "password": parts.password}
    plugin = NotifyJSON(host=parts.hostname, port=port, secure=parts.scheme == "https", asset=asset, **sign_in)
    plugin.fullpath, plugin.service_name = f"{parts.path}?{parts.query}".removesuffix("?"), "Webhook"
    return plugin
