"""Lay out the notes and the digest, and write them. Paths, evidence, links to notes and fixed lines are code's."""

from collections import Counter
from collections.abc import Iterable, Sequence

from research.calls.models import BUILTIN, author_label
from research.core.citation import Citation
from research.core.text import markdown_link, markdown_text
from research.notes import folder
from research.notes.links import Link
from research.notes.models import Note, NoteKind
from research.notes.wording import NoteLanguage
from research.reports.checker import suspicions
from research.reports.claims import Notice
from researchers.digest.builtin import mention
from researchers.digest.drafts import DigestDraft, NoteDraft, NoteLine, TopicNews
from researchers.digest.plan import DigestPlan
from researchers.digest.recall import earlier_notes, link_to


def kept_notes(plan: DigestPlan, rewritten: Iterable[str]) -> list[Note]:
    """The notes of the day's earlier digest that this run does not rewrite. The new digest still covers them."""
    notes = Note.objects.known(plan.now).filter(kind=NoteKind.TOPIC, day=plan.day).exclude(topic__in=list(rewritten))
    linked = notes.filter(backlinks__key=folder.digest_path(plan.day, plan.wording)).order_by("pk")
    return list(filter(folder.has_file, linked))


def publish(
    plan: DigestPlan, model: str, drafts: Sequence[NoteDraft], digest: DigestDraft, quiet: Sequence[str]
) -> tuple[Note, list[Note]]:
    """`quiet` are the topics that had no news."""
    with folder.writing():
        kept = kept_notes(plan, (draft.news.topic for draft in drafts))
        notes = [_publish_note(draft, plan, model) for draft in drafts]
        quiet = [topic for topic in quiet if topic not in {note.topic for note in kept}]
        published = _publish_digest(digest, [*notes, *kept], quiet, plan, model)
        folder.refresh_index(plan.day, plan.wording)
    return published, notes


def _publish_note(draft: NoteDraft, plan: DigestPlan, model: str) -> Note:
    news, wording = draft.news, draft.news.wording
    evidence = [f"{number}. {_evidence(story, news, plan, model)}" for number, story in enumerate(news.latest, 1)]
    more = wording.latest_only.format(shown=len(news.latest), stories=wording.stories(len(news.stories)))
    blocks = [
        _section(wording.today, draft.today) if draft.today else "",
        f"## {wording.history}",
        _bullets([*_comparison(draft, plan), *draft.history]) or wording.no_history,
        f"## {wording.evidence}",
        "\n".join(evidence),
        more if len(news.stories) > len(news.latest) else "",
        _provenance(plan, model, wording),
    ]
    symbols = Counter(symbol for story in news.latest for symbol in story.symbols)
    note = Note(
        kind=NoteKind.TOPIC,
        key=folder.topic_path(news.topic, plan.day),
        topic=news.topic,
        title=draft.title,
        description=draft.description,
        story_count=len(news.stories),
        symbols=[symbol for symbol, _ in symbols.most_common(5)],
    )
    searchable = [*(line.text for line in (*draft.today, *draft.history)), *(story.title for story in news.latest)]
    _complete(note, blocks, [*draft.notices, *suspicions(news.latest)], plan, model, wording)
    return folder.publish(note, " ".join(searchable), [news.topic], plan.zone)


def _publish_digest(draft: DigestDraft, notes: list[Note], quiet: list[str], plan: DigestPlan, model: str) -> Note:
    wording = plan.wording
    blocks = [
        *(_section(heading, lines) for heading, lines in draft.sections if lines),
        f"## {wording.details}",
        "\n".join(
            f"- {Link(note.key, note.topic)}{wording.colon}{wording.stories(note.story_count)}" for note in notes
        ),
        wording.no_news.format(topics=wording.comma.join(map(markdown_text, quiet))) if quiet else "",
        _provenance(plan, model, wording),
    ]
    digest = Note(
        kind=NoteKind.DIGEST,
        key=folder.digest_path(plan.day, wording),
        title=wording.digest_title.format(day=plan.day),
        description=draft.description,
    )
    searchable = " ".join([digest.title, *(line.text for _, lines in draft.sections for line in lines)])
    _complete(digest, blocks, draft.notices, plan, model, wording)
    return folder.publish(digest, searchable, [note.topic for note in notes], plan.zone)


def _complete(
    note: Note, blocks: list[str], notices: list[Notice], plan: DigestPlan, model: str, wording: NoteLanguage
) -> None:
    note.text, note.warnings = "\n\n".join(filter(None, blocks)), [notice.model_dump() for notice in notices]
    note.as_of, note.day, note.model, note.language = plan.now, plan.day, model, wording.code


def _bullets(lines: Iterable[NoteLine]) -> str:
    return "\n".join(f"- {line.markdown}" for line in lines)


def _section(heading: str, lines: Iterable[NoteLine]) -> str:
    return f"## {markdown_text(heading)}\n\n{_bullets(lines)}"


def _evidence(story: Citation, news: TopicNews, plan: DigestPlan, model: str) -> str:
    wording, why = news.wording, mention(story, news) if model == BUILTIN else ""
    parts = [
        markdown_text(story.publisher),
        plan.moment(story.published_at or plan.now, wording),
        wording.story_id.format(id=story.item_id or story.key.partition(":")[2]),
        wording.flagged if story.suspicious else "",
    ]
    return f"{markdown_link(story.title, story.url)}{why} *{' · '.join(filter(None, parts))}*"


def _comparison(draft: NoteDraft, plan: DigestPlan) -> list[NoteLine]:
    """Every note links to the last on its topic, so that the history has no hole whatever a model writes."""
    news, wording = draft.news, draft.news.wording
    return [
        NoteLine(
            wording.compared.format(
                link=link_to(last),
                before=wording.stories(last.story_count),
                stories=wording.stories(len(news.stories)),
            ),
            "",
        )
        for last in earlier_notes(news.topic, plan, 1)
    ]


def _provenance(plan: DigestPlan, model: str, wording: NoteLanguage) -> str:
    by_model = wording.by_model.format(writer=markdown_text(author_label(model)))
    return f"*{markdown_text(plan.window_in_words(wording))} {wording.by_keyword if model == BUILTIN else by_model}*"
