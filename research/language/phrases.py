"""Find known phrases among a text's words, longest first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, product
from typing import Generic, NamedTuple, TypeVar

from research.language.tokens import Token, tokens

Meaning = TypeVar("Meaning")


class Match(NamedTuple, Generic[Meaning]):
    length: int
    meanings: list[Meaning]  # One phrase may mean several things, as "cash" does.
    keys: tuple[str, ...]  # What each word was matched as.


class _Node(Generic[Meaning]):
    """The phrases that start with these keys. What follows is sorted out only if a text gets this far."""

    def __init__(self, keys: tuple[str, ...], phrases: list[tuple[tuple[str, ...], Meaning]]) -> None:
        self.keys, self._phrases = keys, phrases

    @cached_property
    def meanings(self) -> list[Meaning]:
        ending = [meaning for keys, meaning in self._phrases if keys == self.keys]
        return [meaning for place, meaning in enumerate(ending) if meaning not in ending[:place]]

    @cached_property
    def after(self) -> "dict[str, _Node[Meaning]]":
        depth, going_on = len(self.keys), defaultdict(list)
        for phrase in self._phrases:
            if len(phrase[0]) > depth:
                going_on[phrase[0][depth]].append(phrase)
        return {key: _Node((*self.keys, key), phrases) for key, phrases in going_on.items()}


@lru_cache(maxsize=1000)
def _spelt_out(phrases: str) -> list[tuple[str, ...]]:
    spelt = []
    for phrase in filter(str.strip, phrases.split(", ")):
        choices = [[*part.rstrip("?").split("|"), *[""] * part.endswith("?")] for part in phrase.split()]
        spelt += [tuple(filter(None, keys)) for keys in product(*choices)]
    return spelt


class Phrases(Generic[Meaning]):
    """Each entry is phrases parted by commas. In a phrase, `a|b` is either word and `a?` may be left out."""

    def __init__(self, table: Iterable[tuple[str, Meaning]]) -> None:
        self._root = _Node((), [(keys, meaning) for phrases, meaning in table for keys in _spelt_out(phrases)])

    def at(self, forms: Sequence[Sequence[str]], index: int) -> Match[Meaning] | None:
        """The longest phrase that starts here. `forms` holds, for each word, the keys that it may be matched as."""
        nodes, best = [self._root], None
        for length in range(1, len(forms) - index + 1):
            nodes = [node.after[key] for node in nodes for key in forms[index + length - 1] if key in node.after]
            if not nodes:
                break
            if ended := next((node for node in nodes if node.meanings), None):
                best = Match(length, ended.meanings, ended.keys)
        return best


def pieces(text: str) -> list[Token]:
    """Tokens, with digits parted from letters, so that `Q2`, `FY24` and `26bn` read as `Q 2`, `FY 24` and `26 bn`."""
    found = []
    for token in tokens(text):
        if not token.is_word or token.word.isalpha() or not any(map(str.isalpha, token.word)):
            found.append(token)
            continue
        runs = ["".join(run) for _, run in groupby(token.word, str.isdigit)]
        start = token.start
        for number, run in enumerate(runs, 1):
            end = token.end if number == len(runs) else start + len(run)
            found.append(Token(run, start, end, True))
            start = end
    return found


def forms_of(word: str) -> list[str]:
    """A phrase in the singular also matches its plural."""
    return [word, word[:-1]] if len(word) > 3 and word.endswith("s") else [word]
