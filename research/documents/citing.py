"""What to cite for a place in a document."""

from research.core.citation import Citation
from research.core.text import gives_orders
from research.documents.models import DocumentKind, Passage


def passage_citation(passage: Passage) -> Citation:
    """Each passage is a source of its own, so that a figure is checked against the place that is cited for it."""
    document = passage.document
    if document.kind == DocumentKind.CALL:
        place = ": ".join(filter(None, [passage.part_of_call, passage.said_by]))
    else:
        place = ", ".join(filter(None, [passage.place, f"page {passage.page}" if document.pages > 1 else ""]))
    return Citation(
        key=f"passage:{document.pk}:{passage.number}",
        title=", ".join(filter(None, [str(document), place])),
        url=document.url,
        path=passage.get_absolute_url(),
        publisher=document.publisher,
        published_at=document.published_at,
        symbols=[document.instrument.symbol],
        suspicious=gives_orders(passage.text),
    )
