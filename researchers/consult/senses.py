"""What some words mean only in a question. "As of last night's close" asks for no price, nor "one-day" for a period."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest

from research.language.period_arithmetic import DAY, joined, since
from research.language.periods import Frame, Period
from research.language.reading import Part, Tag
from research.language.tokens import Token, tokens, words
from researchers.consult.asks import Ask, AskWords, Placed, Wording, covers, metric_phrases, overlaps

# Inside one of these, a word is no metric and no direction.
_SET_PHRASES = (
    Ask.FILLER,
    Ask.DIVIDENDS,
    Ask.BREAKEVEN,
    Ask.SHARE_OF,
    Ask.IN_MONEY,
    Ask.CONTINUES,
    Ask.NEEDED,
    Ask.WHEN,
)
_UP_TO = ("as of", "as at", "through", "thru", "up to", "until", "using", "based on")
_GRAINS = frozenset({"daily", "quarterly", "annual", "annually", "yearly", "year end", "fiscal year", "full year"})
_OF_A_GRAIN = (Ask.MOST, Ask.LEAST, Ask.COUNT, Ask.AVERAGE)


def as_asked(
    text: str, parts: Sequence[Part], names: Sequence[Placed], asked: Sequence[AskWords], today: date, last_close: date
) -> list[Part]:
    phrases = [each for each in asked if each.ask in _SET_PHRASES and " " in text[each.start : each.end]]
    scenes = [each for each in phrases if " into " in text[each.start : each.end]]
    read = [
        _plain(each)
        if covers(scenes if each.tag is Tag.PERIOD else phrases * (each.tag in (Tag.METRIC, Tag.DIRECTION)), each)
        else each
        for each in _with_own_metrics(text, parts, names)
    ]
    read = list(_without_grains(read, any(each.ask in _OF_A_GRAIN for each in asked)))
    read = _without_scenery(text, _from_a_close(text, _with_first_days(text, read), today))
    return _with_as_of(text, read, last_close)


def _from_a_close(text: str, parts: list[Part], today: date) -> list[Part]:
    """In "how far is it off its 10 July close?", the close is where a change starts."""
    periods = [each for each in parts if each.tag is Tag.PERIOD]
    if len(periods) == 1 and periods[0].word.startswith("since"):
        return [_plain(each) if _is_the_close(each) and each.start == periods[0].end + 1 else each for each in parts]
    if len(periods) != 1 or periods[0].value.frame is not Frame.DAY:
        return parts
    day, lead = periods[0], words(text[: periods[0].start])
    while lead and lead[-1] in ("its", "the", "their", "on", "close", "of"):
        lead.pop()
    is_a_distance = Wording(text).says("far", "up", "down", "change*", "move*", "return*")
    if lead[-1:] != ["since"] and not (lead[-1:] in (["off"], ["from"], ["above"], ["below"]) and is_a_distance):
        return parts
    if any(each.tag is Tag.METRIC and each.word in ("high", "low", "peak", "top") for each in parts):
        return parts
    return [
        replace(each, value=since(day.value, today)) if each is day else _plain(each) if _is_the_close(each) else each
        for each in parts
    ]


def _with_first_days(text: str, parts: list[Part]) -> list[Part]:
    """A figure "at the start of July" is June's last. An event then is in July's first days."""

    def is_a_start(part: Part) -> bool:
        is_said = part.word.startswith(("start", "beginning")) and text[: part.start].casefold().endswith("at the ")
        return part.tag is Tag.PERIOD and is_said and part.value.frame is Frame.DAY

    if any(each.tag is Tag.METRIC and not each.word.startswith("rating") for each in parts) or Wording(text).says(
        "where", "trade*"
    ):
        return parts
    return [
        replace(each, value=Period.between(each.value.end + DAY, each.value.end + 7 * DAY))
        if is_a_start(each)
        else each
        for each in parts
    ]


def main_sentence(text: str) -> list[Token]:
    sentences: list[list[Token]] = [[]]
    for token in tokens(text):
        sentences[-1].append(token)
        if token.word in ".?!" and text[token.end : token.end + 2].strip().isupper():
            sentences.append([])
    return next((each for each in sentences if each and each[-1].word == "?"), sentences[-1])


def _without_scenery(text: str, parts: list[Part]) -> list[Part]:
    """ "Apple just closed its year. What was revenue?" wants no close, nor "how big is it after the pop?" a move."""
    if not (main := main_sentence(text)):
        return parts
    has_its_own = any(each.tag is Tag.METRIC and each.start >= main[0].start for each in parts)
    is_of_now = not {"is", "are"}.isdisjoint(each.word for each in main[:4])
    tail = next((each.start for each in main if each.word == "after" and is_of_now), len(text))
    is_a_move = any(each.tag is Tag.DIRECTION and each.start > tail for each in parts)

    def is_scenery(part: Part) -> bool:
        is_before = has_its_own and part.tag is Tag.METRIC and part.end <= main[0].start and part.word.endswith("ed")
        is_when_it_reports = part.tag is Tag.PERIOD and text[: part.start].casefold().endswith(" reports ")
        return (
            is_before
            or (is_when_it_reports and part.end <= main[0].start)
            or (is_a_move and part.start > tail and part.tag in (Tag.DIRECTION, Tag.PERIOD))
        )

    return [_plain(each) if is_scenery(each) else each for each in parts]


def _plain(part: Part) -> Part:
    return replace(part, tag=Tag.SMALL, value=part.word)


def _with_own_metrics(text: str, parts: Sequence[Part], names: Sequence[Placed]) -> list[Part]:
    """A phrase may have a name inside it, as "shares of Nvidia traded" has. Its part is then what follows the name."""
    found = Wording(text, [(each.start, each.end) for each in names]).find(metric_phrases())
    read = list(parts)
    for keys, start, end in sorted(found, key=lambda each: each[2] - each[1]):
        whole = Part(Tag.METRIC, keys, text[start:end], start, end)
        if any(each.tag is Tag.METRIC and covers([each], whole) and each.text != whole.text for each in read):
            continue
        start = max((each.end + 1 for each in names if covers([whole], each)), default=start)
        read = [each for each in read if not overlaps(each, [whole]) or overlaps(each, names)]
        read.append(replace(whole, text=text[start:end], start=start))
    return sorted(read, key=lambda each: each.start)


def _without_grains(parts: list[Part], is_of_many: bool) -> Iterator[Part]:
    """In "the biggest one-day fall this year", a day is what the period is cut into."""
    has_another = sum(each.tag is Tag.PERIOD for each in parts) > 1
    units: list[str] = []
    for part, after in zip_longest(parts, parts[1:]):
        if part.word == "daily" and after and after.tag is Tag.UNREAD:  # "Daily active users"
            yield replace(part, tag=Tag.UNREAD, value=part.word)
            continue
        is_one = part.tag is Tag.PERIOD and part.value.count == 1 and part.value.frame is Frame.SESSIONS
        is_a_day = is_one and not {"last", "past", "latest", "previous", "prior"} & set(part.word.split())
        is_a_grain = part.tag is Tag.PERIOD and part.word.replace("-", " ") in _GRAINS
        # "Last week was ugly. What did I lose for the week?" names one week.
        is_again = part.tag is Tag.PERIOD and part.word.startswith(("for the", "on the")) and part.value.unit in units
        is_a_grain = is_a_grain or (is_again and part.value.frame is Frame.TO_DATE)
        units += [part.value.unit] if part.tag is Tag.PERIOD else []
        yield _plain(part) if (is_a_day and (has_another or is_of_many)) or (is_a_grain and has_another) else part


def _with_as_of(text: str, parts: list[Part], last_close: date) -> list[Part]:
    """ "As of" ends the period before it, and says nothing where that is the last close."""
    for index, part in enumerate(parts):
        lead = f" {text[: part.start].casefold().rstrip().removesuffix(' the')}"
        is_as_of = lead.endswith(tuple(f" {each}" for each in _UP_TO))
        if _is_the_close(part) and _has_another_figure(parts, part):
            is_dated = index and parts[index - 1].tag in (Tag.PERIOD, Tag.SMALL) and parts[index - 1].word != "and"
            if is_as_of or lead.endswith((" at", " on")) or (is_dated and _follows_a_time(parts, index)):
                parts[index] = _plain(part)
        elif part.tag is Tag.PERIOD and is_as_of:
            earlier = [n for n in range(index) if parts[n].tag is Tag.PERIOD]
            is_latest = part.value.end >= last_close if part.value.frame is Frame.DAY else part.value.count == 1
            if (earlier and not is_latest and parts[earlier[-1]].value.frame is Frame.TO_DATE) or (
                earlier
                and parts[earlier[-1]].value.frame is Frame.DAY
                and lead.endswith(("through", "thru", "to", "until"))
            ):
                parts[earlier[-1]] = replace(parts[earlier[-1]], value=joined(parts[earlier[-1]].value, part.value))
                parts[index] = _plain(part)
            elif is_latest and part.value.frame in (Frame.DAY, Frame.SESSIONS) and part.word != "today":
                parts[index] = _plain(part)
    return parts


def _is_the_close(part: Part) -> bool:
    return part.tag is Tag.METRIC and part.value == ("close",) and part.word.split()[-1].startswith(("clos", "price"))


def _has_another_figure(parts: list[Part], close: Part) -> bool:
    return any(
        each.tag in (Tag.METRIC, Tag.DIRECTION) or (each.tag is Tag.SUBJECT and each.value.is_book)
        for each in parts
        if each is not close
    )


def _follows_a_time(parts: list[Part], index: int) -> bool:
    """As in "at Friday's close" and "since the 3 June close"."""
    before = [each.word for each in parts[max(index - 3, 0) : index]]
    is_led = any(word.split()[0] in ("of", "at", "since", "from", "through", "to", "using", "on") for word in before)
    return is_led and (parts[index - 1].tag is Tag.PERIOD or before[-1].startswith(("last", "yesterday", "yday")))
