"""Read a typed question: whom it names, its Reading, and what it asks for."""

from collections.abc import Iterable
from dataclasses import replace

from research.companies.names import known_names
from research.core.calendar import calendar_for
from research.core.errors import InputError
from research.core.text import one_line
from research.facts import Facts, Timing
from research.facts.catalog import all_metrics
from research.facts.vocabulary import reading_of
from research.language import asked_about
from research.language.names import NameMention
from research.language.reading import Part, Tag
from research.language.tokens import tokens
from research.language.vocabulary import respelt
from researchers.consult.asks import SOURCES, Ask, AskWords, Placed, Wording, ask_phrases, covers, overlaps
from researchers.consult.question import NamedSubject, Question
from researchers.consult.senses import as_asked

MAX_QUESTION = 2000
_WHOLE = (*SOURCES, Ask.BOUGHT, Ask.TRADE, Ask.REACTION, Ask.ADVICE)
_IN_A_FIGURE = (Ask.IN_MONEY, Ask.IN_PERCENT, Ask.SHARE_OF, Ask.MOST, Ask.LEAST, Ask.LESS, Ask.COMPARE)
_IN_AN_IDIOM = (
    Ask.FILING,
    Ask.MOST,
    Ask.LEAST,
    Ask.AVERAGE,
    Ask.WHY,
    Ask.WHEN,
    Ask.SUPPOSE,
    Ask.TOGETHER,
    Ask.SPLIT,
    Ask.EXCEPT,
    Ask.FORECAST,
)
_HOLDING = " holding"
_OF_A_FORECAST = "range expect expects expecting projecting forecasting predicting".split()
_OF_A_RATING = """target objective pt rating rate* think* say* view upgrade* downgrade* bullish bearish analyst stance
    stand where hold do"""


def _is_within(one: Placed, others: Iterable[Placed]) -> bool:
    """Inside a longer one."""
    size = one.end - one.start
    return any(each.start <= one.start and one.end <= each.end and each.end - each.start > size for each in others)


def clean_question(question: str) -> str:
    if len(question.strip()) > MAX_QUESTION:
        raise InputError(f"A question is at most {MAX_QUESTION:,} characters; this has {len(question):,}. Shorten it.")
    if not (question := one_line(question, MAX_QUESTION)):
        raise InputError("The question is empty. Ask something like “What was Apple's revenue in FY2023?”")
    return question


def read_question(text: str, facts: Facts) -> Question:
    """Of two readings of the same words, the longer wins."""
    names = facts.kept("names", known_names)
    text = _with_slips_mended(text, names.find(text, typed=True))
    mentions, wanted = names.find(text, typed=True), _asks_in(Wording(text))
    firms = _rating_firms(text, wanted, mentions)
    mentions = [each for each in mentions if not overlaps(each, firms)]
    read = [each for each in reading_of(text, facts, typed=True).parts if not overlaps(each, firms)]
    sure = [each for each in mentions if each.sure or (each.listing and not overlaps(each, wanted))]
    parts = as_asked(text, read, sure, wanted, facts.today, calendar_for().last_completed(facts.now))
    named = _subjects(text, parts, mentions, wanted)
    wording = Wording(text, [(each.start, each.end) for each in named if not each.is_ours])
    asked = [each for each in _asks_in(wording) if each.ask is not Ask.FIRM] + firms + _what_did_it(wording, named)
    asked += _coming_results(wording, asked, parts)
    asked += _forecasts(wording, parts)
    # "The Acme holding" is not Acme Holding Inc.
    asked += [AskWords(Ask.OURS, each.start, each.end + len(_HOLDING)) for each in named if _is_a_holding(text, each)]
    asked = _standing(asked, parts, named)
    whole = [each for each in asked if each.ask in _WHOLE]
    sources = [each for each in asked if each.ask in SOURCES or each.ask in (Ask.REACTION, Ask.VAGUE)]
    rest = [
        each
        for each in parts
        if (not overlaps(each, named) or _is_a_brand(each))
        and not (each.tag is Tag.SUBJECT and any(one.subject == each.value for one in named))
        and not (each.tag is Tag.METRIC and (_is_within(each, whole) or _is_a_forecast(each, asked)))
        and not (each.tag is not Tag.METRIC and overlaps(each, sources) and not _dates_results(each, sources))
    ]
    question = Question(text, tuple(named), tuple(rest), tuple(asked), wording)
    return _without_false_owners(_without_false_groups(question), facts)


def _without_false_groups(question: Question) -> Question:
    """In "whose chips did Apple use?", chips are no part of the book."""
    groups = [each for each in question.named if each.subject and each.subject.is_group]
    if not groups or question.has(Ask.OURS, Ask.SUPPOSE) or len(question.unread) < (1 if question.listings else 2):
        return question
    as_words = [Part(Tag.UNREAD, each.text.casefold(), each.text, each.start, each.end) for each in groups]
    parts = sorted([*question.parts, *as_words], key=lambda each: each.start)
    return replace(question, named=tuple(each for each in question.named if each not in groups), parts=tuple(parts))


