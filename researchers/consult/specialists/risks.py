"""Where the book's risk lies."""

from decimal import Decimal

from research.core import words
from research.facts.book_at import review_of
from research.language.reading import Tag
from research.language.subjects import BOOK
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.specialists import ranking
from researchers.consult.specialists.meanings import declared
from researchers.consult.specialists.wording import period_of, tell_fact


def tell_risks(inquiry: Inquiry, found: Findings) -> None:
    facts = inquiry.facts
    found.reads("where its risk lies")
    found.uses(Ask.RISK, Ask.MOST, Ask.SHARE_OF, Tag.METRIC)
    by_risk = ranking.add_table(inquiry, declared("risk_share", "weight", "beta"), found)
    weights = list(filter(None, (facts.get("weight", symbol) for symbol in facts.held)))
    if risk := review_of(facts).risk if by_risk else None:
        first, weight = by_risk[0], facts.require("weight", by_risk[0].subject)
        found.covers(period_of(first))
        found.tell(
            f"{first.subject.name} is the largest single risk: {first.shown} of the book's variance, "
            f"on a weight of {weight.shown}."
        )
        for group in risk.groups[:1]:
            found.tell(
                f"{words.listed(group.symbols)} move together (correlation {group.correlation:.2f}). They are "
                f"{words.percent(group.weight)} of the book and {words.percent(group.share)} of its variance."
            )
    else:
        found.caveats.append("There are too few closes to measure the book's risk, so this gives its weights alone.")
        ranking.add_table(inquiry, declared("weight", "value"), found)
    if top := weights[:5]:
        total = words.percent(sum((abs(each.value) for each in top), Decimal(0)))
        largest = f"{top[0].subject.name},{' short,' * (top[0].value < 0)} at {words.percent(abs(top[0].value))}"
        found.tell(f"The largest position is {largest}. The {len(top)} largest make {total}.")
    for fact in filter(None, (facts.get(key, BOOK) for key in ("beta", "volatility"))):
        tell_fact(found, facts, fact)
    found.lack("Risk here is how the holdings moved over the last year. It says nothing of events to come.")
