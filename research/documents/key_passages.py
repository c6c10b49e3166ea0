"""What to quote from a release that made no card."""

from research.core.text import gives_orders
from research.documents.models import Document
from research.documents.reading.blocks import BULLETS, TEXT
from research.documents.results.amounts import amounts
from research.documents.results.lines import REVENUE_WORDS
from research.language.tokens import sentences, words

_SUBJECTS = {"guidance": {"expects", "expect", "expected"}, "revenue": REVENUE_WORDS, "EPS": {"eps", "diluted"}}
_OPENING, _LONGEST = 60, 420


def key_passages(release: Document) -> dict[str, str]:
    """By subject, its first sentence with an amount. Of a report with none, such as of deliveries, its first count."""
    found: dict[str, str] = {}
    said = [
        text.lstrip(f"{BULLETS} ")
        for each in release.passages.filter(kind=TEXT)[:_OPENING]
        for text in sentences(each.text)
    ]
    said = [text for text in said if len(text) < _LONGEST and not gives_orders(text)]
    for text in (text for text in said if any(each.currency for each in amounts(text))):
        if subject := next((name for name, cues in _SUBJECTS.items() if cues & set(words(text))), None):
            found.setdefault(subject, text)
    counts = [text for text in said if any("," in word for word in words(text))]
    return found or ({"volumes": counts[0]} if counts else {})
