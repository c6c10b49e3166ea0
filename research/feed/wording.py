"""Find the phrases of wording.toml in a title's words."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from research.language.tokens import STOP_WORDS, stem

# Stemming would make these one with a common word: a fine day, an upgrade to a phone.
_UNSTEMMED = frozenset(
    """fined upgraded ruling grounded approached corrected corrects invests guides fires bookings holdings stocks deals
    releases earnings results quarterly weekly damages awarded convertible suite sponsored disruption
    disruptions""".split()
)


class Phrase(NamedTuple):
    section: str  # A kind of story, `genres` or `signs`.
    name: str
    start: int
    end: int


def phrases_in(words: list[str]) -> list[Phrase]:
    keys, found = [_key(word) for word in words], []
    for start, key in enumerate(keys):
        for rest, section, name in _phrases().get(key, ()):
            end = start + 1 + len(rest)
            if rest and (end > len(keys) or rest[-1] != keys[end - 1]):
                continue
            if all(wanted in (keys[place], "*") for place, wanted in enumerate(rest, start + 1)):
                found.append(Phrase(section, name, start, end))
    return found


@cache
def kinds() -> tuple[str, ...]:
    """Where a title has as many ideas of one kind as of another, the earlier kind is taken."""
    return tuple(_table()["kinds"])


@lru_cache(maxsize=1000)
def wordings_of(name: str) -> tuple[str, ...]:
    """The phrases of an idea, or of all the firm ideas of a kind of event, as stems."""
    ideas = {idea: listed for kind in _table()["kinds"].values() for idea, listed in kind.items()}
    of_the_kind = (listed for idea, listed in _table()["kinds"].get(name, {}).items() if idea[0] != "~")
    phrases = (each.split() for each in (ideas.get(name) or ",".join(of_the_kind)).split(",") if each)
    return tuple(" ".join(stem(word) for word in each if word != "@") for each in phrases if "#" not in each)


@cache
def filler() -> frozenset[str]:
    return frozenset(map(stem, _table()["filler"]["words"].split()))


@lru_cache(maxsize=50_000)
def _key(word: str) -> str:
    if word[0].isdigit() and not word[-1].isalpha():
        return "#"
    return word if word in _UNSTEMMED or word in STOP_WORDS else stem(word)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


@cache
def _phrases() -> dict[str, list[tuple[list[str], str, str]]]:
    """By the first word: the other words, the section and the name."""
    phrases: dict[str, list[tuple[list[str], str, str]]] = {}
    for section, entries in (_table()["kinds"] | {name: _table()[name] for name in ("genres", "signs")}).items():
        for name, listed in entries.items():
            for phrase in listed.split(","):
                first, *rest = map(_key, phrase.split())
                phrases.setdefault(first, []).append((rest, section, name))
    return phrases
