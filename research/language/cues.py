"""The words that shape a sentence about figures without naming a subject, a metric or a period."""

from enum import Enum, auto
from functools import cache

from research.language.phrases import Phrases


class Cue(Enum):
    # These end a clause.
    COMMA = auto()
    AND = auto()
    OR = auto()
    BUT = auto()
    WHEN = auto()
    VERSUS = auto()
    WHICH = auto()
    OPEN = auto()
    CLOSE = auto()
    # These stand for a subject that was named before.
    IT = auto()
    STOCK = auto()
    FORMER = auto()
    LATTER = auto()
    HOLDING = auto()
    WE = auto()
    COST_US = auto()
    # These relate a figure to something.
    ABOVE = auto()
    BELOW = auto()
    BEAT = auto()
    LAGGED = auto()
    MOVED = auto()
    PER_SHARE = auto()
    EACH = auto()
    MARK = auto()
    # These say that a figure is not a plain fact.
    IF = auto()
    FORECAST = auto()
    NOT = auto()
    ADJUSTED = auto()
    IDIOM = auto()  # Its words, one by one, would be taken for a metric, a direction or an event.


BREAKS = frozenset({Cue.COMMA, Cue.AND, Cue.OR, Cue.BUT, Cue.WHEN, Cue.VERSUS, Cue.WHICH, Cue.OPEN, Cue.CLOSE})
_WORDS = {
    Cue.COMMA: "<comma>, :, —, –, -",
    Cue.AND: "and, plus, as well as, &, on top of",
    Cue.OR: "or, equal|equivalent to",
    Cue.BUT: ";, but, while, whilst, whereas, yet, though, although, despite, notwithstanding, with, because, so, "
    "even as, as, where",
    Cue.WHEN: "after, before, when, following, until, during, amid",
    Cue.VERSUS: "versus, vs, vs ., against, compared|compares|comparing with|to, relative to",
    Cue.WHICH: "which, who, whose, of which",
    Cue.OPEN: "(, [",
    Cue.CLOSE: "), ]",
    Cue.IT: "it, its, they, their, them, the company|firm|name|group|business, "
    "the <word>? maker|chipmaker|giant|retailer|foundry|designer|vendor|bank|parent|bellwether",
    Cue.FORMER: "the former",
    Cue.LATTER: "the latter",
    Cue.STOCK: "stock, shares, adr, etf, index, gauge",
    Cue.HOLDING: "position, holding, stake, short, long, bet, bet against, investment, sleeve, line",
    Cue.WE: "we, our, ours, us, i, my, me, you, your, we're|we've|i'm|i've|you're|you've",
    Cue.COST_US: "cost|costs|costing us|me|you, set|sets us|me|you back, "
    "cost|costs|costing the book|portfolio|fund|partnership, "
    "went|moved|gone against us|me|you",
    Cue.ABOVE: "above, ahead of, premium to|over, cushion left|remaining? over|above|to, "
    "north of, clear of, higher|more|better than",
    Cue.BELOW: "below, under, beneath, off, short|shy|south of, discount to, lower|less|worse than, behind, adrift of",
    Cue.BEAT: "outperformed|outperforming|outperforms|outpaced|outpacing|outran|outdid, "
    "beat|beaten|beating|beats|led|leads",
    Cue.LAGGED: "underperformed|underperforming|underperforms|lagged|lagging|lags|trailed|trails",
    Cue.MOVED: "move, moved, swing, swung, change, changed",
    Cue.PER_SHARE: "a|per diluted? share, apiece",
    Cue.MARK: "handle, mark, level, threshold, barrier, milestone, grip on, broke, broke clear|north of, "
    "broke|broken|sliced|crashed|fell through, "
    "reclaimed, regained, retook, breached, crossed",
    Cue.EACH: "each, both, all",
    Cue.IF: "if, unless, could, would, might, may, should, will, suppose, assuming, were to, were we|i, i'd|we'd, "
    "we|i expect|think|see|reckon|target|want|prefer, stop, stop loss, a close|break|move above|below|under|back",
    Cue.FORECAST: "guide|guides|guided|guiding|guidance, outlook, forecast|forecasting|forecasted, "
    "expect|expected|expecting|expectation, estimate|estimated, consensus, project|projected|projection, "
    "target|targeting, forward, anticipate|anticipated, sees, looking for",
    Cue.NOT: "not, never, no longer, didn't|isn't|wasn't|hasn't|haven't|doesn't|aren't|weren't",
    Cue.IDIOM: "closing in on, close behind, so far, close to the, pace|line|step|sympathy with, could|would not, "
    "as measured by, "
    "paid|pay|paying down|off, this time, neck and neck, bright spot, "
    "good|great|bad|poor buy|short, suit|suits|suited us|me|you|the|our, recall|note|remember that, "
    "if you|we add|look|count|include|exclude|compare|combine up?, as filed, before|after the split, split adjusted, "
    "to spare, "
    "across the board, all the way down|up",
    Cue.ADJUSTED: "adjusted, non gaap, organic, underlying, core, constant currency, recurring, deferred, excluding, "
    "ex, segment, pro forma, cumulative, implied",
}
# Words that leave a figure's meaning as it is. Any other word near a figure may change what it is about.
NEUTRAL = frozenset(
    """report reported reporting reports post posted posting posts book booked deliver delivered delivering generate
    generated generates generating came come comes coming stand stands stood standing sit sits sat sitting reach
    reached reaches reaching hit hits log logged record recorded print printed land landed notch notched produce
    produced show showed shows leave leaves left leaving take takes took taking taken put puts putting bring brings
    brought bringing push pushed pushing send sent sending remain remains remained stay stayed stays end ended ends
    ending finish finished finishes finishing trade trades traded trading hold holds held own owns owned carry carries
    carried carrying run runs ran spend spent pay pays mark marks marked go went gone get got fetch fetched
    fetches see saw seen manage managed suffer suffered endure endured extend extended extending amount amounts
    amounted work works worked make makes making keep kept set fare fared languish languishes rest rests lie lies
    still already currently today alone overall whole entire full fully another further sharply steeply modestly
    slightly roughly almost nearly just barely merely respectively meanwhile likewise too again even back well far
    together combined collectively between jointly consolidated gaap diluted company wide net gross actual latest
    recent last current strong solid weak healthy robust hefty huge big sharp steep modest brutal painful stellar
    impressive whopping staggering mere fat thin rich lofty large small fresh new outright biggest largest smallest
    single worst best harder hardest heavy session sessions day week month year quarter period stretch span rate pace
    level levels terms basis figure one name names point nicely respectable decent average per hurt helped help
    helping total totals totalled totaled flat essentially size parent
    dollar dollars percent outperformer laggard loser winner gainer performer drag contributor""".split()
)


@cache
def cue_phrases() -> Phrases[Cue]:
    return Phrases((words, cue) for cue, words in _WORDS.items())
