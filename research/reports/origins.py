"""The check of a built-in writer. Code fills its sentences from facts, so a figure opens the fact that it came from."""

from dataclasses import replace

from research.facts import Fact
from research.language.figures import find_figures
from research.reports.claims import Claim, Verdict
from research.reports.evidence import Evidence
from research.reports.judge import Judged
from research.reports.support.rulings import WordsVerdict


def traced(sentences: list[Judged], text: str, evidence: Evidence) -> list[Judged]:
    """Only words that code declared as its own, or repeats from a checked claim, change their verdicts."""
    for wording, facts in evidence.wordings.items():
        if (start := _place_of(wording, text)) is not None:
            unused, span = list(facts), range(start, start + len(wording))
            sentences = [
                replace(sentence, rulings=[_printed(each, text, span, unused) for each in sentence.rulings])
                for sentence in sentences
            ]
    for claim in evidence.findings:
        if (start := _place_of(claim.text, text)) is not None:
            sentences = [_as_before(sentence, claim, start) for sentence in sentences]
    return sentences


def _place_of(words: str, text: str) -> int | None:
    """The first letter may have changed its case, to open a sentence or to follow a name."""
    places = (text.find(first + words[1:]) for first in (words[:1].upper(), words[:1].lower()))
    return next((place for place in places if words and place >= 0), None)


def _printed(ruling: WordsVerdict, text: str, span: range, unused: list[Fact]) -> WordsVerdict:
    """A figure that is no fact, such as a level that the owner set, is neither confirmed nor marked."""
    if not ruling.is_figure or ruling.start not in span:
        return ruling
    fact = next((each for each in unused if _is_written_as(each, text[ruling.start : ruling.end])), None)
    if fact:
        unused.append(unused.pop(unused.index(fact)))  # The next figure of the same size is of another fact.
    if ruling.verdict is Verdict.CONFIRMED and not (fact and ruling.quotations):
        return ruling
    verdict = Verdict.CONFIRMED if fact else Verdict.OPINION
    return WordsVerdict(ruling.start, ruling.end, verdict, evidence=fact.describe() if fact else "", is_figure=True)


def _is_written_as(fact: Fact, written: str) -> bool:
    figures, values = (find_figures(each, bare_numbers=True) for each in (written, fact.written(places=4)))
    return bool(figures and values) and figures[0].matches(values[0])


def _as_before(sentence: Judged, claim: Claim, start: int) -> Judged:
    """Repeating a claim neither confirms nor clears any of it."""
    if not start <= sentence.start < sentence.end <= start + len(claim.text):
        return sentence
    rulings = [each for each in sentence.rulings if not each.is_figure]
    for each in claim.figures:
        verdict = Verdict.CONFIRMED if each.against else Verdict.UNCONFIRMED
        place = start + each.start, start + each.end
        rulings.append(WordsVerdict(*place, verdict, each.reason, each.against or "", is_figure=True))
    rulings += [
        WordsVerdict(start + span.start, start + span.end, Verdict.UNCONFIRMED, span.reason)
        for span in claim.unsupported
    ]
    inside = (each for each in rulings if sentence.start <= each.start < sentence.end)
    return replace(sentence, rulings=sorted(inside, key=lambda each: each.start))
