"""Words that say the same thing, and words that rule each other out.

A family is a few senses of which a sentence can mean only one: won or lost, above or below, March or April.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from research.language.directions import direction_of
from research.language.periods import MONTHS
from research.language.tokens import stem


class Sense(NamedTuple):
    family: str  # Empty for a word that has no opposite.
    name: str

    def opposes(self, other: "Sense") -> bool:
        return bool(self.family) and self.family == other.family and self.name != other.name


RISE, FALL = Sense("direction", "rise"), Sense("direction", "fall")
LAUNCH = Sense("launch", "launch")
_DIRECTIONS = {
    RISE: "raise hike accelerate elevate escalate strong stronger favorable favourable favorably upgrade high highest "
    "faster accretive",
    FALL: "cut reduce reduction slow slowdown decelerate diminish weak weaker unfavorable unfavourable adverse "
    "unfavorably adversely downgrade deteriorate worsen shrinkage low lowest slower dilutive pare halve",
}
# Each line is a family, and `|` parts its senses. The first are things that happen; the rest, how or when.
_EVENTS = """
    win won victory prevail | lose loses lost defeat
    buy bought purchase acquire acquisition takeover | sell sold divest divestiture dump offload unload dispose
    beat topped exceed surpass outperform outpace overtake overtook | miss underperform trail lag shortfall disappoint
    approve approval cleared accept authorize authorise uphold upheld \
        | reject deny denied refuse block ban prohibit dismiss rebuff veto withhold withheld
    launch unveil introduce resume release commence debut \
        | halt suspend cease terminate discontinue cancel scrap abandon stop pause shelve
    hire appoint join recruit | resign quit layoff laid oust depart departure retire fire
    succeed success successful successfully | fail failure unsuccessful
    delay postpone defer | expedite early
    reaffirm reiterate | withdraw withdrew withdrawn
"""
_QUALITIES = """
    start begin began begun beginning | end
    before | after following
    above | below beneath
    more greater larger | less fewer smaller
    most majority | least minority
    maximum | minimum
    inflation | deflation
    inflow | outflow
    include inclusive | exclude exclusive
    domestic | international foreign overseas
    tailwind | headwind
    optimistic bullish confident upbeat | pessimistic bearish
    significant substantial material considerable sharp sharply major | slight slightly modest minor marginal minimal
    temporary | permanent
    fixed | variable floating
    single | double | triple
    first 1st | second 2nd | third 3rd | fourth 4th
    daily | weekly | monthly | quarterly | annual annually yearly
    week | month | quarter | half | year
    previous prior past preceding ago last earlier | next upcoming coming subsequent
    monday | tuesday | wednesday | thursday | friday | saturday | sunday
    gross | net | operating
    asset | liability
    receivable | payable
    import | export
    revenue sales | income earnings earn eps profit | loss | margin | dividend | buyback repurchase | expense cost
    ceo | cfo | coo | cto
"""
_HAPPENINGS = """
    sue sued suing lawsuit suit litigation
    probe investigate investigation inquiry subpoena
    fined penalty penalize
    settle settlement
    rule ruling verdict
    deal agreement agree contract pact partner partnership
    merge merger
    recall
    outage disruption glitch downtime
    hack breach cyberattack
    bankrupt bankruptcy
    guidance outlook forecast guide
    fix patch
    completed finalize finalise
"""
_SYNONYMS = """
    expect anticipate predict foresee foreseen project estimate
    keep kept maintain retain persist continue remain
    plan intend aim
    stake holding
    job worker employee staff workforce
    chip semiconductor processor
    phone smartphone handset
    doj justice
    plant factory fab facility
    curb restriction restrict
    regulator watchdog
    rival competitor
    image picture
    centre center
    america american washington u
    france french
    china chinese beijing
    taiwan taiwanese
    japan japanese
    netherlands dutch
    germany german
    india indian
    ireland irish
    italy italian
    spain spanish
    korea korean
    israel israeli
    canada canadian
    australia australian
    russia russian
    europe european eu brussels
    uk britain british
