"""Read a release into a card."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from research.documents.models import Passage
from research.documents.results.amounts import amounts
from research.documents.results.announcements import announcements_in
from research.documents.results.card import CardContents
from research.documents.results.guidance import GuidanceReader
from research.documents.results.lines import REVENUE_WORDS, income_statement, lines_of
from research.documents.results.periods import NamedPeriod, named_in, quarter_in
from research.documents.results.release import Release
from research.documents.results.segments import segments_of
from research.documents.results.tables import AHEAD
from research.language.tokens import words

_OPENING = 25  # Sentences.
_EARNINGS_WORDS = REVENUE_WORDS | {"income", "earnings", "eps", "profit", "loss"}
_FEWEST_SENTENCES = 5


def read_card(exhibits: Mapping[str, Sequence[Passage]], filed_on: date, company: str = "") -> CardContents | None:
    """None unless a quarter's revenue can be found and borne out."""
    release = Release(exhibits, filed_on)
    if not (statement := income_statement(release)):
        return None
    year, quarter = _fiscal_period(release, statement.columns.period)
    return CardContents(
        end=statement.columns.period.end,
        year_ago_end=statement.columns.year_ago_end,
        fiscal_year=year,
        quarter=quarter,
        currency=statement.currency,
        figures=list(lines_of(release, statement)),
        segments=segments_of(release, statement),
        guidance=GuidanceReader(statement.revenue.value, quarter, year, company).read(release),
        announcements=announcements_in(release),
    )


def is_without_earnings(passages: Sequence[Passage]) -> bool:
    """True of a report of deliveries or traffic. False also where there is too little text to tell."""
    has_earnings = any(
        _EARNINGS_WORDS & set(words(each.text)) and any(amount.currency for amount in amounts(each.text))
        for each in passages
    )
    return not has_earnings and len(passages) >= _FEWEST_SENTENCES


def _fiscal_period(release: Release, column: NamedPeriod) -> tuple[int | None, int | None]:
    """As the release's opening names it. A year is otherwise named after the day on which it ends."""
    opening = [each.text for each in release.sentences[:_OPENING] if not AHEAD & each.words or "results" in each.words]
    quarter = column.quarter or next(filter(None, map(quarter_in, opening)), None)
    if not quarter:
        return None, None
    year_end = (column.end or release.filed_on - timedelta(days=30)) + timedelta(days=91 * (4 - quarter) - 7)
    # A date's year is not the fiscal one. A retailer's year, which ends in January, is named after its start.
    possible = (year_end.year, year_end.year - (year_end.month <= 3))
    named = (named_in(text) for text in opening if "compared" not in text)
    stated = (each.year for each in named if each.quarter == quarter and not each.end and each.year in possible)
    return next(stated, year_end.year), quarter
