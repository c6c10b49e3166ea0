"""Check a sentence that says which way a price went and gives no figure: "Apple rose on Monday"."""

from research.facts import Facts
from research.language.cues import Cue
from research.language.periods import LATEST
from research.language.reading import Reading, Tag
from research.reports.claims import Verdict
from research.reports.support.rulings import WordsVerdict
from research.reports.support.statements import Proposition

_LEAVES_IT_IN_DOUBT = frozenset({"lower", "higher", "better", "worse", "recovered", "rebounded", "bounced", "narrowed"})


def ruling_on_move(statement: Proposition, reading: Reading, facts: Facts) -> WordsVerdict | None:
    """None unless the words are a name, a direction, perhaps a period, and nothing else."""
    parts = [part for part in reading.parts if statement.start <= part.start < statement.end]
    parts = [part for part in parts if part.tag is not Tag.SMALL and part.value is not Cue.STOCK]
    said = {part.tag: part for part in parts}
    if len(said) < len(parts) or said.keys() - {Tag.PERIOD} != {Tag.SUBJECT, Tag.DIRECTION}:
        return None
    subject, direction, period = said[Tag.SUBJECT], said[Tag.DIRECTION], said.get(Tag.PERIOD)
    # A company grows by its sales, not by its price.
    if not subject.value.symbol or direction.start < subject.start or direction.word.startswith(("grow", "grew")):
        return None
    if not (changes := facts.readings("change", subject.value, period.value if period else LATEST)):
        return None
    if agreed := next((each for each in changes if each.value * direction.value > 0), None):
        return WordsVerdict(statement.start, statement.end, Verdict.CONFIRMED, evidence=agreed.describe())
    is_certain = period and not subject.value.stands_in and direction.text.lower() not in _LEAVES_IT_IN_DOUBT
    verdict, fact = Verdict.CONTRADICTED if is_certain else Verdict.UNCONFIRMED, changes[0].describe()
    return WordsVerdict(statement.start, statement.end, verdict, f"The desk has {fact}.", fact)
