"""Keep a publisher out of the feed."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from django.db.models import QuerySet

from research.core.errors import InputError
from research.core.text import one_line, web_url
from research.feed.events import withdraw
from research.feed.models import Item, Kind, MutedPublisher
from research.feed.publishers import identity
from research.sources.records import Headline


def publisher_key(text: str) -> str:
    """`The Motley Fool` gives `the motley fool`; `https://www.fool.com/a` gives `fool.com`."""
    return one_line(urlsplit(web_url(text)).hostname or text, 120).lower().removeprefix("www.")[:120]


def _is_muted(muted: set[str], *names: str) -> bool:
    """A site is muted with its subdomains, and under its name: an aggregator gives only that."""
    keys = [publisher_key(name) for name in names if name]
    if "." not in names[0] and identity(names[0]) in map(identity, muted):
        return True
    return any(key == each or ("." in each and key.endswith(f".{each}")) for key in keys for each in muted)


def _muted() -> set[str]:
    return set(MutedPublisher.objects.values_list("name", flat=True))


def unmuted(stories: Iterable[Headline]) -> list[Headline]:
    muted = _muted()
    return [each for each in stories if not (muted and _is_muted(muted, each.publisher, each.url, each.site))]


def mute(publisher: str) -> int:
    """Returns how many stored stories that took out of the feed."""
    if not (name := publisher_key(publisher)):
        raise InputError("Give a publisher's name as the feed shows it, or its site, such as example.com.")
    MutedPublisher.objects.get_or_create(name=name)
    theirs = [pk for pk, *names in _credits().iterator() if _is_muted({name}, *names)]
    withdraw(Item(pk=pk) for pk in theirs)
    return len(theirs)


def unmute(publisher: str) -> None:
    MutedPublisher.objects.filter(name=publisher_key(publisher)).delete()
    muted = _muted()
    for pk, *names in _credits().filter(importance=0):
        if not _is_muted(muted, *names):
            Item.objects.filter(pk=pk).update(importance=1)


def _credits() -> QuerySet[Item, tuple[int, str, str, str]]:
    return Item.objects.filter(kind=Kind.HEADLINE).values_list("pk", "publisher", "url", "in_story__site")
