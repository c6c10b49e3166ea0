"""Why it matters: the moves in money, what is exposed, and what is due."""

from collections.abc import Iterator
from datetime import timedelta

from research.books.market_part import parts_of_the_day
from research.books.valuation import ZERO
from research.briefs.models import BriefKind, Trigger
from research.calls.models import Status
from research.core import words
from research.feed.models import Item, Kind
from research.feed.reading import due_in_words
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.builtin.wording import moved, name_of, on_day, weight_told
from researchers.briefing.dossier import Dossier

_LISTED = 4


def money(dossier: Dossier) -> Iterator[Candidate]:
    valuation, currency = dossier.valuation, dossier.book.currency
    if not valuation.lines:
        yield Candidate(3, "The book holds no positions, so these moves cost it nothing. Its names are watched only.")
        return
    total = words.money(valuation.total, currency)
    if (since := valuation.gain_since_close) is not None:
        text = f"On the latest quotes the book is {'down' if since < 0 else 'up'} {words.money(abs(since), currency)}"
        yield Candidate(3.1, f"{text} since the close.", records=[text], is_required=True)
    if valuation.day_gain is None or dossier.kind == BriefKind.MIDDAY or not valuation.close_day:
        if valuation.invested:
            yield Candidate(3, f"At its last known closes the book is worth {total}.", is_required=True)
        return
    change = f" ({words.change(valuation.day_change)})" if valuation.day_change is not None else ""
    verb, amount = "lost" if valuation.day_gain < 0 else "gained", words.money(abs(valuation.day_gain), currency)
    text = f"The book {verb} {amount}{change} {on_day(valuation.close_day, dossier)} and is worth {total}."
    if dossier.market and (market := dossier.market.move):
        text += f" {dossier.market.instrument} {moved(market.change)}"
        text += _whose_day(dossier)
    largest = sorted(valuation.lines, key=lambda line: -abs(line.day_gain or ZERO))[: 2 * (len(valuation.lines) > 1)]
    effects = [
        f"{'lost' if gain < 0 else 'made'} {words.money(abs(gain), currency)} on "
        + (f"the {line.symbol} short" if line.quantity < 0 else name_of(line.history))
        for line in largest
        if (gain := line.day_gain)
    ]
    if len(effects) == 2 and effects[0].split()[0] == effects[1].split()[0]:
        effects[1] = effects[1].partition(" ")[2]  # One verb does for both.
    text += f" We {words.listed(effects)}." if effects else ""
    yield Candidate(3, text, symbols=[line.symbol for line in largest], is_required=True)


def _whose_day(dossier: Dossier) -> str:
    if not (parts := parts_of_the_day(dossier.valuation, dossier.parts_of)):
        return "."
    if not parts.market:
        return ", so the day was our names' own."
    if not round(parts.own, 3):
        return ", which accounts for all of it."
    return f", so the book's market part was {words.change(parts.market)} and its own part {words.change(parts.own)}."


def exposure(dossier: Dossier) -> Iterator[Candidate]:
    """Of the names with news that no price reflects yet, or with results due. A first brief gives the largest."""
    valuation, currency = dossier.valuation, dossier.book.currency
    unpriced = [each.symbol for each in dossier.reporting if each.results and not each.reaction]
    unpriced += [each.symbols[0] for each in dossier.unpriced_news]
    today = [item for item in dossier.coming if item.at - dossier.now < timedelta(days=1)]
    due = [symbol for item in today if item.kind == Kind.EARNINGS for symbol in item.symbols]
    for lead, symbols in (("Exposed to the news:", unpriced), ("Exposed to results:", due)):
        lines = [dossier.held[each] for each in dict.fromkeys(symbols) if each in dossier.held]
        if lines := [line for line in lines if line.weight is not None][:2]:
            text = " ".join(weight_told(line, currency) for line in lines)
            yield Candidate(2, text, lead, [line.symbol for line in lines])
    if dossier.kind == BriefKind.DAY_ONE and valuation.lines and valuation.lines[0].weight is not None:
        text, three = weight_told(valuation.lines[0], currency), ""
        if len(valuation.lines) > 3:
            three = f" The three largest positions are {words.percent(valuation.top_weight(3))} of the book."
        yield Candidate(2, text + three, "Concentration:", [valuation.lines[0].symbol], records=[three])


def follow_up(dossier: Dossier) -> Iterator[Candidate]:
    reporting = {each.symbol for each in dossier.reporting}  # That they reported has been said.
    fired = [
        each for each in dossier.fired if each.trigger != Trigger.EARNINGS or each.instrument.symbol not in reporting
    ]
    if fired := fired[:3]:
        text = "; ".join(f"{item} ({item.fired_by[0].lower()}{item.fired_by[1:]})" for item in fired) + "."
        lead = "Triggers fired:" if len(fired) > 1 else "Trigger fired:"
        yield Candidate(1.8, text, lead, [item.instrument.symbol for item in fired], records=[text], is_required=True)
    # Every settled Call is in the tally: naming only a few could leave out the misses.
    outcomes = [
        f"{len(names)} {label} ({words.listed(dict.fromkeys(names), 6)})"
        for status, label in ((Status.HIT, "hit"), (Status.MISS, "missed"), (Status.VOID, "went void"))
        if (names := [call.instrument.symbol for call in dossier.settled_calls if call.status == status])
    ]
    if outcomes:
        yield Candidate(0.7, f"Of the baseline's Calls, {words.listed(outcomes)}.", is_required=True)


def warnings(dossier: Dossier) -> Iterator[Candidate]:
    if dossier.flagged:
        publishers = words.listed(sorted({item.publisher or "an unnamed publisher" for item in dossier.flagged}), 3)
        text = f"Text from {publishers} tried to give the Researcher instructions. It was not used."
        yield Candidate(1.2, text, is_required=True)
    if missing := [gap for gap in dossier.gaps if gap.startswith(("The network", "Headlines are missing"))]:
        yield Candidate(1.2, missing[0], is_required=True)


def coming(dossier: Dossier) -> Iterator[Candidate]:
    due = [item for item in dossier.coming if not item.suspicious]
    shown = sorted(sorted(due, key=lambda item: -item.importance)[:_LISTED], key=lambda item: item.at)
    dates = [_due(item, dossier) for item in shown]
    if dates := [*dates, *dossier.actions_ahead[:_LISTED]]:
        left = len(due) + len(dossier.actions_ahead) - len(dates)
        text = "; ".join(dates) + (f"; and {left} more in the calendar." if left else ".")
        symbols = [symbol for item in shown for symbol in item.symbols]
        yield Candidate(1, text, "Coming up:", symbols, [*shown], [text], is_required=True)


def _due(item: Item, dossier: Dossier) -> str:
    if item.kind != Kind.EARNINGS or not (history := dossier.histories.get(next(iter(item.symbols), ""))):
        return due_in_words(item)
    verb = "is expected to report" if "estimated" in item.title else "reports"
    return f"{name_of(history)} {verb} {on_day(item.at.astimezone(history.instrument.calendar.zone).date(), dossier)}"
