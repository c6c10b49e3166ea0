"""The SEC's industry codes (SIC), in the sectors that Yahoo uses, so that one book's names fall in one set."""

_TECHNOLOGY, _HEALTH, _FINANCE, _PROPERTY = "Technology", "Healthcare", "Financial Services", "Real Estate"
_CYCLICAL, _DEFENSIVE, _MEDIA = "Consumer Cyclical", "Consumer Defensive", "Communication Services"
_MATERIALS, _INDUSTRY, _ENERGY, _UTILITIES = "Basic Materials", "Industrials", "Energy", "Utilities"

# By a code's first digits. The longest that fits decides.
_PREFIXES = {
    _TECHNOLOGY: "357 3559 366 367 3695 381 382 5045 5065 737",
    _HEALTH: "283 3826 384 385 5047 5122 5912 6324 80 8731",
    _FINANCE: "60 61 62 63 64 67",
    _PROPERTY: "65 6798",
    _CYCLICAL: "15 22 23 25 30 31 363 365 371 375 379 39 52 53 55 56 57 58 59 70 72 75 79",
    _DEFENSIVE: "01 02 07 09 20 21 284 514 518 533 54 82",
    _MEDIA: "27 48 731 78",
    _MATERIALS: "08 10 14 24 26 28 32 33",
    _INDUSTRY: "16 17 34 35 36 37 38 3812 40 41 42 44 45 47 495 50 51 73 76 81 83 87 89",
    _ENERGY: "12 13 29 3533 46 4922 517",
    _UTILITIES: "49",
}
_SECTORS = {prefix: sector for sector, prefixes in _PREFIXES.items() for prefix in prefixes.split()}
# Where the SEC's own name would split what Yahoo counts as one industry.
_INDUSTRIES = {"3674": "Semiconductors", "1311": "Oil & Gas E&P", "2836": "Biotechnology"}


def sector_of(code: str) -> str:
    code = code.zfill(4)
    return next((_SECTORS[code[:size]] for size in (4, 3, 2) if code[:size] in _SECTORS), "")


def industry_of(code: str, description: str) -> str:
    return _INDUSTRIES.get(code, description.removeprefix("Services-").removeprefix("Retail-"))
