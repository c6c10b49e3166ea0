"""The writer that needs no model. It counts, quotes and links, and gives no opinion."""

from collections.abc import Sequence

from research.core.citation import Citation
from research.core.text import markdown_link, markdown_text, one_line
from research.feed.folding import one_for_each_story
from research.notes.folder import has_file
from research.notes.keywords import Keywords, terms_of
from research.notes.models import Note, NoteKind
from research.notes.search import plain_lines, search
from research.notes.wording import label_of
from researchers.digest.drafts import DigestDraft, NoteDraft, NoteLine, TopicNews
from researchers.digest.plan import DigestPlan
from researchers.digest.prose import gives_levels
from researchers.digest.recall import earlier_notes, link_to

_EARLIER, _RELATED, _LEADING = 3, 2, 3
_MENTION_LENGTH = 200


def write_note(news: TopicNews, plan: DigestPlan) -> NoteDraft:
    wording = news.wording
    # The last note is compared with this one whoever writes, so these are the ones before it.
    history = [
        wording.earlier.format(link=link_to(note), stories=wording.stories(note.story_count))
        for note in earlier_notes(news.topic, plan, _EARLIER)[1:]
    ]
    history += [wording.related.format(link=link_to(note)) for note in _related(news.topic, plan)]
    description = wording.counted.format(stories=wording.stories(len(news.stories)), topic=news.topic)
    description += "".join(wording.leading.format(title=story.title) for story in _leading(news)[:1])
    title = label_of(news.topic, plan.day, wording)
    return NoteDraft(news, title, description, history=[NoteLine(line, "") for line in history])


def merge(drafts: Sequence[NoteDraft], kept: Sequence[Note], plan: DigestPlan) -> DigestDraft:
    """`kept` are the notes on other topics that an earlier run of the day wrote."""
    quoted: set[str] = set()
    sections = []
    for news in (draft.news for draft in drafts):
        ranked = _leading(news)
        # A publisher's second story is often its first, updated.
        firsts = {story.publisher: story for story in reversed(ranked)}.values()
        leading = sorted(ranked, key=lambda story: (story.key in quoted, story not in firsts))[:_LEADING]
        quoted |= {story.key for story in leading}
        sections.append((news.topic, [_quote(story, news) for story in leading]))
    sections += [
        (note.topic, [NoteLine(markdown_text(note.description), note.description)])
        for note in kept
        if not gives_levels(note.description)
    ]
    return DigestDraft(overview(drafts, kept, plan), sections)


def overview(drafts: Sequence[NoteDraft], kept: Sequence[Note], plan: DigestPlan) -> str:
    wording = plan.wording
    counts = {each.news.topic: len(each.news.stories) for each in drafts} | {n.topic: n.story_count for n in kept}
    topics = (
        wording.with_count.format(topic=one_line(topic, 60), stories=wording.stories(count))
        for topic, count in counts.items()
    )
    return wording.overview.format(topics=wording.comma.join(topics))


def mention(story: Citation, news: TopicNews) -> str:
    """Markdown that shows why a story is listed, where its title does not."""
    if story.suspicious or not story.summary or Keywords(news.topic).match(terms_of(story.title)):
        return ""
    excerpt = one_line(story.summary, _MENTION_LENGTH)
    return "" if gives_levels(excerpt) else " " + news.wording.mention.format(text=markdown_text(excerpt))


def _quote(story: Citation, news: TopicNews) -> NoteLine:
    publisher = f" *{markdown_text(story.publisher)}*" if story.publisher else ""
    return NoteLine(markdown_link(story.title, story.url) + mention(story, news) + publisher, story.title)


def _leading(news: TopicNews) -> list[Citation]:
    """Of the note's stories, those that name the topic in their title, if any does, and one for each event."""
    keywords = Keywords(news.topic)
    fit = [story for story in news.latest if not story.suspicious and not gives_levels(story.title)]
    titled = [story for story in fit if keywords.match(terms_of(story.title))]
    return one_for_each_story(titled or fit)


def _related(topic: str, plan: DigestPlan) -> list[Note]:
    """Earlier notes on other topics that speak of this one."""
    others = Note.objects.before(plan.now).filter(kind=NoteKind.TOPIC, day__lt=plan.day).exclude(topic=topic)
    keywords, latest = Keywords(topic), dict[str, Note]()
    for note in [*others.defer("terms")[:20], *(hit.note for hit in search(topic, plan.now, 10, others))]:
        # Only its evidence, the last section: a link from that note to this topic is no sign that it speaks of it.
        lines = [note.title, *plain_lines(note.text.rpartition("\n## ")[2].partition("\n")[2])]
        if note.topic not in latest and has_file(note) and any(keywords.match(terms_of(line)) for line in lines):
            latest[note.topic] = note
    return list(latest.values())[:_RELATED]
