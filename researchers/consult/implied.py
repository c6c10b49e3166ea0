"""A first question may leave out whom it is about: the book, or the company behind a product."""

from collections import Counter

from research.companies.names import known_names
from research.facts import Facts, Of
from research.feed.models import Item, Mention
from research.feed.search import holding
from research.feed.subjects import IN_TITLE
from researchers.consult.agents import Cause
from researchers.consult.asks import Ask
from researchers.consult.question import Question
from researchers.consult.routing import route
from researchers.consult.slots import filled

_HEADLINES_COUNTED = 100


def with_its_subject(question: Question, facts: Facts) -> str:
    """Empty if it names one, or if none is implied."""
    brands = [each for each in facts.kept("names", known_names).find(question.text) if each.is_brand and each.symbol]
    if brands and route(question, facts).cause == Cause.NO_COMPANY:
        return filled(question, [], f"${brands[0].symbol}")
    if owner := _owner_in_the_news(question, facts):
        return filled(question, [], f"in the news on ${owner}", "")
    return filled(question, [], "my book") if _can_only_be_the_book(question, facts) else ""


def _owner_in_the_news(question: Question, facts: Facts) -> str:
    """A question may name only a product or a person. Nearly all headlines with that name are on one company."""
    typed = [(each.start, each.text) for each in question.unread] + [(each.start, each.text) for each in question.named]
    names = [text for start, text in typed if start and text.istitle()]
    if not names or question.has(Ask.EVERYDAY) or question.firm_metrics:
        return ""
    if route(question, facts).cause not in (Cause.OFF_TOPIC, Cause.NO_COMPANY):
        return ""
    items = holding(Item.objects.happened(facts.now), names[:2]).order_by("-at").values_list("pk", flat=True)
    ids = list(items[:_HEADLINES_COUNTED])
    about = Mention.objects.filter(item__in=ids, relevance=IN_TITLE).values_list("instrument__symbol", flat=True)
    counts = Counter(about)
    return next((symbol for symbol, count in counts.most_common(1) if count >= max(3, 0.8 * counts.total())), "")


def _can_only_be_the_book(question: Question, facts: Facts) -> bool:
    """ "How much cash?" and "return this year" name nobody, and the book has such a figure."""
    if not facts.book or question.named or question.is_ours or question.unread or not question.firm_metrics:
        return False
    has_it = all(any(Of.BOOK in each.of for each in meant) for meant in question.metrics)
    return has_it and not question.has(Ask.IT) and route(question, facts).cause == Cause.NO_COMPANY
