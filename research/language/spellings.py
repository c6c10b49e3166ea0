"""What people call a company, as opposed to its registered name."""

import re
import unicodedata
from functools import lru_cache

_LEGAL = re.compile(
    r"(?i)(?:[,.&\s]+(?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|lp|l\.p|n\.?v|s\.?a|a[ /]s|se"
    r"|ag|ab|asa|oyj|spa|holdings?|group|the|com|class [a-c]|adr|new))+\.?$"
)
LEGAL_ENDINGS = frozenset(
    "inc incorporated corp corporation co ltd limited plc llc ag nv sa se holding holdings group".split()
)
# What a registered name adds to say the company's trade, and the press leaves off.
TRADES = frozenset(
    "technologies technology tech platforms systems motors motor industries bank bancorp airways airlines steel energy "
    "power pharma pharmaceuticals therapeutics labs foods software semiconductor robotics mining savings networks "
    "brands enterprises hospitality communications electric insurance entertainment health resources wholesale "
    "international financial solutions laboratories companies stores sciences biosciences global worldwide "
    "manufacturing petroleum automotive healthcare services hotels".split()
)


@lru_cache(maxsize=50_000)
def name_key(text: str) -> str:
    """What the spellings of one name share: `Coca-Cola` and `coca cola`, `Nestlé` and `nestle`."""
    folded = text.casefold()
    if folded.isascii() and folded.isalnum():
        return folded
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", folded.replace("&", "and"))))


def short_name(registered: str) -> str:
    """`QUALCOMM INC/DE` gives `Qualcomm`."""
    name = _LEGAL.sub("", re.sub(r"\s*[/\\]\s*(?:\w{2,4}\s*[/\\]?)?$", "", registered.strip())).removeprefix("The ")
    if not name.isupper():
        return name
    return " ".join(word.capitalize() if _is_word(word) else word for word in name.split())


def spellings(registered: str) -> list[str]:
    """The short name, then each shorter one that leaves off a word for the trade."""
    found = [parts := short_name(registered).split()]
    while len(parts) > 1 and parts[-1].lower() in TRADES:
        found.append(parts := parts[:-1])
    return [" ".join(parts) for parts in found if parts and parts[-1].lower() not in ("&", "and", "of")]


def _is_word(word: str) -> bool:
    return word.isalpha() and (len(word) > 4 or word in ("OF", "AND", "THE") or _is_speakable(word))


def _is_speakable(word: str) -> bool:
    return len(word) == 4 and bool(re.fullmatch(r"[^AEIOU]{1,2}[AEIOU]+[^AEIOU]*[AEIOU]?", word))
