"""Points on the names that moved, each with the story that its timing allows, or with none."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from research.core import words
from research.core.symbols import BROAD_MARKET
from research.feed.events import is_unusual
from research.feed.models import Kind
from research.feed.reading import items_about
from research.feed.stories import behind_move, size_factor
from research.feed.story import Story
from research.market.history import History, Move
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.builtin.wording import (
    LARGE_MOVE,
    effect_on_book,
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

MOST_BY_THEMSELVES = 3  # Further large moves share one point.
MOST_WITH_PARTS = 12
_A_SESSION_OLDER, _LEAST_FOR_A_LARGE_MOVE = 0.7, 1.4
_STEADY = 0.015  # A large company's normal day.
_WITH_A_STORY = 1.25  # In normal days: a lesser move is not worth setting beside the news.


def points(dossier: Dossier) -> Iterator[Candidate]:
    found = [(point_on(history, move, dossier), history, move) for history, move in _notable(dossier)]
    found.sort(key=lambda each: -each[0].score)
    new = {each.story.id for each in dossier.news}
    # Where several names went the same way with no story, it is one fact, and is told once.
    ways: dict[tuple[date, bool], list[Decimal]] = defaultdict(list)
    for point, _, move in found:
        ways[move.day, move.change > 0] += [abs(move.change)] * (point.is_required and not point.tells)
    rest = []
    for place, (point, history, move) in enumerate(found):
        is_own = abs(_own_part(history, move, dossier)) >= abs(move.change) / 2
        stands_out = (point.is_required or is_unusual(move)) and is_own
        if point.tells:
            by_itself = place < 2 * MOST_BY_THEMSELVES and (stands_out or bool(point.tells & new))
        else:
            alike = ways[move.day, move.change > 0]
            by_itself = (
                stands_out and place < MOST_BY_THEMSELVES and (len(alike) < 3 or abs(move.change) > sorted(alike)[-2])
            )
        if by_itself:
            yield point
        elif point.is_required:
            rest.append((history, move))
    for day in sorted({move.day for _, move in rest}, reverse=True):
        yield _together([(history, move) for history, move in rest if move.day == day], dossier)
    yield from _quotes(dossier)


def _notable(dossier: Dossier) -> Iterator[tuple[History, Move]]:
    """Less the market's own move and the reactions to results, which have their points."""
    reactions = {(each.symbol, each.reaction.day) for each in dossier.reporting if each.reaction}
    for symbol, history in dossier.valuation.histories.items():
        for day in dossier.sessions_of(history):
            move = None if (symbol, day) in reactions or symbol == BROAD_MARKET else history.move_on(day)
            if move and (abs(move.change) >= LARGE_MOVE or move.times_normal >= _WITH_A_STORY):
                yield history, move


def point_on(history: History, move: Move, dossier: Dossier) -> Candidate:
    symbol, name = history.instrument.symbol, name_of(history)
    new = dossier.news_by_story
    behind = behind_move(dossier.stories_on[symbol], history.instrument, move.day, float(move.change))
    behind = [each for each in behind if not is_a_preview(each, symbol, dossier)]
    untold = (each for each in behind if each.id in new and each.voices >= behind[0].voices / 2)
    story = next(untold, behind[0] if behind else None)
    own = _own_part(history, move, dossier)
    if story and (own * move.change <= 0 or abs(own) < abs(move.change) / 3):
        story = None  # The market explains it better.
    price = move_told(history, move, dossier) + whose_move(history, move, dossier)
    score = score_of(history, move, dossier)
    is_large = abs(move.change) >= LARGE_MOVE
    is_own = abs(own) >= abs(move.change) / 2
    is_sharp = is_large or (is_own and is_unusual(move))
    lead = f"{name}: a {'sharp ' * is_sharp}{'fall' if move.change < 0 else 'rise'}."
    point = Candidate(max(score, _LEAST_FOR_A_LARGE_MOVE * is_large), price, lead, [symbol], is_required=is_large)
    if not story:
        if is_own and is_sharp:
            point = replace(point, text=price + _no_story(history, move, dossier))
        return replace(point, text=point.text + effect_on_book(history, move, dossier), in_short=point)
    news = new.get(story.id)
    if news and news.story.denial:
        story = news.story
    pull, is_repeat = news.pull if news else 0, not news and story.lead.pk in dossier.told
    later = _outgrown_by(story, news, history.instrument.calendar.close_at(move.day))
    sequel, cited = (f" Since that close: {told(later)}", sources_of(later, 2)) if later else ("", [])
    point = replace(
        point,
        score=max(score, pull) + min(score, pull) / 3,
        lead=f"{name}: {topic}." if (topic := topic_of(later or story)) and not is_repeat else lead,
        text=f"{price} That followed news from an earlier brief: {told(story)}"
        if is_repeat
        else f"{told(story)} {price}",
        tells=frozenset([story.id]),
    )
    short = replace(point, text=point.text + sequel, sources=[*sources_of(story, 2), *cited])
    in_full = point.text + effect_on_book(history, move, dossier) + sequel
    return replace(point, text=in_full, sources=[*sources_of(story, 3), *cited], in_short=short)


