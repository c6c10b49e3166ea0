"""Read English against what this desk knows: its companies, its metrics, the book and the book's groups."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from research.companies.names import known_names
from research.companies.sectors import UNCLASSIFIED, classify
from research.core import symbols
from research.facts.catalog import metric_phrases
from research.facts.known import Facts
from research.language.names import NameMention
from research.language.numerals import SPELLED
from research.language.phrases import Phrases
from research.language.reading import Reading, Vocabulary, read
from research.language.subjects import BOOK, Subject
from research.language.tokens import STOP_WORDS, words

_THE_BOOK = (
    "the|our|my|your|this whole|entire|overall|total? book|portfolio|fund|account|partnership value?, "
    "partners '|’? capital, book, portfolio, "
    "net assets, net asset value, nav, net value, net liq|liquidation, aum, our|my|your assets|capital|money|holdings"
)
_GAUGES = {
    symbols.BROAD_MARKET: "spy",
    symbols.TECH_MARKET: "qqq, the qs",
    symbols.VOLATILITY: "vix, vix index, cboe? volatility index, fear gauge|index, the market fear gauge|index",
    symbols.TEN_YEAR: "10|ten year treasury? yield|rate, 10|ten year treasury, the 10|ten year",
    symbols.TWO_YEAR: "2|two year treasury? yield|rate, 2|two year treasury",
    "ES=F": "s&p 500? futures",
    "NQ=F": "nasdaq 100? futures",
}
# An index, with the fund that stands in for it on a desk that has no prices of the index itself.
_TRACKERS = {"^GSPC": symbols.BROAD_MARKET, "^NDX": symbols.TECH_MARKET, "^IXIC": symbols.TECH_MARKET, "^DJI": "DIA"}
_THE_MARKET = "the broad|broader|wider|stock? market, s&p, s&p 500 index?"
# What people call an industry, by a word of its name.
_ALSO_CALLED = {
    "semiconductors": "chip|chipmaker|semi|semiconductor",
    "semiconductor": "chip|chipmaker|semi",
    "technology": "tech",
    "defensive": "staples",
    "cyclical": "discretionary",
    "drug": "pharma",
    "banks": "bank",
}
_MEMBERS = "stock|name|holding|position|exposure|sleeve|basket|complex|book|sector|long|bet"
_COUNTS = {number: word for word, number in SPELLED.items() if 1 < number <= 10}


def reading_of(text: str, facts: Facts, *, typed: bool = False) -> Reading:
    vocabulary = facts.kept("vocabulary", partial(_vocabulary, facts))
    return facts.kept(("reading", text, typed), partial(read, text, vocabulary, typed=typed))


def _vocabulary(facts: Facts) -> Vocabulary:
    subjects = [
        (_THE_BOOK, BOOK),
        (_THE_MARKET, _index(facts, "^GSPC", "the S&P 500")),
        *(
            (phrases, Subject((symbol,), symbol if symbol.isalpha() else symbols.GAUGES[symbol]))
            for symbol, phrases in _GAUGES.items()
        ),
        *_groups(facts),
    ]
    names = facts.kept("names", known_names)
    return Vocabulary(facts.today, names, metric_phrases(), Phrases(subjects), partial(_subject, facts))


def _subject(facts: Facts, mention: NameMention) -> Subject:
    if mention.symbol in _TRACKERS:
        return _index(facts, mention.symbol, mention.text)
    # Of a company's several listings, the one that the book holds is meant, unless a ticker was written.
    held = [each for each in facts.kept("names", known_names).listings_of(mention.symbol) if each in facts.held]
    symbol = held[0] if held and mention.text.lstrip("$") != mention.symbol else mention.symbol
    return facts.subject(symbol) if facts.instrument(symbol) else Subject((symbol,), mention.label)


def _index(facts: Facts, symbol: str, name: str) -> Subject:
    if (own := facts.instrument(symbol)) and facts.history(own).closes:
        return facts.subject(symbol)
    return Subject((_TRACKERS[symbol],), f"{_TRACKERS[symbol]} (for {name})", stands_in=True)


def _groups(facts: Facts) -> Iterator[tuple[str, Subject]]:
    """The book's longs, its shorts, its largest positions, and those in each sector or industry."""
    held = list(facts.held)  # Largest first.
    longs = [symbol for symbol in held if facts.held[symbol].quantity > 0]
    shorts = [symbol for symbol in held if symbol not in longs]
    yield "longs, long book|side|positions|holdings", _group(longs, "The longs")
    yield (
        "shorts, short book|side|positions, the|our|my|your|a single|lone|only|one short",
        _group(shorts, "The shorts"),
    )
    the_rest = "rest of the|our|my|your book|portfolio|fund, everything else, remaining|other holdings|positions|names"
    yield the_rest, Subject(tuple(held), "The rest of the book", is_group=True, is_the_rest=True)
    for count, word in _COUNTS.items():
        largest = f"top {count}|{word} {_MEMBERS}?, {count}|{word} largest|biggest {_MEMBERS}?"
        yield largest, _group(held[:count], f"The {word} largest positions")
    for called, members in _by_trade(facts).items():
        name = called.partition("|")[0]
        for which, noun, label in (
            (held, f"{_MEMBERS}?", "positions"),
            (longs, "longs", "longs"),
            (shorts, "shorts", "shorts"),
        ):
            inside = [symbol for symbol in which if symbol in members]
            count = len(inside)
            yield f"{count}|{_COUNTS.get(count, count)}? {called} {noun}", _group(inside, f"The {name} {label}")
        # "Our four chip names" may leave out the one that is short.
        if (count := len(set(longs) & members)) in _COUNTS:
            inside = [symbol for symbol in longs if symbol in members]
            yield f"{count}|{_COUNTS[count]} {called} {_MEMBERS}?", _group(inside, f"The {name} longs")


def _by_trade(facts: Facts) -> dict[str, set[str]]:
    """Held symbols, by each word or whole name of their sectors and industries."""
    members: dict[str, set[str]] = defaultdict(set)
    for symbol, found in classify(line.history.instrument for line in facts.held.values()).items():
        trades = {found.sector, found.industry} - {UNCLASSIFIED}
        for named in filter(None, ([word for word in words(trade) if word not in STOP_WORDS] for trade in trades)):
            members[" ".join(named)].add(symbol)
            members[named[0] if named[0] in ("software", "internet", "consumer") else " ".join(named)].add(symbol)
            for word in filter(_ALSO_CALLED.__contains__, named):
                for called in _ALSO_CALLED[word].split("|"):
                    members[called].add(symbol)
    return members


def _group(members: list[str], name: str) -> Subject:
    return Subject(tuple(members), name, is_group=True)
