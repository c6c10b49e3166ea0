"""Each name's sector and industry: the owner's word, else its profile's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from research.companies.models import Profile, SectorCorrection
from research.core.text import one_line, plain
from research.market.models import Instrument
from research.sources.records import ProfileRecord

UNCLASSIFIED = "Unclassified"


@dataclass(frozen=True)
class Classification:
    sector: str
    industry: str
    by_owner: bool = False


def classify(instruments: Iterable[Instrument]) -> dict[str, Classification]:
    """By symbol. A name with a sector alone has that as its industry too."""
    symbols = {each.pk: each.symbol for each in instruments}
    stored, corrected = (
        {
            row[0]: row[1:]
            for row in model.objects.filter(instrument__in=symbols).values_list("instrument", "sector", "industry")
        }
        for model in (Profile, SectorCorrection)
    )
    found = {}
    for pk, symbol in symbols.items():
        pairs = zip(corrected.get(pk, ("", "")), stored.get(pk, ("", "")), strict=True)
        sector, industry = (own or given for own, given in pairs)
        found[symbol] = Classification(sector or UNCLASSIFIED, industry or sector or UNCLASSIFIED, pk in corrected)
    return found


def correct(instrument: Instrument, sector: str, industry: str) -> None:
    """What is left blank goes back to the profile's. A name that the desk already uses keeps its spelling."""
    given = {name: _as_spelled(name, one_line(text, 80)) for name, text in (("sector", sector), ("industry", industry))}
    if any(given.values()):
        SectorCorrection.objects.update_or_create(instrument=instrument, defaults=given)
    else:
        SectorCorrection.objects.filter(instrument=instrument).delete()


def without_sector(instruments: Iterable[Instrument]) -> list[Instrument]:
    given = list(instruments)
    known = set(Profile.objects.filter(instrument__in=given).exclude(sector="").values_list("instrument", flat=True))
    return [each for each in given if each.pk not in known]


def store_industry_code(instrument: Instrument, record: ProfileRecord, source: str, now: datetime) -> None:
    """It only fills a gap: a vendor's classes are closer to how investors group companies."""
    defaults = {"source": source, "fetched_at": now, "url": record.url}
    profile, _ = Profile.objects.get_or_create(instrument=instrument, defaults=defaults)
    if not profile.sector:
        profile.sector, profile.industry = record.sector, profile.industry or plain(record.industry, 200)
        profile.save(update_fields=["sector", "industry"])


def _as_spelled(field: str, text: str) -> str:
    for model in (Profile, SectorCorrection):
        if used := model.objects.filter(**{f"{field}__iexact": text}).values_list(field, flat=True).first():
            return str(used)
    return text
