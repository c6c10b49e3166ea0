"""Where a book's money is: long and short, and by sector, industry and currency. Weights are of net value."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from research.books.valuation import ZERO, Valuation
from research.companies.sectors import classify
from research.core.money import major_unit

UNPRICED = "Not priced"


@dataclass
class Slice:
    name: str
    total: Decimal
    values: dict[str, Decimal] = field(default_factory=dict)  # By holding, largest first.

    @property
    def value(self) -> Decimal:
        """Longs less shorts."""
        return sum(self.values.values(), ZERO)

    @property
    def weight(self) -> float:
        return float(self.value / self.total)

    @property
    def long(self) -> float:
        return float(sum((each for each in self.values.values() if each > 0), ZERO) / self.total)

    @property
    def short(self) -> float:
        """As a positive share."""
        return abs(float(sum((each for each in self.values.values() if each < 0), ZERO) / self.total))

    @property
    def gross(self) -> float:
        return self.long + self.short


@dataclass
class Exposure:
    whole: Slice  # All but cash.
    sectors: list[Slice]
    industries: list[Slice]
    currencies: list[Slice]  # Cash included. A listing's currency, which need not be that of its business.


def exposure_of(valuation: Valuation) -> Exposure | None:
    """None for a book with no net value to take shares of."""
    if (total := valuation.total) <= 0:
        return None
    classes = classify(line.history.instrument for line in valuation.lines)
    held = [(line.history.instrument, line.value) for line in valuation.lines if line.value]
    unpriced = [(each.asset, each.value) for each in valuation.unpriced if each.value]
    apart = [(UNPRICED, asset.name, value) for asset, value in unpriced]
    by_currency = [
        *((major_unit(each.currency), each.symbol, value) for each, value in held),
        *((asset.currency, asset.name, value) for asset, value in unpriced),
        *(
            (each.currency, "Cash", valuation.rates.convert(each.amount, each.currency) or ZERO)
            for each in valuation.contents.balances
        ),
    ]
    sectors = [*((classes[each.symbol].sector, each.symbol, value) for each, value in held), *apart]
    industries = [*((classes[each.symbol].industry, each.symbol, value) for each, value in held), *apart]
    whole = _slices((("", name, value) for _, name, value in sectors), total) or [Slice("", total)]
    return Exposure(whole[0], _slices(sectors, total), _slices(industries, total), _slices(by_currency, total))


def _slices(rows: Iterable[tuple[str, str, Decimal]], total: Decimal) -> list[Slice]:
    grouped: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for group, name, value in rows:
        grouped[group][name] += value
    return sorted((Slice(name, total, dict(values)) for name, values in grouped.items()), key=lambda each: -each.gross)
