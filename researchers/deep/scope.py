"""What a study covers. Its question is read as Consult reads one, and the words that are left over are its topics."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from research.books.models import Book
from research.companies.resolve import companies_in
from research.core.symbols import BROAD_MARKET
from research.facts import Facts, Timing
from research.facts.catalog import all_metrics
from research.facts.fact import Of
from research.language.cues import Cue
from research.language.periods import Frame, Period
from research.language.reading import Part, Tag
from research.language.subjects import BOOK, Subject
from research.language.tokens import stem, stems
from research.language.vocabulary import is_ordinary, word_list
from research.market.models import Instrument
from research.sync.refresh import available
from researchers.consult.asks import Ask, overlaps
from researchers.consult.question import Question
from researchers.consult.reader import read_question
from researchers.consult.tasks import asks_why_it_moved
from researchers.deep.spans import is_dated

MOST_COMPANIES, MOST_METRICS, MOST_TOPICS, MOST_PERIODS, _LONGEST_TOPIC = 5, 4, 3, 3, 4
_OF_THE_PRICE = {"close", "change", "total_return", "high", "low"}
_LEADS_TO = frozenset("in of on over with off from for to against".split())


@dataclass(frozen=True)
class StudyScope:
    question: Question
    companies: list[Instrument]
    holding: Subject | None  # The book, a part of it or one position, where the question is about what is held.
    metrics: list[str]
    periods: list[Period]
    topics: list[str]  # Such as "export controls".
    qualifiers: list[str]  # What is said of a topic, such as "weakness" in "weakness in China".
    wants: set[str]  # Kinds of evidence: news, risks, filings, guidance, literature.
    about_the_price: bool
    direction: int  # Of the move that it takes for granted: 1, -1 or 0.

    @property
    def fiscal_metrics(self) -> list[str]:
        return [key for key in self.metrics if all_metrics()[key].timing is Timing.FISCAL]

    @property
    def metric_words(self) -> list[str]:
        """As they were typed."""
        return [each.text for each in self.question.tagged(Tag.METRIC) if set(each.value) & set(self.metrics)]

    def beside(self, topic: str) -> str:
        """The rest of the question. Of two things said on a topic, the one that has more of this is the better."""
        metrics = self.metric_words or [all_metrics()[key].label for key in self.fiscal_metrics]
        return " ".join(each for each in (*self.qualifiers, *self.topics, *metrics) if each != topic)


def scope_of(text: str, facts: Facts, companies: list[Instrument] | None = None) -> StudyScope:
    """Resolving names may ask a vendor, so a study that has its `companies` gives them."""
    if companies is None:
        held = {each for book in Book.objects.all() for each in book.instruments()}
        companies = companies_in(text, sorted(held, key=lambda each: each.symbol))
        facts.forget()  # A company may be new to the desk.
    question = read_question(text, facts)
    subjects = [*filter(None, (x.subject for x in question.named)), *(x.value for x in question.tagged(Tag.SUBJECT))]
    named = list(dict.fromkeys([*companies, *available(x.symbol for x in subjects if x.symbol and not x.is_group)]))
    # Beside a company, the market is only the yardstick that every price is given.
    companies = ([each for each in named if each.symbol != BROAD_MARKET] or named)[:MOST_COMPANIES]
    holding = _holding(question, subjects, companies, facts)
    metrics = _metrics(question, holding)
    figures = [key for key in metrics if key not in _OF_THE_PRICE][:MOST_METRICS]
    periods, years_ahead = _periods(question, facts, has_figures=bool(figures))
    topics, qualifiers = _topics(question, companies, holding)

    names_the_stock = any(each.value is Cue.STOCK for each in question.parts)
    is_of_nothing_else = not (figures or topics or len(companies) > 1)
    moved = asks_why_it_moved(question) or (question.direction and (names_the_stock or is_of_nothing_else))
    # Beside a topic, "price" is that thing's price and a period is when it happened.
    names_a_price = _OF_THE_PRICE & set(metrics) and (names_the_stock or not topics)
    is_over_time = periods or question.has(Ask.PERFORMANCE) or BROAD_MARKET in {each.symbol for each in named}
    wants = set(_raised("wants", question))
    return StudyScope(
        question=question,
        companies=companies,
        holding=holding,
        metrics=figures,
        periods=periods,
        topics=[*topics, *years_ahead][:MOST_TOPICS],
        qualifiers=qualifiers,
        wants=wants,
        about_the_price=bool(moved or names_a_price or (is_over_time and not (figures or topics or "risks" in wants))),
        direction=question.direction if moved else 0,
    )


def _holding(question: Question, subjects: list[Subject], companies: list[Instrument], facts: Facts) -> Subject | None:
    """A report may be forwarded, so it shows holdings only when asked: not for "Nvidia's product portfolio"."""
    if not question.says("my", "our") and (companies or BOOK not in subjects):
        return None
    parts = [each for each in subjects if each.is_group or (each.symbol in facts.held)]
    return parts[0] if parts else BOOK if BOOK in subjects or not companies else None


def _metrics(question: Question, holding: Subject | None) -> list[str]:
    """Of what one phrase can mean, the first that suits. "Margin" and "earnings" each mean two lines."""
    named, held = [], Of.BOOK if holding and holding.is_book else Of.POSITION
    for meant in question.metrics:
        of_the_book = [each.key for each in meant if holding and held in each.of]
        fiscal = [each.key for each in meant if each.timing is Timing.FISCAL]
        named += of_the_book[:1] or fiscal[:2] or [each.key for each in meant if Of.COMPANY in each.of][:1]
    named = [all_metrics()[key].forecast_of or key for key in named]  # Guidance is a kind of evidence on a metric.
    # In "why did it fall after its results?", the results only say when.
    implied = [key for keys in _raised("implies", question) for key in keys.split() if not asks_why_it_moved(question)]
    # In "margin growth" or "iPhone sales growth", what grows has been named.
    return list(dict.fromkeys([*named, *(key for key in implied if key != "revenue" or not named)]))


def _periods(question: Question, facts: Facts, *, has_figures: bool) -> tuple[list[Period], list[str]]:
    """A year that has not begun has no prices, so with no figure asked for, it is a thing that is spoken of."""
    periods = list(filter(is_dated, question.periods))
    ahead = [each for each in periods if each.frame is Frame.YEAR and (each.year or 0) > facts.today.year]
    ahead = [] if has_figures else [each for each in ahead if not each.fiscal]
    return [each for each in periods if each not in ahead][:MOST_PERIODS], [each.label for each in ahead]


def last_of(period: Period) -> Period:
    """Over several years, a figure is wanted period by period: its sum would hide which way it went."""
    if period.frame is not Frame.TRAILING or period.unit != "year" or period.count < 2:
        return period
    return Period(Frame.QUARTER if period.count == 2 else Frame.YEAR)


def _raised(table: str, question: Question) -> list[str]:
    def is_said(word: str) -> bool:
        if word.isupper():
            return question.has(Ask[word])
        return question.says(f"{word}*") if word.isascii() else word in question.text  # Chinese has no spaces.

    return [name for name, words in _words()[table].items() if any(map(is_said, words.split()))]


def _topics(question: Question, companies: list[Instrument], holding: Subject | None) -> tuple[list[str], list[str]]:
    """Each run of words that nothing else accounts for. One plain word that leads to another run qualifies that."""
    names, text = {word.casefold() for each in companies for word in (each.symbol, *each.name.split())}, question.text
    speaks = question.has(Ask.SAID, Ask.GUIDANCE)
    slight = question.where(Ask.FILLER, Ask.EVERYDAY, *[Ask.BOSS] * (not speaks))
    asking = [each for each in question.asked if each not in slight]

    def could_be_in_one(part: Part) -> bool:
        if part.tag is Tag.SUBJECT:
            return bool(part.value.is_group and not holding)
        word = _bare(part.word)
        is_plain = word in word_list("grammar") or word in names or stem(word) in _accounted_for()
        is_free = part.tag in (Tag.UNREAD, Tag.NAME) and not overlaps(part, asking)
        is_a_degree = text[: part.start].casefold().split()[-1:] == ["how"] and is_ordinary(word)  # "How serious".
        return is_free and not (is_plain or is_a_degree) and (word.isascii() or not companies)

    unlisted = [x for x in question.named if not x.subject and not (x.mention and x.mention.is_brand)]
    others = [*unlisted, *(x for x in question.named if x.subject and x.subject.is_group and not holding)]
    parts = [*question.parts, *(Part(Tag.NAME, None, x.text, x.start, x.end) for x in others)]
    runs: list[list[Part]] = []
    for part in sorted(filter(could_be_in_one, parts), key=lambda each: each.start):
        if runs and not text[runs[-1][-1].end : part.start].removeprefix("'s").strip(" -"):
            runs[-1].append(part)
        else:
            runs.append([part])
    # "Data" alone is no topic, and "data center" is one.
    runs = [run for run in runs if not all(overlaps(part, question.where(Ask.FILLER)) for part in run)]
    topics, qualifiers = list[str](), list[str]()
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        phrase = _bare(text[run[0].start : run[:_LONGEST_TOPIC][-1].end])
        between = set(text[run[-1].end : following[0].start].casefold().split()) - {"the"} if following else set()
        is_a_qualifier = len(run) == 1 and phrase.islower() and is_ordinary(phrase) and between and between <= _LEADS_TO
        (qualifiers if is_a_qualifier else topics).append(phrase)
    return list(dict.fromkeys(topics)), qualifiers


def _bare(words: str) -> str:
    return words.removesuffix("'s").removesuffix("’s").rstrip("'’")


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("question_words.toml").read_text(encoding="utf-8"))


@cache
def _accounted_for() -> frozenset[str]:
    lists = [_words()["framing"], *_words()["implies"].values(), *_words()["wants"].values()]
    return frozenset(stems(" ".join(word for word in " ".join(lists).split() if not word.isupper())))
