"""Settle Calls on daily closes. Intraday prices never count, and no day stands in for a missing one."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from research.calls.models import Call, Status
from research.core import words
from research.market.history import History, histories
from research.market.notices import title

VOID_AFTER = 10


class Settlement(NamedTuple):
    status: Status
    at: datetime
    close: Decimal | None = None


def unsettled(now: datetime) -> QuerySet[Call]:
    return Call.objects.filter(status=Status.OPEN, made_at__lte=now).select_related("instrument")


def settle_calls(now: datetime) -> list[Call]:
    """Returns the Calls that this pass decided."""
    calls = list(unsettled(now))
    if not calls:
        return []
    since = min(call.instrument.calendar.next_to_close(call.made_at) for call in calls)
    prices = histories({call.instrument for call in calls}, now, since=since)
    settled = []
    for call in calls:
        _allow_for_holidays(call)
        if verdict := judge(call, prices[call.instrument.symbol]):
            call.status, call.settled_at, call.settled_close = verdict
            still_open = Call.objects.filter(pk=call.pk, status=Status.OPEN)
            if still_open.update(status=verdict.status, settled_at=verdict.at, settled_close=verdict.close):
                settled.append(call)
    return settled


def _allow_for_holidays(call: Call) -> None:
    """The horizon is in sessions, so a holiday that the calendar lacked moves the due date."""
    calendar = call.instrument.calendar
    due = calendar.shift(calendar.next_to_close(call.made_at), call.days - 1)
    if due != call.due:
        call.due, call.due_at = due, calendar.close_at(due)
        call.save(update_fields=["due", "due_at"])


def judge(call: Call, history: History) -> Settlement | None:
    calendar, factor = call.instrument.calendar, history.price_factor(call.shares_at)
    first = call.due if call.when == "at" else calendar.next_to_close(call.made_at)
    close, complete = None, True
    for day in calendar.between(first, call.due):
        if (found := history.close_on(day)) is None:
            complete = False
            continue
        close = round(found * factor, 8)
        if call.is_met_by(close):
            return Settlement(Status.HIT, calendar.close_at(day), close)
    if complete and close is not None:
        return Settlement(Status.MISS, call.due_at, close)
    given_up = calendar.close_at(calendar.shift(call.due, VOID_AFTER))
    return Settlement(Status.VOID, given_up) if history.now >= given_up else None


def outcome(call: Call, history: History) -> str:
    """The close that settled it, and any split that stands between that close and the level."""
    status, currency, sentences = call.status_at(history.now), call.instrument.currency, []
    decided_at = call.settled_at if call.settled_at and status != Status.OPEN else history.now
    factor = history.price_factor(call.shares_at) / history.price_factor(decided_at)
    if status == Status.VOID:
        sentences.append("A close that it needed never came.")
    elif status != Status.OPEN and call.settled_close and call.settled_on:
        close = words.price(call.settled_close / factor, currency)
        sentences.append(f"Settled on the close of {close} on {words.day(call.settled_on, year=True)}.")
    if crossed := [each for each in history.adjustments if call.shares_at < each.effective_at <= decided_at]:
        events = words.listed(f"{title(each, past=True)} on {words.day(each.day)}" for each in crossed)
        sentences.append(f"{events}, which made the level {words.price(call.level / factor, currency)}.")
    if call.new_shares_at:
        sentences.append(f"Stated in the new shares of {words.day(call.new_shares_at)}.")
    return " ".join(sentences)
