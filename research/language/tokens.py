"""The one tokenizer, stemmer and sentence splitter."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import snowballstemmer

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any are as at be because been before being below between
    both but by can could did do does doing during each few for from further had has have having he her here him his
    how i if in into is it its just may me might more most much must my no nor not now of off on once only onto or
    other our out over own per same she should so some such than that the their them then there these they this those
    through to too under until upon us very via was we were what when where whether which while who whom whose why
    will with within would yet you your""".split()
)
_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W_{_HAN}]"
# A number keeps its separators, and a word its ampersand or apostrophe: 1,208.88, R&D, didn't. A hyphen parts words.
_WORD = rf"\d+(?:,\d{{2,3}})*,\d{{3}}(?!\d)(?:\.\d+)?|\d*\.\d+|{_LETTER}+(?:[&'’]{_LETTER}+)*|[{_HAN}]+"
_WORDS = re.compile(_WORD)
_TOKENS = re.compile(rf"(?P<word>{_WORD})|(?<={_LETTER})[-‑/](?={_LETTER})|(?P<mark>\S)")
_SENTENCE_END = re.compile(r"""(\w*)[.!?]+["”’')\]]*(?=\s+["“‘'(\[]?(?:[A-Z\d$€£]|[a-z]+[A-Z]))|[。！？\n]+""")
_ABBREVIATIONS = frozenset(
    "inc corp co ltd mr mrs ms dr jr st vs no approx est jan feb mar apr jun jul aug sep sept oct nov dec".split()
)


class Token(NamedTuple):
    word: str  # In lower case, with no possessive ending. A mark of punctuation is a token too.
    start: int
    end: int
    is_word: bool


def tokens(text: str) -> list[Token]:
    """A title is read several times on its way into a story, so short texts are remembered."""
    return list((_remembered_tokens if len(text) <= _SHORT else _tokens)(text))


def _tokens(text: str) -> tuple[Token, ...]:
    matches = _TOKENS.finditer(text)
    return tuple(Token(_folded(each[0]), *each.span(), each.lastgroup == "word") for each in matches if each.lastgroup)


_SHORT, _remembered_tokens = 300, lru_cache(maxsize=2000)(_tokens)


def words(text: str) -> list[str]:
    """In lower case. Chinese has no spaces, so each pair of its characters stands for a word."""
    found = list(map(_folded, _WORDS.findall(text)))
    if text.isascii():
        return found
    return [part for word in found for part in (map("".join, pairwise(word)) if _is_chinese(word) else [word])]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer keeps state as it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def stems(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A line break ends one; an initial or an abbreviation does not."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text) if not _is_abbreviation(found)]
    spans = []
    for start, end in pairwise([0, *ends, len(text)]):
        if (part := text[start:end]).strip():
            spans.append((end - len(part.lstrip()), start + len(part.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return word.casefold().replace("’", "'").removesuffix("'s")


def _is_chinese(word: str) -> bool:
    return len(word) > 1 and _HAN[0] <= word[0] <= _HAN[-1]


def _is_abbreviation(end: re.Match[str]) -> bool:
    word = end[1] or ""
    # "U.S." and "J. Smith" go on. "P/E.", "8-K." and "S&P." end in a single letter too, and do not.
    is_initial = len(word) == 1 and word.isalpha() and end.string[end.start() - 1 : end.start()] in ("", " ", ".", "(")
    return end[0] == f"{word}." and (is_initial or word.casefold() in _ABBREVIATIONS)
