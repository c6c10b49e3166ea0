"""Who wrote an article, whichever site carries it, and how much one report from them shows."""

import re
from functools import lru_cache

from research.language.spellings import name_key

# Each publisher's name, then what else it is called once a site's ending and a leading "The" are dropped.
_NEWSROOMS = (
    "Reuters", "Bloomberg|bloombergquint|bnnbloomberg|bloombergnews", "Associated Press|ap|apnews", "AFP", "CNBC",
    "The Wall Street Journal|wsj", "Financial Times|ft", "The New York Times|nytimes", "The Washington Post", "BBC",
    "MarketWatch", "Barron's", "Nikkei|nikkeiasia", "The Information", "Axios", "CNN", "The Guardian", "Fortune",
    "The Verge", "TechCrunch", "Quartz|qz", "Business Insider", "Fox Business", "Dow Jones",
)  # fmt: skip
# They mostly comment on others' reporting, or write from a template.
_COMMENTATORS = (
    "Seeking Alpha", "The Motley Fool|fool", "Zacks|zacksinvestmentresearch", "GuruFocus", "Insider Monkey", "Benzinga",
    "InvestorPlace", "MarketBeat", "Simply Wall St|simplywall", "TipRanks", "24/7 Wall St|247wallst", "Medium",
    "Barchart", "StockStory", "ValueWalk", "Trefis",
)  # fmt: skip
# They carry others' articles, and their feeds seldom say whose.
_PORTALS = ("Yahoo Finance|yahoo|yahoonews", "MSN", "AOL", "MarketScreener")
_RELEASES = ("GlobeNewswire", "PR Newswire", "Business Wire", "Accesswire")
_OTHERS = (
    "Investing.com", "Forbes", "CNET", "Investopedia", "Morningstar", "Investor's Business Daily|investors", "RTTNews",
    "The Economic Times", "The Times of India", "Mint|livemint", "Business Standard", "Financial Post", "TechCentral",
)  # fmt: skip
_CREDIT = re.compile(
    r"\((Reuters|Bloomberg|AP|AFP|GLOBE NEWSWIRE|BUSINESS WIRE)\)|/(PRNewswire)| By (Reuters)$", re.IGNORECASE
)
_SITE_ENDINGS = frozenset("com co org net uk in za ca au nz io st news www indiatimes".split())


@lru_cache(maxsize=5000)
def _key(publisher: str) -> str:
    """`The Motley Fool` gives `motleyfool`, and `uk.finance.yahoo.com` gives `yahoo`."""
    name = publisher.casefold()
    if "." in name and " " not in name:
        labels = name.split(".")[:-1]
        name = next((label for label in reversed(labels) if label not in _SITE_ENDINGS), name)
    return name_key(name.removeprefix("the").lstrip())


def _by_key(publishers: tuple[str, ...]) -> dict[str, str]:
    return {_key(each): names[0] for names in (entry.split("|") for entry in publishers) for each in names}


_NAMES = _by_key((*_NEWSROOMS, *_COMMENTATORS, *_PORTALS, *_RELEASES, *_OTHERS))
_COMMENTS = 0.6
_VOICES = dict.fromkeys(_by_key(_NEWSROOMS).values(), 1.4) | dict.fromkeys(_by_key(_COMMENTATORS).values(), _COMMENTS)
PORTALS = frozenset(_by_key(_PORTALS).values())
_VOICES |= dict.fromkeys(PORTALS, 0.8)


def origin_of(publisher: str, title: str, summary: str) -> str:
    """The wire that a byline or a dateline credits, or else the publisher under its usual name."""
    credit = _CREDIT.search(title) or _CREDIT.search(summary[:120])
    named = next(filter(None, credit.groups())) if credit else publisher
    return _NAMES.get(_key(named), named)


def identity(origin: str) -> str:
    """What a publisher's name and its site share."""
    return _key(_NAMES.get(_key(origin), origin))


def is_known(origin: str) -> bool:
    return _key(origin) in _NAMES


def is_commentator(origin: str) -> bool:
    return voice_of(origin) == _COMMENTS


def voice_of(origin: str) -> float:
    """1 for a publisher of which nothing is known."""
    return _VOICES.get(origin, 1.0)
