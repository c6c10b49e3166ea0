"""Points on the market as a whole. An ordinary day gets none."""

from collections.abc import Iterator

from research.core import words
from research.core.calendar import calendar_for
from research.feed.models import Kind
from research.feed.publishers import is_commentator
from research.feed.stories import behind_move, is_of_the_market
from research.market.history import History, Move
from researchers.briefing.builtin.candidates import WORTH_A_LINE, Candidate
from researchers.briefing.builtin.moves import quote_told
from researchers.briefing.builtin.wording import moved, on_day, sources_of, told
from researchers.briefing.dossier import Dossier

_BROAD_MOVE, _USUAL_MARKET_DAY = 1.75, 0.01


def points(dossier: Dossier) -> Iterator[Candidate]:
    market = dossier.market
    normal = (market and market.volatility) or _USUAL_MARKET_DAY
    if (futures := dossier.extras.futures) and not calendar_for().is_open(dossier.now):
        moves = words.listed(f"{each.name} {words.change(each.change)}" for each in futures)
        size = max(abs(float(each.change)) for each in futures) / normal
        text = f"{moves} ({words.moment(futures[0].at)})."
        yield Candidate(2 * WORTH_A_LINE + size, text, "Before the open:", records=[moves], is_required=True)
    elif market and market.quote_change is not None:
        score = WORTH_A_LINE + 1.5 * abs(float(market.quote_change)) / normal
        yield Candidate(score, quote_told(market), f"{market.instrument}:", [market.instrument.symbol])
    for day in dossier.sessions_of(market) if market else ():
        if market and (move := market.move_on(day)) and move.times_normal >= _BROAD_MOVE:
            yield _broad_move(market, move, dossier)
    for item in dossier.events:
        if item.kind == Kind.MACRO:
            yield Candidate(1.0, f"{item.title}, {words.when_known(item.at)}.", "Released:", sources=[item])


def _broad_move(market: History, move: Move, dossier: Dossier) -> Candidate:
    indexes = [(each.history.instrument.symbol, each.history.move_on(move.day)) for each in dossier.regime.trends]
    text = words.listed(f"{symbol} {moved(its.change)}" for symbol, its in indexes if its)
    text += f" {on_day(move.day, dossier)}."
    held = [its for line in dossier.valuation.lines if (its := line.history.move_on(move.day))]
    if len(held) > 1:
        along = sum(each.change * move.change > 0 for each in held)
        count = "Every holding" if along == len(held) else f"{along} of {len(held)} holdings"
        text += f" {count} went the same way."
    stories = [story for story in dossier.stories_on[market.instrument.symbol] if is_of_the_market(story)]
    behind = behind_move(stories, market.instrument, move.day, float(move.change))
    story = next((each for each in behind if not all(map(is_commentator, each.publishers))), None)
    return Candidate(
        1.3 * move.times_normal * (1 if move == market.move else 0.6),
        f"{text} {told(story)}" if story else text,
        "A market-wide sell-off." if move.change < 0 else "A market-wide rally.",
        [symbol for symbol, its in indexes if its],
        [*sources_of(story, 1)] if story else [],
        is_required=True,
    )
