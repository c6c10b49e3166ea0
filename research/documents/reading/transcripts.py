"""Read a transcript that a user saved or pasted: plain text, a table, or Alpha Vantage's JSON."""

import json
import re
import unicodedata
from dataclasses import dataclass, replace

from research.core.errors import InputError, RefusedError
from research.core.tables import MEGABYTE, decoded, find_header, heading_key, read_sheets
from research.core.text import one_line
from research.sources.records import Speech
from research.sources.vendors.alphavantage import speeches_in

MAX_BYTES, MAX_SPEECHES, MAX_SPEECH = 2 * MEGABYTE, 2000, 60_000
_COLUMNS = {
    "speaker": ("speaker", "speaker name", "name", "participant"),
    "title": ("title", "role", "position", "job title"),
    "text": ("text", "content", "speech", "remarks", "transcript"),
}
_NAME = r"(?P<name>[^\W\d_][\w.'’-]{0,24}(?: [^\W\d_][\w.'’-]{0,24}){0,4})"
_TITLE = r"(?:(?: +(?:--|[-–—|]) +|, +)(?P<title>[^:?!]{2,120}?)| *[(\[](?P<bracketed>[^)\]]{2,120})[)\]])?"
_WITH_SPEECH = re.compile(rf"{_NAME}{_TITLE} ?[:：] *(?P<text>.*)")
_ALONE = re.compile(rf"{_NAME}{_TITLE}")
_ROLE = re.compile(
    r"(?i)\b(?:ceo|cfo|coo|cto|chief|officer|president|analyst|relations|director|chair\w*|head|[se]?vp|treasurer|ir"
    r"|founder|operator|moderator|research|securities|capital)\b"
)
_QUESTIONS = re.compile(r"(?i)(?:questions?[ -](?:and|&)[ -]answers?|q ?& ?a)(?: session)?\W*")
_HEADING = re.compile(r"(?i)(?:prepared remarks|presentation|contents|executives|analysts|[\w ]{0,20}participants)\W*")
_NOT_SPEAKERS = re.compile(
    r"(?i)\b(?:date|time|source|note|duration|page|company|ticker|call|transcript|inc|thanks?)\b"
)
_PARTICLES = ("de", "van", "von", "der", "da", "di", "la", "bin", "al")
_HOW = "Start each turn with the speaker, as in “Jane Doe (CFO): …”, or use a table of speaker, title and text."


@dataclass(frozen=True)
class ReadCall:
    speeches: tuple[Speech, ...]
    questions_from: int | None = None  # Where the file itself marks the Q&A.


def read_transcript(content: bytes | str) -> ReadCall:
    if len(content) > MAX_BYTES:
        raise RefusedError(f"A transcript is at most {MAX_BYTES // MEGABYTE} MB. Save it as plain text.")
    call = _read(content)
    if len(call.speeches) > MAX_SPEECHES:
        raise RefusedError(f"A transcript has at most {MAX_SPEECHES:,} turns. Upload one call at a time.")
    if len({speech.speaker for speech in call.speeches}) < 2:
        raise InputError(f"The speakers could not be told apart. {_HOW}")
    return call


def _read(content: bytes | str) -> ReadCall:
    if isinstance(content, bytes):
        if content.startswith((b"%PDF", b"{\\rtf")) or (content.startswith(b"PK") and b"word/" in content):
            raise InputError("A PDF or Word file cannot be read. Copy its text and paste it, or save it as plain text.")
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _from_table(content)
    text = (content if isinstance(content, str) else decoded(content)).removeprefix("\ufeff").strip()
    if not text:
        raise InputError("The transcript is empty. Choose a file, or paste its text.")
    if re.match(r'\[?\s*\{\s*"', text):
        return _from_json(text)
    lines = unicodedata.normalize("NFC", text).splitlines()  # An accent saved apart from its letter would end a name.
    return _from_table(content) if any(map(_is_header, lines[:30])) else _from_text(lines)


def _is_header(line: str) -> bool:
    cells = {heading_key(cell) for cell in re.split(r"[,;\t|]| {2,}", line[:500])}
    return all(cells & set(map(heading_key, _COLUMNS[column])) for column in ("speaker", "text"))


