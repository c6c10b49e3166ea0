"""Whether a story is about a topic, judged by its words alone."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from research.language.names import aliases
from research.language.tokens import tokens
from research.language.vocabulary import well_known, well_known_tickers
from research.notes.terms import indexed, is_unspaced, needle, words_of

# Words that add nothing to a topic: "the chip industry" is "chip".
_PADDING = frozenset(
    words_of("a an and the of in on for news stocks shares sector industry market theme prices companies")
    + "的 和 与 及 板块 行业 概念股 概念 产业链 产业 市场 价格 新闻".split()
)
# Typed in capitals these are names, which must not match the everyday word.
_ALSO_WORDS = frozenset("IT US WHO ON ALL NOW SO ARE CAN".split())
# Sources cut a summary in mid-word: "better than ev..." is not about EVs.
_CUT_WORD = re.compile(r"\b[a-z]{1,3}(?:\.\.\.|…)$")


@dataclass(frozen=True)
class Concept:
    needles: tuple[str, ...]
    exceptions: tuple[str, ...] = ()

    def is_in(self, terms: str) -> bool:
        if not any(each in terms for each in self.needles):
            return False
        for exception in self.exceptions:
            while exception in terms:
                terms = terms.replace(exception, " | ")
        return any(each in terms for each in self.needles)


class Keywords:
    """A story matches when it has every concept of the topic, in any order. "or" separates alternatives."""

    def __init__(self, topic: str) -> None:
        self.alternatives = [concepts for part in re.split(r"(?i) or |或", topic) if (concepts := _concepts(part))]

    def match(self, terms: str) -> bool:
        """`terms` comes from `terms_of`."""
        return any(all(concept.is_in(terms) for concept in concepts) for concepts in self.alternatives)


def synonyms(phrase: str) -> list[str]:
    """Other English names of a known theme: "export curb" for "export controls"."""
    own = needle(phrase).strip()
    theme = _themes().get(own)
    return [name for name, each in _themes().items() if each == theme and name != own and name.isascii()]


def terms_of(text: str) -> str:
    text = _CUT_WORD.sub("", text)
    return indexed(text) + "".join(f"| {word} " for word in _capitals(text))


def _capitals(text: str) -> list[str]:
    return [word for word in re.findall(r"[A-Za-z]+", text.replace("U.S.", "US")) if word in _ALSO_WORDS]


def _concepts(topic: str) -> list[Concept]:
    words, themes = [piece for word in words_of(topic) for piece in _pieces(word)], _themes()
    capitals = {word.casefold(): word for word in _capitals(topic)}
    found, rest = [], words
    while rest:
        size = next((size for size in (4, 3, 2) if len(rest) >= size and " ".join(rest[:size]) in themes), 1)
        phrase, rest = " ".join(rest[:size]), rest[size:]
        if phrase in capitals:
            found.append(Concept((f" {capitals[phrase]} ",)))
        elif phrase not in _PADDING:
            own = phrase if is_unspaced(phrase) else f" {phrase} "
            found.append(themes.get(phrase) or Concept((own, *_other_names(phrase, topic))))
    return found or ([Concept((needle(topic),))] if words else [])


def _other_names(word: str, topic: str) -> list[str]:
    """Of a well-known company: Alphabet for Google, and Nvidia for NVDA. A ticker must be typed in capitals."""
    is_ticker = len(word) > 2 and word.upper() in (topic[each.start : each.end] for each in tokens(topic))
    listing = well_known().get(word) or (well_known_tickers().get(word) if is_ticker else None)
    return [needle(name) for name in aliases(listing.symbol, listing.name)] if listing else []


def _pieces(word: str) -> list[str]:
    """Chinese has no spaces, so it is cut at the words that are known: 黄金价格 is 黄金 and 价格."""
    if not is_unspaced(word):
        return [word]
    pieces = list(filter(None, _known_chinese().split(word)))
    # A lone character would match almost anything: 铜箔 is one word, not 铜 and 箔.
    return [word] if any(len(piece) == 1 and piece not in _PADDING for piece in pieces) else pieces


@cache
def _known_chinese() -> re.Pattern[str]:
    known = sorted(filter(is_unspaced, [*_themes(), *_PADDING]), key=len, reverse=True)
    return re.compile(f"({'|'.join(word for word in known if len(word) > 1 or word == '的')})")


@cache
def _themes() -> dict[str, Concept]:
    """By each of their names."""
    table = tomllib.loads(Path(__file__).with_name("themes.toml").read_text(encoding="utf-8"))
    return {
        needle(name).strip(): Concept(
            tuple(map(needle, theme["names"] + theme.get("signs", []))), tuple(map(needle, theme.get("except", [])))
        )
        for theme in table.values()
        for name in theme["names"]
    }
