"""The portfolio specialist: the book, its positions and its groups."""

from dataclasses import replace
from decimal import Decimal

from research.core import words
from research.facts import NoFactError, Of, Unit
from research.facts.book_at import review_of
from research.facts.changes import derived
from research.facts.fetching import fetch_for
from research.language.reading import Tag
from research.language.subjects import BOOK, Subject
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Grid, Inquiry
from researchers.consult.question import Question
from researchers.consult.specialists import figures, moves, news, ranking, risks, series, what_if
from researchers.consult.specialists.meanings import declared, is_a_span
from researchers.consult.tasks import asks_why_it_moved


def gather(inquiry: Inquiry, found: Findings) -> None:
    question, facts = inquiry.question, inquiry.facts
    fetch_for(facts, [BOOK, *inquiry.subjects])
    inquiry = _with_implied_group(inquiry, found)
    if (
        not inquiry.listings
        and question.says("exposure")
        and question.says("net", "gross")
        and _names_both_sides(question)
    ):
        inquiry = replace(inquiry, subjects=[BOOK])  # "Longs minus shorts" only says what net is, and "plus" gross.
        found.uses(Ask.LESS)
    groups = [each for each in inquiry.subjects if each.is_group]
    if empty := [each for each in groups if not each.symbols]:
        return _say_none(f"The book has no {empty[0].name.removeprefix('The ')}.", found)
    parts = [each for each in inquiry.subjects if not each.is_book]
    is_a_move = groups and question.direction and not question.has(Ask.WHY, Ask.WHICH, Ask.COUNT)
    sizes = [each for each in question.tagged(Tag.FIGURE) if each.value.percent]
    if question.has(Ask.TRADE):
        return what_if.tell_trade(inquiry, found)
    if question.is_a_what_if or (sizes and ((is_a_move and not question.periods) or question.says("would", "happen*"))):
        return what_if.tell_shock(inquiry, found)
    is_of_the_book = any(each.is_book for each in inquiry.subjects) or question.has(Ask.OURS)
    is_a_beta = question.says("beta") and inquiry.listings and not groups
    if is_a_beta and is_of_the_book and len(parts) == 1 and parts[0].symbol not in facts.held:
        return _tell_beta(inquiry, parts[0], found)
    if is_a_beta or (question.has(Ask.CORRELATION) and inquiry.listings and not question.has(Ask.WHICH)):
        is_against = len(parts) == 1 and is_of_the_book and not is_a_beta
        return series.tell_together(replace(inquiry, subjects=[*[BOOK] * is_against, *inquiry.listings]), found)
    rivals = [each for each in inquiry.listings if each.symbol not in facts.held]
    is_compared = question.has(Ask.COMPARE, Ask.SURPRISE) or question.says("ahead", "behind", "lag*", "both", "excess")
    is_compared = is_compared or (BOOK in inquiry.subjects and question.says("and", "or") and bool(question.periods))
    if rivals and len(rivals) == len(parts) and is_compared:
        return figures.gather(replace(inquiry, subjects=[BOOK, *rivals]), found)
    is_of_now = not question.periods and not question.has(Ask.WHY)
    is_of_a_position = all(any(Of.POSITION in each.of for each in meant) for meant in question.metrics)
    if rivals and len(rivals) == len(parts) and is_of_now and is_of_a_position:
        return _say_none(f"The book does not hold {words.listed(each.name for each in rivals)}.", found)
    if asks_why_it_moved(question) or (question.has(Ask.WHY) and not question.metrics):
        return moves.explain(inquiry, found) if inquiry.listings else moves.explain_the_book(inquiry, found)
    keys = {each.key for meant in question.metrics for each in meant}
    if not inquiry.listings and _answered_for_all(inquiry, keys, found):
        return None
    figures.gather(replace(inquiry, subjects=parts or [BOOK]), found)
    if groups and found.claims:
        found.uses(Ask.SECTORS, Ask.TOGETHER)
        if "largest" in groups[0].name:
            _name_the_members(inquiry, groups[0], found)
        ranking.add_table(inquiry, declared("weight", "value", "gain_on_cost"), found)
    elif not parts and is_a_span(inquiry.period) and keys <= {"return", "gain", "total_return", "change"}:
        figures.tell_metric(
            inquiry, BOOK, declared("benchmark_return", "excess_return"), Findings(found.evidence, claims=found.claims)
        )
    return None


