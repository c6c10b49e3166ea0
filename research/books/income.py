"""The dividends that a book's present holdings are due. None of them alters its cash."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from research.books.valuation import ZERO, Valuation
from research.market.models import ActionKind, CorporateAction

_YEAR = timedelta(days=364)  # Whole weeks, so that a quarterly payer has four in it and never five.


@dataclass(frozen=True)
class Due:
    symbol: str
    ex_date: date
    amount: Decimal | None  # In the book's currency. Negative for a short, which pays it.
    is_estimate: bool  # The date is announced, and the amount is the last one paid.


@dataclass(frozen=True)
class Income:
    due: list[Due]  # Soonest first.
    yearly: Decimal  # What today's shares would have been paid over the last year.


def income_of(valuation: Valuation) -> Income:
    now, lines = valuation.now, {line.history.instrument.pk: line for line in valuation.lines}
    recent = CorporateAction.objects.filter(
        instrument__in=lines, kind=ActionKind.DIVIDEND, effective_at__gt=now - _YEAR
    )
    due, yearly, last_paid = [], ZERO, {}
    for pk, day, at, announced, each in recent.values_list(
        "instrument", "day", "effective_at", "announced_at", "amount"
    ):
        line = lines[pk]
        shares = line.quantity / line.history.shares_factor(at)
        amount = each and valuation.rates.convert(each * shares, line.history.instrument.currency)
        if at <= now:
            yearly += amount or ZERO
            last_paid[pk] = amount
        elif announced and announced <= now:
            due.append(Due(line.symbol, day, amount or last_paid.get(pk), is_estimate=not amount))
    return Income(due, yearly)
