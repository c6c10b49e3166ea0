"""Buybacks, dividends and splits that a release announces."""

import re
from collections.abc import Iterator
from decimal import Decimal

from research.core.text import one_line
from research.documents.results.amounts import Amount, amounts
from research.documents.results.card import Announcement
from research.documents.results.release import Release, ReleaseSentence

_NUMBERS = "one two three four five six seven eight nine ten".split()
_COUNTS = {word: number for number, word in enumerate(_NUMBERS, 1)} | {"fifteen": 15, "twenty": 20, "fifty": 50}
_TERMS = re.compile(r"(?i)\b(\w+)[ -]for[ -](\w+) (?:forward |reverse )?(?:common )?(?:stock |share )?split")
_DECIDES = frozenset("announced announces approved authorized authorised declared declares increasing raised".split())
_PAST = frozenset("remaining remained remains previously repurchased returned completed paid adjusted reflect".split())


def announcements_in(release: Release) -> list[Announcement]:
    """The first of each kind."""
    found = [each for sentence in release.sentences for each in _in(sentence)]
    return list({each.kind: each for each in reversed(found)}.values())[::-1]


def _in(sentence: ReleaseSentence) -> Iterator[Announcement]:
    typed, text = sentence.words, sentence.text
    if not typed & _DECIDES or typed & (_PAST - {"paid"} if {"will", "be"} & typed else _PAST):
        return
    said = {"quote": one_line(text, 420), "place": sentence.place}
    money = [each for each in amounts(text) if each.currency]
    if terms := _TERMS.search(text):
        new, old = (int(word) if word.isdigit() else _COUNTS.get(word.lower()) for word in terms.groups())
        if new and old:
            yield Announcement.model_validate(said | {"kind": "split", "value": Decimal(new) / old})
    large = [each for each in money if each.scale]
    if (
        typed & {"repurchase", "repurchases", "buyback"}
        and len(large) == 1
        and typed & {"board", "additional", "new", "increase"}
    ):
        yield Announcement.model_validate(said | {"kind": "buyback", "value": large[0].value()})
    small = [each for each in money if not each.scale and not _follows(text, each, "from")]
    if "dividend" in typed and len(small) == 1 and not typed & {"preferred", "split", "annualized", "eps", "earnings"}:
        yield Announcement.model_validate(said | {"kind": "dividend", "value": small[0].value()})


def _follows(text: str, amount: Amount, word: str) -> bool:
    return text[: amount.start].split()[-1:] == [word]
