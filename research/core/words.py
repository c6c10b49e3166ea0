"""Numbers and times as a reader sees them."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal

from research.core import zones
from research.core.clock import CHICAGO

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


def _rounded(amount: Decimal | float, places: int) -> Decimal:
    return Decimal(str(amount)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def _sign(amount: Decimal, signed: bool) -> str:
    return "-" if amount < 0 else "+" if signed and amount > 0 else ""


def _with_currency(digits: str, currency: str) -> str:
    if currency == "GBp":
        return f"{digits}p"
    return f"{SIGNS[currency]}{digits}" if currency in SIGNS else f"{currency} {digits}".strip()


def money(amount: Decimal, currency: str = "USD", *, places: int = 0, signed: bool = False) -> str:
    shown = _rounded(amount, places)
    return _sign(shown, signed) + _with_currency(f"{abs(shown):,}", currency)


def price(amount: Decimal, currency: str = "USD") -> str:
    """Two decimals, or four significant digits for a price under 1 that needs them."""
    places = 2
    if 0 < abs(amount) < 1:
        places = max(2, len(f"{_rounded(amount, 3 - amount.adjusted()).normalize():f}".partition(".")[2]))
    return money(amount, currency, places=places)


def large(amount: Decimal, currency: str = "USD") -> str:
    """A reported figure, in millions as filings give it."""
    if abs(amount) < 1_000_000:
        return money(amount, currency)
    return f"{money(amount / 1_000_000, currency, places=0 if abs(amount) >= 10**9 else 1)} million"


def percent(share: Decimal | float, *, places: int = 1, signed: bool = False) -> str:
    shown = _rounded(share * 100, places)
    return f"{_sign(shown, signed)}{abs(shown):,}%"


def change(share: Decimal | float) -> str:
    return percent(share, signed=True)


def moved(share: Decimal | float) -> str:
    """`fell 4.1%`."""
    size = percent(-share if share < 0 else share)
    return "was flat" if size == "0.0%" else f"{'fell' if share < 0 else 'rose'} {size}"


def lead(excess: Decimal | float) -> str:
    """One return less another: `2.5 points ahead`."""
    size = percent(excess).strip("-%")
    return "level" if size == "0.0" else f"{size} points {'ahead' if excess > 0 else 'behind'}"


def quantity(amount: Decimal) -> str:
    return f"{_rounded(amount, 8).normalize():,f}"


def local_day(when: datetime) -> date:
    """The reader's date. What has a date and no hour keeps that date in every zone."""
    return when.astimezone(zones.owners if has_hour(when) else CHICAGO).date()


def today(now: datetime) -> date:
    return now.astimezone(zones.owners).date()


def day(when: date, *, year: bool = False) -> str:
    if isinstance(when, datetime):
        when = local_day(when)
    return f"{when.day} {when:%b %Y}" if year else f"{when:%a} {when.day} {when:%b}"


def hour(when: datetime) -> str:
    """`07:45 CT`, `13:45 BST`, or `16:45 UTC+04` where a zone has no letters."""
    local = when.astimezone(zones.owners)
    letters = "CT" if zones.owners.key == CHICAGO.key else f"{local:%Z}"
    return f"{local:%H:%M} {letters if letters.isalpha() else 'UTC' + letters}"


def moment(when: datetime, *, year: bool = False) -> str:
    return f"{day(today(when), year=year)}, {hour(when)}"


def has_hour(when: datetime) -> bool:
    """A date with no hour is stored as that day's last second, which some zones put on the half hour."""
    return (when.minute, when.second) not in ((59, 59), (29, 59))


def when_known(when: datetime | None) -> str:
    """A source's time, or only its day where no hour is known."""
    if when is None:
        return "undated"
    return moment(when) if has_hour(when) else day(when)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(text: str, most: int | None = None) -> str:
    """In quotation marks that none of its own can close. It is cut between words, so no figure is left half-written."""
    text = text.replace("“", "‘").replace("”", "’").replace('"', "'")
    return f"“{text if most is None or len(text) <= most else text[:most].rpartition(' ')[0] + '…'}”"


def whose(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def listed(names: Iterable[str], most: int = 12) -> str:
    """`A, B and C`, ending in `and 5 more` past `most`."""
    parts = list(names)
    if len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
