"""Who said what on a call: the passages that answer a question, from the speaker that it names."""

import re
from dataclasses import dataclass, field

from research.documents.calls import is_operator
from research.documents.models import Document, Passage
from research.documents.query import topic_words
from research.documents.ranking import best_matches
from research.language.tokens import stems, words

_ROLES = {"ceo": ("chief executive", "managing director"), "cfo": ("chief financial", "finance chief"),
          "coo": ("chief operating",)}  # fmt: skip
_NICKNAMES = {
    "jim": "james", "bob": "robert", "bill": "william", "mike": "michael", "tony": "anthony", "dave": "david",
    "tom": "thomas", "joe": "joseph", "andy": "andrew", "steve": "stephen", "kate": "katherine", "liz": "elizabeth",
}  # fmt: skip
_QUESTIONS = re.compile(r"q ?& ?a|\bq and a\b|\bqa\b|question.and.answer")
_REMARKS = re.compile(r"(?:prepared|opening) (?:remarks|statements?|comments)")
_ASKERS = re.compile(r"\banalysts?\b|\bquestions\b|\bwho asked\b|\basked? about\b")
# What every call covers: its words, and the signs of a figure that a passage on it should have.
_SUBJECTS = (
    ("quarter demand", ""),
    ("revenue sales", "$€£₹"),
    ("margin", "%"),
    ("guidance outlook", "$€£₹%"),
    ("cash", "$€£₹"),
)
_LEGAL_WORDS = ("forward-looking", "non-gaap measures", "non-gaap financial", "webcast", "listen-only")
_NO_TOPICS = frozenset(
    "tone sentiment theme themes insight insights concern concerns raised session part result results earnings "
    "anything interesting gist notes reply replied executives execs team officer".split()
)


@dataclass
class FoundRemarks:
    said: list[Passage] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)  # Those whom the question named.
    topic: list[str] = field(default_factory=list)
    missing_role: str = ""  # Asked for, but nobody on the call has that title.


def call_passages(call: Document, question: str, limit: int = 4) -> FoundRemarks:
    """Leave the company's name out of the question, or it counts as a topic."""
    everyone = [each for each in call.passages.all() if not is_operator(each.speaker, each.role)]
    found, askers = FoundRemarks(), _askers(everyone)
    passages, asked = _by_speaker(everyone, question.casefold(), found)
    if _REMARKS.search(asked):
        passages = [each for each in passages if not each.in_questions]
    elif _QUESTIONS.search(asked):
        passages = [each for each in passages if each.in_questions]
    rest = _QUESTIONS.sub(" ", _REMARKS.sub(" ", _ASKERS.sub(" ", asked)))
    found.topic = [word for word in topic_words(rest) if word not in _NO_TOPICS]
    if askers and not found.speakers:
        wants_questions = bool(_ASKERS.search(asked) or (_QUESTIONS.search(asked) and not found.topic))
        passages = [each for each in passages if (each.speaker in askers) == wants_questions]
    asking = all(each.speaker in askers for each in passages)
    if found.topic:
        chosen = [passages[n] for n in best_matches([each.text for each in passages], " ".join(found.topic), limit)]
    elif asking:
        chosen = [each for each in passages if not each.continues][:limit]
    else:
        chosen = _summary(passages, limit + 1)
    for each in chosen:
        found.said += [each, *(_answer_to(each, everyone, askers) if asking else [])]
    return found


def _by_speaker(passages: list[Passage], asked: str, found: FoundRemarks) -> tuple[list[Passage], str]:
    """The named speakers' passages, and the question without their names."""
    # In "what did Toni ask about Jim's outlook", only what comes before the topic names the speaker.
    typed = {word for word in topic_words(asked.partition(" about ")[0].partition(" regarding ")[0]) if len(word) > 2}
    fits = {speaker: _naming(speaker, typed) for speaker in {each.speaker for each in passages}}
    most = max(map(len, fits.values()), default=0)
    names = {speaker for speaker, matched in fits.items() if most and len(matched) == most}
    for word in {word for name in names for word in fits[name]}:
        asked = re.sub(rf"\b{re.escape(word)}\b", " ", asked)
    for role, titles in _ROLES.items():
        if named := next((each for each in (role, *titles) if _has(asked, each)), ""):
            holders = {each.speaker for each in passages if any(_has(each.role, title) for title in (role, *titles))}
            names |= set() if most else holders
            found.missing_role = "" if holders or most else role.upper()
            asked = asked.replace(named, " ")
    found.speakers = sorted(names)
    return [each for each in passages if not names or each.speaker in names], asked


def _naming(speaker: str, typed: set[str]) -> set[str]:
    """The typed words that are this speaker's names, or short for the first."""
    first, *rest = words(speaker) or [""]
    return {
        word
        for word in typed
        if word in rest or first in (word, _NICKNAMES.get(word)) or (len(word) < 6 and first.startswith(word))
    }


def _has(text: str, phrase: str) -> bool:
    return f" {phrase} " in f" {' '.join(words(text))} "


def _askers(passages: list[Passage]) -> set[str]:
    """Analysts by title or, in a transcript with no titles, those who speak only in the Q&A and ask something."""
    titled = {each.speaker for each in passages if "analyst" in each.role.casefold()}
    presenters = {each.speaker for each in passages if not each.in_questions}
    first_turn = {each.speaker: each.part for each in reversed(passages)}
    asking = {each.speaker for each in passages if each.part == first_turn[each.speaker] and "?" in each.text}
    return titled or asking - presenters


def _summary(passages: list[Passage], limit: int) -> list[Passage]:
    """Speakers give the whole company before its parts, so the first passage on each subject is the one to quote."""
    useful = [each for each in passages if not any(word in each.text.casefold() for word in _LEGAL_WORDS)]
    useful = [each for each in useful if not each.in_questions] or useful
    chosen: list[Passage] = []
    for subject, signs in _SUBJECTS:
        fits = [each for each in useful if each not in chosen and set(stems(subject)) & set(each.terms.split())]
        chosen += ([each for each in fits if any(sign in each.text for sign in signs)] or fits)[:1]
    return sorted(chosen[:limit], key=lambda each: each.number) or useful[:limit]


def _answer_to(question: Passage, passages: list[Passage], askers: set[str]) -> list[Passage]:
    reply = [each for each in passages if each.part > question.part][:1]
    return [each for each in reply if each.speaker not in askers]
