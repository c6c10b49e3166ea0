"""Topics as the user types them, and the language that they are in."""

import re
import unicodedata
from collections.abc import Iterable

from research.core.errors import InputError
from research.core.text import one_line
from research.notes.wording import CHINESE, ENGLISH, NoteLanguage

MAX_TOPICS, MAX_TOPIC_LENGTH = 20, 500
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003134f]")
_KANA = re.compile("[\u3040-\u30ff]")


def parse_topics(given: str | Iterable[str]) -> list[str]:
    """In the order given and without repeats. Two that differ only in case are two topics."""
    text = unicodedata.normalize("NFC", given if isinstance(given, str) else ",".join(given))
    parts = (one_line(part, MAX_TOPIC_LENGTH + 1) for part in re.split(r"[,，、\n\r]", text))
    topics = list(dict.fromkeys(filter(None, parts)))
    if len(topics) > MAX_TOPICS:
        raise InputError(f"A digest takes at most {MAX_TOPICS} topics, and this has {len(topics)}.")
    if long := next((topic for topic in topics if len(topic) > MAX_TOPIC_LENGTH), None):
        raise InputError(f"The topic “{long[:30]}…” is longer than {MAX_TOPIC_LENGTH} characters. Shorten it.")
    return topics


def wording_of(topics: list[str], otherwise: NoteLanguage) -> NoteLanguage:
    """By majority, with a tie going to Chinese. An acronym such as AI belongs to neither language."""
    chinese = sum(bool(_HAN.search(topic)) and not _KANA.search(topic) for topic in topics)
    others = sum(
        bool(_KANA.search(topic)) or (not _HAN.search(topic) and any(map(str.islower, topic))) for topic in topics
    )
    if not chinese and not others:
        return otherwise
    return CHINESE if chinese >= others else ENGLISH
