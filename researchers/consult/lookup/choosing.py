"""Which lines answer: those with the question's words, and with the name or amount that most such lines agree on."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from math import log

from research.core.words import local_day
from research.feed.titles import is_news
from research.language.tokens import tokens
from researchers.consult.lookup.clues import Clue
from researchers.consult.lookup.lines import Line
from researchers.consult.lookup.offers import offers_in
from researchers.consult.lookup.sought import Sought
from researchers.consult.lookup.standing import can_vouch, is_not_yet, standing
from researchers.consult.wants import Want

# The share of a question's words, by weight, that an answer must have: as a rule, if another line gives the same
# name or amount, and if it lacks one of the question's names.
SURE, _SECONDED, _WITHOUT_A_NAME = 0.62, 0.52, 0.78
_WEIGHED, _SECONDS = 40, 6  # How many lines vote, and how many of the best may second an answer.
_IN_THE_BODY, _NEAR_THE_BEST, _BESIDE, _TELLING = 0.75, 0.12, 0.3, 0.45
_SAID = 0.4
_AS_GOOD = 0.7  # Another wording, or the word in a summary, shows as well that a line is on the subject.
_ONE_WAVE = timedelta(hours=30)


@dataclass
class Fit:
    line: Line
    cover: float  # The share of the question that it has.
    score: float
    lacks_a_name: bool
    has_the_deed: bool  # Otherwise it only speaks of the same people.
    offers: dict[str, float] = field(default_factory=dict)  # What it could answer with, and how well each stands.
    answer: str = ""  # Of those, the one that most lines agree on.
    is_seconded: bool = False  # Another fitting line gives that name or amount too.

    def is_sure(self, sought: Sought) -> bool:
        needed = _WITHOUT_A_NAME if self.lacks_a_name else _SECONDED if self.is_seconded else SURE
        is_on_it = self.cover >= needed and self.has_the_deed and sought.is_of_its_time(self.line)
        return is_on_it and self._has_what_is_wanted(sought) and can_vouch(sought, self.line)

    def _has_what_is_wanted(self, sought: Sought) -> bool:
        if sought.want is not Want.AMOUNT:
            return bool(self.answer) or not sought.needs_an_offer
        is_guided_in_words = sought.is_of_a_figure and sought.is_ahead and self.cover > 0.9 and bool(self.answer)
        return self.offers.get(self.answer, 0) >= _BESIDE or is_guided_in_words


def choose(sought: Sought, lines: list[Line], now: datetime) -> list[Fit]:
    """Best first, without those that come nowhere near."""
    lines = list({(each.head, each.printed): each for each in sorted(lines, key=lambda x: x.at, reverse=True)}.values())
    strengths = [[_strength(clue, line) for clue in sought.clues] for line in lines]
    _lend_the_story(sought, lines, strengths)
    weights = [_weight(clue, [each[n] for each in strengths]) for n, clue in enumerate(sought.clues)]
    fits = [_fit(sought, line, weights, has, now) for line, has in zip(lines, strengths, strict=True)]
    fits = sorted((each for each in fits if each.cover), key=lambda each: -each.score)[: 3 * _WEIGHED]
    for fit in fits:
        fit.score *= standing(sought, fit.line)
    fits = sorted((each for each in fits if each.score), key=lambda each: -each.score)[:_WEIGHED]
    _vote(sought, fits, lines)
    if sought.want is Want.TIME and not sought.is_ahead:
        _favour_the_day(fits)
    fits.sort(key=lambda each: -each.score * (1 if each.is_sure(sought) else 0.55))
    fits = [each for each in fits if each.score >= _NEAR_THE_BEST * fits[0].score]
    return _with_the_last_word(sought, fits) if sought.want is Want.ACCOUNT and fits else fits


def _strength(clue: Clue, line: Line) -> float:
    if line.document and line.document.instrument.symbol == clue.symbol:
        return 1
    head, body = line.stems
    return max(clue.strength_in(head), clue.strength_in(body) * _IN_THE_BODY * (0.7 if line.passages else 1))


def _lend_the_story(sought: Sought, lines: list[Line], strengths: list[list[float]]) -> None:
    """A filing on one event names it once, so each of its sentences is on the story that a follow-up keeps."""
    filed = [
        (line.document.pk, has)
        for line, has in zip(lines, strengths, strict=True)
        if line.document and line.document.filing and not line.document.filing.has_results
    ]
    for place in (n for n, clue in enumerate(sought.clues) if clue.is_aside):
        on_it = {document for document, has in filed if has[place]}
        for document, has in filed:
            has[place] = max(has[place], _AS_GOOD * (document in on_it))


def _weight(clue: Clue, strengths: list[float]) -> float:
    """A rare word tells more. One that no line has was more likely the asker's way of putting it."""
    holding = sum(each > 0 for each in strengths)
    if not holding:
        return max(clue.weight, 1.5) if clue.is_name else clue.weight / 2
    return clue.weight * (1.5 - 0.8 * log(1 + holding) / log(50 + len(strengths)))


