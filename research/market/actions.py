"""Store corporate actions, and let the owner say what one really was."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from django.db import transaction

from research.core.ratios import apart, declared_terms
from research.core.symbols import venue_of
from research.market.models import ActionKind, CorporateAction, Instrument
from research.sources.records import ActionRecord, DividendRecord, SplitRecord

# Two vendors, or a notice and the event, may date one action this far apart. It must not count twice.
SAME_ACTION = timedelta(days=5)
_SAME_RATIO = Decimal("1.01")


def store_actions(instrument: Instrument, records: list[ActionRecord], source: str) -> None:
    """What a source lists with its prices has happened, and takes the place of any notice of it."""
    if not records:
        return
    new = []
    for action, same in _beside_stored(instrument, records, source):
        if same is None:
            new.append(action)
        elif same.expected or action.amount not in (None, same.amount):
            same.expected = False
            _revise(same, action)
    CorporateAction.objects.bulk_create(new, ignore_conflicts=True)


@transaction.atomic
def store_announcements(instrument: Instrument, records: list[ActionRecord], source: str, now: datetime) -> None:
    """A coming action that the source no longer gives was moved or called off, so it goes."""
    finished, listed = instrument.calendar.last_completed(now), []
    for action, stored in _beside_stored(instrument, records, source):
        if action.day <= finished and action.kind != ActionKind.SYMBOL_CHANGE:
            continue  # The prices say what has happened.
        same = stored or action
        same.expected = same.expected or stored is None
        same.announced_at = min(same.announced_at or same.effective_at, now)
        _revise(same, action if same.expected else same)
        listed.append(same.pk)
    instrument.actions.filter(expected=True, source=source, effective_at__gt=now).exclude(pk__in=listed).delete()


def drop_postponed(instrument: Instrument) -> None:
    """An announced split that no source has listed stands only if the closes around it show it."""
    for action in instrument.actions.filter(expected=True).exclude(ratio=1):
        closes = instrument.bars.values_list("close", flat=True)
        before = closes.filter(day__lt=action.day).order_by("day").last()
        after = closes.filter(day__gte=action.day).order_by("day").first()
        if before and after and apart(before, after) < apart(before, after * action.ratio):
            action.delete()


def follow_symbol_changes(instruments: Iterable[Instrument], now: datetime) -> list[Instrument]:
    """Rename those whose day has come, so that their positions, Calls and history go with them. Returns them.

    If the desk already keeps the new symbol as a name of its own, nothing is merged, and the owner is told.
    """
    by_id, renamed = {each.pk: each for each in instruments}, []
    due = CorporateAction.objects.filter(kind=ActionKind.SYMBOL_CHANGE, expected=True, effective_at__lte=now)
    for change in due.filter(instrument_id__in=by_id):
        instrument = by_id[change.instrument_id]
        with transaction.atomic():
            is_taken = Instrument.objects.filter(symbol=change.new_symbol).exists()
            if not is_taken and venue_of(change.new_symbol).calendar == instrument.calendar_code:
                instrument.symbol, change.expected = change.new_symbol, False
                instrument.save(update_fields=["symbol"])
                change.save()
                renamed.append(instrument)
    return renamed


def correct_shares(action: CorporateAction, terms: Fraction) -> None:
    """The owner's word on how many shares each old one became. The adjustment to prices stays the vendor's."""
    _set_terms(action, terms)
    action.by_owner = True
    action.save()


def _action_of(instrument: Instrument, record: ActionRecord, source: str) -> CorporateAction:
    day = instrument.calendar.shift(record.day, 0)  # A vendor may give a weekend or a holiday.
    action = CorporateAction(instrument=instrument, day=day, effective_at=instrument.calendar.open_at(day))
    action.source = source
    if isinstance(record, SplitRecord):
        action.ratio = record.ratio
        _set_terms(action, declared_terms(record.ratio) or Fraction(1))
    elif isinstance(record, DividendRecord):
        action.kind, action.amount = ActionKind.DIVIDEND, record.amount and round(record.amount, 8)
    else:
        action.kind, action.old_symbol, action.new_symbol = ActionKind.SYMBOL_CHANGE, record.old, record.new
    return action


def _beside_stored(
    instrument: Instrument, records: list[ActionRecord], source: str
) -> Iterator[tuple[CorporateAction, CorporateAction | None]]:
    """Each action that a source lists, with the stored one that is the same event, if there is one."""
    listed = {_event(action): action for action in (_action_of(instrument, record, source) for record in records)}
    stored = {_event(action): action for action in instrument.actions.all()}
    for event, action in listed.items():
        redated = (other for other in stored if other not in listed and _is_redated(stored[other], action))
        yield action, stored.pop(event if event in stored else next(redated, event), None)


def _event(action: CorporateAction) -> tuple[date, str]:
    """The owner may have turned a split into a price factor, or back."""
    return action.day, ActionKind.SPLIT if action.moves_prices else action.kind


def _is_redated(stored: CorporateAction, other: CorporateAction) -> bool:
    if abs(stored.day - other.day) > SAME_ACTION:
        return False
    if stored.moves_prices and other.moves_prices:
        return apart(stored.ratio, other.ratio) < _SAME_RATIO
    return stored.kind == other.kind and stored.expected


def _revise(stored: CorporateAction, newer: CorporateAction) -> None:
    stored.day, stored.effective_at, stored.source = newer.day, newer.effective_at, newer.source
    stored.ratio, stored.amount = newer.ratio, newer.amount or stored.amount
    if not stored.by_owner:
        stored.kind, stored.new_shares, stored.old_shares = newer.kind, newer.new_shares, newer.old_shares
    stored.save()


def _set_terms(action: CorporateAction, terms: Fraction) -> None:
    action.new_shares, action.old_shares = terms.numerator, terms.denominator
    explains_prices = terms != 1 and apart(action.share_ratio, action.ratio) < _SAME_RATIO
    action.kind = ActionKind.SPLIT if explains_prices else ActionKind.FACTOR