def _names_both_sides(question: Question) -> bool:
    return question.says("long") and question.says("short")


def _name_the_members(inquiry: Inquiry, group: Subject, found: Findings) -> None:
    """First, unless a figure of theirs was asked for."""
    question = inquiry.question
    weights = list(filter(None, (inquiry.facts.get("weight", each) for each in group.symbols)))
    found.tell(f"{group.name} are {words.listed(f'{each.subject.name} ({each.shown})' for each in weights)}.", *weights)
    is_of_their_sum = (
        question.has(Ask.TOGETHER, Ask.IN_PERCENT, Ask.PERFORMANCE) or question.says("much") or question.periods
    )
    found.claims.insert(int(bool(is_of_their_sum)), found.claims.pop())


def _say_none(text: str, found: Findings) -> None:
    found.say(text)
    found.uses(Tag.METRIC, Tag.PERIOD, Ask.COUNT, Ask.SHARE_OF, Ask.AVERAGE)


def _with_implied_group(inquiry: Inquiry, found: Findings) -> Inquiry:
    """ "Without Nvidia" means the other holdings, and "my short" with no name means the shorts."""
    question, parts = inquiry.question, [each for each in inquiry.subjects if not each.is_book]
    places = [each.start for each in question.named if not (each.subject and each.subject.is_book)]
    cut = min((each.end for each in question.where(Ask.EXCEPT)), default=len(question.text))
    if out := [each for each, place in zip(parts, places, strict=False) if place >= cut]:
        among = replace(inquiry, subjects=[each for each in parts if each not in out]).members
        left = tuple(each for each in among if not any(each in gone.symbols for gone in out))
        found.uses(Ask.EXCEPT)
        found.reads(f"without {words.listed(each.name for each in out)}")
        return replace(inquiry, subjects=[Subject(left, "The other positions", is_group=True)])
    is_one_side = len(question.sides) == 1
    is_of_the_book = any(all(Of.POSITION not in each.of for each in meant) for meant in question.metrics)
    if parts or not is_one_side or is_of_the_book:
        return inquiry
    members, side = inquiry.members, "The shorts" if question.says("short") else "The longs"
    is_one = len(members) == 1 and not ranking.is_wanted(inquiry)
    subject = inquiry.facts.subject(members[0]) if is_one else Subject(tuple(members), side, is_group=True)
    return replace(inquiry, subjects=[subject])


def _tell_beta(inquiry: Inquiry, index: Subject, found: Findings) -> None:
    """On today's weights, as the book's beta to its benchmark is."""
    instrument, value = inquiry.facts.instrument(index.symbol), inquiry.facts.require("value", BOOK)
    shock = review_of(inquiry.facts).shock(instrument, 0.01) if instrument else None
    if not shock or shock.change is None:
        raise NoFactError(f"There are too few closes to say how the book moves with {index.name}.")
    beta = derived("beta", Decimal(f"{shock.change * 100:.2f}"), Unit.NUMBER, (value,))
    found.reads("beta")
    found.uses(Tag.METRIC)
    found.tell(f"The book's beta to {index.name} is {beta.value}, on today's weights and a year of returns.", beta)