def _outgrown_by(story: Story, news: BookStory | None, closed_at: datetime) -> Story | None:
    """The reports since the close, where they are most of the story. They cannot be the move's cause."""
    later = news.story.between(closed_at) if news and not news.story.denial else None
    return later if later and len(later.publishers) > 1 and later.voices > 1.5 * story.voices else None


def score_of(history: History, move: Move, dossier: Dossier) -> float:
    """By the name's own part, in normal days, and the size of the position. A wild name's moves still cost money."""
    normal = move.normal or 0.02
    normal_days = abs(float(_own_part(history, move, dossier))) / min(normal, (normal + _STEADY) / 2)
    older = len(history.instrument.calendar.between(move.day, history.days[-1])) - 1
    size = size_factor(dossier.valuation.weights.get(history.instrument.symbol, 0))
    return float(0.85 * min(normal_days, 7) * size * _A_SESSION_OLDER**older)


def _own_part(history: History, move: Move, dossier: Dossier) -> Decimal:
    parts = dossier.parts_of(history, move.day)
    return parts.own if parts else move.change


def _no_story(history: History, move: Move, dossier: Dossier) -> str:
    calendar = history.instrument.calendar
    day = calendar.close_at(calendar.shift(move.day, -1)), calendar.close_at(move.day)
    told_too = (each for each in dossier.news_on[history.instrument.symbol] if each.story.between(*day))
    if any(each.symbols[0] == history.instrument.symbol and each.pull >= 1 for each in told_too):
        return ""  # The brief tells that story, and the reader can judge.
    if items_about(history.instrument, *day).filter(kind=Kind.HEADLINE).exists():
        return " No news explains it."
    return " The desk has no headline on it from that day."


def _together(moves: list[tuple[History, Move]], dossier: Dossier) -> Candidate:
    moves.sort(key=lambda each: -abs(each[1].change))
    named = []
    for history, move in moves:
        parts = dossier.parts_of(history, move.day) if len(moves) <= MOST_WITH_PARTS else None
        split = f" (market part {words.change(parts.market)}, own part {words.change(parts.own)})" if parts else ""
        named.append(f"{history.instrument} {words.change(move.change)}{split}")
    when = on_day(moves[0][1].day, dossier)
    score = max(_LEAST_FOR_A_LARGE_MOVE, *(score_of(history, move, dossier) * 0.8 for history, move in moves))
    symbols = [history.instrument.symbol for history, _ in moves]
    text = f"{when[0].upper()}{when[1:]}, {'; '.join(named)}."
    return Candidate(score, text, "Large moves:" if len(moves) > 1 else "A large move:", symbols, is_required=True)


def _quotes(dossier: Dossier) -> Iterator[Candidate]:
    """Moves since the last close."""
    reporting = {each.symbol for each in dossier.reporting if each.results and not each.reaction}
    for symbol, history in dossier.valuation.histories.items():
        if symbol in reporting or not history.quote or (change := history.quote_change) is None:
            continue
        size = abs(float(change)) / (history.volatility or 0.02)
        if size < 1 and abs(change) < LARGE_MOVE:
            continue
        text, closed = quote_told(history), history.instrument.calendar.close_at(history.days[-1])
        point = Candidate(size, text, f"{name_of(history)}:", [symbol], is_required=abs(change) >= LARGE_MOVE)
        since = (each for each in dossier.news_on[symbol] if closed < each.story.main_wave.first_at)
        if news := next(
            (each for each in since if each.story.main_wave.first_at <= history.quote.at and each.pull >= 1), None
        ):
            story = news.story
            text, sources = f"{told(story)} {text}", [*sources_of(story, 2)]
            point = replace(point, score=size + news.pull, text=text, sources=sources, tells=frozenset([story.id]))
        yield point


def quote_told(history: History) -> str:
    if not history.quote or (change := history.quote_change) is None:
        return ""
    price = words.price(history.quote.value, history.instrument.currency)
    way = f"{'down' if change < 0 else 'up'} {words.percent(abs(change))}"
    return f"Since the close {name_of(history)} is {way}, quoted at {price} ({words.moment(history.quote.at)})."
