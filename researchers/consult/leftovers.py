"""Hold an answer in figures against its question. Whatever was asked and not used is named to the reader."""

from collections.abc import Iterable, Iterator

from research.facts import Fact, Timing, Unit
from research.facts.catalog import all_metrics
from research.language.periods import Frame
from research.language.reading import Part, Tag
from researchers.consult.asks import Ask, AskWords, Placed, covers, overlaps
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.question import Question
from researchers.consult.specialists.meanings import keys_akin

# Each of these makes it another question, so an answer must say that it did what they ask.
_BINDING = (
    Ask.WHY, Ask.WHEN, Ask.AVERAGE, Ask.COUNT, Ask.MOST, Ask.LEAST, Ask.RANK, Ask.SUPPOSE, Ask.RISK, Ask.SECTORS,
    Ask.TOGETHER, Ask.EXCEPT, Ask.SHARE_OF, Ask.LESS, Ask.BOUGHT, Ask.BREAKEVEN, Ask.NEEDED, Ask.SPLIT, Ask.FIRM,
    Ask.CORRELATION, Ask.TRADE,
)  # fmt: skip
_OPENING = 3  # Sentences.


def leftovers(inquiry: Inquiry, found: Findings) -> list[str]:
    """In the question's own words."""
    question = inquiry.question
    left: list[Part | AskWords] = [*_asks(inquiry, found), *_metrics(inquiry, found), *_periods(inquiry, found)]
    left += [each for each in question.unread if not _sets_the_scene(each, question)] * (Tag.UNREAD not in found.used)
    left += [each for each in question.parts if each.word == "since" and _is_left_open(each, question)]
    sizes = [
        each for each in question.tagged(Tag.FIGURE) if not (each.value.is_bare and _sets_the_scene(each, question))
    ]
    left += sizes if Tag.FIGURE not in found.used else []
    typed = [question.text[each.start : each.end] for each in sorted(left, key=lambda each: each.start)]
    return list(dict.fromkeys([*typed, *_subjects(inquiry, found)]))


def _is_left_open(since: Part, question: Question) -> bool:
    return not question.periods and not question.text[since.end :].lstrip()[:1].isalnum()


def _sets_the_scene(part: Part, question: Question) -> bool:
    """ "Last week was ugly" before a question, or "gets a bid and" before a supposed move, narrows nothing."""
    main, sizes = question.main_sentence, question.tagged(Tag.FIGURE)
    is_told = bool(main) and part.end <= main[0].start and question.text[: main[0].start].rstrip().endswith((".", "!"))
    opens_aside = main[0].word.endswith("ing") or main[0].word in ("with", "after", "given", "amid", "despite")
    is_told = is_told or (opens_aside and part.end <= question.text.find(","))  # "Going into it, …"
    if _only_describes_the_time(part, question):
        return True
    if question.has(Ask.TRADE):
        return part.word in ("raise", "fetch", "proceeds", "realise", "realize", "lock")
    if question.is_a_what_if and not any(each.timing is Timing.FISCAL for meant in question.metrics for each in meant):
        is_its_verb = any(each.start == part.end + 1 for each in question.tagged(Tag.DIRECTION))  # "Gaps up"
        return (
            is_its_verb or " and " in question.text[part.end : sizes[0].start] or part.start > sizes[-1].end or is_told
        )
    return is_told and (not part.text[0].isupper() or not part.start) and not question.has(Ask.EXCEPT)


def _only_describes_the_time(part: Part, question: Question) -> bool:
    """As in "5 August, the day of the panic", "election day, 5 November" and "after all this mess". Or "how ugly?"."""
    before = [each.word for each in question.wording.tokens if each.end <= part.start][-4:]
    after = [each.word for each in question.wording.tokens if each.start >= part.end][:1]
    is_dated = any(each.frame is Frame.DAY for each in question.periods)
    is_its_name = after == ["day"] or before[-3:] in (["day", word, "the"] for word in ("of", "after", "before"))
    aside = question.text[: part.start].rpartition(",")
    is_its_name = is_its_name or bool(aside[1] and {"before", "after"} & set(aside[2].split()[:3]))
    is_dated = is_dated or any(each.frame is Frame.TO_DATE and not each.unit for each in question.periods)
    is_a_feeling = before[-1:] == ["how"] and bool(question.periods) and not question.names_a_reported_figure
    return is_a_feeling or (is_dated and is_its_name) or ("after" in before[-3:] and before[-1] == "this")


def _asks(inquiry: Inquiry, found: Findings) -> Iterator[AskWords]:
    question = inquiry.question
    binding = question.where(*_BINDING)
    done = question.where(*(each for each in _BINDING if each in found.used), Ask.IN_MONEY, Ask.IN_PERCENT, Ask.SHARES)
    read: list[Placed] = [
        *done,
        *question.named,
        *(each for each in question.where(Ask.FILLER) if " " in question.text[each.start : each.end]),
    ]
    yield from (each for each in binding if not overlaps(each, read) and not covers(question.tagged(Tag.METRIC), each))
    opening = " ".join(each.text for each in found.claims[:_OPENING])
    if found.told and question.unit is Unit.RATIO and "%" not in opening and "points" not in opening:
        yield from question.where(Ask.IN_PERCENT)
    if found.told and question.unit is Unit.MONEY and not any(each.currency for each in _with_inputs(found.told)):
        yield from question.where(Ask.IN_MONEY)


def _with_inputs(facts: Iterable[Fact]) -> Iterator[Fact]:
    for fact in facts:
        yield fact
        if not fact.metric.key:  # It was worked out for this answer.
            yield from _with_inputs(fact.inputs)


def _metrics(inquiry: Inquiry, found: Findings) -> Iterator[Part]:
    told, lacks = {each.metric.key for each in _with_inputs(found.told)}, " ".join([*found.lacks, *found.caveats])
    for part in inquiry.question.firm_metrics if Tag.METRIC not in found.used and not inquiry.others else ():
        if not told & keys_akin(part.value) and not any(all_metrics()[key].label in lacks for key in part.value):
            yield part


def _periods(inquiry: Inquiry, found: Findings) -> list[Part]:
    """Each must have a figure of its own, or a word on why not."""
    asked = {each.value: each for each in inquiry.question.tagged(Tag.PERIOD) if each.value.frame is not Frame.EARLIER}
    if Tag.PERIOD in found.used or any(each.label in text for each in asked for text in found.lacks):
        return []
    return list(asked.values())[len({each.when for each in found.told}) :]


def _subjects(inquiry: Inquiry, found: Findings) -> Iterator[str]:
    said = " ".join([*(each.text for each in found.claims), *found.lacks, *found.caveats, *found.read_as])
    told = {symbol for each in _with_inputs(found.told) for symbol in each.subject.symbols}
    for subject in inquiry.listings:
        if subject.symbol not in told and subject.name not in said and subject.symbol not in said:
            yield subject.name
