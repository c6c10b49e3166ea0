"""What a heading suggests that its column is. The cells and the arithmetic have the last word."""

import re
from functools import lru_cache
from typing import NamedTuple

from research.books.reading.choices import Meaning
from research.books.reading.currencies import split_currency
from research.books.reading.vocabulary import HEADINGS, PARTS
from research.core.tables import heading_key

CHOSEN, INFERRED = -1, 1000  # The ranks above and below every listed heading.
_LISTED = {
    heading_key(name) or name.strip(): (Meaning(meaning), rank)
    for meaning, names in HEADINGS.items()
    for rank, name in enumerate(names.split(","))
}
# The first line whose parts are all in a heading gives its meaning.
_COMPOSED = (
    ("passing", Meaning.OTHER),
    ("gain percent", Meaning.GAIN_PERCENT),
    ("gain", Meaning.GAIN),
    ("percent", Meaning.OTHER),
    ("isin", Meaning.ISIN),
    ("symbol", Meaning.SYMBOL),
    ("aside", Meaning.OTHER),
    ("paid average", Meaning.UNIT_COST),
    ("paid each", Meaning.UNIT_COST),
    ("paid value", Meaning.TOTAL_COST),
    ("paid sum", Meaning.TOTAL_COST),
    ("paid price", Meaning.UNIT_COST),
    ("paid quantity", Meaning.OTHER),
    ("paid", Meaning.COST),
    ("average price", Meaning.UNIT_COST),
    ("value", Meaning.VALUE),
    ("price", Meaning.PRICE),
    ("quantity", Meaning.QUANTITY),
    ("account", Meaning.OTHER),
    ("name", Meaning.NAME),
)


class Heading(NamedTuple):
    meaning: Meaning | None
    rank: int = INFERRED
    currency: str = ""


@lru_cache(4096)
def read_heading(text: str) -> Heading:
    """`Qty (Quantity)`, `Cost (£)`, `avgBuyPrice` and `Wert in EUR` are all understood."""
    bare, currency = split_currency(text)
    if len(text) > 80:
        return Heading(None)
    if listed := _LISTED.get(heading_key(text) or text) or _LISTED.get(heading_key(bare)):
        return Heading(*listed, currency)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", bare).replace("%", " percent ")
    parts = {name for name, words in PARTS.items() if words.occur_in(spaced)}
    meaning = next((meaning for needed, meaning in _COMPOSED if parts.issuperset(needed.split())), None)
    if "scaled" in parts:
        return Heading(Meaning.OTHER)
    return Heading(meaning or _LISTED.get(heading_key(bare.partition("(")[0]), [None])[0], INFERRED, currency)