def _fit(sought: Sought, line: Line, weights: list[float], strengths: list[float], now: datetime) -> Fit:
    """The first company is what every line should be about, so having it earns nothing."""
    has_a_subject = bool(sought.clues[0].symbol) and len(sought.clues) > 1
    held = list(zip(weights, strengths, strict=True))[has_a_subject:]
    whole = sum(weight for weight, _ in held)
    closeness = sum(weight * strength for weight, strength in held) / whole
    cover = sum(weight * min(1, strength / _AS_GOOD) for weight, strength in held) / whole
    lacks = any(clue.is_name and not has for clue, has in zip(sought.clues, strengths, strict=True))
    score = closeness**2 * (0.3 + 0.7 * strengths[0] if has_a_subject else 1) * (0.7 if lacks else 1)
    freshness = 0.5 ** ((now - line.at).days / (20 if sought.is_of_now else 90))
    score *= (0.45 + 0.55 * freshness if sought.is_of_now else 0.8 + 0.2 * freshness) if not sought.window else 1
    return Fit(
        line, cover, score * (1 if sought.is_of_its_time(line) else 0.4), lacks, _has_the_deed(sought, strengths)
    )


def _has_the_deed(sought: Sought, strengths: list[float]) -> bool:
    """A question may ask about what never happened, and there is always some report with its names."""
    if sought.clues[0].symbol and all(clue.weight < _TELLING for clue in sought.clues[1:]):
        return False  # "Value" or "plan" alone could be anything.
    said = [(clue, has) for clue, has in zip(sought.clues, strengths, strict=True) if not clue.is_name]
    deeds = [has for clue, has in said if clue.is_deed and not sought.is_of_a_figure]
    # A weak word with no other wordings, such as "product", shows nothing by its absence.
    others = [has for clue, has in said if clue.weight >= _TELLING or len(clue.wordings) > 1]
    return max(deeds or others or [1]) >= _SAID or (not deeds and any(clue.is_aside for clue in sought.clues))


def _vote(sought: Sought, fits: list[Fit], lines: list[Line]) -> None:
    """What many fitting lines offer, and the others do not, is likelier the answer than what one does."""
    lower = {each.word for fit in fits for each in tokens(fit.line.quotable) if fit.line.quotable[each.start].islower()}
    votes: Counter[str] = Counter()
    for fit in fits:
        fit.offers = offers_in(sought, fit.line, lower)
        votes.update({offer: merit * fit.score**2 for offer, merit in fit.offers.items()})
    for offer, _ in votes.most_common(_WEIGHED) if sought.want is not Want.AMOUNT else ():
        holding = sum(f" {offer} " in each.stems[0] for each in lines)
        votes[offer] *= min(1, 1.5 * sum(offer in each.offers for each in fits) / max(holding, 1)) ** 0.5
    most = max(votes.values(), default=0) or 1
    for fit in fits:
        backing = {offer: (votes[offer] / most) ** 0.5 * merit for offer, merit in fit.offers.items()}
        fit.answer = max(backing, key=lambda offer: backing[offer], default="")
        agreeing = sum(fit.answer in each.offers and each.cover >= 0.8 * fit.cover for each in fits[:_SECONDS])
        fit.is_seconded = sought.want in (Want.NAME, Want.AMOUNT) and agreeing > 1
        if sought.want is Want.AMOUNT and sought.is_of_a_figure:  # The company's one line needs no second.
            fit.score *= 0.1 + 0.75 * max(fit.offers.values(), default=0) + 0.15 * backing.get(fit.answer, 0)
        elif sought.needs_an_offer:
            fit.score *= 0.3 + 0.7 * backing.get(fit.answer, 0)
        else:
            fit.score *= 0.7 + 0.1 * sum(sorted(backing.values())[-3:])


def _by_day(fits: list[Fit]) -> dict[date, float]:
    days: dict[date, float] = defaultdict(float)
    for fit in fits:
        days[local_day(fit.line.at)] += fit.score**2
    return days


def _favour_the_day(fits: list[Fit]) -> None:
    """An event's day is the one on which most of the fitting lines came out."""
    days = _by_day(fits)
    for fit in fits:
        fit.score *= (days[local_day(fit.line.at)] / max(days.values())) ** 0.3


def _with_the_last_word(sought: Sought, fits: list[Fit]) -> list[Fit]:
    """Most is written when a story breaks, and the reader must also learn how it stands."""
    reports = [
        each
        for each in fits
        if each.is_sure(sought)
        and each.cover >= 0.75 * fits[0].cover
        and not each.line.passages
        and is_news(each.line.head)
    ]
    reports = [each for each in reports if not (sought.is_of_a_deed and is_not_yet(each.line.head))]
    if not reports or (newest := max(each.line.at for each in reports)) - fits[0].line.at < _ONE_WAVE:
        return fits
    last = next(each for each in reports if newest - each.line.at < _ONE_WAVE)
    others = [each for each in fits if each is not last]
    return [last, *others] if sought.is_of_now else [others[0], last, *others[1:]]
