"""What a change of settings does, and whether it needs the user's code."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from research.core import clock, words
from researchers.engine.llm.presets import EFFORTS
from researchers.engine.llm.prices import cost_of, has_price
from researchers.engine.llm.types import ModelChoice, Usage
from researchers.engine.models import ACTIVE, Limits, Run, SettingChange

LIMITS = {"daily_budget_usd": "Daily budget", "run_cap_usd": "Cap per run", "turn_cap": "Turn cap"}


class ProposedChange(NamedTuple):
    what: str
    needs_code: bool


def limit_changes(limits: Limits, wanted: dict[str, Decimal | int]) -> list[ProposedChange]:
    def shown(value: Decimal | int) -> str:
        return str(value) if isinstance(value, int) else words.price(value)

    return [
        ProposedChange(f"{LIMITS[name]} from {shown(old)} to {shown(new)}", new > old)
        for name, new in wanted.items()
        if new != (old := getattr(limits, name))
    ]


def keep_limits(wanted: dict[str, Decimal | int]) -> None:
    """A lower cap also binds the runs that are waiting or under way."""
    Limits.objects.update(**wanted)
    for limit, field in (("run_cap_usd", "cap_usd"), ("turn_cap", "turn_cap")):
        if limit in wanted:
            Run.objects.filter(status__in=ACTIVE, **{f"{field}__gt": wanted[limit]}).update(**{field: wanted[limit]})


def switch_changes(old: ModelChoice, new: ModelChoice) -> list[ProposedChange]:
    """A connection's address, key and price were confirmed when it was saved. What is left is whether it is dearer."""
    is_free = has_price(new) and not any(_rates(new))
    is_dearer = not is_free and (_is_dearer(old, new) or _is_higher_effort(old, new))
    return [ProposedChange(f"Model from {named(old)} to {named(new)}", is_dearer)]


def edit_changes(old: ModelChoice, new: ModelChoice) -> list[ProposedChange]:
    """Anything that could spend more, count less, or send the book somewhere else needs the code."""
    changes = []
    if old.name != new.name:
        # A typed price says nothing about another model.
        changes.append(ProposedChange(f"Model from {old.name} to {new.name}", bool(new.price) or _is_dearer(old, new)))
    if old.address != new.address:
        changes.append(ProposedChange(f"Address from {old.address} to {new.address}", True))
    if old.key != new.key:
        changes.append(ProposedChange(f"Key for {new.address} replaced", True))
    if old.effort != new.effort:
        what = f"Effort from {old.effort or 'default'} to {new.effort or 'default'}"
        changes.append(ProposedChange(what, _is_higher_effort(old, new)))
    if old.price != new.price:
        changes.append(ProposedChange(f"Price from {_priced(old)} to {_priced(new)}", True))
    if old.context_tokens != new.context_tokens:
        changes.append(ProposedChange(f"Context window from {_sized(old)} to {_sized(new)}", False))
    return changes


def log_change(username: str, what: str, proof: str = "", *, refused: bool = False) -> None:
    SettingChange.objects.create(at=clock.wall_now(), username=username, what=what, proof=proof, refused=refused)


def named(choice: ModelChoice) -> str:
    return "built-in" if choice.is_builtin else f"{choice.name} at {choice.address}"


def _is_dearer(old: ModelChoice, new: ModelChoice) -> bool:
    if not (has_price(old) and has_price(new)):
        return True
    return any(after > before for before, after in zip(_rates(old), _rates(new), strict=True))


def _rates(choice: ModelChoice) -> list[Decimal]:
    """What input and output cost. A typed price does not hide a higher listed one."""
    priced = [each for each in (choice, replace(choice, price=None)) if has_price(each)]
    return [max(cost_of(each, usage) for each in priced) for usage in (Usage(10_000, 0), Usage(0, 10_000))]


def _is_higher_effort(old: ModelChoice, new: ModelChoice) -> bool:
    """A provider's default may be anything from low to high, unless it is Anthropic's or the same provider's."""
    if (old.provider, old.effort) == (new.provider, new.effort):
        return False
    before = old.effort or old.preset.default_effort or ("high" if old.provider == "anthropic" else "low")
    return EFFORTS.index(new.effort or new.preset.default_effort or "high") > EFFORTS.index(before)


def _priced(choice: ModelChoice) -> str:
    return " / ".join(map(words.price, choice.price)) if choice.price else "the listed one"


def _sized(choice: ModelChoice) -> str:
    return f"{choice.context_tokens:,} tokens" if choice.context_tokens else "not given"
