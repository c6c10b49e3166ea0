"""What a given move, or a given trade, would do to the book."""

from decimal import Decimal

from research.core import words
from research.facts import Fact, NoFactError, Unit
from research.facts.book_at import review_of
from research.facts.changes import derived
from research.language.figures import Figure, Measure
from research.language.reading import Part, Tag
from research.language.subjects import BOOK, Subject
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Grid, Inquiry
from researchers.consult.specialists.ranking import MOST_ROWS

_PORTIONS = {"half": Decimal("0.5"), "third": Decimal(1) / 3, "quarter": Decimal("0.25")}


def tell_shock(inquiry: Inquiry, found: Findings) -> None:
    """Each subject takes the size and the direction that stand nearest to it."""
    question, facts = inquiry.question, inquiry.facts
    moved = [each for each in inquiry.subjects if not each.is_book]
    places = [each.start for each in question.named if not (each.subject and each.subject.is_book)]
    if not moved and question.says("everything", "all", "every", "each", "board") and not question.unread:
        moved, places = [Subject(tuple(inquiry.members), "every holding", is_group=True)], [0]
    if not moved:
        topic = " ".join(each.text for each in question.unread) or "that"
        return found.caveats.append(f"The desk can move an index, a share or a sector of the book, but not “{topic}”.")
    moves, ways, sizes = {}, question.tagged(Tag.DIRECTION), set()
    for subject, place in zip(moved, places, strict=False):
        sizes.add(size := _nearest(question.tagged(Tag.FIGURE), place))
        way = min(ways, key=lambda each: abs(each.start - size.start)).value if ways else question.direction
        if (move := _move(inquiry, subject, size, way or int(question.says("move*")))) is None or move < -1:
            found.caveats.append(f"Say how far {subject.name} moves and which way, such as “falls 10%”.")
        else:
            moves[subject] = move
    found.unused += [each.text for each in question.tagged(Tag.FIGURE) if each not in sizes]
    found.uses(Ask.SUPPOSE, Ask.TOGETHER, Ask.RISK, Ask.SECTORS, Ask.SHARE_OF, Ask.WHEN, Tag.FIGURE, Tag.METRIC)
    found.uses(*[Tag.PERIOD] * all(not each.start or each.start >= facts.today for each in question.periods))
    found.covers(words.day(review_of(facts).last_close))
    total = sum((_tell_one(inquiry, *each, found, len(moves) == 1) for each in moves.items()), Decimal(0))
    if len(moves) > 1 and all(set(each.symbols) <= set(facts.held) for each in moves):
        _tell_effect(inquiry, "Together they", total, "with all else unchanged", found)
        found.claims.insert(0, found.claims.pop())
    elif len(moves) > 1:
        found.lack("Each move is worked out by itself, and they overlap.")
    return None


def _nearest(parts: list[Part], place: int) -> Part:
    return min(parts, key=lambda each: (each.start < place, abs(each.start - place)))


def _move(inquiry: Inquiry, subject: Subject, size: Part, way: int) -> float | None:
    figure: Figure = size.value
    if figure.percent:
        sign = -1 if size.text.startswith(("-", "−")) else 1 if size.text.startswith("+") else way
        return float(abs(figure.value)) / 100 * sign if sign else None
    if figure.measure is Measure.TIMES:
        return float(figure.value) - 1
    if subject.stands_in or not (close := inquiry.facts.get("close", subject)):
        return None
    if inquiry.question.text[: size.start].casefold().split()[-1:] in (["to"], ["hit"], ["hits"], ["reaches"], ["at"]):
        return float(figure.value / close.value) - 1
    return float(figure.value / close.value) * way if way and figure.measure is Measure.MONEY else None


