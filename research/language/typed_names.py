"""Find companies in a question as people type it: in any letter case, misspelt, or known only by their shape."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from research.core.symbols import VENUES
from research.language import vocabulary
from research.language.name_index import NameIndex, NameMention
from research.language.spellings import LEGAL_ENDINGS, TRADES, name_key
from research.language.vocabulary import is_ordinary, is_reserved, respelt, word_list
from research.sources.records import Listing

_TOKEN = re.compile(r"(?:\b[A-Za-z]\. ?){2,}(?![A-Za-z])|[$^]?[^\W_]+(?:[&.'’/=-][^\W_]+)*|&")
_LISTED = re.compile(rf"(?i)[$^][a-z][\w.&-]*|[\w&-]+\.(?:{'|'.join(VENUES)})|\w+=[xf]|[a-z]{{2,5}}-usd|brk[./-][ab]")
_LEADS = frozenset(
    "for of about abt on at from in is was are has have does did do hows whats wheres whos with and or vs versus "
    "against to than compare between buy sell short hold founded started owns runs me check re will can should "
    "summarize summarise latest why show get much".split()
)
_HINDI_OF = ("ka", "ki", "ke")
_OWNED = frozenset(
    "stock stocks share shares ticker call earnings transcript filing filings ceo cfo execs mgmt".split()
)
_DETERMINERS = frozenset("the a an any its their my our your this that these those some total net gross each".split())
_NOT_TICKERS = frozenset("I A OK US USA UK EU TV PM AM ASAP VS GPU CPU API EV IT AI".split())


@dataclass(frozen=True)
class _Word:
    text: str  # Without a possessive ending.
    start: int
    end: int
    owns: bool

    @property
    def lower(self) -> str:
        return re.sub(r"[.'’ ]", "", self.text.casefold())


class TypedText:
    def __init__(self, text: str, index: NameIndex) -> None:
        self.text, self.names, self.tickers = text, index.entries, index.tickers
        self.words = []
        for found in _TOKEN.finditer(text):
            bare = re.sub(r"(?i)['’]s$", "", found[0].rstrip())
            self.words.append(_Word(bare, found.start(), found.start() + len(bare), bare != found[0].rstrip()))
        # In a sentence that is shouted, or has a capital on each word, capitals say nothing.
        small = [word for word in self.words[1:] if word.lower in word_list("grammar") and len(word.text) > 1]
        self.cased = len(small) < 2 or sum(word.text[0].isupper() for word in small) <= len(small) / 2

    def mentions(self) -> list[NameMention]:
        found, index = [], 0
        while index < len(self.words):
            mention = self._known(index) or self._shaped(index)
            if mention:
                found.append(self._with_legal_ending(mention))
            index = self._after(found[-1]) if mention else index + 1
        return found

    def _after(self, mention: NameMention) -> int:
        return next((n for n, word in enumerate(self.words) if word.start >= mention.end), len(self.words))

    def _lower(self, index: int) -> str:
        return respelt(self.words[index].lower) if 0 <= index < len(self.words) else ""

    def _joined(self, index: int) -> bool:
        """Whether only a space parts this word from the one before."""
        return 0 < index < len(self.words) and self.text[self.words[index - 1].end : self.words[index].start] == " "

    def _span(self, first: int, last: int, listing: Listing | None, sure: bool) -> NameMention:
        start, end = self.words[first].start, self.words[last].end
        longer = self.text[start : self.words[last + 1].end] if self._joined(last + 1) else ""
        return NameMention(self.text[start:end], start, end, listing, sure, longer)

    def _known(self, index: int) -> NameMention | None:
        word = self.words[index]
        if _LISTED.fullmatch(word.text):
            return self._span(index, index, self.tickers.get(name_key(word.text)), True)
        for last in range(min(index + 3, len(self.words) - 1), index - 1, -1):
            run = self.words[index : last + 1]
            key, plain = name_key(" ".join(each.text for each in run)), all(is_ordinary(each.lower) for each in run)
            entry = self.names.get(key) or (self.names.get(f"{key}s") if run[-1].owns else None)
            if not entry and not (plain and last == index):
                entry = self.names.get(key.removesuffix("s"))
            if not entry or key in word_list("products"):
                continue
            if any(re.search(r"[,;?!]", self.text[a.end : b.start]) for a, b in pairwise(run)):
                continue
            if not plain or (last > index and key != "bestbuy" and len(key) > 6):
                return replace(self._span(index, last, entry.listing, True), is_brand=entry.is_brand)
            if not (last == index and is_reserved(word.lower)) and self._in_place(index, last):
                return self._span(index, last, entry.listing, self._is_marked(index, last))
        return self._ticker(index)

    def _ticker(self, index: int) -> NameMention | None:
        word, tickers = self.words[index], self.tickers
        key = name_key(word.text)
        listing, capitals = tickers.get(key), word.text.isupper() and self.cased
        if not is_ordinary(word.lower) and len(key) > 1:
            listing = listing or (tickers.get(key.removesuffix("s")) if len(key) > 3 else None)
            return self._span(index, index, listing, len(key) > 2 or capitals) if listing else None
        # `all`, `now` and `it` are tickers only in capitals, and only where a name would stand.
        marked = word.owns or self._lower(index + 1) in ("stock", "shares", "ticker")
        if capitals and word.text.isalpha() and len(key) < 6 and self._in_place(index, index):
            is_term = word.lower in word_list("finance") and not listing
            if not is_term and (word.text not in _NOT_TICKERS or (marked and listing)):
                return self._span(index, index, listing, bool(listing) and marked)
        elif listing and not is_reserved(word.lower) and self._in_place(index, index):
            return self._span(index, index, listing, False)
        return None

    def _shaped(self, index: int) -> NameMention | None:
        word = self.words[index]
        if not word.text[0].isalpha() or re.search(r"\d", word.text) or is_reserved(word.lower) or len(word.text) < 2:
            return None
        capital = self.cased and word.text[0].isupper()
        ordinary, named = is_ordinary(word.lower), (capital and index) or self._lower(index + 1) in LEGAL_ENDINGS
        if not ordinary and not word.text.isupper() and (listing := self._misspelt(index)):
            return listing
        if (ordinary and not capital) or (respelt(word.lower) != word.lower and not named):
            return None
        if capital and word.text.isupper() and not ordinary and word.text not in _NOT_TICKERS:
            return self._span(index, index, None, word.owns or self._lower(index - 1) != "the")
        last = index
        while last - index < 3 and self._continues(last + 1, capital):
            last += 1
        if not capital and re.fullmatch(r"\w+(?:makers?|giant)|retailer|lender|insurer|miner|conglomerate", word.lower):
            return None  # "That carmaker" describes a company, and names none.
        marked = self.words[last].owns or self._lower(last + 1) in (*_OWNED, *LEGAL_ENDINGS)
        if ordinary and not marked and (index == 0 or self._lower(index - 1) in _DETERMINERS):
            return None
        if marked or (capital and index and not ordinary) or self._in_place(index, last):
            has_trade = last > index and not ordinary and self.words[last].lower in TRADES
            return self._span(index, last, None, has_trade or self._lower(last + 1) in LEGAL_ENDINGS)
        return None

    def _misspelt(self, index: int) -> NameMention | None:
        for last in (index + 1, index) if self._joined(index + 1) else (index,):
            key = name_key(self.text[self.words[index].start : self.words[last].end])
            is_term = last == index and respelt(key) != key
            if not is_term and (last == index or len(self.words[last].text) > 3):
                listing = vocabulary.misspelt_name(key) or vocabulary.misspelt_name(key.removesuffix("s"))
                if listing:
                    return self._span(index, last, listing, len(key) > 4)
        return None

    def _continues(self, index: int, capital: bool) -> bool:
        if not self._joined(index) or self.words[index - 1].owns:
            return False
        word = self.words[index]
        if is_reserved(self._lower(index)) or not word.text.isalpha() or word.lower in LEGAL_ENDINGS:
            return False
        if word.lower in self.names or word.lower in self.tickers:
            return False
        return word.lower in TRADES or (word.text.istitle() if capital else not is_ordinary(word.lower))

    def _is_marked(self, first: int, last: int) -> bool:
        capital = self.cased and first > 0 and self.words[first].text.istitle()
        is_venue = self.words[first].lower == "nasdaq"
        return not is_venue and (capital or self.words[last].owns or self._lower(last + 1) in _OWNED)

    def _in_place(self, first: int, last: int) -> bool:
        """Whether a name would stand here: before what it owns, or after a word that takes a name."""
        before, after = self._lower(first - 1), self._lower(last + 1)
        if self.words[last].owns or (after in _OWNED and before not in ("price", "a", "an")):
            return True
        if before == "the":
            return self.words[first].lower in ("dow", "nasdaq") or after in (*LEGAL_ENDINGS, "s-1", "f-1", "ipo")
        if self.text[self.words[last].end :].startswith(":") or after in _DETERMINERS - {
            "net",
            "gross",
            "total",
            "this",
        }:
            return after == "a" and before == "is"
        # In "tesla ford revenue", one name leads to the next.
        opens = not self._joined(first) or before in _LEADS or (before in self.names and after in word_list("finance"))
        reports = (
            after in word_list("finance")
            or after in _HINDI_OF
            or after in self.names
            or bool(re.match(r"q[1-4]|fy|\d", after))
        )
        if is_ordinary(self.words[first].lower):
            return opens and (
                reports or not self._joined(last + 1) or after in word_list("grammar") or before in _LEADS
            )
        return opens or (reports and before not in _DETERMINERS) or before in word_list("finance")

    def _with_legal_ending(self, mention: NameMention) -> NameMention:
        index = self._after(mention)
        while self._lower(index) in LEGAL_ENDINGS and self.text[mention.end : self.words[index].start] in (" ", ", "):
            mention, index = replace(mention, end=self.words[index].end, sure=True), index + 1
        # A ticker in brackets belongs to the name before it.
        if ticker := re.match(r"(?:['’]s|\.)? ?\((?:[A-Za-z]+: ?)?([A-Z][A-Z.-]{0,11})\)", self.text[mention.end :]):
            listing = self.tickers.get(name_key(ticker[1])) or mention.listing
            if listing or not is_reserved(ticker[1].lower()):
                listing = listing or Listing(ticker[1], mention.text)
                return replace(mention, end=mention.end + ticker.end(), listing=listing, sure=True)
        return mention
