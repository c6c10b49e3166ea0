"""A price against what the company earns or pays, and what analysts think of it."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from functools import partial

from research.analysts.consensus import Consensus, consensus_of
from research.core.money import in_major_unit
from research.facts.catalog import metric
from research.facts.fact import Fact, NoFactError, Unit
from research.facts.known import Facts, Query
from research.facts.sessions import day_words
from research.facts.sources import ratings_citation
from research.language.periods import LATEST, Frame, Period

FILED = ("prices", "filings", "facts")
TWELVE_MONTHS = Period(Frame.TRAILING, count=4, unit="quarter")


def against_the_price(query: Query, line: str, period: Period = TWELVE_MONTHS) -> tuple[Decimal, Fact, Fact]:
    """The close in the filing's currency, with the figure that was known at that close."""
    close = query.other("close")
    is_latest = query.period.end is None or close.known_at >= query.other("close", LATEST).known_at
    then = query.facts if is_latest else query.facts.kept(("at", close.known_at), partial(Facts, close.known_at))
    filed, close = then.require(line, query.subject, period), then.require("close", query.subject)
    price, currency = in_major_unit(close.value, close.currency)
    # A depositary receipt stands for some number of the shares that a foreign issuer reports on.
    if filed.currency != currency or query.instrument.filings.filter(form="20-F").exists():
        raise NoFactError(
            f"The figures of {query.subject.name} may not be per share of this listing, "
            f"so its {query.metric.label} is not computed."
        )
    return price, close, filed


@metric(
    "price_to_earnings",
    "P/E",
    Unit.TIMES,
    "p e ratio|multiple?, pe ratio|multiple?, price to? earnings ratio|multiple?, earnings multiple, multiple, "
    "valuation, earnings, trailing earnings|eps|pe, trailing p e",
    how="the close over the last twelve months' diluted EPS",
    needs=FILED,
)
def _price_to_earnings(query: Query) -> Iterator[Fact]:
    price, close, eps = against_the_price(query, "eps")
    if eps.value <= 0:
        raise NoFactError(f"{query.subject.name} has no P/E: its diluted EPS was {eps.shown} for {eps.when}.")
    yield query.fact(price / eps.value, close.when, inputs=(close, eps), note=f"on EPS of {eps.shown}")


@metric("earnings_yield", "earnings yield", Unit.RATIO, "earnings yield", how="the inverse of the P/E", needs=FILED)
def _earnings_yield(query: Query) -> Iterator[Fact]:
    price, close, eps = against_the_price(query, "eps")
    yield query.fact(eps.value / price, close.when, inputs=(close, eps), note=f"on EPS of {eps.shown}")


@metric(
    "dividend_yield",
    "dividend yield",
    Unit.RATIO,
    "dividend? yield, yielding",
    how="the last twelve months' dividends over the close",
    needs=FILED,
)
def _dividend_yield(query: Query) -> Iterator[Fact]:
    close = query.other("close")
    day = close.period.end or query.facts.today
    year = Period.between(day - timedelta(days=363), day)
    if paid := query.facts.get("dividend_paid", query.subject, year):
        yield query.fact(paid.value / close.value, close.when, inputs=(close, paid))
    price, close, declared = against_the_price(query, "dividend")
    yield query.fact(declared.value / price, close.when, inputs=(close, declared))


def _consensus(query: Query) -> Consensus:
    symbol, facts = query.subject.symbol, query.facts
    if query.period.end and query.period.end < facts.today - timedelta(days=4):
        raise NoFactError("Analysts' views are summed up for today only.")
    if not (consensus := facts.kept(("consensus", symbol), partial(consensus_of, symbol, facts.now))):
        raise NoFactError(f"No rating of {query.subject.name} from the last 180 days is known.")
    return consensus


def _from_analysts(attribute: str, query: Query) -> Iterator[Fact]:
    consensus = _consensus(query)
    if (value := getattr(consensus, attribute)) is not None:
        yield query.fact(
            value,
            day_words(query.facts.today, query.facts.today),
            currency=consensus.currency if query.metric.unit is Unit.PRICE else "",
            note="each firm's latest word in 180 days",
            cite=partial(ratings_citation, query.subject, query.facts.now),
        )


_TARGET = "analyst? '|’? price? target"
for _key, _label, _unit, _words in (
    (
        "mean_target",
        "mean price target",
        Unit.PRICE,
        f"mean|average|consensus|street {_TARGET}, analyst '|’? price? target",
    ),
    ("lowest_target", "lowest price target", Unit.PRICE, f"lowest {_TARGET}"),
    ("highest_target", "highest price target", Unit.PRICE, f"highest {_TARGET}"),
    ("to_mean_target", "distance to the mean target", Unit.RATIO, "implied upside|downside"),
    ("bullish", "bullish ratings", Unit.NUMBER, "buy|bullish rating, firms|analysts are? bullish, buys"),
    ("neutral", "neutral ratings", Unit.NUMBER, "hold|neutral rating, firms|analysts are? neutral"),
    ("bearish", "bearish ratings", Unit.NUMBER, "sell|bearish rating, firms|analysts are? bearish, sells"),
):
    metric(_key, _label, _unit, _words, needs=("prices", "ratings"))(partial(_from_analysts, _key))
