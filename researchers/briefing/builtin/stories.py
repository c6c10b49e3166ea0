"""Points on what happened, whether or not a price has moved."""

from collections.abc import Iterator
from dataclasses import replace

from research.core import words
from research.feed.events import is_unusual
from research.feed.models import Kind, StoryKind
from research.feed.publishers import is_commentator, is_known
from research.feed.story import MAJOR, Story
from research.feed.titles import COMPANY
from researchers.briefing.builtin.candidates import WORTH_A_POINT, Candidate
from researchers.briefing.builtin.wording import (
    LARGE_MOVE,
    is_a_preview,
    move_told,
    name_of,
    on_day,
    sources_of,
    told,
    topic_of,
    whose_move,
)
from researchers.briefing.dossier import Dossier
from researchers.briefing.news import BookStory

MOST = 12
_CROWDING = 0.85  # Each further story on one name counts this much less, so that no name fills the page.
_CONFIRMED = 0.1  # A second publisher tips a slight story into a line.
_THIN, _OBSCURE = 2.5, 0.6  # In voices, and in breadth.
_SLIGHT = (StoryKind.OTHER, StoryKind.PRODUCT, StoryKind.BUSINESS, StoryKind.RESULTS, StoryKind.RATING)


def points(dossier: Dossier) -> Iterator[Candidate]:
    shown: list[BookStory] = []
    for news in dossier.news:
        on_the_name = [each.story for each in shown if each.symbols[0] == news.symbols[0]]
        if _is_worth_telling(news, dossier) and not _is_an_echo(news, on_the_name, dossier):
            score = (news.pull + _CONFIRMED * (len(news.story.publishers) > 1)) * _CROWDING ** len(on_the_name)
            yield _point(news, score, dossier)
            shown.append(news)
        if len(shown) == MOST:
            return


def _is_an_echo(news: BookStory, shown: list[Story], dossier: Dossier) -> bool:
    """A thin story beside a larger one of its kind, or in its words, is nearly always the same event."""
    story, own = news.story, COMPANY + news.symbols[0]

    def shared(other: Story) -> int:
        return sum(other.terms[term] >= len(other.reports) / 3 for term in story.terms if term != own)

    if story.voices > _THIN or story.best[0].is_denial:
        return False
    for other in shown:
        if shared(other) >= (1 if story.kind == other.kind != StoryKind.OTHER else 2):
            return True
        if story.kind == other.kind and story.voices < min(2, other.voices / 2):
            return True
    # The larger one may have been told on an earlier day, or in a point on results.
    larger = (each for each in dossier.stories_on[news.symbols[0]] if each.id != story.id and each.voices > _THIN)
    return len(story.publishers) == 1 and any(each.kind == story.kind and shared(each) for each in larger)


def _is_worth_telling(news: BookStory, dossier: Dossier) -> bool:
    story, symbol = news.story, news.symbols[0]
    if is_a_preview(story, symbol, dossier):
        return False
    if story.is_results_of(symbol) and any(each.symbol == symbol for each in dossier.reporting):
        return False  # The results have a point of their own.
    if story.kind == StoryKind.PRICE:
        return news.pull >= WORTH_A_POINT / 2
    return story.breadth(symbol) >= 1 or story.lead.kind != Kind.HEADLINE or _stands_on_few_reports(story, symbol)


def _stands_on_few_reports(story: Story, symbol: str) -> bool:
    """A much-covered name has such stories every day, and a weighty word turns up in many a column."""
    reporters = [each for each in story.publishers if not is_commentator(each)]
    is_vouched_for = any(is_known(each) or story.breadth(symbol) >= _OBSCURE for each in reporters)
    changes_a_rating = story.kind == StoryKind.RATING and story.changes_a_rating
    if story.kind in _SLIGHT and not changes_a_rating:
        return len(story.publishers) > 2 or (len(story.publishers) == 2 and is_vouched_for)
    if len({part.origin for part in story.parts}) > 1:
        return True
    return story.is_led_by(symbol) and (is_vouched_for or changes_a_rating)


def _point(news: BookStory, score: float, dossier: Dossier) -> Candidate:
    histories = [dossier.valuation.histories[symbol] for symbol in news.symbols]
    story = news.story
    name, topic = name_of(histories[0]), topic_of(story)
    line = Candidate(
        score,
        told(story),
        f"{name}, an update:" if news.told_at else f"{name}:",
        news.symbols,
        [*sources_of(story, 2)],
        tells=frozenset([story.id]),
    )
    if story.lead.kind != Kind.HEADLINE:
        line = replace(line, lead="Filed:" if story.lead.kind == Kind.FILING else "Rating:")
    text = line.text + _timing(news, dossier)
    if others := [name_of(each) for each in histories[1:]]:
        text += f" It also touches {words.listed(others, 4)}."
    lead = f"{name}: {topic}." if topic else line.lead
    return replace(line, lead=lead, text=text, sources=[*sources_of(story, 3)], in_short=line)


def _timing(news: BookStory, dossier: Dossier) -> str:
    """Whether the market has had its say."""
    history, broke_at = dossier.valuation.histories[news.symbols[0]], news.story.main_wave.first_at
    if not history.latest or not words.has_hour(broke_at) or (news.told_at and news.pull < MAJOR):
        return ""
    if history.latest.at < broke_at:
        return f" {'It' if history.latest.at < news.story.first_at else 'Most reports'} came after the last close."
    move = history.move_on(history.instrument.calendar.next_to_close(broke_at))
    if not move or not move.normal or abs(move.change) >= LARGE_MOVE or is_unusual(move):  # That has its own point.
        return ""
    if move.times_normal >= 1:
        return f" {move_told(history, move, dossier)}{whose_move(history, move, dossier)}"
    is_priced = news.story.lead.at <= history.instrument.calendar.close_at(move.day)
    return f" The shares took it calmly {on_day(move.day, dossier)}." * is_priced
