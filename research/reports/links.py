"""Take addresses and references out of a writer's prose."""

import re

from research.core.text import one_line

MAX_TEXT = 2000
_ADDRESS = r"""[^\s<>"“”\[\]，。；）]*[^\s<>"'“”’\[\].,;:!?，。；）]"""
_HOST = r"(?:[a-z0-9-]{1,63}\.){1,6}"
_URL = re.compile(
    rf"(?i)(?:https?:(?=\S)|(?<![a-z0-9])(?:[a-z][a-z0-9+]{{1,10}}://|www\.|(?:mailto|javascript|data:\w+)[:/]"
    # With no scheme it takes a path, for "Amazon.com" is a name. In capitals, "ASML.AS/SAP.DE" is two symbols.
    rf"|(?://)?(?:{_HOST}(?:com|org|net|gov|io|(?-i:(?!js)[a-z]{{2,24}}))|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
    rf"(?::\d+)?[/?#])){_ADDRESS}"
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\(\s*((?:[^()\s]|\([^()\s]*\))+)\s*\)")
_INLINE_REFS = re.compile(r" ?[\[(【](?i:sources?:? |see |per )?(S\d+(?:(?:[,; ]|and)+S\d+)*)[\])】]")


def defanged(text: str) -> str:
    """For a warning: names the host of an address, in a form that nothing turns into a link."""

    def host(found: re.Match[str]) -> str:
        name = re.split(r"[/?#]", re.sub(r"(?i)^(?:https?:|\w+:(?=//))?[/\\]*", "", found[0]))[0]
        return f"an address at {name.replace('.', '[.]')}"

    return one_line(_URL.sub(host, one_line(text, MAX_TEXT)), 160)


def without_links(text: str) -> tuple[str, list[str]]:
    """Prose with no address or reference left in it, and what those cited."""
    cited: list[str] = []

    def take_link(found: re.Match[str]) -> str:
        cited.append(found[2])
        return found[1]

    def take_url(found: re.Match[str]) -> str:
        url = found[0]
        while url.endswith(")") and url.count(")") > url.count("("):
            url = url[:-1]
        cited.append(url)
        return found[0][len(url) :]

    def take_refs(found: re.Match[str]) -> str:
        cited.extend(re.findall(r"S\d+", found[1]))
        return ""

    text, before = one_line(text, MAX_TEXT), None
    # Removing one thing can join the text around it into a new address.
    while text != before:
        before, text = text, _URL.sub(take_url, _LINK.sub(take_link, _INLINE_REFS.sub(take_refs, text)))
    if cited:
        text = re.sub(r" +([.,;:])(?!\d)", r"\1", re.sub(r"\( *\)|< *>|\[ *\]", "", text))
    return one_line(text, MAX_TEXT), cited
