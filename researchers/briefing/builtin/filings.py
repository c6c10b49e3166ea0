"""Points on what 8-Ks, reports and insiders' forms say."""

from collections.abc import Iterator

from research.documents.developments import Development
from research.feed.models import Kind
from research.feed.story import MAJOR, Story
from research.feed.titles import ideas_in
from researchers.briefing.builtin.candidates import WORTH_A_LINE, Candidate
from researchers.briefing.builtin.wording import name_of, quoted
from researchers.briefing.dossier import Dossier

_WEIGHT_TO_SCORE = 0.6


def points(dossier: Dossier) -> Iterator[Candidate]:
    """One takes the place of a story that has only the filing's title, and gives way to one that the press told."""
    for each in dossier.developments:
        symbol = each.filing.instrument.symbol
        told = [news for news in dossier.news if any(item.filing_id == each.filing.pk for item in news.story.items)]
        bare = [news.pull + 0.01 for news in told if news.story.lead.kind == Kind.FILING]
        own = _WEIGHT_TO_SCORE * each.weight + abs(dossier.valuation.weights.get(symbol, 0)) if each.is_material else 0
        lead = f"{name_of(dossier.valuation.histories[symbol])}: {each.topic}."
        tells = frozenset(news.story.id for news in told)
        if story := _reported_already(each, dossier):
            text = f"Its {each.filing.form} seems to be on the same matter as {quoted(story.lead)}."
            yield Candidate(WORTH_A_LINE, text, lead, [symbol], [each.citation, story.lead], tells=tells)
            continue
        yield Candidate(max([own, *bare]), each.text, lead, [symbol], [each.citation], [each.text], tells=tells)


def _reported_already(development: Development, dossier: Dossier) -> Story | None:
    """An 8-K's item number often says nothing, so it is matched by its words, and only with a major story."""
    filing, ideas = development.filing, ideas_in(development.text)
    for story in dossier.stories_on[filing.instrument.symbol] if filing.form == "8-K" else ():
        is_major = story.weight_for(filing.instrument.symbol) >= MAJOR and len(story.publishers) > 1
        is_alike = any(story.terms[idea] >= len(story.reports) / 2 for idea in ideas)
        if is_major and is_alike and story.first_at < filing.accepted_at and story.lead.kind == Kind.HEADLINE:
            return story
    return None
