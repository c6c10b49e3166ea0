"""The phrases that several kinds of point share."""

from datetime import date, datetime
from decimal import Decimal

from research.books.valuation import ValuedPosition
from research.companies.names import display_name
from research.core import words
from research.feed.models import Item, Kind, StoryKind
from research.feed.story import Story
from research.feed.titles import IDEA, bare_title
from research.language.names import aliases
from research.market.history import History, Move
from researchers.briefing.dossier import Dossier

LARGE_MOVE = Decimal("0.0495")  # Whatever rounds to 5.0% or more.
_SLIGHT_MOVE = Decimal("0.005")
_LONGEST_TITLE = 130
# What to call a story when most of its titles share an idea. The first that does is taken.
_TOPICS = {
    "insolvency": "trouble with its accounts or debts", "probe": "an investigation", "penalty": "a fine or settlement",
    "court": "in court", "suit": "a lawsuit", "antitrust": "antitrust", "ban": "restrictions", "outage": "an outage",
    "breach": "a security breach", "delay": "a delay", "stake": "a stake", "talks": "talks",
    "purchase": "a deal", "buyback": "a buyback", "split": "a stock split", "dividend": "its dividend",
    "layoffs": "job cuts", "exit": "a departure", "appointment": "an appointment", "downgrade": "a downgrade",
    "upgrade": "an upgrade", "results": "results", "guidance": "its outlook", "sales": "sales", "launch": "a launch",
    "investment": "an investment", "pact": "an agreement",
}  # fmt: skip


def name_of(history: History) -> str:
    """As the press writes it: AMD and TSMC, not their registered names."""
    name, instrument = display_name(history.instrument), history.instrument
    initials = (each for each in aliases(instrument.symbol, instrument.name) if each.isupper())
    return next(initials, name) if name.count(" ") > 1 else name


def on_day(day: date | datetime, dossier: Dossier) -> str:
    """`on Thursday` within the week."""
    day = words.local_day(day) if isinstance(day, datetime) else day
    if not (ago := (words.today(dossier.now) - day).days):
        return "today"
    return f"on {day:%A}" if abs(ago) < 7 else f"on {words.day(day)}"


def topic_of(story: Story) -> str:
    """Empty unless several reports agree, since one title's word may be a figure of speech."""
    if story.best[0].is_denial:
        return "a denial or correction"
    enough = max(2, len(story.reports) * 0.4)
    return next((topic for idea, topic in _TOPICS.items() if story.terms[IDEA + idea] >= enough), "")


def is_a_preview(story: Story, symbol: str, dossier: Dossier) -> bool:
    """Talk of results is no news while they are still to come."""
    is_due = any(item.kind == Kind.EARNINGS and symbol in item.symbols for item in dossier.coming)
    return is_due and story.kind == StoryKind.RESULTS


def quoted(item: Item) -> str:
    if item.kind != Kind.HEADLINE:  # The desk worded it.
        return item.title
    return words.quoted(bare_title(item.title), _LONGEST_TITLE)


def told(story: Story) -> str:
    """`“Ruritania sues Acme” (CNBC and 6 more).`, and then any denial of it."""
    text = quoted(story.lead)
    if story.lead.kind == Kind.HEADLINE:
        text += f" ({story.credit}{'' if story.lead.dated else ', undated'})"
    if (denial := story.denial) and denial.item != story.lead:
        text += f". Later: {quoted(denial.item)} ({denial.origin})"
    return f"{text}."


def sources_of(story: Story, most: int) -> list[Item]:
    """The lead, any denial or filing, and then the best report of each other publisher."""
    firsts = {part.origin: part for part in reversed(story.best)}.values()
    others = [part.item for part in story.best if part in firsts]
    filings = [item for item in story.items if item.kind == Kind.FILING and story.kind != StoryKind.RESULTS]
    needed = list(dict.fromkeys([story.lead, *([story.denial.item] if story.denial else [])]))
    return list(dict.fromkeys([*needed, *filings[:1], *others]))[: max(most, len(needed))]


def moved(change: Decimal) -> str:
    """`fell 4.1%`."""
    size = words.percent(abs(change))
    return "was flat" if size == "0.0%" else f"{'fell' if change < 0 else 'rose'} {size}"


def move_told(history: History, move: Move, dossier: Dossier) -> str:
    """`Acme fell 4.1% on Thursday`. After a quoted title, "it" could be any company in the title."""
    name, when = name_of(history), on_day(move.day, dossier)
    if move.dividend:
        verb = "lost" if move.change < 0 else "gained"
        return f"{name} {verb} {words.percent(abs(move.change))} {when}, counting its dividend"
    return f"{name} {moved(move.change)} {when}"


def whose_move(history: History, move: Move, dossier: Dossier) -> str:
    """What follows `move_told`: the market's part and the name's own, in figures where the move is large."""
    if abs(move.change) < _SLIGHT_MOVE or not (parts := dossier.parts_of(history, move.day)):
        return "."
    if abs(move.change) >= LARGE_MOVE:
        return f" (market part {words.change(parts.market)}, own part {words.change(parts.own)})."
    share = parts.market / move.change
    if share < 0 and abs(parts.market_change) >= Decimal("0.001"):
        return f" while the market went the other way, so the {'fall' if move.change < 0 else 'rise'} was its own."
    if share > 0.3:
        return f", {'mostly' if share > 0.6 else 'partly'} with the market."
    return ", little of it the market's doing."


def effect_on_book(history: History, move: Move, dossier: Dossier) -> str:
    """Of the last session's move only."""
    line = dossier.held.get(history.instrument.symbol)
    if not line or not line.day_gain or move != history.move or abs(move.change) < _SLIGHT_MOVE:
        return ""
    amount = words.money(abs(line.day_gain), dossier.book.currency)
    subject = "The short" if line.quantity < 0 else "Our position"
    return f" {subject} {'lost' if line.day_gain < 0 else 'made'} {amount}."


def weight_told(line: ValuedPosition, currency: str) -> str:
    name = f"The short in {line.symbol}" if line.quantity < 0 else name_of(line.history)
    value = words.money(abs(line.value or Decimal(0)), currency)
    return f"{name} is {words.percent(abs(line.weight or Decimal(0)))} of the book ({value})."
