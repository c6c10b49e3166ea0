"""Which words are ordinary, and which names are known with no directory. The lists are in `lists/`."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from research.language.spellings import name_key
from research.language.tokens import stem
from research.sources.records import Listing

_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "er", "r", "ers", "est", "st", "al", "ness", "ment", "ments", "able")
_WORDLIKE = re.compile(
    r".{3,}(?:[ts]ions?|ments?|ness|it(?:y|ies)|[ae]nces?|[ai]ble|ous|ful|less|ships?|ical|ally|ized|ised|ated|ating"
    r"|[ts]ive|ology|isms?)|.{5,}(?:ing|ed)"
)
_ASKING = """what whats where which about latest recent yesterday today quarter session sessions compare
    summarize summary should smallest largest biggest highest""".split()


def _lines(name: str) -> list[str]:
    text = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(" ".join(_lines(name)).split())


class KnownCompany(NamedTuple):
    listing: Listing
    names: tuple[str, ...]
    brands: tuple[str, ...]


@cache
def known_companies() -> dict[str, KnownCompany]:
    """By symbol."""
    return {
        symbol: KnownCompany(
            Listing(symbol, names[0]),
            tuple(name for name in names if name[0] != "+"),
            tuple(name[1:] for name in names if name[0] == "+"),
        )
        for symbol, *names in (line.split("|") for line in _lines("well_known"))
    }


@cache
def well_known() -> dict[str, Listing]:
    """By the key of each name."""
    return {name_key(name): each.listing for each in known_companies().values() for name in each.names}


@cache
def well_known_tickers() -> dict[str, Listing]:
    """By the ticker as it is typed: in lower case, and for India with no suffix."""
    return {name_key(each.symbol.removesuffix(".NS")): each for each in well_known().values()}


def is_reserved(word: str) -> bool:
    """Grammar, time, places and the vocabulary of finance."""
    return any(word in word_list(name) for name in ("grammar", "finance", "places", "products"))


@lru_cache(maxsize=20_000)
def is_ordinary(word: str) -> bool:
    if "-" in word or "/" in word:
        return all(len(part) < 3 or part[0].isdigit() or is_ordinary(part) for part in re.split(r"[-/]", word))
    return _is_listed(word) or bool(_WORDLIKE.fullmatch(word))


def _is_listed(word: str) -> bool:
    forms = {word, re.sub(r"i(es|ed|er|est)$", "y", word), re.sub(r"^(un|non|re|pre|over|under)(?=.{5})", "", word)}
    for form in list(forms):
        for root in (form.removesuffix(ending) for ending in _ENDINGS if form.endswith(ending)):
            if len(root) > 2:
                forms |= {root, re.sub(r"(.)\1$", r"\1", root), f"{root}e" if form.endswith("ing") else root}
    return any(is_reserved(form) or form in word_list("common") for form in forms)


def word_with_stem(root: str) -> str:
    """The shortest ordinary word that has it: `acquire` for `acquir`. An unknown stem comes back as it is."""
    return _by_stem().get(root, root)


@cache
def _by_stem() -> dict[str, str]:
    return {stem(word): word for word in sorted(word_list("common") | word_list("finance"), key=lambda w: (-len(w), w))}


def nearest(key: str, choices: list[str]) -> str | None:
    """The choice that is a slip of the fingers away: one, or two in a long word. The first letter must agree."""
    if len(key) < 4:
        return None
    most = 2 if len(key) > 7 else 1
    near = process.extract(key, choices, scorer=OSA.distance, score_cutoff=most, limit=8)
    # Four letters are too few to change one: `tsla` may lack a letter, but `ford` is not `form`.
    fits = (
        each
        for each, _, _ in near
        if each[0] == key[0] and (len(key) > 4 or len(each) > 4 or sorted(each) == sorted(key))
    )
    return next(fits, None)


@lru_cache(maxsize=20_000)
def respelt(word: str) -> str:
    """`revenu` gives `revenue`. Any other word comes back as it is."""
    if not word.isalpha() or word in well_known() or word in well_known_tickers() or _is_listed(word):
        return word
    mended = nearest(word, _spellings()) or word
    # `guidence` is shaped like a word. So are many that no list has, and those are more than one slip from any.
    return word if is_ordinary(word) and OSA.distance(word, mended) > 1 else mended


@cache
def _spellings() -> list[str]:
    return sorted(word for word in (*word_list("finance"), *_ASKING) if len(word) > 3)


@lru_cache(maxsize=20_000)
def misspelt_name(key: str) -> Listing | None:
    names = [name for name in well_known() if len(name) > 4]
    return well_known().get(nearest(key, names) or "")