def _asks_in(wording: Wording) -> list[AskWords]:
    return [AskWords(*found) for found in wording.find(ask_phrases())]


def _what_did_it(wording: Wording, named: list[NamedSubject]) -> list[AskWords]:
    """ "What knocked Nvidia?" asks why, whatever the verb."""
    first = wording.tokens[:3]
    is_why = (
        len(first) == 3
        and first[0].word == "what"
        and first[1].word.endswith("ed")
        and (first[2].word in ("<co>", "the", "my", "our") or overlaps(first[2], named))
    )
    return [AskWords(Ask.WHY, first[0].start, first[1].end)] if is_why else []


def _coming_results(wording: Wording, asked: list[AskWords], parts: list[Part]) -> list[AskWords]:
    """ "Next" or "soon" anywhere beside a word for results asks when they come, unless it is part of a period."""
    periods = [each for each in parts if each.tag is Tag.PERIOD]
    ahead = [
        each for each in wording.tokens if each.word in ("next", "soon", "soonest") and not overlaps(each, periods)
    ]
    is_of_results = any(each.ask is Ask.RESULTS for each in asked)
    return [AskWords(Ask.WHEN, each.start, each.end) for each in ahead if is_of_results]


def _is_a_holding(text: str, named: NamedSubject) -> bool:
    return text[: named.start].casefold().endswith("the ") and text[named.start :].startswith(named.text + _HOLDING)


def _forecasts(wording: Wording, parts: list[Part]) -> list[AskWords]:
    """A company gives a range, or expects, only what it has yet to report."""
    meant = (all_metrics()[key] for each in parts if each.tag is Tag.METRIC for key in each.value)
    said = [each for each in wording.tokens if each.word in _OF_A_FORECAST]
    is_ahead = any(each.timing is Timing.FISCAL for each in meant) and not wording.says("analyst", "street", "i", "we")
    return [AskWords(Ask.GUIDANCE, each.start, each.end) for each in said if is_ahead]


def _rating_firms(text: str, wanted: list[AskWords], mentions: list[NameMention]) -> list[AskWords]:
    """Many brokers are listed companies. Beside another name and a word for a rating, they are who gave it."""
    firms = [each for each in wanted if each.ask is Ask.FIRM]
    others = [each for each in mentions if (each.listing or each.sure) and not overlaps(each, firms)]
    gaps = (text[min(a.end, b.end) : max(a.start, b.start)].strip(" .") for a in firms for b in others)
    is_a_list = any(gap in ("and", "or", "vs", "versus") for gap in gaps)
    is_quoted = any(each.ask in (Ask.CALL, Ask.NEWS, Ask.FILING) for each in wanted)
    is_of_a_rating = firms and others and Wording(text).says(*_OF_A_RATING.split())
    return firms if is_of_a_rating and not is_a_list and not is_quoted else []


def _standing(asked: list[AskWords], parts: list[Part], named: list[NamedSubject]) -> list[AskWords]:
    """Without those that are only a piece of something longer."""
    read: list[Placed] = [*(each for each in parts if each.tag in (Tag.METRIC, Tag.PERIOD)), *named]
    figures = [each for each in parts if each.tag is Tag.FIGURE]
    asked = [each for each in asked if each.ask is Ask.GUIDANCE or not _is_within(each, read)]
    asked = [each for each in asked if each.ask not in _IN_A_FIGURE or not overlaps(each, figures)]
    # "Trading" says nothing in "insider trading". Other asks stand together, as in "biggest position".
    units = [each for each in asked if each.ask in (Ask.IN_MONEY, Ask.IN_PERCENT)]
    asked = [each for each in asked if each.ask is not Ask.COUNT or not _is_within(each, units)]
    whole = [each for each in asked if each.ask in _WHOLE]
    continuing = [each for each in asked if each.ask is Ask.CONTINUES]
    idioms = [each for each in asked if each.ask in (Ask.FILLER, Ask.CONTINUES)]
    asked = [each for each in asked if each.ask is Ask.RESULTS or not _is_within(each, whole)]
    asked = [each for each in asked if each.ask not in _IN_AN_IDIOM or not _is_within(each, idioms)]
    asked = [each for each in asked if each.ask is not Ask.PERFORMANCE or not _is_within(each, continuing)]
    ours = {each.start for each in asked if each.ask is Ask.OURS}
    return [each for each in asked if each.ask is not Ask.PERFORMANCE or each.start not in ours]


