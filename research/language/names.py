"""The one index of company names. `research.companies.names.known_names` fills it from the database."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

from research.language.name_index import Directory, NameIndex, NameMention, company_of
from research.language.spellings import spellings
from research.language.typed_names import TypedText
from research.language.vocabulary import is_ordinary, known_companies
from research.language.written_names import WrittenText
from research.sources.records import Listing

__all__ = ["Directory", "NameMention", "Names", "aliases"]


class Names(NameIndex):
    """`Names()` knows the well-known companies and indexes. `own` listings win where a name has several."""

    def find(self, text: str, tags: Collection[str] = (), *, typed: bool = False) -> list[NameMention]:
        """In order of appearance. `tags` are the symbols that a vendor gave the text: a hint, never proof.

        Text that someone `typed` may be in any letter case and misspelt. What is only shaped like a name
        comes back from it too, with no listing.
        """
        return TypedText(text, self).mentions() if typed else WrittenText(text, self, tags).mentions()

    @cached_property
    def shorthand(self) -> dict[str, Listing]:
        """What someone who is writing about the own listings may call one: its ticker, or its name's first word."""
        firsts = {each.symbol: "".join(spellings(each.name)[:1]).partition(" ")[0] for each in self.own.values()}
        counts = Counter(firsts.values())
        distinct = {word: symbol for symbol, word in firsts.items() if counts[word] == 1 and len(word) > 2}
        return self.own | {
            word: self.own[symbol] for word, symbol in distinct.items() if not is_ordinary(word.casefold())
        }

    def symbols_in(self, text: str, tags: Collection[str] = (), *, typed: bool = False) -> list[str]:
        """The own symbols that the text names, each once, in order."""
        mentions = self.find(text, tags, typed=typed)
        return list(dict.fromkeys(symbol for each in mentions for symbol in self.listings_of(each.symbol)))


def aliases(symbol: str, registered: str) -> list[str]:
    """The names under which the press writes of a company, for searching."""
    known = known_companies().get(company_of(Listing(symbol, registered)))
    names = spellings(registered)
    names = [*names[:1], *(known.names if known else names[-1:]), *(known.brands if known else ())]
    spelt: dict[str, str] = {}
    for name in names:
        spelt.setdefault(name.casefold(), name)
    return list(spelt.values())
