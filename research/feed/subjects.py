"""Decide how much a headline is about each company that it names."""

import re
from collections.abc import Collection

from research.core.symbols import BROAD_MARKET, TECH_MARKET
from research.feed.titles import bare_title
from research.language.names import NameMention, Names
from research.language.tokens import words

IN_TITLE, IN_SUMMARY, MARKET_WIDE = 1.0, 0.4, 0.6  # Any place in a title counts for more than the summary.
_MARKET = re.compile(
    r"(?i)\b(stock markets?|wall street (?:falls|rises|rall\w+|slides|closes|opens|ends|slumps|tumbles)"
    r"|(?:us|u\.s\.|global|world|tech) stocks|stock futures"
    r"|(?:market|global|tech|stock) (?:sell-?off|rout|rally|crash|meltdown)|federal reserve|(?-i:Fed))\b"
    r"|^(?:stocks|markets)\b"
)
_INDEXES = {"^GSPC": BROAD_MARKET, "^DJI": BROAD_MARKET, "^IXIC": BROAD_MARKET, "^NDX": TECH_MARKET}
_LEAST_IN_TITLE = 0.45
_RELATIONS = frozenset("supplier suppliers rival rivals partner backed challenger competitor customer veteran".split())
_LIKE = frozenset("like former ex next than beyond besides".split())
_BANKS = frozenset("MS GS JPM BAC C WFC UBS BCS HSBC JEF DB RJF EVR".split())
# A bank that rates a stock is that story's source, not its subject.
_RATES = frozenset(
    "analyst analysts strategist strategists economist economists upgrades downgrades reiterates initiates maintains "
    "upgraded downgraded".split()
)


def subjects_of(title: str, summary: str, names: Names, tags: Collection[str] = ()) -> dict[str, float]:
    """Relevance by own symbol. A story that names many companies is less about each."""
    title = bare_title(title)
    mentions = names.find(title, tags)
    companies = [each for each in mentions if each.symbol not in _INDEXES]
    in_title: dict[str, float] = {}
    for each in companies:
        if not _is_rater(each, title, companies):
            in_title.setdefault(each.symbol, _standing(each, title))
    found = dict.fromkeys(names.symbols_in(summary, tags), IN_SUMMARY)
    for place, (company, standing) in enumerate(in_title.items()):
        relevance = max(standing * (1 if place == 0 else 0.8) * (1 if len(in_title) <= 2 else 0.6), _LEAST_IN_TITLE)
        found |= dict.fromkeys(names.listings_of(company), relevance)
    markets = {_INDEXES[each.symbol] for each in mentions if each.symbol in _INDEXES}
    for symbol in (markets | {BROAD_MARKET} if markets or _MARKET.search(title) else markets) & names.own.keys():
        found.setdefault(symbol, MARKET_WIDE)
    return found


def _standing(mention: NameMention, title: str) -> float:
    """In "Acme supplier Boltworks cuts jobs" or "Boltworks builds on Acme's cloud", Acme is only the setting."""
    before, after = words(title[: mention.start]), words(title[mention.end :])
    if not _RELATIONS.isdisjoint(after[:1]) or not _LIKE.isdisjoint(before[-1:]):
        return _LEAST_IN_TITLE
    return 0.6 if len(before) > 4 and before[-1] in ("with", "on", "for", "by", "from", "in") else IN_TITLE


def _is_rater(mention: NameMention, title: str, companies: list[NameMention]) -> bool:
    is_bank = mention.symbol in _BANKS
    if not is_bank or all(each.symbol == mention.symbol for each in companies):
        return is_bank and not _RATES.isdisjoint(words(title[mention.end :])[:1])
    return not _RATES.isdisjoint(words(title)) or "target" in words(title)
