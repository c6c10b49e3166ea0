"""For each kind of data, which of the books' names a source has answered for."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, Min, OuterRef, Q

from research.market.models import Instrument
from research.sync import kinds
from research.sync.models import Fetch, Outcome

_SHOWN = (kinds.PRICES, kinds.QUOTES, kinds.FILINGS, kinds.FACTS, kinds.EARNINGS, kinds.PROFILE)


@dataclass(frozen=True)
class SourceCoverage:
    label: str
    answered: int
    missing: list[str]
    oldest: datetime | None  # Of the answers.

    @property
    def names(self) -> int:
        return self.answered + len(self.missing)


def coverage(instruments: list[Instrument]) -> list[SourceCoverage]:
    """Worked out in the database, which returns a row for each kind and one for each name that lacks something."""
    answers = Fetch.objects.filter(outcome=Outcome.OK, symbol=OuterRef("symbol"))
    lacks = {kind.name: ~Exists(answers.filter(kind=kind.name)) for kind in _SHOWN}
    symbols = [each.symbol for each in instruments]
    incomplete = Instrument.objects.filter(Q(*lacks.values(), _connector="OR"), symbol__in=symbols)
    lacking = list(incomplete.values_list("symbol", *lacks.values()))
    superseded = Exists(answers.filter(kind=OuterRef("kind"), tried_at__gt=OuterRef("tried_at")))
    latest = Fetch.objects.filter(~superseded, outcome=Outcome.OK, kind__in=lacks, symbol__in=symbols)
    oldest = dict(latest.order_by().values_list("kind").annotate(Min("tried_at")))
    companies, found = {each.symbol for each in instruments if each.is_company}, []
    for column, kind in enumerate(_SHOWN, 1):
        names = companies if kind.companies_only else set(symbols)
        missing = sorted(row[0] for row in lacking if row[column] and row[0] in names)
        found.append(SourceCoverage(kind.label, len(names) - len(missing), missing, oldest.get(kind.name)))
    return [each for each in found if each.names]
