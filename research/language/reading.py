"""What a piece of English refers to. The same reader takes a question, a sentence to check and a thesis test."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum, auto
from typing import Any

from research.core.errors import InputError
from research.language.cues import NEUTRAL, Cue, cue_phrases
from research.language.directions import direction_of
from research.language.figures import Figure, figures_among
from research.language.names import NameMention, Names
from research.language.period_arithmetic import edge_of, joined, since
from research.language.period_slots import Slots, slot_names
from research.language.period_words import period_phrases
from research.language.periods import Frame, Period
from research.language.phrases import Phrases, forms_of, pieces
from research.language.precision import hedge_before
from research.language.subjects import Subject
from research.language.tokens import STOP_WORDS, Token


class Tag(Enum):
    """Where two readings of the same words are as long, the earlier tag wins."""

    SUBJECT = auto()
    NAME = auto()  # Of something that is no listing: a brand, or a company that the desk does not know.
    FIGURE = auto()
    METRIC = auto()
    PERIOD = auto()
    CUE = auto()
    BAD_DATE = auto()  # Its value says what is wrong with it.
    DIRECTION = auto()
    SMALL = auto()  # Grammar, and other words that change nothing.
    UNREAD = auto()


@dataclass(frozen=True)
class Part:
    tag: Tag
    value: Any  # By its tag: a Subject, a Mention, a Figure, metric keys, a Period, a Cue, 1 or -1, or the word.
    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text.casefold()

    @property
    def is_possessive(self) -> bool:
        return self.text.endswith(("'s", "’s"))


@dataclass(frozen=True)
class Vocabulary:
    """What there is to refer to on one desk, on one day."""

    today: date
    names: Names
    metrics: Phrases[str]
    subjects: Phrases[Subject]  # The book, its groups and the market's gauges.
    subject_of: Callable[[NameMention], Subject]


@dataclass(frozen=True)
class Reading:
    text: str
    parts: tuple[Part, ...]

    def _values(self, tag: Tag) -> list[Any]:
        return list(dict.fromkeys(part.value for part in self.parts if part.tag is tag))

    @property
    def subjects(self) -> list[Subject]:
        return self._values(Tag.SUBJECT)

    @property
    def names(self) -> list[NameMention]:
        return self._values(Tag.NAME)

    @property
    def metrics(self) -> list[tuple[str, ...]]:
        """For each phrase, the keys of the metrics that it can mean."""
        return self._values(Tag.METRIC)

    @property
    def periods(self) -> list[Period]:
        return self._values(Tag.PERIOD)

    @property
    def figures(self) -> list[Figure]:
        return self._values(Tag.FIGURE)

    @property
    def directions(self) -> list[int]:
        return self._values(Tag.DIRECTION)

    @property
    def cues(self) -> list[Cue]:
        return self._values(Tag.CUE)

    @property
    def bad_dates(self) -> list[str]:
        return self._values(Tag.BAD_DATE)

    @property
    def unread(self) -> list[str]:
        """The words that carry some meaning which no other part accounts for."""
        return self._values(Tag.UNREAD)


def read(text: str, vocabulary: Vocabulary, *, typed: bool = False) -> Reading:
    """Text that someone `typed` may have names in any letter case."""
    tokens = pieces(text)
    found = [*_names(text, tokens, vocabulary, typed), *_figures(text, tokens), *_phrases(text, tokens, vocabulary)]
    taken: dict[int, tuple[int, Tag, Any]] = {}
    free = [True] * len(tokens)
    for first, end, tag, value in sorted(found, key=_precedence):
        if all(free[first:end]):
            free[first:end] = [False] * (end - first)
            taken[first] = end, tag, value
    taken |= {index: (index + 1, *_word(tokens, index)) for index, is_free in enumerate(free) if is_free}
    parts = [
        Part(tag, value, text[tokens[first].start : tokens[end - 1].end], tokens[first].start, tokens[end - 1].end)
        for first, (end, tag, value) in sorted(taken.items())
    ]
    return Reading(text, tuple(_with_longer_periods(text, parts, vocabulary.today)))


_VERBS = ("is", "was", "has", "closed", "trades", "ended", "finished", "sits")
Found = tuple[int, int, Tag, Any]


def _precedence(found: Found) -> tuple[bool, int, float, int]:
    """A bare number is a figure only if nothing else accounts for it."""
    first, end, tag, value = found
    is_number = tag is Tag.FIGURE and value.is_bare and value.written.isdigit()
    return is_number, first - end, tag.value, first


def _covering(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    inside = [index for index, token in enumerate(tokens) if token.start < end and token.end > start]
    return inside[0], inside[-1] + 1


def _names(text: str, tokens: list[Token], vocabulary: Vocabulary, typed: bool) -> Iterator[Found]:
    for index, token in enumerate(tokens):
        written = text[token.start : token.start + len(token.word)]
        is_figure_next = any(not each.word.isalpha() for each in tokens[index + 1 : index + 2])
        # A ticker that is also a word counts only before a figure or its own verb.
        is_clear = len(written) > 2 and (is_figure_next or not written.isupper())
        following = "".join(text[each.start : each.end] for each in tokens[index + 1 : index + 2])
        acts = following.islower() and (following in _VERBS or bool(direction_of(following)))
        is_clear = is_clear or (len(written) > 1 and acts)
        if is_clear and (listing := vocabulary.names.shorthand.get(written)):
            mention = NameMention(written, token.start, token.end, listing)
            yield index, index + 1, Tag.SUBJECT, vocabulary.subject_of(mention)
    for mention in vocabulary.names.find(text, typed=typed):
        if mention.listing and not mention.is_brand:
            yield *_covering(tokens, mention.start, mention.end), Tag.SUBJECT, vocabulary.subject_of(mention)
        elif mention.is_brand or mention.sure:
            yield *_covering(tokens, mention.start, mention.end), Tag.NAME, mention


def _figures(text: str, tokens: list[Token]) -> Iterator[Found]:
    words = [token.word for token in tokens]
    for figure in figures_among(text, tokens):
        first, end = _covering(tokens, figure.start, figure.end)
        yield hedge_before(words, first)[1], end, Tag.FIGURE, figure
        yield first, end, Tag.FIGURE, figure


def _phrases(text: str, tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Found]:
    forms = [
        [*forms_of(token.word), *slot_names(token, before, text), *["<word>"] * text[token.start].islower()]
        for before, token in zip([None, *tokens], tokens, strict=False)
    ]
    for index, token in enumerate(tokens):
        if subject := vocabulary.subjects.at(forms, index):
            yield index, index + subject.length, Tag.SUBJECT, subject.meanings[0]
        if metric := vocabulary.metrics.at(forms, index):
            yield index, index + metric.length, Tag.METRIC, tuple(metric.meanings)
        if cue := cue_phrases().at(forms, index):
            yield index, index + cue.length, Tag.CUE, cue.meanings[0]
        if period := period_phrases().at(forms, index):
            end = index + period.length
            slots = list(zip(period.keys, (each.word for each in tokens[index:end]), strict=True))
            try:
                if meant := period.meanings[0](Slots(text[token.start : tokens[end - 1].end], slots, vocabulary.today)):
                    yield index, end, Tag.PERIOD, meant
            except InputError as error:
                yield index, end, Tag.BAD_DATE, str(error)


def _word(tokens: Sequence[Token], index: int) -> tuple[Tag, Any]:
    word = tokens[index].word
    before, after = (tokens[near].word if 0 <= near < len(tokens) else "" for near in (index - 1, index + 1))
    # In "gave up" and "added up", the pair has the direction and its first word none.
    is_first_of_a_pair = after in ("up", "back", "off") and direction_of(after, word) != direction_of(after)
    if not is_first_of_a_pair and (direction := direction_of(word, before)):
        return Tag.DIRECTION, direction
    is_small = is_first_of_a_pair or not tokens[index].is_word or word in STOP_WORDS or word in NEUTRAL
    return Tag.SMALL if is_small or word in ("up", "down", "since") else Tag.UNREAD, word


def _with_longer_periods(text: str, parts: list[Part], today: date) -> list[Part]:
    """Joins "the end of", "since" and "from … to" with the periods that they govern."""
    done: list[Part] = []

    def absorb(count: int, part: Part, period: Period) -> Part:
        start = done[-count].start
        del done[-count:]
        return replace(part, value=period, text=text[start : part.end], start=start)

    for index, part in enumerate(parts):
        if part.tag is Tag.PERIOD:
            last = [each.word for each in done[-2:]]
            is_since_a_close = [each.word for each in done[-4:]] == ["since", "the", "close", "on"]
            if is_since_a_close or (last[-1:] == ["of"] and last[0] in ("end", "start", "beginning", "close")):
                part = absorb(2, part, edge_of(part.value, last[0]))
            elif [each.word for each in done[-3:-2]] == ["where"] and last[-1] in _EDGES:
                is_named = done[-2].tag in (Tag.SUBJECT, Tag.NAME)  # "Where it ended April", or "where Acme did".
                part = absorb(1 if is_named else 3, part, edge_of(part.value, _EDGES[last[-1]]))
            elif last[-1:] == ["into"] and last[0] in ("going", "heading", "coming"):
                part = absorb(2, part, edge_of(part.value, "start"))
            last = [each.word for each in done[-3:]]
            # In "since its July peak" the month dates the peak.
            is_attribute = any(each.tag is Tag.METRIC and each.word != "close" for each in parts[index + 1 : index + 2])
            if last[-1:] == ["since"] or (last[-2:] == ["since", "the"] and not is_attribute):
                part = absorb(1 + (last[-1] == "the"), part, since(part.value, today))
            elif len(last) == 3 and done[-2].tag is Tag.PERIOD and (last[0], last[2]) in _RANGES:
                part = absorb(3, part, joined(done[-2].value, part.value))
            elif [each.word for each in (*done[-4:-2], *done[-1:])] == ["from", "the", "to"] and done[
                -2
            ].tag is Tag.PERIOD:
                part = absorb(4, part, joined(done[-2].value, part.value))  # "From the close of 3 June to 7 June"
            elif last[-1:] == ["through"] and part.value.end and part.value.unit == "month":
                so_far = Period(Frame.TO_DATE, part.value.end.replace(month=1, day=1), part.value.end, unit="year")
                part = absorb(1, part, so_far)
        done.append(part)
    return done


_EDGES = dict.fromkeys(("ended", "closed", "finished"), "end") | dict.fromkeys(("began", "started"), "start")
_RANGES = {("between", "and"), *(("from", word) for word in ("to", "through", "until", "till", "–", "-"))}
