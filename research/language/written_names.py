"""Find companies in edited text, where capitals and the words beside a name say whether it is one.

A name that is nothing else, such as Nvidia, needs no evidence. The more else a word can be, the more it needs.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from itertools import compress, count

from research.language.name_index import IndexedName, NameIndex, NameMention
from research.language.spellings import LEGAL_ENDINGS, name_key
from research.language.tokens import STOP_WORDS, tokens
from research.language.vocabulary import is_ordinary, is_reserved, word_list

_LONGEST = 7
_EXCHANGES = frozenset("nasdaq nyse amex nysearca nyseamerican nasdaqgs otc otcmkts lse lon tsx tse asx nse".split())
_OWNED = frozenset("stock shares ceo cfo earnings shareholders investors q1 q2 q3 q4".split())
_MOVES = frozenset(
    "rose fell gained lost dropped jumped climbed slid slipped sank surged plunged tumbled soared closed rallied "
    "slumped advanced declined".split()
)
_DEEDS = frozenset(
    "says said reports reported posts posted beats beat misses missed cuts raises raised lowers announces announced "
    "names appoints buys acquires agrees sues sued recalls warns forecasts launches unveils settles soars plunges "
    "tumbles surges jumps sinks".split()
)
_DETERMINERS = frozenset("a an the this that its their his her our your my one top best".split())
_CLAUSE_BREAKS = frozenset([*":;|—–-.!?\"“‘'(", "as", "after", "but", "while", "why", "when", "says", "said"])
_JOINERS = frozenset([",", "and", "&", "or", "vs"])
_OTHER_SENSES = frozenset(
    "big apple|apple pie|apple cider|apple orchard|apple harvest|apple hospitality|amazon rainforest|amazon river|"
    "amazon basin|meta analysis|price target|wet amd|dry amd|us intel|military intel".split("|")
)


class WrittenText:
    def __init__(self, text: str, index: NameIndex, tags: Collection[str]) -> None:
        self.text, self.index, self.tags = text, index, tags
        self.tokens = tokens(text)
        self.words = [token.word for token in self.tokens]
        self.capitals = [
            not text[start:end].islower() and not word.isdigit() and is_word
            for word, start, end, is_word in self.tokens
        ]

    @cached_property
    def _long_words(self) -> list[int]:
        return [place for place, word in enumerate(self.words) if len(word) > 3 and word.isalpha()]

    @cached_property
    def is_cased(self) -> bool:
        """In A Title With A Capital On Each Word, or one that is shouted, capitals say nothing."""
        return sum(map(self._is_capital, self._long_words)) < 0.75 * len(self._long_words)

    @property
    def is_shouted(self) -> bool:
        return self.text.isupper() and len(self._long_words) > 2

    def mentions(self) -> list[NameMention]:
        found: list[NameMention] = []
        place = -1  # Where the last mention ended.
        for first in compress(count(), self.capitals):
            if first > place and (match := self._quoted(first) or self._name(first) or self._ticker(first)):
                mention, place = self._extended(*match)
                # "Meta (META)" and "Nvidia (NASDAQ:NVDA)" are one mention each.
                if found and found[-1].symbol == mention.symbol and "(" in self.text[found[-1].end : mention.start][:3]:
                    end = mention.end + (self._word(place + 1) == ")")
                    found[-1] = replace(found[-1], end=end)
                else:
                    found.append(mention)
        return found

    def _word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def _written(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[last].end]

    def _is_capital(self, place: int) -> bool:
        return 0 <= place < len(self.tokens) and self.capitals[place]

    def _owns(self, place: int) -> bool:
        return self.text.endswith(("'s", "’s", "'S", "’S"), 0, self.tokens[place].end)

    def _mention(self, first: int, last: int, entry: IndexedName) -> tuple[NameMention, int]:
        text = self._written(first, last)
        text = text[:-2] if self._owns(last) and name_key(text) not in self.index.entries else text
        start = self.tokens[first].start
        return NameMention(text, start, start + len(text), entry.listing, sure=True, is_brand=entry.is_brand), last

    def _extended(self, mention: NameMention, last: int) -> tuple[NameMention, int]:
        while self._word(after := last + 1 + (self._word(last + 1) == ",")) in LEGAL_ENDINGS:
            if not self._is_capital(after) and self._word(after) != "plc":
                break
            last = after + (self._word(after + 1) == "." and self._word(after + 2) == "(")
            mention = replace(mention, end=self.tokens[after].end - 2 * self._owns(after))
        return mention, last

    def _quoted(self, place: int) -> tuple[NameMention, int] | None:
        """`$ALL` and `NYSE:ALL` are tickers whatever else the letters spell."""
        if self._word(place) in _EXCHANGES and self._word(place + 1) == ":" and place + 2 < len(self.tokens):
            place += 2
        elif self._word(place - 1) != "$":
            return None
        last = self._ticker_end(place)
        key = name_key(self._written(place, last))
        listing = self.index.tickers.get(key) or self.index.directory.tickers.get(key)
        return (
            self._mention(place, last, IndexedName(listing))
            if listing and self._written(place, last).isupper()
            else None
        )

    def _ticker_end(self, place: int) -> int:
        """`BRK.B`, `BRK-B` and `VOD.L` are several tokens each."""
        for last in (place + 2, place + 1):
            written = self._written(place, last) if last < len(self.tokens) and self.tokens[last].is_word else " "
            if " " not in written and name_key(written) in self.index.tickers:
                return last
        return place

    def _name(self, first: int) -> tuple[NameMention, int] | None:
        if not self.index.may_go_on(name_key(self.words[first])):
            return None
        key, candidates = "", []
        for last in range(first, min(first + _LONGEST, len(self.tokens))):
            if not self.tokens[last].is_word and self.words[last] not in "&.":
                break
            key += name_key(self.words[last])
            entry = (self._owns(last) and self.index.named(f"{key}s")) or self.index.named(key)
            if entry and self.tokens[last].is_word:
                candidates.append((last, entry))
            if self._owns(last) or not self.index.may_go_on(key):
                break
        for last, entry in reversed(candidates):
            if self._is_name(first, last, entry):
                return self._mention(first, last, entry)
        return None

    def _is_name(self, first: int, last: int, entry: IndexedName) -> bool:
        words = self.words[first : last + 1]
        if self._has_another_sense(first, last):
            return False
        if words[0] in _EXCHANGES and self._word(last + 1) in (":", ")", "listed"):
            return False
        is_tagged, is_plain = entry.listing.symbol in self.tags, all(map(_is_plain, words))
        if last > first:
            if is_plain and not (self._is_capital(last) or words[-1] in ("com", "ai") or words[-1].isdigit()):
                return False
            if entry.is_clipped and (is_plain or not entry.is_familiar):
                return self._is_marked(first, last) or self._acts(first, last)
            is_phrase = is_plain and (not entry.is_familiar or name_key("".join(words)) in word_list("two_senses"))
            return not is_phrase or self._is_marked(first, last) or self._stands_out(first, last)
        if not entry.is_familiar:
            is_proper = not is_plain and not entry.is_clipped and len(words[0]) > 3
            if is_proper and (self._stands_out(first, last) or self._acts(first, last) or self._owns(last)):
                return True
            return not is_reserved(words[0]) and self._is_marked(first, last) and self._stands_alone(first)
        if not is_plain or words[0] in word_list("mostly_companies"):
            return True
        if self._is_marked(first, last) or self._acts(first, last):
            return self._stands_alone(first)
        if is_reserved(words[0]) and words[0] not in word_list("products"):
            return False
        opens = self._opens(first) and (is_tagged or self._owns(last))
        return opens or self._stands_out(first, last) or self._is_in_a_list(first, last)

    def _ticker(self, place: int) -> tuple[NameMention, int] | None:
        if not self._written(place, place)[:2].isupper():
            return None
        last = self._ticker_end(place)
        written = self._written(place, last)[: -2 if self._owns(last) else None]
        if (
            not written.isupper()
            or self._has_another_sense(place, last)
            or (self._word(place - 1) == "." and self._word(place - 2) == "u")
        ):
            return None
        key, is_bracketed = name_key(written), (self._word(place - 1), self._word(last + 1)) == ("(", ")")
        listing = self.index.tickers.get(key)
        is_term = is_reserved(key) or key in word_list("abbreviations")
        if not listing:
            listing = self.index.directory.tickers.get(key)
            found = len(key) > 2 and not is_term and (self._moved(last) or self._word(last + 1) in ("stock", "shares"))
            found = found or (is_bracketed and len(key) > 3 and not is_term)
        elif len(key) > 2 and not is_term and not _is_plain(key):
            found = not self.is_shouted or listing.symbol in self.tags
        else:
            is_owner = self._word(last + 1) in ("stock", "shares") and not is_term and self._stands_alone(place)
            is_quoted = is_bracketed and (listing.symbol in self.tags or not is_term)
            found = self._moved(last) or is_owner or is_quoted
        return self._mention(place, last, IndexedName(listing)) if listing and found else None

    def _has_another_sense(self, first: int, last: int) -> bool:
        return any(f"{self._word(start)} {self._word(start + 1)}" in _OTHER_SENSES for start in (first - 1, last))

    def _moved(self, last: int) -> bool:
        after = self._word(last + 1)
        return after in _MOVES or (after in ("+", "−", "-") and self._word(last + 3) == "%")

    def _is_marked(self, first: int, last: int) -> bool:
        """By a word that only a company's name takes."""
        after = self._word(last + 1)
        is_registered = after in LEGAL_ENDINGS - {"limited", "holding"} and self._is_capital(last + 1)
        is_registered = is_registered or (after, self._word(last + 2)) == ("&", "co")
        is_quoted = after == "(" and (self._word(last + 2) in _EXCHANGES or self._word(last + 2) in self.index.tickers)
        is_owner = after in _OWNED or (self._word(first - 2), self._word(first - 1)) == ("shares", "of")
        return is_registered or is_quoted or is_owner or self._moved(last)

    def _acts(self, first: int, last: int) -> bool:
        return self._word(last + 1) in _DEEDS and self._opens(first)

    def _opens(self, first: int) -> bool:
        return first == 0 or self._word(first - 1) in _CLAUSE_BREAKS

    def _stands_alone(self, first: int) -> bool:
        """Not as the end of a longer phrase, such as `Revenue Target` or `the Gap`."""
        before = self._word(first - 1)
        if before in _DETERMINERS or before[:1].isdigit() or before == "%":
            return False
        is_small = self.is_cased and not self._is_capital(first - 1)
        return is_small or self._opens(first) or before in STOP_WORDS or before in _JOINERS

    def _stands_out(self, first: int, last: int) -> bool:
        """A capital in the middle of a sentence, with none beside it."""
        is_inside = not self._opens(first) or self._word(first - 1).isalpha()
        runs_on = self._is_capital(last + 1) and not self._owns(last) and self._word(last + 1) not in LEGAL_ENDINGS
        follows = self._is_capital(first - 1) and not self._owns(first - 1) and self._word(first - 1) not in STOP_WORDS
        return self.is_cased and is_inside and not runs_on and not follows

    def _is_in_a_list(self, first: int, last: int) -> bool:
        """`Walmart, Target and Costco`."""
        sides = ((first - 1, first - 2), (last + 1, last + 2))
        beside = [self._word(other) for joiner, other in sides if self._word(joiner) in _JOINERS]
        is_company = any(word in self.index.entries and word not in word_list("two_senses") for word in beside)
        return is_company and self._stands_alone(first)


def _is_plain(word: str) -> bool:
    return word in word_list("two_senses") or (word.isalpha() and is_ordinary(word))
