"""Answer a pin or a focus question as Consult would, or leave it open. Something on the same subject is no answer."""

from collections.abc import Iterator
from dataclasses import replace

from research.briefs.draft import PinAnswerDraft
from research.feed.models import Item
from research.feed.stories import stories_of
from research.reports.evidence import Evidence
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.builtin.wording import sources_of, told, weight_told
from researchers.briefing.dossier import Dossier
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings
from researchers.consult.gathering import whole_answer
from researchers.consult.reader import read_question
from researchers.engine.tools.context import ToolContext

_FIRST = 10.0
MOST_SENTENCES, MOST_SOURCES = 4, 4
_OF_A_STORY = frozenset("mean means matter matters affect affects hit".split())


def pin_answers(dossier: Dossier, evidence: Evidence) -> list[PinAnswerDraft]:
    found = ((pin, answer(pin.question, pin.item, dossier)) for pin in dossier.pins)
    drafted = ((pin, point.drafted(evidence)) for pin, point in found if point)
    return [PinAnswerDraft(pin=f"P{pin.pk}", text=point.text, sources=point.sources) for pin, point in drafted]


def focus(dossier: Dossier) -> Iterator[Candidate]:
    if dossier.focus:
        unanswered = Candidate(0, "The built-in Researcher cannot answer it from the desk's figures and stories.")
        point = answer(dossier.focus, None, dossier) or unanswered
        yield replace(point, score=_FIRST, lead="On your question.", is_required=True, in_short=None)


def answer(question: str, pinned: Item | None, dossier: Dossier) -> Candidate | None:
    """None where the question calls for judgement, or for something that the desk does not have."""
    context = ToolContext(dossier.now, dossier.book)
    read = read_question(question, context.facts)
    asks_more = read.metrics or read.has(Ask.ADVICE, Ask.FORECAST) or {each.word for each in read.unread} - _OF_A_STORY
    if pinned and not asks_more:
        return _pinned(pinned, dossier)
    if pinned and len(pinned.symbols) == 1 and not read.listings:
        question = f"{question} (${pinned.symbols[0]})"
    found = whole_answer(question, context)
    return _in_a_point(found) if found else None


def _in_a_point(found: Findings) -> Candidate:
    """A brief has no room for the tables, and for one quotation at most."""
    lines, quoted = found.claims[:MOST_SENTENCES], found.quoted[:1]
    refs = dict.fromkeys([*(each.ref for each in quoted), *(ref for line in lines for ref in line.sources)])
    texts = [*(line.text for line in lines), *(f"“{each.text}”" for each in quoted), *found.lacks[:1]]
    symbols = list(dict.fromkeys(symbol for line in lines for symbol in line.symbols))
    sources = [found.evidence.citations[ref] for ref in refs][:MOST_SOURCES]
    return Candidate(0, " ".join(texts), "", symbols, sources, texts, facts=found.told)


def _pinned(item: Item, dossier: Dossier) -> Candidate | None:
    """How far the story has gone, and what the book has at stake. An indirect effect takes a model."""
    lines = [line for line in map(dossier.held.get, item.symbols[:3]) if line and line.weight is not None]
    if item.suspicious or not lines:
        return None
    stories = [story for story in stories_of([item], dossier.now).values() if story.is_event]
    texts = [*map(told, stories), *(weight_told(line, dossier.book.currency) for line in lines)]
    sources = [item, *(each for story in stories for each in sources_of(story, 1))]
    return Candidate(0, " ".join(texts), symbols=[line.symbol for line in lines], sources=sources)