def _tell_one(inquiry: Inquiry, subject: Subject, move: float, found: Findings, is_alone: bool) -> Decimal:
    facts, review, shock = inquiry.facts, review_of(inquiry.facts), None
    what = f"a {'fall' if move < 0 else 'rise'} of {words.percent(abs(move))} in {subject.name.replace('The ', 'the ')}"
    found.reads(f"what if: {what}")
    if subject.is_group:
        amounts = {each: (facts.held[each].value or 0) * Decimal(str(move)) for each in subject.symbols}
    elif (instrument := facts.instrument(subject.symbol)) and (shock := review.shock(instrument, move)):
        amounts = shock.amounts
    else:
        raise NoFactError(f"There are too few closes to say how the book moves with {subject.name}.")
    amount, value = sum(amounts.values(), Decimal(0)), facts.require("value", BOOK)
    how = "with each holding moving by its beta to it" if shock and shock.is_index else "with all else unchanged"
    _tell_effect(inquiry, what, amount, how, found, derived("supposed move", Decimal(str(move)), Unit.RATIO, (value,)))
    if (
        is_alone
        and subject.symbol in amounts
        and subject.symbol in facts.held
        and (worth := facts.get("value", subject))
    ):
        after = derived("value afterwards", worth.value + amounts[subject.symbol], Unit.MONEY, (worth,))
        found.tell(f"The {subject.name} position would go from {worth.shown} to {after.shown}.", worth, after)
    if is_alone and shock and not shock.is_index and shock.with_others is not None:
        fact = derived("change with the others", shock.with_others, Unit.MONEY, (value,), is_change=True)
        found.tell(f"If the other holdings followed by their betas to it, the change would be {fact.shown}.", fact)
    if shock and shock.covers < 1:
        covered = words.percent(shock.covers, places=0)
        found.lack(f"This covers {covered} of gross exposure: the rest has too few closes.")
    if len(amounts) > 1:
        rows = [[symbol, words.money(each, value.currency, signed=True)] for symbol, each in amounts.items()]
        found.grids.append(Grid(what[0].upper() + what[1:], ["", "Change"], rows[:MOST_ROWS]))
    return amount


def _tell_effect(inquiry: Inquiry, what: str, amount: Decimal, how: str, found: Findings, *more: Fact) -> None:
    value = inquiry.facts.require("value", BOOK)
    told = [derived("change in value", amount, Unit.MONEY, (value,), is_change=True)]
    text = f"{what} would change the book by {told[0].shown}"
    if value.value > 0:
        told.append(derived("change in value", amount / value.value, Unit.RATIO, (value,), is_change=True))
        told.append(derived("value afterwards", value.value + amount, Unit.MONEY, (value,)))
        text += f", or {told[1].shown} of its net value, to {told[2].shown}"
    found.tell(f"{text}, {how}.", *told, *more)


def tell_trade(inquiry: Inquiry, found: Findings) -> None:
    """At the last close, with no costs and no tax."""
    question, facts = inquiry.question, inquiry.facts
    if len(inquiry.listings) != 1:
        return found.caveats.append("The desk can work out a trade in one holding at a time. Name it.")
    subject = inquiry.listings[0]
    held, value, total, cash = (
        *(facts.require(key, subject) for key in ("quantity", "value")),
        *(facts.require(key, BOOK) for key in ("value", "book_cash")),
    )
    is_more = question.says("buy", "add") == (held.value > 0) and not question.says("cover*", "close*", "exit*")
    is_more = is_more and question.says("buy", "add", "more")
    portion = _portion(inquiry, held, value, found) or Decimal(not is_more)
    if not portion or (portion > 1 and not is_more):
        return found.caveats.append(f"Say how many shares. The book has {held.shown} of {subject.name}.")
    step = portion if is_more else -portion
    shares = derived("shares traded", round(abs(held.value * step), 2), Unit.SHARES, (held,))
    paid = derived("amount traded", abs(value.value * step), Unit.MONEY, (value,))
    left = derived("cash afterwards", cash.value - value.value * step, Unit.MONEY, (cash,))
    doing = f"{'Buying' if held.value * step > 0 else 'Selling'} {shares.shown} of {subject.name}"
    found.tell(f"{doing} at the last close comes to {paid.shown}, and leaves {left.shown} of cash.", shares, paid, left)
    if total.value > 0:
        weight = derived("weight afterwards", value.value * (1 + step) / total.value, Unit.RATIO, (value, total))
        found.tell(f"Its weight in the book would be {weight.shown}.", weight)
    if not is_more and (gain := facts.get("gain_on_cost", subject)):
        realised = derived("gain realised", gain.value * portion, Unit.MONEY, (gain,), is_change=True)
        found.tell(f"The gain realised on its average cost would be {realised.shown}.", realised)
    found.reads("what if: a trade")
    found.uses(Ask.TRADE, Ask.SUPPOSE, Tag.METRIC)
    return found.lack("This leaves out costs and tax.")


def _portion(inquiry: Inquiry, held: Fact, value: Fact, found: Findings) -> Decimal | None:
    """Of the holding, whether it is given in shares, in money or as a part."""
    question = inquiry.question
    sizes = [each for each in question.tagged(Tag.FIGURE) if not question.text[: each.start].endswith("at ")]
    found.unused += [each.text for each in question.tagged(Tag.FIGURE) if each not in sizes[:1]]
    found.uses(Tag.FIGURE)
    if named := [word for word in _PORTIONS if question.says(word)]:
        return _PORTIONS[named[0]]
    if not sizes:
        return None
    figure: Figure = sizes[0].value
    whole = Decimal(100) if figure.percent else value.value if figure.measure is Measure.MONEY else held.value
    return figure.value / abs(whole) if whole else None