def _dates_results(part: Part, sources: list[AskWords]) -> bool:
    return part.tag is Tag.PERIOD and overlaps(part, [each for each in sources if each.ask is Ask.REACTION])


def _without_false_owners(question: Question, facts: Facts) -> Question:
    """ "My dad" is no holding. Nor, with no book, is "my Nvidia stock". A name that is not held has its own P&L."""
    if not question.listings:
        return question
    if len(question.listings) > 1:  # "Of these three, which stock…" chooses among them, held or not.
        asked = [
            each for each in question.asked if not (each.ask is Ask.OURS and overlaps(each, question.where(Ask.WHICH)))
        ]
        is_all_held = all(each.subject and each.subject.symbol in facts.held for each in question.listings)
        if not is_all_held and not question.says("my", "our", "i", "we", "me", "us", "position", "holding"):
            asked = [each for each in asked if each.ask is not Ask.OURS]
        elif question.has(Ask.TOGETHER) and question.says("worth"):  # Share prices are not added up.
            asked += [replace(each, ask=Ask.OURS) for each in question.where(Ask.TOGETHER)]
        question = replace(question, asked=tuple(asked))
    theirs = [each.end + 1 for each in tokens(question.text) if each.word in ("his", "her", "their")]
    question = replace(
        question, asked=tuple(a for a in question.asked if a.ask is not Ask.OURS or a.start not in theirs)
    )
    after = {each.start - 1 for each in (*question.unread, *(question.listings if not facts.book else ()))}
    is_of_a_position = question.metrics or question.has(Ask.HOLDINGS)
    asked = [each for each in question.asked if each.ask is not Ask.OURS or each.end not in after or is_of_a_position]
    question = replace(question, asked=tuple(asked))
    is_held = any(each.subject and each.subject.symbol in facts.held for each in question.listings)
    own = [each for each in question.firm_metrics if each.word == "p&l"]
    if own and not is_held and not question.has(Ask.OURS):
        asked += [AskWords(Ask.FINANCIALS, each.start, each.end) for each in own]
        return replace(question, parts=tuple(each for each in question.parts if each not in own), asked=tuple(asked))
    return question


def _is_a_forecast(part: Part, asked: list[AskWords]) -> bool:
    return part.word == "range" and overlaps(part, [each for each in asked if each.ask is Ask.GUIDANCE])


def _is_a_brand(part: Part) -> bool:
    return part.tag is Tag.NAME and part.value.is_brand


def _with_slips_mended(text: str, names: list[NameMention]) -> str:
    for token in reversed(tokens(text)):
        if not overlaps(token, names) and (mended := respelt(token.word)) != token.word:
            text = text[: token.start] + mended + text[token.start + len(token.word) :]
    return text


def _subjects(text: str, parts: list[Part], mentions: list[NameMention], wanted: list[AskWords]) -> list[NamedSubject]:
    """Those that the question is about. Any other name in it is a topic."""
    wanted = [each for each in wanted if each.ask is not Ask.FIRM]
    asks = {each.ask for each in wanted}
    read = [each for each in parts if each.tag in (Tag.METRIC, Tag.PERIOD, Tag.SUBJECT, Tag.DIRECTION)]
    subjects = [each for each in parts if each.tag is Tag.SUBJECT]
    is_ours = Ask.OURS in asks or any(each.value.is_book for each in subjects)

    others: list[Placed] = [*read, *wanted]

    def is_a_name(mention: NameMention) -> bool:
        if mention.listing:
            is_a_phrase = _is_within(mention, others) and not mention.text.isupper()
            return not is_a_phrase or any(each.value.symbol == mention.symbol for each in subjects if mention.sure)
        return not covers(others, mention) and (mention.sure or not is_ours or mention.text.isupper())

    kept = list(filter(is_a_name, mentions))
    about = asked_about.subjects(text, kept)
    is_of_several = asks & {Ask.COMPARE, Ask.SUPPOSE, Ask.CORRELATION, Ask.TOGETHER, Ask.SURPRISE}
    if is_of_several and not asks & {Ask.CALL, Ask.FILING, Ask.NEWS, Ask.SAID}:
        about = list({each.identity: each for each in (*kept, *about) if each.listing or each in about}.values())
    named = [
        NamedSubject(
            each.text, each.start, each.end, each, next((p.value for p in subjects if overlaps(p, [each])), None)
        )
        for each in about
    ]
    for part in subjects:
        is_beside_the_point = about and not is_ours and not is_of_several
        is_new = all(each.subject != part.value for each in named)
        is_misread = overlaps(part, kept) or overlaps(
            part, [each for each in mentions if each.symbol == part.value.symbol != ""]
        )
        if is_new and not is_beside_the_point and not is_misread:
            named.append(NamedSubject(part.text, part.start, part.end, subject=part.value))
    return sorted(named, key=lambda each: each.start)
