"""Where the desk has no figure, the company's own words may have the answer."""

from research.core import words
from research.documents.library import documents_known
from research.documents.models import Passage
from research.documents.reading.blocks import TABLE
from research.documents.results.tables import tables_in
from research.documents.search import search
from research.language.periods import Frame, Period
from research.language.tokens import stems
from research.sync.documents import read_companies
from researchers.consult.findings import Findings, Inquiry, Quoted
from researchers.engine.tools.quoting import show_passage

_SECONDS_TO_READ, _SEARCHED, _SHOWN, _CAPTIONS = 15, 12, 2, 6


def quote_documents(inquiry: Inquiry, phrases: list[str], found: Findings, beside: str = "") -> None:
    """The newest passages that hold one of these phrases. `beside` only helps to rank them."""
    instruments = inquiry.instruments[:1]
    read_companies(instruments, inquiry.now, _SECONDS_TO_READ)
    wanted = [f" {' '.join(stems(each))} " for each in phrases]
    for instrument in instruments:
        about = " ".join([*phrases, beside, str(inquiry.period.year or "")])
        hits = search(about, documents_known(inquiry.now, instrument.symbol), _SEARCHED)
        for hit in hits if not beside else ():
            if _tell_its_row(hit.passage, wanted, inquiry.period, found):
                break
        fitting = [
            hit
            for hit in hits
            if hit.passage.kind != TABLE and any(each in f" {' '.join(stems(hit.text))} " for each in wanted)
        ]
        if not inquiry.period.year:
            fitting.sort(key=lambda each: each.passage.document.known_at, reverse=True)
        for hit in fitting[:_SHOWN]:
            by = ", ".join(filter(None, [hit.passage.said_by, str(hit.passage.document)]))
            found.quoted.append(Quoted(hit.text, by, show_passage(inquiry.evidence, hit.passage)))


def _tell_its_row(passage: Passage, wanted: list[str], period: Period, found: Findings) -> bool:
    """The line as a statement prints it, with its first two columns' headings."""
    if passage.kind != TABLE or not passage.statement:
        return False
    near = list(passage.document.passages.filter(number__range=(passage.number - _CAPTIONS, passage.number)))
    for table in (each for each in tables_in(near, "") if each.place.number == passage.number):
        for row in (each for each in table.rows if f" {' '.join(stems(each.label.removeprefix('Total ')))} " in wanted):
            unit = {10**3: " thousand", 10**6: " million", 10**9: " billion"}.get(table.scale or 1, "")
            columns = [n for n in range(1, len(row.cells)) if row.number(n) is not None and table.headings[n]]
            if period.frame is Frame.YEAR:
                columns = [n for n in columns if _is_of_the_year(table.headings[n], period)]
            printed = words.listed(f"{row.cells[n]}{unit} ({table.headings[n]})" for n in columns[:2])
            if printed:
                refs = [show_passage(found.evidence, each) for each in (passage, *near[-2:-1])]
                found.say(f"{passage.document} prints {row.label} as {printed}.", passage.document.instrument, refs)
                return True
    return False


def _is_of_the_year(heading: str, period: Period) -> bool:
    return str(period.year or "") in heading and not {"year", "twelv"}.isdisjoint(stems(heading))
