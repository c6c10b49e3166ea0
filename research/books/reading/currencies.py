"""Currencies as files write them."""

CODES = frozenset(
    """USD EUR GBP JPY CHF CAD AUD NZD HKD SGD CNY INR KRW TWD SEK NOK DKK PLN CZK HUF TRY ILS ZAR BRL MXN THB MYR IDR
    AED SAR PHP RON""".split()
)
DOLLAR = "$"  # Some dollar. The listing says which.
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN")
_SPELLINGS = {
    "GBX": "GBp", "P": "GBp", "PENCE": "GBp", "£": "GBP", "€": "EUR", "EURO": "EUR", "₹": "INR", "RS": "INR",
    "RS.": "INR", "₩": "KRW", "円": "JPY", "RMB": "CNY", "CNH": "CNY", "人民币": "CNY", "港币": "HKD", "美元": "USD",
    "US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "HK$": "HKD", "S$": "SGD", "NZ$": "NZD",
    "R$": "BRL", "ZŁ": "PLN", "ZAC": "ZAc", "ILA": "ILA", "$": DOLLAR, "米ドル": "USD",
    "港元": "HKD",
}  # fmt: skip
_BRACKETS = str.maketrans("()[]（）［］_", " " * 9)


def currency_of(text: str) -> str:
    """Empty if the text is no currency."""
    if text == "GBp":
        return text
    return text.upper() if text.upper() in CODES else _SPELLINGS.get(text.upper(), "")


def split_currency(heading: str) -> tuple[str, str]:
    """`Cost (£)` gives `Cost` and `GBP`."""
    *before, last = heading.translate(_BRACKETS).split() or [""]
    if before and (currency := currency_of(last)):
        return " ".join(before).removesuffix(" in"), currency
    if len(heading) > 1 and heading[-1] in "$£€₹":
        return heading[:-1], currency_of(heading[-1])
    return heading, ""


def settled(currency: str, listing_currency: str) -> str:
    if currency != DOLLAR:
        return currency
    return listing_currency if listing_currency in _DOLLARS else "USD"
