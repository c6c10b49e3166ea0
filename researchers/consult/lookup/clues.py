"""A question as things to look for, each with the other ways in which a writer might say it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from research.companies.names import known_names
from research.documents.query import glossary_wordings, topic_words
from research.feed.models import StoryKind
from research.feed.wording import Phrase, kinds, phrases_in, wordings_of
from research.language.names import NameMention, aliases
from research.language.reading import Tag
from research.language.tokens import STOP_WORDS, Token, stem, tokens, words
from research.language.vocabulary import is_ordinary, word_list, word_with_stem
from research.market.models import Instrument
from research.reports.support.senses import FALL, RISE, in_one_word, is_event, of_one_sense, sense_of
from researchers.consult.asks import Ask, Placed, overlaps
from researchers.consult.question import Question

MOST_CLUES, _MOST_SEARCHED = 12, 10
_NAME, _UNUSUAL, _LIGHT, _ASIDE = 1.8, 1.2, 0.3, 0.5  # Weights, against 1 for any other word.
_OF_THE_ANSWER, _AKIN = 0.6, 0.35
_SCALES = ("", "m", "b", "bn")  # `640m` is also written `640 million`.
_SAME_SENSE, _SAME_IDEA, _SAME_KIND, _SAME_WAY = 0.9, 0.8, 0.6, 0.4
# To a story, revenue, profit and bookings are one idea. To whoever asks for one of them, they are not.
_LOOSE_IDEAS = frozenset({"results", "sales", "beat", "insolvency", "regulator"})
# They say how to answer.
_ASKING = """buzz word scoop chatter catch fill related significant interesting fresh missed earlier exposure exposed
    affect hurt mean matter called size number news headline story reportedly supposedly rumor rumour hear heard saw
    latest stand range kind sort dollar percent stock share market reason reasoning cause behind deep remind outcome"""
# What the press prints for an everyday verb.
_IN_PRINT = {
    **dict.fromkeys(("pay", "paid"), "buy acquire acquisition purchase deal settle settlement fine"),
    **dict.fromkeys(("put", "spend", "spent"), "invest investment spend commit subsidy"),
    **dict.fromkeys(("replac", "succeed"), "replace succeed successor appoint taps join"),
    "offer": "bid takeover acquire propose",
    "add": "appoint names elect join",
}
# Any report might say these in other words, or leave them out.
_WEAK = """put pay paid take took make made give gave come came use set bring brought hit turn plan try run do go gone
    name pick become became announce add offer decide start end show want get keep find found talk bn
    big large fast total firm broker bank business product service unit city country person people guy major senior
    exec executive price cost worth money value land work post move change case issue problem trouble lot part round
    whole full ratio project incoming overseas"""


@dataclass(frozen=True)
class Clue:
    typed: str
    wordings: dict[str, float]  # Each is stems with spaces between.
    weight: float = 1.0
    is_name: bool = False  # A line that lacks it is about something else.
    symbol: str = ""  # Of a company that the question is about.
    is_deed: bool = False  # A line that lacks it does not show that the thing happened at all.
    is_aside: bool = False  # It is kept from the question before.
    searched: tuple[str, ...] = ()  # What to ask a news search for: any one of these.

    def strength_in(self, text: str) -> float:
        """From 0 to 1. The text is as `stemmed` gives it."""
        return max((weight for wording, weight in self.wordings.items() if f" {wording} " in text), default=0)


def stemmed(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "


def clues_in(question: Question, instruments: list[Instrument]) -> list[Clue]:
    """The companies first. What a follow-up keeps of the question before counts for less."""
    mentions = [each for each in known_names().find(question.text, typed=True) if _is_a_company(each, question)]
    brands = [each for each in mentions if each.is_brand]
    named = [each for each in mentions if not each.is_brand]
    companies = [_company(each.symbol, each.name, brands) for each in instruments]
    known = {word for each in companies for word in each.wordings}
    others = [
        replace(_company(each.symbol, each.listing.name, []), typed=each.text, symbol="")
        for each in named
        if each.listing and stemmed(each.text).strip() not in known
    ]
    idioms = [each for each in question.where(Ask.FILLER, Ask.HAPPENED) if " " in question.text[each.start : each.end]]
    gone: list[Placed] = [*named, *question.tagged(Tag.PERIOD), *question.where(Ask.CALL, Ask.SAID), *idioms]
    gone += [each for each in question.named if each.subject and each.subject.is_book]
    rest = [each for each in tokens(question.text) if each.is_word and not overlaps(each, gone)]
    found: dict[frozenset[str], Clue] = {}
    for clue in (*companies, *others, *_of_words(question, rest)):
        found.setdefault(frozenset(clue.wordings), clue)
    return list(found.values())[:MOST_CLUES]


def _is_a_company(mention: NameMention, question: Question) -> bool:
    is_listed = bool(mention.listing) and not mention.symbol.startswith("^")
    return is_listed and (mention.sure or overlaps(mention, question.listings))


def _company(symbol: str, name: str, brands: list[NameMention]) -> Clue:
    names = aliases(symbol, name)
    wordings = {stemmed(each).strip(): 1.0 for each in (*names, symbol.partition(".")[0])}
    own = [each.text for each in brands if each.symbol == symbol]
    return Clue(name, wordings, _NAME, is_name=True, symbol=symbol, searched=tuple(own or names[:4]))


def _of_words(question: Question, typed: list[Token]) -> Iterator[Clue]:
    said, place = [each.word for each in typed], 0
    described = _describing_the_answer(typed)
    loose = _LOOSE_IDEAS | ({"purchase"} if question.has(Ask.BOSS) else set())  # A new chief "takes over" too.
    ideas = [each for each in phrases_in(said) if each.name not in loose]
    ideas = [each for each in ideas if wordings_of(each.name) and _is_whole(each, typed, question.text)]
    while place < len(said):
        length, wordings = glossary_wordings(said[place:])
        single = in_one_word(*said[place : place + 2]) if said[place + 1 :] else None
        length = max(length, 2 if single else 1)
        here = [each for each in ideas if each.start <= place < each.end]
        first, word = typed[place], " ".join(said[place : place + length])
        place += length
        if length == 1 and not _is_telling(word):
            continue
        ways = _ways_to_say(word, single or word, here, wordings)
        is_aside, is_name = first.start > question.aside, length == 1 and _is_a_name(question.text, first)
        if is_name:
            beside = [each for each in typed if abs(each.start - first.end) == 1 or abs(first.start - each.end) == 1]
            weight = _LIGHT if _is_the_lesser_part(question.text, first, beside) else _NAME
        else:
            weight = _weight_of(word, here, describes_the_answer=first in described)
        is_taken_as_known = is_name or is_aside or first in described or _follows_the(question.text, first)
        is_deed = not is_taken_as_known and _is_a_deed(single or word, here)
        weight *= _ASIDE if is_aside else 1
        yield Clue(word, ways, weight, is_name, "", is_deed, is_aside, _to_search(word, ways))


def _is_the_lesser_part(text: str, word: Token, beside: list[Token]) -> bool:
    """Reports leave out a first name, and "Systems" says little without "ZT"."""
    names = [each for each in beside if _is_a_name(text, each)]
    if is_ordinary(word.word):
        return any(not is_ordinary(each.word) or each.start > word.start for each in names)
    return any(each.start > word.start and not is_ordinary(each.word) for each in names)


def _follows_the(text: str, word: Token) -> bool:
    return "the" in words(text[: word.start])[-2:]


def _is_a_deed(word: str, ideas: list[Phrase]) -> bool:
    is_an_event = is_event(sense_of(word)) and sense_of(word) not in map(
        sense_of, ("partner", "beat")
    )  # Too loose to need.
    return is_an_event or any(each.name[0] != "~" and each.section != StoryKind.BUSINESS for each in ideas)


def _ways_to_say(word: str, in_short: str, ideas: list[Phrase], of_the_glossary: dict[str, float]) -> dict[str, float]:
    number = "".join(takewhile(lambda each: each in "0123456789.,", word))
    is_an_idea = any(each.name[0] != "~" for each in ideas)  # Its own phrases are closer: a layoff is no retirement.
    every = [
        *((way, _SAME_KIND) for way in (wordings_of(word) if word in kinds() else ())),
        *(
            (way, _SAME_WAY if sense_of(word) in (RISE, FALL) else _AKIN if is_an_idea else _SAME_SENSE)
            for way in of_one_sense(in_short)
        ),
        *((way, _SAME_IDEA) for each in ideas for way in wordings_of(each.name)),
        *of_the_glossary.items(),
        *(
            (way, _SAME_WAY) for way in of_one_sense("sell") if sense_of(word) == sense_of("buy")
        ),  # The other side of it.
        *((stem(way), _SAME_IDEA) for way in _IN_PRINT.get(stem(word), "").split()),
        *((number + scale, 1.0) for scale in _SCALES if number),
    ]
    ways = {stemmed(word).strip(): 1.0}
    for way, weight in every:
        ways[way] = max(weight, ways.get(way, 0))
    return ways


def _weight_of(word: str, ideas: list[Phrase], *, describes_the_answer: bool) -> float:
    """A weak word tells as much as any where it is part of a phrase, such as "take over"."""
    is_in_a_phrase = any(each.end > each.start + 1 for each in ideas)
    is_weak = (word[0].isdigit() and len(word) < 3) or (stemmed(word) in stemmed(_WEAK) and not is_in_a_phrase)
    if describes_the_answer:
        return _OF_THE_ANSWER * (_LIGHT if is_weak else 1)
    return _LIGHT if is_weak else 1 if " " in word or is_ordinary(word) else _UNUSUAL


def _describing_the_answer(typed: list[Token]) -> list[Token]:
    """A report that names CME need not call it an "exchange operator"."""
    said = [each.word for each in typed]
    start = next((n + 1 for n, word in enumerate(said) if word in ("which", "kind", "some")), len(said))
    start += said[start : start + 1] == ["of"]
    return list(
        takewhile(
            lambda each: each.word not in STOP_WORDS and not each.word.endswith(("ed", "ing")), typed[start : start + 2]
        )
    )


def _is_whole(phrase: Phrase, typed: list[Token], text: str) -> bool:
    """Its words stand side by side, and none is a number or a name."""
    inside = typed[phrase.start : phrase.end]
    is_plain = len(inside) == 1 or not any(each.word[0].isdigit() or _is_a_name(text, each) for each in inside)
    return is_plain and all(other.start - one.end < 2 for one, other in pairwise(inside))


def _is_telling(word: str) -> bool:
    return bool(topic_words(word) or word[0].isdigit()) and f" {stem(word)} " not in stemmed(_ASKING)


def _is_a_name(text: str, token: Token) -> bool:
    """By its capital, which the first word of a sentence has anyway. A role or an acronym may be spelt out."""
    typed, before = text[token.start : token.end], text[: token.start].rstrip()
    if token.word in word_list("places") or token.word in word_list("products"):
        return True
    is_an_acronym = typed.isupper() and (len(typed) < 2 or is_ordinary(token.word) or bool(of_one_sense(token.word)))
    is_capital = typed[0].isupper() and not is_an_acronym and token.word not in word_list("finance")
    return is_capital and ((bool(before) and before[-1] not in ".?!:") or not is_ordinary(token.word))


def _to_search(word: str, ways: dict[str, float]) -> tuple[str, ...]:
    """A search knows words, and not stems such as "acquisit"."""
    others = sorted((way for way in ways if ways[way] >= _SAME_KIND), key=lambda way: -ways[way])
    spelt = [" ".join(map(word_with_stem, way.split())) for way in others]
    own = [spelt[0], word] if len(spelt[0]) > 3 or is_ordinary(spelt[0]) else [word]
    return tuple(dict.fromkeys([*own, *spelt[1:]]))[:_MOST_SEARCHED]