"""
_SWEEPING = "entire entirely whole completely exclusively solely every permanently unanimous"
_NEGATING_PREFIXES = ("un", "non", "dis", "in", "im")
# Verbs that end, undo or get out of something. They may all paraphrase one another, and none paraphrases its object.
_UNDOING = """
    abolish avert avoid axe backtrack curtail disable disband discard dismantle ditch dodge drop eliminate escape evade
    exit forgo freeze froze kill omit overturn pull quash remove renege repeal rescind retract reverse revoke scuttle
    sever shun shut shutter skip snub spurn stall strip sunset undo unwind void waive yank"""
_TENTATIVE = """
    may might could possible potential talk discuss discussion negotiate negotiation consider weigh mull explore eye
    seek propose proposal recommend urge allege allegation allegedly accuse complaint rumor rumour whether
    plan intend prepare hope ask suggest try"""
# A verb and its particle, with the one word that says the same.
_TWO_WORDS = """
    turn down reject, shut down halt, call off halt, wind down halt, pull plug halt, step down resign, lay off layoff,
    laid off layoff, push back delay, put off delay, scale back cut, fell short miss, fall short miss, roll out launch,
    fire back retort, team up partner, look into probe, sign off approve, threw out reject, throw out reject,
    spin off divest, chief executive ceo, finance chief cfo"""
AUXILIARIES = frozenset("was were had has have did".split())
_PAST = frozenset(
    """said told won lost sold bought fell rose cut beat met made took gave got went came left
    paid held led put set hit shut sent saw ran began broke brought built chose drew drove found grew kept laid quit
    spent spun stole struck threw wrote withdrew became""".split()
)


@cache
def _table() -> dict[str, Sense]:
    senses = {stem(word): sense for sense, words in _DIRECTIONS.items() for word in words.split()}
    for line in f"{_EVENTS}{_QUALITIES}{_HAPPENINGS}{_SYNONYMS}".splitlines():
        sides = [side.split() for side in line.split("|") if side.strip()]
        for side in sides:
            senses |= dict.fromkeys(map(stem, side), Sense(sides[0][0] if len(sides) > 1 else "", side[0]))
    return senses


@cache
def _events() -> frozenset[Sense]:
    return frozenset(_table()[stem(word)] for word in f"{_EVENTS}{_HAPPENINGS}".split() if word != "|")


@cache
def _two_words() -> dict[tuple[str, str], str]:
    return {(stem(verb), particle): word for verb, particle, word in map(str.split, _TWO_WORDS.split(","))}


def in_one_word(verb: str, particle: str) -> str | None:
    return _two_words().get((stem(verb), particle))


def sense_of(word: str, before: str = "") -> Sense:
    if word in MONTHS and word not in ("may", "mar"):
        return Sense("january", str(MONTHS[word]))
    if word.isdigit():
        return Sense("date" if len(word) == 4 and word[:2] in ("19", "20") else "count", word)
    if known := _table().get(stem(word)):
        return known
    return {1: RISE, -1: FALL}.get(direction_of(word, before)) or Sense("", stem(word))


@lru_cache(maxsize=1000)
def of_one_sense(word: str) -> tuple[str, ...]:
    """The stems of the words that say what this one does."""
    sense = _table().get(stem(word))
    return tuple(each for each, its in _table().items() if its == sense and len(each) > 1)


def is_event(sense: Sense) -> bool:
    return sense in _events()


def is_a_setback(sense: Sense) -> bool:
    """An event that a writer could also call a fall, a cut or a drop."""
    return sense.name in ("lose", "sell", "miss", "reject", "halt", "resign", "fail", "delay", "withdraw", "end")


def is_a_refusal(word: str) -> bool:
    """It says "not" of what follows it: stopped selling, failed to file, dropped the plan."""
    return sense_of(word).name in ("halt", "reject", "fail", "end") or stem(word) in _stems(f"{_UNDOING} decline")


def is_tentative(word: str) -> bool:
    """What follows it has not been said to happen."""
    return stem(word) in _stems(_TENTATIVE)


@cache
def _stems(table: str) -> frozenset[str]:
    return frozenset(map(stem, table.split()))


def is_past(word: str) -> bool:
    return word in _PAST or word in AUXILIARIES or (len(word) > 4 and word.endswith("ed")) or word == "sued"


def is_sweeping(word: str) -> bool:
    """It claims more than any paraphrase could add."""
    return word.lower() in _SWEEPING.split()


def without_negating_prefix(word: str) -> list[str]:
    """What "unable" or "noncompliance" would be the opposite of, were that a word."""
    return [
        word[len(prefix) :] for prefix in _NEGATING_PREFIXES if word.startswith(prefix) and len(word) > len(prefix) + 3
    ]
