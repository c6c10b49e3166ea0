"""What a holder should be told of the filings of a span, other than results. It reads only what is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from research.companies.forms import ITEMS
from research.companies.models import Filing
from research.core import words
from research.core.citation import Citation
from research.core.text import gives_orders
from research.documents.changes import FilingComparison
from research.documents.citing import passage_citation
from research.documents.current_reports import MATERIAL, shortened, what_happened
from research.documents.extracts import INSIDER_FORM, REPORT_FORMS, comparison_of, trades_of
from research.documents.insiders import Trade
from research.market.models import Instrument

_MANY_SENTENCES = 10


@dataclass(frozen=True)
class Development:
    filing: Filing
    topic: str  # A few words: "new risk factors".
    text: str  # It leaves the company unnamed. The filing's own words stand in quotation marks.
    citation: Citation
    weight: float

    @property
    def is_material(self) -> bool:
        return self.weight >= MATERIAL


def filings_between(instruments: Sequence[Instrument], since: datetime, now: datetime) -> QuerySet[Filing]:
    """Of the forms that are read, newest first."""
    filings = Filing.objects.filter(instrument__in=instruments, accepted_at__gt=since, accepted_at__lte=now)
    filings = filings.filter(form__in=("8-K", *REPORT_FORMS, INSIDER_FORM))
    return filings.select_related("instrument", "extract").order_by("-accepted_at")


def developments(instruments: Sequence[Instrument], since: datetime, now: datetime) -> list[Development]:
    """Weightiest first."""
    found = [_of_trade(*each) for each in trades_of(instruments, since, now) if each[1].is_notable]
    for filing in filings_between(instruments, since, now).exclude(form=INSIDER_FORM):
        if filing.form == "8-K":
            found += _of_current_report(filing)
        elif comparison := comparison_of(filing):
            found += _of_changes(filing, comparison)
    return sorted(found, key=lambda each: -each.weight)


def changes_in_words(comparison: FilingComparison) -> list[str]:
    """`2 new risk factors`, and so on."""
    added = sum(len(each.added) for each in comparison.of("risk", "changed"))
    counts = (
        (len(comparison.of("risk", "new")), "new risk factor", ""),
        (len(comparison.of("risk", "dropped")), "risk factor dropped", "risk factors dropped"),
        (added, "new sentence on earlier risks", "new sentences on earlier risks"),
        (len(comparison.of("legal", "new")), "new paragraph on legal matters", "new paragraphs on legal matters"),
    )
    return [words.count(*each) for each in counts if each[0]]


def _of_current_report(filing: Filing) -> Iterator[Development]:
    """Beside results, the open items repeat the release. A lesser item is told only if it too is material."""
    said = [each for each in what_happened(filing) if not (filing.has_results and each.item in ("7.01", "8.01"))]
    for each in (
        *said[:1],
        *(each for each in said[1:2] if each.weight >= MATERIAL and each.passage.document.exhibit == ""),
    ):
        topic = "a disclosure" if each.item in ("7.01", "8.01") else ITEMS[each.item][0].partition(",")[0]
        text = f"Its 8-K says: “{each.quote}”"
        yield Development(
            filing, topic, text, passage_citation(each.passage).model_copy(update={"summary": each.quote}), each.weight
        )


def _of_changes(filing: Filing, comparison: FilingComparison) -> Iterator[Development]:
    if not (counted := changes_in_words(comparison)):
        return
    new = [*comparison.of("risk", "new"), *comparison.of("legal", "new")]
    fullest = max(comparison.of("risk", "changed"), key=lambda each: len(each.added), default=None)
    sentence = next((text for each in (*new, *filter(None, [fullest])) for text in each.added), "")
    quote = "" if gives_orders(sentence) else shortened(sentence)
    is_material = new or comparison.of("risk", "dropped") or (fullest and len(fullest.added) >= _MANY_SENTENCES)
    text = f"Its {filing.form} has {words.listed(counted)}." + (f" One addition reads: “{quote}”" if quote else "")
    title = f"{filing.instrument} {filing.form} of {words.day(filing.filed_on, year=True)}: what changed"
    citation = _citation(filing, title, f"/filings/{filing.pk}/changes/", quote)
    yield Development(filing, f"what its {filing.form} changed", text, citation, 2.0 if is_material else 1.0)


def _of_trade(filing: Filing, trade: Trade) -> Development:
    title = f"{filing.instrument} Form 4 of {words.day(filing.filed_on, year=True)}: {trade.owner}"
    path = f"/symbols/{filing.instrument.symbol}/#insiders"
    topic, weight = ("an insider bought", 2.2) if trade.kind == "purchase" else ("an unusual sale by an insider", 2.0)
    return Development(filing, topic, trade.sentence, _citation(filing, title, path), weight)


def _citation(filing: Filing, title: str, path: str, quote: str = "") -> Citation:
    return Citation(
        key=f"extract:{filing.instrument}:{filing.accession}",
        title=title,
        summary=quote,
        url=filing.url,
        path=path,
        publisher="Company filing",
        published_at=filing.accepted_at,
        symbols=[filing.instrument.symbol],
        suspicious=gives_orders(title),
    )