def _from_json(text: str) -> ReadCall:
    try:
        data = json.loads(text)
        return ReadCall(speeches_in(data["transcript"] if isinstance(data, dict) else data))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("The JSON must have a “transcript” list, each turn with a speaker and content.") from None


def _from_table(content: bytes | str) -> ReadCall:
    header = find_header(read_sheets(content, max_bytes=MAX_BYTES, max_cell=MAX_SPEECH), _COLUMNS, ("speaker", "text"))
    speeches: list[Speech] = []
    for row in header.below:
        speaker, title, text = (row[header.columns.get(column)] for column in _COLUMNS)
        if any(row.cells[len(header.row.cells) :]):
            raise InputError(f"Line {row.line} has more cells than the header. Put its text in quotation marks.")
        if text and (speaker or speeches):
            # An empty cell under a name continues that speaker.
            speeches.append(Speech(speaker, title, text) if speaker else replace(speeches[-1], text=text))
    if not speeches:
        raise InputError(f"No row below the header on line {header.row.line} has both a speaker and a text.")
    return ReadCall(tuple(speeches))


def _from_text(raw_lines: list[str]) -> ReadCall:
    lines = [one_line(re.sub(r"^\W{0,4}\d\d?:\d\d(?::\d\d)?\]?|^#+|\*\*", "", line), MAX_BYTES) for line in raw_lines]
    lines = [re.sub(r"^[QA] - ", "", line) for line in lines if line]
    turns: list[tuple[str, list[str]] | None] = []  # None stands for the heading of the Q&A.
    titles: dict[str, str] = {}
    spellings: dict[str, str] = {}
    current: list[str] | None = None
    # A transcript has one style. Where names stand on lines of their own, "Revenue: up 5%" is not a speaker.
    inline = sum(bool((each := _speaker(_WITH_SPEECH, line)) and each[2]) for line in lines)
    inline_style = inline >= sum(bool(_speaker(_ALONE, line.removesuffix(":"))) for line in lines) / 2
    for line in lines:
        found = _speaker(_ALONE, line.removesuffix(":")) if line.endswith(":") or not inline_style else None
        found = found or (_speaker(_WITH_SPEECH, line) if inline_style else None)
        if _QUESTIONS.fullmatch(line) or _HEADING.fullmatch(line):
            turns += [None] if _QUESTIONS.fullmatch(line) else []
            current = None
        elif current == [] and turns[-1] and len(line) < 100 and _is_title(line) and not (found and found[1]):
            titles.setdefault(turns[-1][0], line)
        elif found:
            name = spellings.setdefault(found[0].casefold(), found[0].title() if found[0].isupper() else found[0])
            titles |= {name: found[1]} if found[1] and name not in titles else {}
            current = [found[2]] if found[2] else []
            turns.append((name, current))
        elif current is not None:
            current.append(line)
        elif listed := _speaker(_ALONE, line):
            titles |= {listed[0]: listed[1]} if listed[1] else {}
    speeches: list[Speech] = []
    questions_from = None
    for turn in turns:
        if turn is None:
            questions_from = questions_from or len(speeches) or None  # At 0 it is only a table of contents.
        elif turn[1]:
            speeches.append(Speech(turn[0], titles.get(turn[0], ""), " ".join(turn[1])))
    return ReadCall(tuple(speeches), questions_from)


def _is_title(line: str) -> bool:
    is_host = line.casefold().rstrip(":") in ("operator", "moderator")
    return bool(_ROLE.search(line)) and not is_host and not re.search(r"[.?!]$|:", line)


def _speaker(pattern: re.Pattern[str], line: str) -> tuple[str, str, str] | None:
    """The name, the title and any words that follow on the line."""
    if not (found := pattern.fullmatch(line)):
        return None
    name, title = found["name"], found["title"] or found["bracketed"] or ""
    parts, has_role = name.split(), bool(_ROLE.search(title))
    is_capitalised = all(part[0].isupper() or part in _PARTICLES or not part.islower() for part in parts)
    if name.casefold() not in ("operator", "moderator", "ceo", "cfo", "analyst"):
        if _NOT_SPEAKERS.search(name) or not (is_capitalised or (has_role and len(parts) < 4)):
            return None
        if (len(parts) < 2 and not has_role) or (pattern is _ALONE and re.search(r"(?<!Inc)(?<!Co)[.]$", line)):
            return None
    return name, title, found.groupdict().get("text", "")
