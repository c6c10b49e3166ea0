"""The words for a rise and for a fall."""

from functools import cache

from research.language.tokens import stem

_FALLS = """
    down fall fell fallen drop decline slide slid sink sank sunk slip tumble plunge plummet slump shed lose lost loss
    lower dip retreat sag skid crash crater collapse dive dove tank ease shrink shrank shrunk contract decrease weaken
    selloff rout pullback swoon nosedive stumble slash wipe erase surrender forfeit bleed bled hammer batter pummel
    clobber crush knock shave trim lop drag subtract detract lighter cheaper weaker softer worse narrow compress
    compression erode erosion soften cheapen deflate unwind drubbing beating setback downdraft red deficit underwater
    minus slither buckle crumble damage hurt sting haircut whack pound thump savage maul shellacking wilt droop fade
    falter slouch implode thrash wallop dent drawdown downturn meltdown bloodbath carnage washout wipeout depreciate
    dwindle whittle evaporate ebb recede subside punish smack slam bruise downside correction offside retrace wobble
"""
_RISES = """
    up rise rose risen gain climb jump surge soar rally advance grow grew grown growth increase higher leap leapt
    spike rebound bounce recover pop rocket skyrocket add expand expansion widen improve improvement strengthen
    appreciate swell profit balloon lift boost firmer ahead richer stronger better uptick upswing runup green tack
    vault zoom rip buoy levitate recoup upturn upside gallop catapult mushroom fatten uplift windfall onside
"""
# Only as written, because their other forms mean something else: a leak, the firm, a power.
_FELL = """leaked caved clipped nicked dinged chopped thinned melted cooled soured gutted drained flopped sapped
    cut cutting reduced reducing pared curbed curtailed"""
_ROSE = """firmed firming perked exploded ramped powered raced sprinted stormed roared screamed shot flew bolted
    raised hiked"""
_AS_WRITTEN = dict.fromkeys(_FELL.split(), -1) | dict.fromkeys(_ROSE.split(), 1)
# A figure after one of these is the size of the move, whatever the verb: "its loss came to $9".
MOVE_NOUNS = frozenset(
    "loss losses gain gains growth decline drop fall rise slide increase rally plunge slump collapse selloff rout "
    "damage advance pullback rebound drag surge jump climb tumble dip bounce retreat".split()
)
_WITH_A_PARTICLE = {
    ("gave", "up"): -1, ("give", "up"): -1, ("gives", "up"): -1, ("giving", "up"): -1, ("given", "up"): -1,
    ("gave", "back"): -1, ("giving", "back"): -1, ("given", "back"): -1, ("handed", "back"): -1, ("hand", "back"): -1,
    ("us", "back"): -1, ("give", "back"): -1, ("chipped", "in"): 1, ("clawed", "back"): 1, ("claw", "back"): 1,
    ("picked", "up"): 1, ("pulled", "back"): -1, ("sold", "off"): -1, ("sell", "off"): -1, ("came", "off"): -1,
    ("tacked", "on"): 1, ("make", "up"): 0, ("makes", "up"): 0, ("made", "up"): 0, ("making", "up"): 0,
    ("takes", "up"): 0, ("add", "up"): 0, ("adds", "up"): 0, ("added", "up"): 0, ("ended", "up"): 1, ("put", "on"): 1,
    ("the", "good"): 1, ("the", "black"): 1, ("the", "bad"): -1, ("the", "hole"): -1, ("above", "water"): 1,
    ("under", "water"): -1, ("below", "water"): -1, ("was", "sold"): -1, ("were", "sold"): -1, ("marked", "down"): -1,
    ("gave", "way"): -1, ("took", "back"): -1,
    ("of", "pocket"): -1, ("picking", "up"): 1, ("rung", "up"): 0, ("rang", "up"): 0, ("racked", "up"): 0,
    ("chalked", "up"): 0, ("notched", "up"): 0, ("step", "up"): 1, ("step", "down"): -1,
}  # fmt: skip


@cache
def _by_stem() -> dict[str, int]:
    return {stem(word): sign for words, sign in ((_FALLS, -1), (_RISES, 1)) for word in words.split()}


def direction_of(word: str, before: str = "") -> int:
    """1 for a rise, -1 for a fall, and otherwise 0. The word before it tells "gave up" from "went up"."""
    if (before, word) in _WITH_A_PARTICLE:
        return _WITH_A_PARTICLE[before, word]
    if word in ("positive", "negative"):  # The stem of "positive" is that of "position".
        return 1 if word == "positive" else -1
    if word in _AS_WRITTEN:
        return _AS_WRITTEN[word]
    is_an_adverb = word.endswith("ly") and word != "rally"  # "Narrowly" is no fall.
    return _by_stem().get(stem(word), 0) if word.isalpha() and not is_an_adverb else 0
