"""A question is one Reading, and the kind of answer that is wanted."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from research.facts import Metric, Of, Timing, Unit
from research.facts.catalog import all_metrics
from research.feed.titles import ideas_in
from research.language.cues import Cue
from research.language.names import NameMention
from research.language.periods import Period
from research.language.reading import Part, Tag
from research.language.subjects import Subject
from research.language.tokens import Token, tokens
from research.language.vocabulary import is_ordinary, word_list
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask, AskWords, Placed, Wording, hint_phrases, overlaps
from researchers.consult.senses import main_sentence

# As a metric's whole name, each of these is more often just a word. It counts where no other metric is named.
_LOOSE = frozenset(
    "total totals size made bought opened entered started began paid top bottom record normal multiple research "
    "invested worth value valued cost basis earnings performance open represent highest lowest segments".split()
)
# These name a metric only where no noun does: "earned in dividends", "cash brought in".
_VERBS = frozenset({"earned", "earn", "brought in", "bring in", "netted", "returned", "traded at", "trading at"})
ASIDE = "(re:"
_NARROWING = (Cue.ADJUSTED, Cue.FORECAST, Cue.NOT)


@dataclass(frozen=True)
class NamedSubject:
    """A subject as it was typed. A company's listing is settled later, as that may take a vendor."""

    text: str
    start: int
    end: int
    mention: NameMention | None = None
    subject: Subject | None = None

    @property
    def label(self) -> str:
        return self.mention.label if self.mention else self.text

    @property
    def is_ours(self) -> bool:
        return not self.mention and bool(self.subject and (self.subject.is_book or self.subject.is_group))

    @property
    def is_known(self) -> bool:
        """Otherwise only its shape and its place make it a name."""
        return not self.mention or self.mention.sure or bool(self.mention.listing)


