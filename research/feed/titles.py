"""What a title alone says: whether it reports an event, of what kind, and in which words."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

from research.feed.models import Genre, StoryKind
from research.feed.wording import Phrase, filler, kinds, phrases_in
from research.language.names import NameMention, Names
from research.language.tokens import STOP_WORDS, stem, tokens

COMPANY = "$"  # A term that starts with this is a company's symbol.
IDEA = "+"  # And with this, an idea of wording.toml.
# What a site adds to a title: a flag, its name, a byline, a list of tickers, or a time.
_TRAILER = re.compile(
    r"^(?:(?i:exclusive|breaking)|UPDATE \d) ?[-:] ?"
    r"| - [^-]{0,80}\([A-Z]+:[A-Z.]+\).*$| By (?:Reuters|\w+\.com)$|(?: \((?:[A-Z]+:)?[A-Z.]{1,6}\))$"
    r"| [|•·] [^|•·]{1,40}$|(?:, [\w ]+ News)?, ET ?\w+(?: \w+)?$| -\w+ \d\d, \d{4} at .*$"
)
_OPENS_A_COLUMN = frozenset(
    "is are can could should will would does do did has what how which who where analysis column commentary".split()
)
_HELPERS = frozenset("is are was were just has hits".split())
_MANY_COMPANIES, _LONGEST_LIST = 4, 15
_SLIGHT = (StoryKind.OTHER, StoryKind.PRODUCT, StoryKind.BUSINESS)


@dataclass(frozen=True)
class Title:
    genre: Genre
    kind: StoryKind
    terms: tuple[str, ...]  # The companies first, in order.
    direction: int = 0  # Which way it says that the shares went.
    is_denial: bool = False


def bare_title(title: str) -> str:
    return _TRAILER.sub("", title) or title


def read_title(title: str, names: Names, tags: Collection[str] = ()) -> Title:
    title = bare_title(title)
    mentions = names.find(title, tags)
    companies = list(dict.fromkeys(each.symbol for each in mentions))
    words = _words(title, mentions)
    found = phrases_in(words)
    ideas = [each for each in found if each.section in kinds()]
    kind, direction = _kind(ideas), _direction(found, words)
    said = {place for each in ideas for place in range(each.start, each.end)}
    terms = [
        *(COMPANY + symbol for symbol in companies),
        *(IDEA + each.name.removeprefix("~") for each in ideas),
        *(stem(each.text.casefold()) for each in mentions if each.is_brand),
        *(stem(word) for place, word in enumerate(words) if place not in said and _is_telling(word)),
    ]
    genres = {each.name for each in found if each.section == "genres"}
    if "routine" in genres and kind == StoryKind.CAPITAL and all(each.name != "change" for each in found):
        genres.add(Genre.NOTICE)
    return Title(
        genre=_genre(title, words, kind, genres, len(companies)),
        kind=StoryKind.PRICE if direction and kind == StoryKind.OTHER else kind,
        terms=tuple(dict.fromkeys(terms)),
        direction=direction,
        is_denial=any(each.name == "denial" for each in found),
    )


@lru_cache(maxsize=5000)
def is_denial(title: str) -> bool:
    """A denial or a correction."""
    return any(each.name == "denial" for each in phrases_in(_words(title, [])))


def ideas_in(text: str, *, firm_only: bool = True) -> set[str]:
    """As terms. A firm one is enough to give a title its kind."""
    found = [each.name for each in phrases_in(_words(text, [])) if each.section in kinds()]
    return {IDEA + name.removeprefix("~") for name in found if name[0] != "~" or not firm_only}


@lru_cache(maxsize=2000)
def genre_of(title: str) -> Genre:
    return read_title(title, _well_known()).genre


def is_news(title: str) -> bool:
    return genre_of(title) == Genre.NEWS


def _words(title: str, mentions: list[NameMention]) -> list[str]:
    """With each company's name as one `@`, so that no word of a name is read as anything else."""
    for mention in reversed(mentions):
        after = title[mention.end :].removeprefix("'s").removeprefix("’s")
        title = f"{title[: mention.start]}@{after}"
    return [token.word for token in tokens(title)]


def _is_telling(word: str) -> bool:
    is_word = word[0].isalnum() and len(word) > 1 and word not in STOP_WORDS
    return is_word and stem(word) not in filler() and not (len(word) == 4 and word.startswith("20"))


def _genre(title: str, words: list[str], kind: StoryKind, genres: set[str], companies: int) -> Genre:
    for genre in (Genre.ADVERT, Genre.NOTICE, Genre.LIST, Genre.PREVIEW, Genre.OPINION):
        if genre in genres:
            return genre
    if kind == StoryKind.LEGAL and ":" in words[3:6] and title.partition(":")[0].isupper():
        return Genre.ADVERT  # As law firms shout: "ACME LEGAL UPDATE: …".
    if words[:1] and words[0].isdecimal() and int(words[0][:3]) <= _LONGEST_LIST and words[1:2] != ["%"]:
        return Genre.LIST
    if kind in _SLIGHT and "leaning" in genres:
        return Genre.OPINION
    if (kind in _SLIGHT and companies >= _MANY_COMPANIES) or (";" in words and (kind in _SLIGHT or companies > 1)):
        return Genre.LIST
    # A column is headed "Acme: Priced For Perfection", or asks a question.
    is_column = words[:2] == ["@", ":"] or words[:3] in (["@", each, ":"] for each in ("stock", "q1", "q2", "q3", "q4"))
    is_question = "?" in words or (bool(words) and words[0] in _OPENS_A_COLUMN)
    return Genre.OPINION if is_question or (is_column and " : " not in title) else Genre.NEWS


def _kind(ideas: list[Phrase]) -> StoryKind:
    votes = Counter(kind for kind, idea in {(each.section, each.name) for each in ideas} if idea[0] != "~")
    if votes[StoryKind.RATING]:  # An analyst's note may give any event as its reason.
        return StoryKind.RATING
    if not votes:
        return StoryKind.BUSINESS if any(each.name == "~pact" for each in ideas) else StoryKind.OTHER
    return StoryKind(max(kinds(), key=lambda kind: votes[kind]))


def _direction(found: list[Phrase], words: list[str]) -> int:
    """Of the first verb of movement that follows a name or a word for shares. Sales that jump are no move."""
    subjects = {each.end for each in found if each.name == "shares"}
    subjects |= {place + 1 for place, word in enumerate(words) if word == "@"}
    subjects |= {place + 1 for place in subjects if words[place : place + 1] and words[place] in _HELPERS}
    for each in found:
        if each.name in ("rise", "fall") and not subjects.isdisjoint(range(each.start, each.end)):
            return 1 if each.name == "rise" else -1
    return 0


@cache
def _well_known() -> Names:
    return Names()
