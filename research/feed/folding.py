"""Keep one citation for each story, so that a short list of links is not one event three times."""

from collections import defaultdict

from research.core.citation import Citation
from research.feed.models import Genre, StoryItem


def one_for_each_story(citations: list[Citation]) -> list[Citation]:
    """News before comment, and the most reported first. A denial stands for its story; otherwise the first does."""
    rows = StoryItem.objects.filter(item__in=[each.item_id for each in citations if each.item_id])
    parts = rows.in_bulk()
    groups: dict[object, list[tuple[Citation, StoryItem | None]]] = defaultdict(list)
    for each in citations:
        part = parts.get(each.item_id)
        groups[part.story if part and part.story else each.key].append((each, part))

    def standing(pair: tuple[Citation, StoryItem | None]) -> tuple[bool, bool]:
        return not pair[1] or pair[1].genre in ("", Genre.NEWS), bool(pair[1] and pair[1].is_denial)

    leads = [(max(group, key=standing), len({each.publisher for each, _ in group})) for group in groups.values()]
    return [lead[0] for lead, _ in sorted(leads, key=lambda each: (not standing(each[0])[0], -each[1]))]
