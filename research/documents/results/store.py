"""Read a filing's release once, and let its figures stand in until the same period is filed in XBRL."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction

from research.companies.line_items import LINES
from research.companies.models import RELEASE_FORM, FiledFigure, Filing
from research.documents import store
from research.documents.library import documents_of
from research.documents.models import ResultsCard
from research.documents.results import card as cards
from research.documents.results.reader import is_without_earnings, read_card

VERSION = cards.VERSION + store.VERSION  # A card points to passages by their numbers.
_QUARTER = timedelta(days=90)


def is_read(filing: Filing) -> bool:
    return hasattr(filing, "results_card") and filing.results_card.version == VERSION


def read_release(filing: Filing) -> ResultsCard:
    """Raises SourceError where no source has the text."""
    if is_read(filing):
        return filing.results_card
    documents = documents_of(filing)
    # The body of an 8-K is the release only when nothing is attached to it.
    exhibits = {each.exhibit: list(each.passages.all()) for each in [d for d in documents if d.exhibit] or documents}
    card = read_card(exhibits, filing.filed_on, filing.instrument.name)
    fields = {
        "version": VERSION,
        "content": card and card.model_dump(mode="json"),
        "is_interim": not card and is_without_earnings([each for found in exhibits.values() for each in found]),
    }
    with transaction.atomic():
        filing.results_card, _ = ResultsCard.objects.update_or_create(filing=filing, defaults=fields)
        filing.instrument.filed_figures.filter(form=RELEASE_FORM, accession=filing.accession).delete()
        FiledFigure.objects.bulk_create(_as_filed(filing, card) if card else [], ignore_conflicts=True)
    return filing.results_card


def _as_filed(filing: Filing, card: cards.CardContents) -> Iterator[FiledFigure]:
    for figure in (each for each in card.figures if each.metric in LINES and each.months == 3):
        for end, value in ((card.end, figure.value), (card.year_ago_end, figure.year_ago)):
            if end and value is not None:
                yield FiledFigure(
                    instrument=filing.instrument,
                    tag=LINES[figure.metric].tags.split()[0],
                    unit=f"{card.currency}/shares" if figure.metric == "eps" else card.currency,
                    start=end - _QUARTER,
                    end=end,
                    value=value,
                    fiscal_year=card.fiscal_year,
                    fiscal_period=f"Q{card.quarter}" if card.quarter else "",
                    form=RELEASE_FORM,
                    accession=filing.accession,
                    known_at=filing.accepted_at,
                )