@dataclass(frozen=True)
class Question:
    text: str
    named: tuple[NamedSubject, ...]
    parts: tuple[Part, ...]  # The rest of the Reading.
    asked: tuple[AskWords, ...]
    wording: Wording

    def has(self, *asks: Ask) -> bool:
        return any(each.ask in asks for each in self.asked)

    def where(self, *asks: Ask) -> list[AskWords]:
        return [each for each in self.asked if each.ask in asks]

    def tagged(self, *tags: Tag) -> list[Part]:
        return [each for each in self.parts if each.tag in tags]

    def says(self, *words: str) -> bool:
        """`word*` is any form of a word."""
        return self.wording.says(*words)

    @property
    def aside(self) -> int:
        """Where a follow-up starts to repeat the question that it is on. Past the end, if it does not."""
        return self.text.index(ASIDE) if ASIDE in self.text else len(self.text)

    @property
    def is_on_a_story(self) -> bool:
        return ASIDE in self.text

    @cached_property
    def main_sentence(self) -> list[Token]:
        """The one that asks, where others only set the scene: "I'm short Intel. Who wants to buy it?"."""
        return main_sentence(self.text)

    @property
    def is_of_a_relation(self) -> bool:
        """Two names in no list and no contest: "Who is Nvidia replacing in the Dow?"."""
        gaps = [self.text[one.end : other.start].casefold().split() for one, other in pairwise(self.listings)]
        is_compared = any(not overlaps(each, self.where(Ask.WHICH)) for each in self.where(Ask.COMPARE))
        is_a_contest = is_compared or self.has(Ask.SURPRISE, Ask.CORRELATION, Ask.TOGETHER, Ask.SUPPOSE, Ask.MOST)
        is_apart = len(gaps) == 1 and len(gaps[0]) > 1 and not {"and", "or", "&", "vs", ","} & set(gaps[0])
        return is_apart and not (is_a_contest or self.firm_metrics or self.is_ours or self.direction)

    @cached_property
    def is_of_an_event(self) -> bool:
        """It has a word for something that happened, such as a suit, a deal or a launch."""
        return bool(
            ideas_in(" ".join(each.text for each in self.unread), firm_only=True) - {"+sales", "+results", "+guidance"}
        )

    @property
    def listings(self) -> list[NamedSubject]:
        return [each for each in self.named if not each.is_ours]

    @property
    def periods(self) -> list[Period]:
        return list(dict.fromkeys(each.value for each in self.tagged(Tag.PERIOD)))

    @property
    def sides(self) -> set[int]:
        """1 for "longs" and -1 for "shorts". A long weekend is neither."""
        idioms = [each for each in self.where(Ask.FILLER) if " " in self.text[each.start : each.end]]
        said = {each.word.removesuffix("s") for each in self.wording.tokens if not overlaps(each, idioms)}
        return {side for side, word in ((1, "long"), (-1, "short")) if word in said}

    @property
    def direction(self) -> int:
        """1 or -1, where the words give only one."""
        given = {each.value for each in self.tagged(Tag.DIRECTION)}
        given |= {-1} if self.has(Ask.FELL) else set()
        return given.pop() if len(given) == 1 else 0

    @cached_property
    def unit(self) -> Unit | None:
        """Money or a ratio, where the words ask for only one of them."""
        wanted = [unit for ask, unit in ((Ask.IN_MONEY, Unit.MONEY), (Ask.IN_PERCENT, Unit.RATIO)) if self.has(ask)]
        is_an_amount = self.says("much", "what") and self.says("make", "made", "lose", "lost", "earn*", "cost")
        return wanted[0] if len(wanted) == 1 else Unit.MONEY if not wanted and is_an_amount and self.is_ours else None

    @cached_property
    def firm_metrics(self) -> list[Part]:
        every = self.tagged(Tag.METRIC)
        if any(each.value == ("open",) for each in every) and not self.says("and"):  # "What price did it open at?"
            return [each for each in every if each.word != "price"]
        nouns = [each for each in every if each.word not in _LOOSE | _VERBS]
        pairs = [pair for pair in pairwise(every) if self.text[pair[0].end : pair[1].start].strip() in ("and", "&")]
        listed = [each for pair in pairs if any(one in nouns for one in pair) for each in pair]
        firm = [each for each in every if each in nouns or each in listed]
        return firm or [each for each in every if each.word in _VERBS]

    @property
    def names_a_reported_figure(self) -> bool:
        """One that a company gives, or that is made from those."""
        meant = (all_metrics()[key] for each in self.firm_metrics for key in each.value)
        return any(each.timing is Timing.FISCAL or "facts" in each.needs for each in meant)

    @property
    def metrics(self) -> list[list[Metric]]:
        """For each phrase, the metrics that it can mean."""
        keys = dict.fromkeys(each.value for each in self.firm_metrics or self.tagged(Tag.METRIC))
        return [[all_metrics()[key] for key in each] for each in keys]

    @cached_property
    def is_ours(self) -> bool:
        """It speaks of the book, or of what the book holds."""
        of_positions = [
            each for each in self.firm_metrics if not any(Of.COMPANY in all_metrics()[key].of for key in each.value)
        ]
        if self.has(Ask.BOUGHT):
            return False
        is_said = self.has(Ask.OURS, Ask.TRADE) or (self.has(Ask.SHARES) and self.says("i", "we"))
        is_said = is_said or any(each.is_ours for each in self.named)
        return bool(is_said or self.is_a_what_if or of_positions)

    @property
    def is_of_its_worth(self) -> bool:
        """Of a position's value, whatever else it says of the price."""
        return (
            self.says("my", "our")
            and self.says("stake", "position", "shares")
            and self.says("worth")
            and not self.direction
        )

    @property
    def is_of_income(self) -> bool:
        """Of what a dividend brings the book, and not of what it is for each share."""
        is_in_all = self.says(
            "get", "got", "receive*", "collect*", "come", "came", "total", "worth", "me", "us", "much"
        )
        return (
            self.says("dividend", "div")
            and self.has(Ask.OURS)
            and is_in_all
            and not self.says("per", "yield", "return")
        )

    @cached_property
    def is_a_what_if(self) -> bool:
        """It gives the size of a move, and asks for its effect."""
        sizes = self.tagged(Tag.FIGURE)
        if not sizes or self.has(Ask.BOUGHT, Ask.TRADE, Ask.WHY, Ask.NEEDED):
            return False
        if self.has(Ask.SUPPOSE):
            return bool(self.tagged(Tag.DIRECTION)) or self.has(Ask.FELL, Ask.OURS) or self.says("move*", "to")
        is_of_many = self.has(Ask.WHICH, Ask.WHEN) or self.says("days", "times", "did", "was")
        is_felt = self.has(Ask.OURS, Ask.IN_MONEY) or self.says("hit", "damage", "lose", "hurt", "p&l", "pnl", "would")
        is_a_move = (self.tagged(Tag.DIRECTION) or self.has(Ask.FELL) or self.says("move")) and sizes[0].value.percent
        is_a_level = self.text[: sizes[0].start].endswith((" to ", " hits ")) and sizes[0].value.currency
        return bool(self.listings and (is_a_move or is_a_level) and is_felt and not is_of_many)

    @cached_property
    def unread(self) -> list[Part]:
        """The words that carry a meaning which no subject, metric, period or kind of answer accounts for."""
        return [
            each
            for each in self.parts
            if (each.tag in (Tag.UNREAD, Tag.NAME, Tag.SUBJECT) or each.value in _NARROWING)
            and each.word.replace("'", "").replace("’", "") not in word_list("grammar")
            and not overlaps(each, self.asked)
        ]

    @cached_property
    def telling(self) -> list[Part]:
        """The unread words, less those that only hint at the company facts or the call."""
        hints = [
            AskWords(Ask.FILLER, start, end)
            for agent, start, end in self.wording.find(hint_phrases())
            if agent in (Agent.FACTS, Agent.CALL)
        ]
        return [each for each in self.unread if not overlaps(each, hints)]

    @property
    def has_a_name(self) -> bool:
        """One that may be no listing's: a product's, a person's or a private company's."""
        typed = [(each.start, each.text) for each in self.unread] + [(each.start, each.text) for each in self.named]
        said = [text.casefold().removesuffix("'s") for _, text in typed]
        is_unusual = any(word in word_list("products") or not is_ordinary(word) for word in said)
        return (is_unusual or any(start and text[0].isupper() for start, text in typed)) and not self.has(Ask.EVERYDAY)

    def words_without(self, *asks: Ask) -> str:
        """What to look for in a text: all but the subjects, the periods and the words that ask for these."""
        brands = [each for each in self.named if each.mention and each.mention.is_brand]
        gone: list[Placed] = [
            *(each for each in self.named if each not in brands),
            *self.tagged(Tag.PERIOD),
            *self.where(*asks),
        ]
        return " ".join(self.text[each.start : each.end] for each in tokens(self.text) if not overlaps(each, gone))
