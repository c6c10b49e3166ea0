"""How each source is doing, and what to do about it."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from django.db.models import Max

from research.core import words
from research.market.clock import current_tape
from research.market.providers import all_vendors, switched_off
from research.sources import hosts
from research.sources.base import Source, SourceError
from research.sources.vendor import Vendor
from research.sources.yahoo_session import TESTED_VERSION, LibraryError
from research.sync import kinds, releases
from research.sync.attempts import outcome_of
from research.sync.models import FAILURES, Fetch, Outcome

State = Literal["working", "partly", "failing", "not_set_up", "off", "idle", "on_demand"]
LABELS: dict[State, str] = {
    "working": "Working",
    "partly": "Partly failing",
    "failing": "Failing",
    "not_set_up": "Not set up",
    "off": "Off",
    "idle": "Not asked yet",
    "on_demand": "On",
}
ON_DEMAND = "Asked only when needed"
# A source is listed under the first of these that it offers.
_GROUPS = {"prices": "Prices", "filings": "Filings", "wire": "News", "headlines": "News", "macro": "Calendars"}
PROBE_SECONDS = 12
_KINDS = {kind.name: kind.label for kind in kinds.BY_URGENCY} | {
    "ratings": "Analyst ratings",
    releases.KIND: releases.LABEL,
}


@dataclass(frozen=True)
class Health:
    source: Source
    state: State
    last_success: datetime | None = None
    error: str = ""
    error_at: datetime | None = None
    advice: str = ""


def group_of(source: Source) -> str:
    return next((group for kind, group in _GROUPS.items() if source.offers(kind)), ON_DEMAND)


def _place(source: Source) -> tuple[int, int]:
    """By group, and within it the source that gives the most first."""
    return [*_GROUPS.values(), ON_DEMAND].index(group_of(source)), -sum(map(source.offers, _KINDS))


def health_of_sources() -> list[Health]:
    """From the record of past fetches. Nothing is asked."""
    fetches, failures = Fetch.objects.filter(kind__in=_KINDS), defaultdict(list)
    last = dict(fetches.order_by().values_list("source").annotate(Max("succeeded_at")))
    for row in fetches.filter(outcome__in=FAILURES).order_by("kind", "symbol"):
        failures[row.source].append(row)

    def recorded(source: Source) -> Health:
        return _from_fetches(source, last.get(source.name), failures[source.name])

    if tape := current_tape():
        return [recorded(tape)]
    off, vendors = switched_off(), sorted(all_vendors(), key=_place)
    return [_with_setup(each, recorded(each), each.name in off) for each in vendors]


def probe_sources() -> list[Health]:
    """Ask each source that is set up one question, side by side."""
    known = health_of_sources()
    for each in known:
        if each.state != "off":
            each.source.prepare()
    with ThreadPoolExecutor(len(known)) as pool:
        return list(pool.map(_probed, known))


def _probed(health: Health) -> Health:
    if health.state in ("off", "not_set_up") or not isinstance(health.source, Vendor):
        return health
    try:
        with hosts.within(PROBE_SECONDS):
            health.source.probe()
    except NotImplementedError:
        return health
    except SourceError as error:
        advice = _advice(health.source, outcome_of(error), str(error))
        return replace(health, state="failing", error=str(error), error_at=None, advice=advice)
    return health if health.state == "partly" else Health(health.source, "working", health.last_success)


def _with_setup(vendor: Vendor, health: Health, is_off: bool) -> Health:
    if is_off:
        return Health(vendor, "off", health.last_success)
    if not vendor.has_keys:
        return Health(vendor, "not_set_up", health.last_success, advice="Optional. Add its key to use it.")
    if vendor.needs_contact and not vendor.access.contact:
        advice = "Add a contact address on the Sources page, or set DESK_CONTACT."
        return Health(vendor, "not_set_up", health.last_success, advice=advice)
    return health


def _from_fetches(source: Source, last: datetime | None, failures: list[Fetch]) -> Health:
    # A failure on a name that nobody has asked about since is history.
    failed = [row for row in failures if last is None or row.tried_at > last - kinds.DAY]
    if not failed:
        unasked: State = "on_demand" if group_of(source) == ON_DEMAND else "idle"
        return Health(source, "working" if last else unasked, last)
    worst = max(failed, key=lambda row: (row.tried_at, -list(_KINDS).index(row.kind)))
    symbols = [row.symbol for row in failed if row.kind == worst.kind and row.symbol]
    subject = _KINDS[worst.kind] + (f" for {words.listed(symbols, 5)}" if symbols else "")
    state: State = "partly" if last and last >= worst.tried_at else "failing"
    advice = _advice(source, Outcome(worst.outcome), worst.error)
    return Health(source, state, last, f"{subject}: {worst.error}", worst.tried_at, advice)


def _advice(source: Source, outcome: Outcome, error: str) -> str:
    if source.local:
        return "Correct the file. The desk reads it again as soon as it changes."
    if hosts.is_offline():
        return "Unset it to use the network."
    if outcome == Outcome.UNREACHABLE:
        return "Check the connection, and HTTPS_PROXY if you use a proxy. The desk keeps trying."
    if error == str(LibraryError()):
        return f"Install yfinance=={TESTED_VERSION}. If it lasts, upgrade the desk, or add an Alpaca key."
    if source.name == "yahoo":
        wait = "Yahoo is limiting this address, which usually passes. " if "429" in error else ""
        return f"{wait}If it lasts, upgrade the desk, or add a free Alpaca key for US prices."
    return "The desk keeps trying, less and less often. Switch the source off if you do not need it."


def forget_failures(source: str | None = None) -> None:
    """End any back-off, as after a change that may have cured it."""
    rows = Fetch.objects.filter(outcome__in=FAILURES)
    (rows.filter(source=source) if source else rows).update(retry_at=None, failures=0)
    hosts.forget()
