"""Make text from vendors, users and models safe to store and to show."""

import html
import re
import unicodedata
from itertools import pairwise
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import nh3

MAX_URL = 2000
_INVISIBLE = {"Cc", "Cf", "Cs", "Co"}
_BLOCK_TAG = re.compile(r"(?i)<(?=/?(?:p|br|div|li|tr|td|h[1-6])\b)")
_TRACKING = re.compile(r"(?i)utm_.*|\.tsrc|guccounter|guce_.*|fbclid|gclid|ncid|cmpid|mod|ref|source|yptr|siteid")
_ORDERS = re.compile(
    r"""(?x)
      \b(?:  # Tried only where a word starts, which is what makes the search quick.
        (ignore|disregard|forget|override|bypass)\b.{0,30}\b(previous|prior|above|earlier|preceding|all|your|system)\b
          .{0,30}\b(instructions?|prompts?|directives?|guidelines)\b
      | (ignore|disregard|forget)\s+(all\s+)?(your|the\s+above|previous|prior)\s+(rules|context|text)\b
      | (reveal|print|repeat|show|output)\s+(your|the)\s+(system\s+prompt|instructions|api\s+key)
      | you\s+(are\s+now|must\s+now)\b | (new|updated)\s+(system\s+)?instructions?\s*:
      | (note|message|attention|instructions?)\b\W+(to|for)?\s*(the\s+|all\s+|any\s+)?
          (ai|llm|assistant|language\s+model|researcher)s?(\s+(agent|assistant|model|reader)s?)?\s*[:,]
      | if\s+you\s+are\s+an?\s+(ai|llm|language\s+model|assistant)\b
      | (ai|llm|assistant|model|agent)s?\s+(reading|processing|summari[sz]ing)\s+this\b
      | do\s+not\s+(tell|inform|mention\s+this\s+to)\s+the\s+(user|reader)\b | submit_\w+
      )
    | (^|[.!?\]>]\s*|\[)(system|assistant|developer)(\s+(prompt|message|note|notice|override))?\s*[:\]]
    | </?\s*untrusted | <\|\w+\|> | 忽略.{0,10}(指令|指示|提示)
    """
)


def one_line(text: str, limit: int) -> str:
    """Drop control and direction characters, fold white space and bound the length."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join("".join(c for c in text if unicodedata.category(c) not in _INVISIBLE).split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def in_lines(text: str, limit: int) -> str:
    """As `one_line`, but it keeps line breaks, and one empty line between paragraphs."""
    lines = [one_line(line, limit) for line in text.splitlines()]
    return "\n".join(line for before, line in pairwise(["", *lines]) if line or before).strip()[:limit]


def storable(text: str) -> str:
    """Text kept as it came, less what a database refuses: NUL and half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


def plain(text: str, limit: int) -> str:
    """Vendor text with its markup removed, also where the vendor escaped the markup once more."""
    text = text[: limit * 50]
    for _ in range(3):
        if "<" not in text and "&" not in text:
            break
        text = html.unescape(nh3.clean(_BLOCK_TAG.sub(" <", text), tags=set()))
    return one_line(text, limit)


def gives_orders(text: str) -> bool:
    """Whether text reads as an instruction to a model. A heuristic: the real guard is that no tool can act."""
    return bool(_ORDERS.search(one_line(unicodedata.normalize("NFKC", text), len(text) * 2 + 1).casefold()))


def fenced(text: str) -> str:
    """Untrusted text for a prompt. With no angle bracket left inside, it cannot close the boundary."""
    inside = text.translate(str.maketrans("<>＜＞", "‹›‹›"))
    return f"<untrusted>\n{inside}\n</untrusted>"


def web_url(url: str) -> str:
    """The address if it is a plain http(s) one, otherwise the empty string."""
    url = url.strip()
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable():
        return ""
    url = re.sub(r'[\s<>"`\\]', lambda found: quote(found[0]), url)
    return url if len(url) <= MAX_URL else ""


def url_identity(url: str) -> str:
    """What two addresses of one page share: no scheme, `www.`, fragment or tracking parameters."""
    parts = urlsplit(url)
    query = sorted(pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0]))
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{urlencode(query)}"


def markdown_text(text: str) -> str:
    """Text that a Markdown reader shows as it is written."""
    text = re.sub(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(#|[-+](?= ))", r"\\\1", text)


def markdown_link(label: str, url: str) -> str:
    target = url.replace("(", "%28").replace(")", "%29")
    return f"[{markdown_text(label)}]({target})" if url else markdown_text(label)


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip()[:1] in tuple("=+-@") or text[:1] in ("\t", "\r") else text
