"""What a question wants, beyond its subjects, metrics and periods. The words are in `asks.toml`."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Protocol, TypeVar

from research.language.phrases import Phrases, forms_of, pieces
from research.language.tokens import Token, stem
from researchers.consult.agents import Agent

Meaning = TypeVar("Meaning")
Span = tuple[int, int]
_LONGEST = 8  # No phrase has this many words.


class Ask(StrEnum):
    CALL = auto()
    FILING = auto()
    NEWS = auto()
    PROFILE = auto()
    PRICE = auto()
    FINANCIALS = auto()
    VALUATION = auto()
    RATINGS = auto()
    FIRM = auto()
    SAID = auto()
    BOSS = auto()
    RESULTS = auto()
    GUIDANCE = auto()
    SURPRISE = auto()
    WHEN = auto()
    REACTION = auto()
    WHY = auto()
    HAPPENED = auto()
    PERFORMANCE = auto()
    BOUGHT = auto()
    HISTORY = auto()
    AVERAGE = auto()
    COMPARE = auto()
    MOST = auto()
    LEAST = auto()
    RANK = auto()
    TOGETHER = auto()
    EXCEPT = auto()
    SHARE_OF = auto()
    LESS = auto()
    CORRELATION = auto()
    IN_MONEY = auto()
    IN_PERCENT = auto()
    DIVIDENDS = auto()
    BREAKEVEN = auto()
    NEEDED = auto()
    SPLIT = auto()
    TRADE = auto()
    FELL = auto()
    WHICH = auto()
    COUNT = auto()
    SHARES = auto()
    DISTANCE = auto()
    FIRST = auto()
    OURS = auto()
    HOLDINGS = auto()
    RISK = auto()
    SECTORS = auto()
    SUPPOSE = auto()
    CONTINUES = auto()
    IT = auto()
    VAGUE = auto()
    ADVICE = auto()
    FORECAST = auto()
    EVERYDAY = auto()
    FILLER = auto()


SOURCES = {
    Ask.CALL: Agent.CALL,
    Ask.GUIDANCE: Agent.CALL,
    Ask.FILING: Agent.FILINGS,
    Ask.NEWS: Agent.NEWS,
    Ask.PROFILE: Agent.FACTS,
    Ask.PRICE: Agent.MARKET,
    Ask.FINANCIALS: Agent.STATEMENTS,
    Ask.VALUATION: Agent.VALUATION,
    Ask.RATINGS: Agent.VALUATION,
    Ask.FIRM: Agent.VALUATION,
}


class Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlaps(one: Placed, others: Iterable[Placed]) -> bool:
    return any(one.start < other.end and other.start < one.end for other in others)


def covers(others: Iterable[Placed], one: Placed) -> bool:
    return any(other.start <= one.start and one.end <= other.end for other in others)


@dataclass(frozen=True)
class AskWords:
    ask: Ask
    start: int
    end: int


class Wording:
    """A question's words, ready to be matched against tables of phrases. Each subject counts as one word."""

    def __init__(self, text: str, subjects: Sequence[Span] = ()) -> None:
        outside = [each for each in pieces(text) if not any(start <= each.start < end for start, end in subjects)]
        named = [Token("<co>", start, end, True) for start, end in subjects]
        self.tokens = sorted((each for each in (*outside, *named) if each.word not in "?!.'’"), key=lambda t: t.start)
        self.tokens.append(Token("<end>", len(text), len(text), False))
        self.forms = [[*_spellings(each.word), f"{stem(each.word)}*", "<any>"] for each in self.tokens]

    def find(self, phrases: Phrases[Meaning]) -> Iterator[tuple[Meaning, int, int]]:
        """Each meaning with its place in the text."""
        for index, token in enumerate(self.tokens):
            matches = (phrases.at(self.forms[index : index + size], 0) for size in range(1, _LONGEST))
            for length, meanings in {match.length: match.meanings for match in matches if match}.items():
                yield from ((each, token.start, self.tokens[index + length - 1].end) for each in meanings)

    def says(self, *words: str) -> bool:
        wanted = set(map(key_of, words))
        return any(not wanted.isdisjoint(forms) for forms in self.forms)

    def meanings(self, phrases: Phrases[Meaning]) -> list[Meaning]:
        return list(dict.fromkeys(meaning for meaning, _, _ in self.find(phrases)))


def _spellings(word: str) -> list[str]:
    return [word] if word == "news" else forms_of(word)


def key_of(word: str) -> str:
    bare = word.rstrip("?,")
    return f"{stem(bare[:-1])}*{word[len(bare) :]}" if bare.endswith("*") else word


def phrases_of(table: dict[Meaning, str]) -> Phrases[Meaning]:
    return Phrases(
        (" ".join("|".join(map(key_of, choice.split("|"))) for choice in text.split()), meaning)
        for meaning, text in table.items()
    )


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def ask_phrases() -> Phrases[Ask]:
    return phrases_of({Ask(name): text for name, text in _tables()["asks"].items()})


@cache
def metric_phrases() -> Phrases[tuple[str, ...]]:
    return phrases_of({tuple(keys.split()): text for keys, text in _tables()["metrics"].items()})


@cache
def hint_phrases() -> Phrases[Agent]:
    return phrases_of({Agent(name): text for name, text in _tables()["hints"].items()})
