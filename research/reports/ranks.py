"""Check a holding's place in the book, which has no figure: "our second-largest position", "the worst performer"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from research.facts import Fact, Facts
from research.language.cues import Cue
from research.language.periods import LATEST
from research.language.phrases import Phrases, pieces
from research.language.reading import Part, Tag
from research.reports.claims import Verdict
from research.reports.support.rulings import WordsVerdict


class Ranking(NamedTuple):
    metrics: tuple[str, ...]  # It holds if it does by any of them.
    highest_first: bool


_SIZE, _RESULT = ("value",), ("change", "return", "gain", "gain_on_cost", "return_on_cost")
_HELD, _MOST = "single? position|holding|line|stake|weight|long|bet", "biggest|largest|steepest|top"
_RANKINGS = Phrases(
    [
        (f"largest|biggest|top {_HELD}", Ranking(_SIZE, True)),
        (f"smallest {_HELD}", Ranking(_SIZE, False)),
        (f"best|top performer, {_MOST} gainer|winner|contributor|riser", Ranking(_RESULT, True)),
        (f"worst performer, {_MOST} faller|loser|drag|detractor|decliner|laggard", Ranking(_RESULT, False)),
    ]
)
_PLACES = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
_IN_DOUBT = frozenset("not no next other after behind once former since until".split())


def rulings_on_ranks(text: str, parts: Sequence[Part], facts: Facts) -> Iterator[WordsVerdict]:
    """`parts` are one sentence's. It must speak of the book and of one holding, and is marked only if no order fits."""
    subjects = {part.value for part in parts if part.tag is Tag.SUBJECT}
    companies = [each for each in subjects if not each.is_book]
    is_ours = len(companies) < len(subjects) or any(part.value is Cue.WE for part in parts)
    if not is_ours or len(companies) != 1 or companies[0].symbol not in facts.held:
        return
    tokens = [each for each in pieces(text) if parts[0].start <= each.start < parts[-1].end]
    forms = [[token.word] for token in tokens]
    for index in range(1, len(tokens)) if not _IN_DOUBT & {token.word for token in tokens} else ():
        if not (found := _RANKINGS.at(forms, index)):
            continue
        place = _PLACES.get(tokens[index - 1].word, 1)
        there = [order[place - 1] for order in _orders(found.meanings[0], parts, facts) if len(order) >= place]
        if there and all(fact.subject != companies[0] for fact in there):
            start, end = tokens[index - (place > 1)].start, tokens[index + found.length - 1].end
            reason = f"That place is another holding's: {there[0].describe()}."
            yield WordsVerdict(start, end, Verdict.UNCONFIRMED, reason, there[0].describe())


def _orders(ranking: Ranking, parts: Sequence[Part], facts: Facts) -> Iterator[list[Fact]]:
    """By each metric and each period named, among all holdings and among the longs."""
    periods = dict.fromkeys([*(part.value for part in parts if part.tag is Tag.PERIOD), LATEST])
    for metric in ranking.metrics:
        for period in periods:
            known = [fact for symbol in facts.held if (fact := facts.get(metric, symbol, period))]
            known.sort(key=lambda fact: abs(fact.value) if ranking.metrics == _SIZE else fact.value)
            order = known[::-1] if ranking.highest_first else known
            yield order
            yield [fact for fact in order if facts.held[fact.subject.symbol].quantity > 0]
