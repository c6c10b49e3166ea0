"""Tell the companies that a question is about from those that it only names."""

import re
from itertools import pairwise

from research.language.name_index import NameMention

_BETWEEN = re.compile(r"(?i)(?:['’]s)?[\s,;/&+]*(?:(?:and|or|vs\.?|v\.?|versus|plus|n|with|to|against)\s+(?:the )?)?")
_SPEAKS = re.compile(r"(?i)(?:['’]s)? (?:(?!on |in |during )\w+ ){0,2}(?:call|transcript|10-?[kq]|filing)")
_OWNS = re.compile(rf"{_SPEAKS.pattern}|['’]s")
_ASIDE_BEFORE = re.compile(
    r"(?i)\b(?:about|regarding|with|from|against|on|at|to|by|mention(?:ed|s)?|acquir\w+|sued?) $"
)
_ASIDE_AFTER = re.compile(r"(?i)(?:['’]s)? (?:analyst|deal|acquisition|partnership|lawsuit|merger)\b")


def subjects(text: str, mentions: list[NameMention]) -> list[NameMention]:
    """The companies that the text is about, each once, without the people, products and rivals that it names."""
    groups = [[mention] for mention in mentions[:1]]
    for before, mention in pairwise(mentions):
        gap = text[before.end : mention.start]
        loose = re.fullmatch(r"(?:['’]s)?\s*|\s*(?:with|to|against) ", gap)
        if _BETWEEN.fullmatch(gap) and (not loose or (_are_two_names(before, mention) and not gap.strip())):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    best = max(map(_standing, mentions), default=0)
    groups = [group for group in groups if max(map(_standing, group)) >= min(best, 2)]
    for group in groups:
        if len(group) == 2 and _ASIDE_AFTER.match(text, group[1].end):
            group[:] = [max(group, key=_standing)]  # "Apple and OpenAI's deal" is one story.
    central = [group for group in groups if not _is_aside(text, group)] or groups[:1]
    if best < 2:
        # Of names that are known only by their shape, the one that owns something is the likeliest company.
        central = sorted(central, key=lambda group: not _OWNS.match(text, group[-1].end))[:1]
    named: dict[str, NameMention] = {}
    for mention in (each for group in central for each in group):
        named.setdefault(mention.identity, mention)
    return list(named.values())


def _are_two_names(one: NameMention, other: NameMention) -> bool:
    """Side by side, with not even a comma between."""
    return (one.sure and other.sure) or bool(one.listing and other.listing and (one.sure or other.sure))


def _standing(mention: NameMention) -> int:
    return 3 if mention.sure and mention.listing else 2 if mention.sure else 1 if mention.listing else 0


def _is_aside(text: str, group: list[NameMention]) -> bool:
    after = text[group[-1].end :]
    if _SPEAKS.match(after):
        return False
    return bool(_ASIDE_BEFORE.search(text[: group[0].start][-20:]) or _ASIDE_AFTER.match(after))
