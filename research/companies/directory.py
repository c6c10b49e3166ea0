"""The list of companies that the sources can name, kept for a week."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q

from research.companies.models import DirectoryEntry
from research.core import clock
from research.core.text import plain
from research.language.spellings import name_key, short_name
from research.language.vocabulary import nearest
from research.market.providers import ask_first
from research.sources.base import SourceError

KEPT = timedelta(days=7)


def refresh_directory() -> None:
    """If no source answers, the old copy stays."""
    now = clock.wall_now()
    if DirectoryEntry.objects.filter(fetched_at__gt=now - KEPT).exists():
        return
    try:
        listings = ask_first("directory", lambda source: source.directory())
    except SourceError:
        return
    entries = [
        DirectoryEntry(
            symbol=listing.symbol,
            name=(name := plain(listing.name, 200)),
            key=_spaced_key(short_name(name))[:200],
            currency=listing.currency,
            cik=listing.cik,
            rank=rank,
            fetched_at=now,
        )
        # A tape names its own symbols first, and the SEC its largest companies.
        for rank, listing in enumerate(listings)
    ]
    if entries:
        with transaction.atomic():
            DirectoryEntry.objects.all().delete()
            DirectoryEntry.objects.bulk_create(entries, ignore_conflicts=True)


def with_ticker(ticker: str) -> list[DirectoryEntry]:
    """On any exchange."""
    return list(DirectoryEntry.objects.filter(Q(symbol=ticker) | Q(symbol__startswith=f"{ticker}.")))


def with_name(name: str) -> list[DirectoryEntry]:
    key = _spaced_key(short_name(name))
    return list(DirectoryEntry.objects.filter(key__in={key, key.removesuffix("s"), f"{key}s"})) if key else []


def starting_with(name: str) -> list[DirectoryEntry]:
    return list(DirectoryEntry.objects.filter(key__startswith=f"{_spaced_key(name)} ")[:12])


def spelt_like(name: str) -> list[DirectoryEntry]:
    key = _spaced_key(name)
    keys = DirectoryEntry.objects.filter(key__startswith=key[:1]).values_list("key", flat=True)
    heads = [" ".join(each.split()[: len(key.split())]) for each in keys]
    found = nearest(key, heads) if len(key) > 4 else None
    return (with_name(found) or starting_with(found)) if found else []


def _spaced_key(name: str) -> str:
    return " ".join(filter(None, map(name_key, name.replace("-", " ").split())))
