"""Cut a reading into sentences and clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from research.language.cues import BREAKS, Cue
from research.language.reading import Part, Tag
from research.language.subjects import Subject
from research.language.tokens import sentence_spans

_ITS_VALUE = {f"{whose} {what}" for whose in ("its", "their") for what in ("value", "market value", "worth")}


@dataclass
class Clause:
    parts: list[Part] = field(default_factory=list)
    joins: set[Cue] = field(default_factory=set)  # What parts it from the clause before. Empty at a sentence's start.

    def of(self, *tags: Tag) -> list[Part]:
        return [part for part in self.parts if part.tag in tags]

    def has(self, *cues: Cue) -> bool:
        return has_cue(self.parts, *cues)


def has_cue(parts: Sequence[Part], *cues: Cue) -> bool:
    return any(part.tag is Tag.CUE and part.value in cues for part in parts)


def sentences_of(text: str, parts: list[Part]) -> Iterator[list[Clause]]:
    for start, end in sentence_spans(text):
        own = [part for part in parts if start <= part.start < end]
        if clauses := _clauses(_with_lists_whole(_without_of_its_value(own))):
            yield clauses


def _without_of_its_value(parts: list[Part]) -> list[Part]:
    """ "Lost 9% of its value" says no more than "lost 9%"."""
    for index, part in enumerate(parts):
        follows = [each.word for each in parts[index + 1 : index + 4]]
        has_of = follows[:1] == ["of"]
        if (
            part.tag is Tag.FIGURE
            and part.value.sign
            and part.value.percent
            and " ".join(follows[has_of:][:2]) in _ITS_VALUE
        ):
            return [*parts[: index + 1], *_without_of_its_value(parts[index + 3 + has_of :])]
    return parts


def _clauses(parts: list[Part]) -> list[Clause]:
    clauses = [Clause()]
    for index, part in enumerate(parts):
        if (
            part.text == ","
            and [each.word for each in parts[index + 1 : index + 2]] == ["to"]
            and clauses[-1].of(Tag.DIRECTION)
        ):
            continue  # "Rose 3%, to $9"
        if part.tag is not Tag.CUE or part.value not in BREAKS:
            clauses[-1].parts.append(part)
        elif clauses[-1].parts:
            clauses.append(Clause(joins={part.value}))
        elif len(clauses) > 1:
            clauses[-1].joins.add(part.value)
    return [clause for clause in clauses if clause.parts]


def _with_lists_whole(parts: list[Part]) -> list[Part]:
    """The commas and the "and" inside "A, B and C" end no clause, so they are dropped.

    In "fell 3% on Apple, and Intel rose" the names are no list: the first belongs to the figure before it.
    """
    dropped: set[int] = set()
    index = 0
    while index < len(parts):
        run, links = _list_at(parts, index)
        is_closed = any(parts[link].value is Cue.AND for link in links[-1:])
        if len(run) > 1 and is_closed and not _parts_two_clauses(parts, run):
            dropped.update(links)
            index = run[-1]
        index += 1
    return [part for index, part in enumerate(parts) if index not in dropped]


def _list_at(parts: list[Part], index: int) -> tuple[list[int], list[int]]:
    """The items that follow one another from here, and the links between them."""
    tag, run, links = parts[index].tag, [index], list[int]()
    while tag in (Tag.SUBJECT, Tag.FIGURE, Tag.METRIC) and not has_cue([parts[link] for link in links], Cue.AND):
        after = run[-1] + 1
        while has_cue(parts[after : after + 1], Cue.COMMA, Cue.AND):
            after += 1
        item = after + (tag is Tag.SUBJECT and "".join(part.text for part in parts[after : after + 1]) == "the")
        if after == run[-1] + 1 or item >= len(parts) or parts[item].tag is not tag:
            break
        if tag is Tag.FIGURE and parts[item].value.measure != parts[index].value.measure:
            break
        links += range(run[-1] + 1, after)
        run.append(item)
    return run, links


def _parts_two_clauses(parts: list[Part], run: list[int]) -> bool:
    def clause_has_a_figure(side: Sequence[Part]) -> bool:
        for part in side:
            if part.tag is Tag.FIGURE or has_cue([part], *BREAKS):
                return part.tag is Tag.FIGURE
        return False

    before, after = parts[: run[0]][::-1], parts[run[-1] + 1 :]
    if parts[run[0]].tag is Tag.FIGURE:
        # Figures are a list only where they answer one: "Apple and Intel fell 2% and 3%".
        return not any(len(_list_at(parts, index)[0]) == len(run) for index in range(run[0]))
    return clause_has_a_figure(before) and clause_has_a_figure(after)


def list_ending_at(parts: Sequence[Part], index: int) -> list[Part]:
    """The part at `index`, with those of its tag that stand right before it."""
    run = [parts[index]]
    for part in reversed(parts[:index]):
        if part.tag is run[0].tag:
            run.insert(0, part)
        elif part.text != "the":
            break
    return run


def together(parts: Sequence[Part]) -> Subject:
    """Names side by side are one group. Beside the book, a name is the subject: "the book's Apple"."""
    named: list[Subject] = [part.value for part in parts if not part.value.is_book] or [parts[0].value]
    if len(set(named)) == 1:
        return named[0]
    symbols = tuple(dict.fromkeys(symbol for subject in named for symbol in subject.symbols))
    return Subject(symbols, " and ".join(subject.name for subject in named), is_group=True, listed=tuple(named))


def opening_subject(clause: Clause) -> Subject | Part | None:
    """The name that a clause is about, as opposed to one that it mentions. A Part is a stranger's name."""
    for index, part in enumerate(clause.parts):
        if part.tag is Tag.SUBJECT:
            following = list(takewhile(lambda each: each.tag is Tag.SUBJECT, clause.parts[index:]))
            return together(following)
        if part.tag is Tag.NAME and not part.value.is_brand:
            return part
        if part.tag is Tag.FIGURE or has_cue([part], Cue.IT, Cue.BEAT, Cue.LAGGED, Cue.COST_US):
            return None
    return None