def _answered_for_all(inquiry: Inquiry, keys: set[str], found: Findings) -> bool:
    """The kinds of answer that run over all the holdings, or a group's."""
    question = inquiry.question
    has_a_group = any(each.is_group for each in inquiry.subjects)
    of_each = [meant for meant in question.metrics if not any(Of.BOOK in each.of for each in meant)]
    # A book has no price, and still "closes" and has a "high".
    is_as_a_share = bool(keys & {"high", "year_high", "record_high"}) or ("close" in keys and BOOK in inquiry.subjects)
    is_of_the_whole = is_as_a_share and not question.has(Ask.WHICH)
    is_of_holdings = question.has(Ask.HOLDINGS) or question.says("stock", "performer", "winner", "loser", "ticker")
    if (
        series.grain_of(question)
        and question.has(Ask.MOST, Ask.LEAST, Ask.COUNT)
        and not (is_of_holdings or has_a_group)
    ):
        return False
    if (
        question.has(Ask.RISK)
        and not has_a_group
        and keys <= {"risk_share", "weight", "value", "high"}
        and not question.unread
    ):
        risks.tell_risks(inquiry, found)
    elif question.unread and not has_a_group and (question.says("exposed", "exposure") or question.has(Ask.RISK)):
        topic = " ".join(each.text for each in question.unread)
        found.caveats.append(f"No sector or industry of the book is called “{topic}”, so the desk cannot measure that.")
        news.gather(inquiry, found)
        found.uses(Tag.UNREAD, Tag.METRIC, Ask.RISK)
        _tell_sectors(inquiry, Findings(found.evidence, grids=found.grids))
    elif question.has(Ask.SECTORS) and not has_a_group:
        _tell_sectors(inquiry, found)
    elif ranking.is_wanted(inquiry) or (
        of_each and not is_of_the_whole and not (has_a_group and keys & {"weight", "contribution", "risk_share"})
    ):
        ranking.tell_ranking(inquiry, found)
    elif question.says("exposure") and keys == {"value", "weight"} and not has_a_group:
        for side in ("gross", "net", "long", "short"):
            figures.tell_metric(inquiry, BOOK, declared(f"{side}_exposure"), found)
    else:
        return False
    return True


def _tell_sectors(inquiry: Inquiry, found: Findings) -> None:
    review = review_of(inquiry.facts)
    if not (exposure := review.exposure) or not exposure.sectors:
        return found.lack("The book has no holdings with a net value to take shares of.")
    kind, slices = (
        ("industry", exposure.industries)
        if inquiry.question.says("industry", "industries")
        else ("sector", exposure.sectors)
    )
    is_least = inquiry.question.has(Ask.LEAST)
    slices = sorted(slices, key=lambda each: each.weight, reverse=not is_least)
    found.reads(f"weight by {kind}")
    found.covers(words.day(review.last_close))
    found.uses(Ask.SECTORS, Ask.MOST, Ask.LEAST, Ask.SHARE_OF, Ask.COUNT)
    keys = {each.key for meant in inquiry.question.metrics for each in meant}
    found.uses(*[Tag.METRIC] * bool(keys & {"weight", "value"}))
    found.unused += [each.text for each in inquiry.question.tagged(Tag.PERIOD, Tag.DIRECTION)]
    value = inquiry.facts.require("value", BOOK)
    told = [derived("weight", Decimal(str(each.weight)), Unit.RATIO, (value,)) for each in slices[:3]]
    then = words.listed(f"{each.name} {fact.shown}" for each, fact in zip(slices[1:], told[1:], strict=False))
    text = f"Of {len(slices)}, the {'smallest' if is_least else 'largest'} {kind} is {slices[0].name}"
    found.tell(f"{text}, at {told[0].shown} of the book's net value." + f" Then: {then}." * bool(then), *told)
    rows = [
        [
            each.name,
            words.percent(each.weight),
            words.money(each.value, review.book.currency),
            words.listed(each.values, 6),
        ]
        for each in slices
    ]
    found.grids.append(Grid(f"By {kind}, longs less shorts", ["", "Weight", "Value", "Holdings"], rows))
    return None
