"""Currencies and exact amounts."""

from decimal import Decimal

# Some exchanges quote in hundredths. The case matters: GBp is pence, GBP is pounds.
MINOR_UNITS = {"GBp": "GBP", "ZAc": "ZAR", "ILA": "ILS"}
_FLOAT_DIGITS = 7


def in_major_unit(amount: Decimal, currency: str) -> tuple[Decimal, str]:
    if currency in MINOR_UNITS:
        return amount / 100, MINOR_UNITS[currency]
    return amount, currency


def major_unit(currency: str) -> str:
    return MINOR_UNITS.get(currency, currency)


def as_traded(price: Decimal, later_splits: Decimal = Decimal(1)) -> Decimal:
    """Undo a vendor's split adjustment, and its float noise: 120.88800048828125 × 10 is 1208.88."""
    traded = price * later_splits
    if len(str(price)) > 10 and len(price.as_tuple().digits) > 10:  # The first test only saves time.
        return Decimal(f"{traded:.{_FLOAT_DIGITS}g}")
    return traded


def cents(amount: float) -> Decimal:
    """An estimate of money, as an amount."""
    return Decimal(f"{amount:.2f}") + 0


def trimmed(amount: Decimal) -> Decimal:
    """The same number with no padding zeros and no exponent."""
    return Decimal(f"{amount.normalize():f}")
