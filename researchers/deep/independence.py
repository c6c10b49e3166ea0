"""How many independent sources a conclusion has."""

from datetime import datetime

from research.core.citation import Citation
from research.feed.models import Item
from research.feed.stories import stories_of

_OF_THE_COMPANY = ("filing", "filed", "figures", "passage", "call", "prices", "closes")


def independent_sources(sources: list[Citation], now: datetime) -> int:
    """A company's filings, calls and prices are one voice. So is a publisher, and so is a story that many repeat."""
    sources = [each for each in sources if not each.suspicious]
    own = [each for each in sources if each.key.partition(":")[0] in _OF_THE_COMPANY]
    others = [each for each in sources if each not in own]
    stories = stories_of(Item.objects.filter(key__in=[each.key for each in others if each.item_id]), now)
    events = {stories[each.item_id].id if each.item_id in stories else each.key for each in others}
    publishers = {each.publisher.casefold() for each in others}
    return len({tuple(each.symbols[:1]) for each in own}) + min(len(events), len(publishers))
