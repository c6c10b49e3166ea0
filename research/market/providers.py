"""Which sources this desk reads."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from django.conf import settings

from research.market.clock import current_tape, desk_state
from research.market.models import OwnFeed, SourceSwitch
from research.market.secrets import secret
from research.sources.base import NotCoveredError, NotSetUpError, Source, SourceError
from research.sources.feeds import UserFeed
from research.sources.vendor import Vendor, VendorAccess
from research.sources.vendors import vendor_classes

T = TypeVar("T")
V = TypeVar("V", bound=Vendor)


def contact_address() -> str:
    return desk_state().contact or os.environ.get("DESK_CONTACT", "").strip()


def reply_folder() -> Path:
    return Path(settings.DESK_HOME) / "cache" / "replies"


def access() -> VendorAccess:
    """What was typed on the Sources page comes before the environment."""
    names = [key.name for kind in vendor_classes() for key in kind.keys]
    keys = {name: secret(name) or os.environ.get(name, "").strip() for name in names}
    return VendorAccess(contact_address(), keys, reply_folder())


def all_vendors() -> list[Vendor]:
    """Whether switched on or not, in order of preference."""
    granted = access()
    feeds = [UserFeed(feed.source_name, feed.title, feed.url, granted) for feed in OwnFeed.objects.all()]
    return [*(kind(granted) for kind in vendor_classes()), *feeds]


def switched_off() -> set[str]:
    return set(SourceSwitch.objects.filter(on=False).values_list("source", flat=True))


def active_sources() -> list[Source]:
    """In order of preference. A tape stands in for every vendor."""
    if tape := current_tape():
        return [tape]
    off = switched_off()
    return [vendor for vendor in all_vendors() if vendor.name not in off and vendor.has_keys]


def sources_for(kind: str) -> list[Source]:
    return [source for source in active_sources() if source.offers(kind)]


def vendor(kind: type[V]) -> V:
    """One vendor, for methods of its own. Raises NotSetUpError, saying why, if this desk may not ask it."""
    if desk_state().tape_folder:
        raise NotSetUpError(f"A tape desk never uses the network, so it cannot ask {kind.label}.")
    if kind.name in switched_off():
        raise NotSetUpError(f"{kind.label} is switched off. Switch it on at the Sources page.")
    found = kind(access())
    for key in found.keys:
        found.key(key)
    return found


def ask_first(kind: str, question: Callable[[Source], T]) -> T:
    """The answer of the first source that has one. A failure outranks "not covered" as the reason for none."""
    errors: list[SourceError] = []
    for source in sources_for(kind):
        try:
            return question(source)
        except SourceError as error:
            errors.append(error)
    if not errors:
        raise NotSetUpError(f"No source of {kind.replace('_', ' ')} data is switched on. See the Sources page.")
    raise min(errors, key=lambda error: isinstance(error, NotCoveredError))
