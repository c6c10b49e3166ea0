"""Template filters, loaded in every template. Each shows a dash for a missing value."""

from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from research.briefs.models import CheckedText, WatchItem
from research.calls.models import Call, author_label
from research.companies.names import display_name
from research.core import charts, words
from research.decisions.trace import Trace
from research.reports.as_html import HtmlWriter, as_html

register = template.Library()
MISSING = "–"


def _filter(name: str, show: Callable[..., str]) -> None:
    def apply(value: Any, argument: Any = None) -> str:
        if value is None or value == "":
            return MISSING
        return show(value) if argument is None else show(value, argument)

    register.filter(name, apply)


def _toned(text: str) -> SafeString:
    tone = {"+": "gain", "-": "loss"}.get(text[0], "flat")
    return format_html('<span class="{}">{}</span>', tone, text.replace("-", "−", 1))


def _duration(span: timedelta) -> str:
    seconds = max(0, round(span.total_seconds()))
    for size, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= size * (2 if unit == "day" else 1):
            return words.count(seconds // size, unit)
    return f"{seconds} s" if seconds else "under a second"


def _ago(when: datetime, now: datetime) -> str:
    return "just now" if now - when < timedelta(minutes=1) else f"{_duration(now - when)} ago"


_filter("price", words.price)
_filter("money", words.money)
_filter("large", words.large)
_filter("quantity", words.quantity)
_filter("dollars", lambda amount: words.money(amount, places=4 if 0 < amount < Decimal("0.01") else 2))
_filter("percent", lambda share, places=1: words.percent(share, places=places))
_filter("change", lambda share: _toned(words.change(share)))
_filter("signed", lambda share: words.change(share).replace("-", "−"))
_filter("score", lambda value: f"{round(value, 2) + 0:+.2f}".replace("-", "−"))
_filter("gain", lambda amount, currency="USD": _toned(words.money(amount, currency, signed=True)))
_filter("day", words.day)
_filter("day_year", lambda when: words.day(when, year=True))
_filter("hour", words.hour)
_filter("moment", words.when_known)
_filter("moment_year", lambda when: words.moment(when, year=True))
_filter("duration", _duration)
_filter("ago", _ago)
_filter("count", words.count)
_filter("listed", lambda names, most=6: words.listed(names, most))
_filter("lead", words.lead)
_filter("thousands", lambda number: f"{number:,}")
_filter("author", author_label)
_filter("company", display_name)
_filter("marked", CheckedText.marked)
register.filter("has_hour", words.has_hour)
register.filter("status_at", Call.status_at)
register.filter("state_at", WatchItem.state_at)
register.filter("sparkline", charts.sparkline)
register.filter("claim", lambda claim, writer: writer.claim(claim))
register.filter("cites", lambda sources, writer: writer.cites(sources))
register.filter("footnote", lambda source, writer: writer.footnotes[source])
register.filter("checked", lambda row: HtmlWriter().claim(row.as_claim()))
register.simple_tag(as_html, name="report_html")


@register.filter
def cited(row: CheckedText, trace: Trace) -> SafeString:
    return HtmlWriter(trace.footnotes).claim(trace.contents.claim(row) if trace.contents else row.as_claim())


@register.filter
def pick(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)
