"""Look text up in the tables of words.toml."""

import tomllib
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

from research.books.reading.currencies import CODES

_TABLES = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
HEADINGS: dict[str, str] = _TABLES["headings"]


@lru_cache(8192)
def folded(text: str) -> str:
    """Lower case, with no accent or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join("".join(c if c.isalnum() else " " for c in letters).split())


class Words:
    def __init__(self, listed: str) -> None:
        self.whole = {folded(word) for word in listed.split(",")}
        # Hangul, kana and Chinese characters all come after U+1100, and are written without spaces.
        self._inside = [folded(word) for word in listed.split(",") if "*" in word or max(word) >= "\u1100"]
        self._needles = [*self._inside, *(f" {word} " for word in self.whole)]

    def __contains__(self, text: str) -> bool:
        return folded(text) in self.whole

    def occur_in(self, *texts: str) -> bool:
        if not any(texts):
            return False
        padded = f" {' | '.join(map(folded, texts))} "
        return any(needle in padded for needle in self._needles)

    def begin(self, text: str) -> bool:
        return any(f"{folded(text)} ".startswith(f"{word} ") for word in self.whole)

    def make_up(self, text: str) -> bool:
        """One of them, with nothing but words such as `account` or a currency around it."""
        own = set(folded(text).split())
        rest = own - self.whole - CELLS["filler"].whole
        return bool(own & self.whole) and all(word.upper() in CODES for word in rest)


PARTS, CELLS, HOMES = (
    {name: Words(listed) for name, listed in _TABLES[table].items()} for table in ("parts", "cells", "homes")
)


class TradeKind(Enum):
    SELL_SHORT = auto()
    BUY = auto()
    SELL = auto()
    WITHDRAWAL = auto()
    DEPOSIT = auto()
    INCOME = auto()  # Or a charge: money moves, and no share does.


TRADES = (TradeKind.BUY, TradeKind.SELL, TradeKind.SELL_SHORT)
_ALONE = {"b": TradeKind.BUY, "s": TradeKind.SELL, "short": TradeKind.SELL_SHORT}


@lru_cache(4096)
def action_of(text: str) -> TradeKind | None:
    """What changes a share count in any other way is None, and is never guessed."""
    if CELLS["no_trade"].occur_in(text):
        return None
    said = " ".join(word for word in folded(text).split() if word not in CELLS["order_kind"])
    named = next((action for action in TradeKind if CELLS[action.name.lower()].begin(said)), _ALONE.get(said))
    return named or (TradeKind.INCOME if CELLS["income"].occur_in(said) else None)
