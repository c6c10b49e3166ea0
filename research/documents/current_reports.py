"""What an 8-K says happened, in its own words."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from research.companies.forms import ITEMS
from research.companies.models import RESULTS_ITEM, Filing
from research.core.text import gives_orders, one_line
from research.documents.models import Passage
from research.documents.reading.blocks import HEADING, TEXT
from research.documents.results.periods import NamedPeriod, named_in
from research.language.tokens import sentences, stems

MATERIAL = 2.0  # The weight from which a holder should be told.
_LONGEST, _RECENT = 380, timedelta(days=10)
_FORMALITIES = (
    "by reference", "shall not be deemed", "a copy of", "foregoing", "attached as exhibit", "furnished as exhibit",
    "forward-looking", "set forth in item", "set forth under item", "attached hereto", "pursuant to the requirements",
)  # fmt: skip
_OFFICERS = ("chief executive", "chief financial", "chief operating", "ceo", "cfo", "president")
_COMES_OR_GOES = frozenset(
    stems("resign resignation appoint appointment retire depart terminated stepping succeed transition elected")
)
# Items 1.01, 7.01 and 8.01 may hold anything, so their words decide.
_OPEN_ITEMS = ("1.01", "1.02", "7.01", "8.01")
_GRAVE = frozenset(
    stems(
        "acquire acquisition merger divest restructuring headcount layoffs impairment charge investigation subpoena "
        "antitrust judgment verdict ruling court settlement recall export license cybersecurity guidance "
        "bankruptcy default"
    )
)
_ROUTINE = frozenset(stems("notes underwriting revolving mini indenture derivative"))


@dataclass(frozen=True)
class Happening:
    item: str
    quote: str
    passage: Passage
    weight: float


def what_happened(filing: Filing) -> list[Happening]:
    """One for each item other than results and exhibits, weightiest first. Nothing until the filing has been read."""
    items = defaultdict(list)
    passages = Passage.objects.filter(document__filing=filing, document__exhibit="", section__startswith="Item ")
    for passage in passages.filter(kind=TEXT).select_related("document__instrument"):
        items[passage.section.split()[1]].append(passage)
    found = [
        happening
        for item, passages in items.items()
        if item in ITEMS and item not in (RESULTS_ITEM, "9.01") and (happening := _of_item(filing, item, passages))
    ]
    return sorted(found, key=lambda each: -each.weight)


def _of_item(filing: Filing, item: str, passages: list[Passage]) -> Happening | None:
    """The first sentence of the last few days: those before it are background."""
    said = [(text, each) for each in passages[:12] for text in sentences(each.text) if _tells_something(text)]
    recent = [
        (text, each) for text, each in said if (day := _opens_with(text).end) and abs(filing.filed_on - day) <= _RECENT
    ]
    text, passage = (recent if recent and _opens_with(said[0][0]).year else said or [("", passages[0])])[0]
    if " release" in (text or passages[0].text):
        text, passage = _headline(filing) or (text, passage)
    if not text or gives_orders(text):
        return None
    following = [each for each, _ in said]
    following = following[following.index(text) :] if text in following else following
    return Happening(item, shortened(text), passage, _weight(item, text, " ".join([text, *following[:3]])))


def _tells_something(sentence: str) -> bool:
    return len(sentence.split()) > 7 and not is_a_formality(sentence)


def is_a_formality(sentence: str) -> bool:
    return any(phrase in sentence.lower() for phrase in _FORMALITIES)


def _opens_with(sentence: str) -> NamedPeriod:
    return named_in(sentence[:45])


def _headline(filing: Filing) -> tuple[str, Passage] | None:
    """Of the press release that is attached."""
    opening = Passage.objects.filter(document__filing=filing, document__kind="exhibit", number__lte=12, kind=HEADING)
    titles = (each for each in opening.select_related("document__instrument") if 4 < len(each.text.split()) < 30)
    return next(((each.text, each) for each in titles), None)


def shortened(sentence: str) -> str:
    if sentence.startswith("(") and sentence[2:4] == ") ":  # The item's own lettering.
        sentence = sentence[4:]
    return sentence if len(sentence) <= _LONGEST else one_line(sentence[:_LONGEST].rpartition(" ")[0], _LONGEST) + "…"


def _weight(item: str, sentence: str, context: str) -> float:
    if item == "5.02":
        if not _COMES_OR_GOES & set(stems(sentence)):
            return 0.5  # Pay.
        return 2.5 if any(title in sentence.lower().replace("vice president", "") for title in _OFFICERS) else 1.2
    if item in _OPEN_ITEMS:
        if _ROUTINE & set(stems(sentence)):
            return 0.6
        return 2.2 if _GRAVE & set(stems(context)) or "Purchase Agreement" in sentence else ITEMS[item][1]
    return ITEMS[item][1]
