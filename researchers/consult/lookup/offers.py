"""What a line could answer with: its names, amounts, dates or causes that the question does not have."""

from collections.abc import Iterator
from itertools import pairwise

from research.feed import publishers
from research.feed.wording import filler
from research.language.figures import Figure, find_figures
from research.language.periods import MONTHS
from research.language.tokens import STOP_WORDS, Token, stem, tokens, words
from research.language.vocabulary import is_ordinary, word_list
from researchers.consult.lookup.clues import stemmed
from researchers.consult.lookup.lines import Line
from researchers.consult.lookup.sought import Sought
from researchers.consult.lookup.standing import AHEAD
from researchers.consult.wants import Want

_BECAUSE = dict.fromkeys("due because caused blames triggered citing cites sparked".split(), 1.0)
_BECAUSE |= dict.fromkeys("after over on as for in".split(), 0.7) | dict.fromkeys("amid to".split(), 0.55)


def offers_in(sought: Sought, line: Line, lower: set[str]) -> dict[str, float]:
    """Each with how well it stands, up to 1. `lower` has the words that are seen in lower case, and so are no names."""
    asked = {word for clue in sought.clues for way in clue.wordings for word in way.split()}
    match sought.want:
        case Want.AMOUNT:
            found = _amounts(sought, line, asked)
        case Want.CAUSE:
            found = _causes(sought, line, asked)
        case Want.TIME if sought.is_ahead:
            found = ((each, 1.0) for each in _dates(line))
        case _:
            found = _new_words(line, asked, lower if sought.want is Want.NAME else None)
    offers = dict(sorted(found, key=lambda each: each[1]))
    if not sought.is_of_a_place:
        return offers
    places = {stem(word) for before, word in pairwise(words(line.quotable)) if before in ("in", "to")}
    return {offer: merit * (1 if offer in places else 0.3) for offer, merit in offers.items()}


def _new_words(line: Line, asked: set[str], lower: set[str] | None) -> Iterator[tuple[str, float]]:
    """With `lower`, only names."""
    text = line.quotable
    for token in tokens(text):
        word = stem(token.word)
        if _is_dull(token.word) or word in asked or publishers.is_known(token.word):
            continue
        merit = 1 if token.start < len(line.head) else 0.85
        if lower is None:
            yield word, merit
        elif text[token.start : token.end] != token.word and token.word not in lower and token.word not in MONTHS:
            is_plain = is_ordinary(token.word) and token.word not in word_list("places") | word_list("products")
            yield word, merit * (0.45 if is_plain else 1)


def _causes(sought: Sought, line: Line, asked: set[str]) -> Iterator[tuple[str, float]]:
    """The words after "due to" or "as", where that follows the event."""
    event = {word for clue in sought.clues if not clue.is_name for way in clue.wordings for word in way.split()}
    for part in (line.head, line.body * (not line.passages)):
        said = words(part)
        first = next((n for n, word in enumerate(said) if stem(word) in event and word not in STOP_WORDS), len(said))
        for place in (n for n in range(first + 1, len(said)) if said[n] in _BECAUSE):
            after = (word for word in said[place + 1 : place + 7] if not _is_dull(word) and stem(word) not in asked)
            yield from ((stem(word), _BECAUSE[said[place]]) for word in after)


def _dates(line: Line) -> Iterator[str]:
    """Other than its own, with which a filing or a release opens."""
    said = ["", *words(line.quotable), ""]
    for before, word, after in zip(said, said[1:], said[2:], strict=False):
        day = next((each for each in (after, before) if each.isdigit() and len(each) < 3), "")
        is_its_own = (MONTHS.get(word), day) == (line.at.month, str(line.at.day))
        if word in MONTHS and (day or before in ("in", "until", "by", "from", "this")) and not is_its_own:
            yield f"{MONTHS[word]} {day}"
        elif word in ("half", "quarter") and before in ("first", "second", "third", "fourth") and after == "of":
            yield f"{before} {word}"


def _amounts(sought: Sought, line: Line, asked: set[str]) -> Iterator[tuple[str, float]]:
    """An amount stands best beside the question's words, with nothing before them to make it another's."""
    text = line.quotable
    said = [each for each in tokens(text) if each.is_word]
    own = [n for n, each in enumerate(said) if stem(each.word) in asked and each.word not in STOP_WORDS]
    telling = [each for each in sought.clues if each.typed and not each.symbol] or sought.clues
    key = {word for way in max(telling, key=lambda each: each.weight).wordings for word in way.split()}
    for figure in find_figures(text, bare_numbers=True):
        if (merit := sought.merit_of(figure, is_printed=bool(line.printed))) and not _is_asked(figure, asked):
            place = sum(each.start < figure.start for each in said)
            gap = min((_words_between(said, n, place) for n in own), default=6)
            stray = sum(_is_stray(each, asked) for each in said[:place]) if sought.is_of_a_figure else 0
            if sought.is_of_a_figure and own and not any(stem(each.word) in key for each in said[: place + 4]):
                stray += 5  # It is the figure of whatever the sentence spoke of first.
            merit *= (1 if figure.start < len(line.head) or line.printed else 0.85) / (1 + gap / 8 + stray / 5)
            yield f"{figure.currency} {figure.value:.2e} {figure.percent}", merit


def _is_dull(word: str) -> bool:
    return len(word) < 3 or word in STOP_WORDS or word in word_list("grammar") or stem(word) in filler()


def _is_asked(figure: Figure, asked: set[str]) -> bool:
    return any(word in asked for word in stemmed(figure.written).split()[:1])


def _words_between(said: list[Token], one: int, other: int) -> int:
    between = said[min(one, other) + 1 : max(one, other)]
    return sum(each.word not in STOP_WORDS for each in between)


def _is_stray(token: Token, asked: set[str]) -> bool:
    word = stem(token.word)
    is_expected = word in asked or word in AHEAD or token.word in ("fiscal", "range", "usd", "eur")
    return not (_is_dull(token.word) or is_expected or token.word[-1].isdigit())
