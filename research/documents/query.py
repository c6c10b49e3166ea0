"""Read a question or a few typed words as things to look for, in the words that documents use."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from research.language.tokens import STOP_WORDS, stem, stems, words
from research.language.vocabulary import respelt, word_list

_NEAR, _OTHER_WORDING = 0.4, 0.8
_LONGEST_PHRASE, _MOST_WANTED = 4, 30


@dataclass(frozen=True)
class Wanted:
    """One thing to look for. Each wording is terms with spaces between, and counts by its weight."""

    wordings: dict[str, float]
    weight: float = 1.0
    is_pair: bool = False  # Two of the query's words, side by side.


@dataclass
class SearchQuery:
    wanted: list[Wanted] = field(default_factory=list)
    statements: dict[str, float] = field(default_factory=dict)  # How surely each is meant, up to 1.
    section: str = ""
    compares: bool = False  # It asks which is the largest or the smallest, which a table shows best.
    exact: list[str] = field(default_factory=list)  # What stood in quotation marks.
    topic: list[str] = field(default_factory=list)  # As typed.

    @property
    def terms(self) -> set[str]:
        return {term for each in self.wanted for wording in each.wordings for term in wording.split()}

    def weight_in(self, terms: str) -> float:
        """How much of what is wanted a text's stems have."""
        return sum(
            each.weight * max(weight * (f" {wording} " in f" {terms} ") for wording, weight in each.wordings.items())
            for each in self.wanted
        )


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "finance_words.toml").read_text(encoding="utf-8"))


@cache
def _frame() -> frozenset[str]:
    return frozenset(_glossary()["frame"].split())


@cache
def _entries() -> dict[str, dict[str, Any]]:
    """By each wording that asks for one."""
    entries = _glossary()["term"]
    return {_wording(text): each for each in entries for text in (*each.get("same", ()), *each.get("asked", ()))}


def _wording(text: str) -> str:
    return " ".join(stems(text))


def read_query(text: str, known: Iterable[str] = ()) -> SearchQuery:
    """`known` holds what is true of everything searched, such as the company's name, and so tells nothing apart."""
    query = SearchQuery(
        exact=list(filter(None, map(_wording, text.replace("“", '"').replace("”", '"').split('"')[1:-1:2])))
    )
    typed = [word for word in words(text) if word not in STOP_WORDS][:200]
    terms, skipped = [stem(word) for word in typed], set(stems(" ".join(known)))
    lines: list[str] = []
    place, last = 0, ""
    while place < len(typed):
        length, entry = _entry_at([stem(respelt(word)) for word in typed[place : place + _LONGEST_PHRASE]])
        wording, word = " ".join(terms[place : place + length]), typed[place]
        if word == "item" and (number := "".join(typed[place + 1 : place + 2]))[:1].isdigit():
            query.section, length, wording = f"item {number}{' ' if '.' in number else '.'}", 2, ""
        elif entry:
            _add_entry(query, entry, wording, lines)
        elif word in _glossary()["comparing"]:
            query.compares, wording = True, ""
        elif word in _frame() or wording in skipped:
            wording = ""
        elif year := _year_in(word):
            _add(query, Wanted({year: 1}, 0.3))
            wording = ""
        else:
            _add(query, Wanted({wording: 1, stem(respelt(word)): 1}, 0.3 if len(word) < 3 else 1))
        if wording and not (entry and ("names_statement" in entry or "section" in entry)):
            query.topic += typed[place : place + length]
            if last:
                _add(query, Wanted({f"{last} {wording}": 1}, 0.5, is_pair=True))
        place, last = place + length, wording
    # A line of a statement is the more surely meant, the less else is asked.
    subjects = sum(each.weight for each in query.wanted if not each.is_pair)
    for statement in lines:
        query.statements[statement] = max(query.statements.get(statement, 0), min(0.7, 1.2 * len(lines) / subjects))
    return query


def plain_query(text: str) -> SearchQuery:
    """Every word as it stands, for when reading a query leaves nothing to look for."""
    return SearchQuery([Wanted({term: 1}) for term in list(dict.fromkeys(stems(text)))[:_MOST_WANTED]])


def topic_words(question: str) -> list[str]:
    """What a question asks about, less its grammar, its dates and the words that only say where to look."""
    typed = [word for word in dict.fromkeys(words(question)) if len(word) > 1 and not any(map(str.isdigit, word[:3]))]
    skipped = STOP_WORDS | word_list("grammar") | _frame() | {"earnings"}
    return [word for word in typed if word not in skipped and respelt(word) not in skipped]


def glossary_wordings(typed: list[str]) -> tuple[int, dict[str, float]]:
    """How many of these words make a term of the glossary, and its other wordings with their weights."""
    length, entry = _entry_at([stem(word) for word in typed[:_LONGEST_PHRASE]])
    return length, _wordings_of(entry or {})


def _wordings_of(entry: dict[str, Any]) -> dict[str, float]:
    near = dict.fromkeys(map(_wording, entry.get("near", ())), _NEAR)
    return near | dict.fromkeys(map(_wording, entry.get("same", ())), _OTHER_WORDING)


def _entry_at(terms: list[str]) -> tuple[int, dict[str, Any] | None]:
    """The longest entry that these terms begin with, and how many it takes."""
    for length in range(len(terms), 0, -1):
        if entry := _entries().get(" ".join(terms[:length])):
            return length, entry
    return 1, None


def _add_entry(query: SearchQuery, entry: dict[str, Any], typed: str, lines: list[str]) -> None:
    query.section = query.section or entry.get("section", "")
    for statement in entry.get("statements", ()):
        if entry.get("names_statement") or entry.get("derived"):
            sureness = 1.0 if entry.get("names_statement") else 0.6 if "same" in entry else 0.9
            query.statements[statement] = max(query.statements.get(statement, 0), sureness)
        else:
            lines.append(statement)
    if wordings := _wordings_of(entry):
        _add(query, Wanted(wordings | {typed: 1}))


def _add(query: SearchQuery, wanted: Wanted) -> None:
    if len(query.wanted) < _MOST_WANTED and all(
        each.wordings.keys() != wanted.wordings.keys() for each in query.wanted
    ):
        query.wanted.append(wanted)


def _year_in(word: str) -> str:
    """Of `2022`, `FY22` or `FY2023Q1`."""
    digits = word.removeprefix("fy").partition("q")[0]
    if word.startswith("fy") and len(digits) == 2:
        digits = f"20{digits}"
    return digits if len(digits) == 4 and digits.isdigit() and digits.startswith(("19", "20")) else ""
