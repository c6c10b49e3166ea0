"""One spelling for each symbol (Yahoo's), and what its suffix says about the listing."""

import re
import unicodedata
from typing import NamedTuple

from research.core.errors import InputError
from research.core.money import major_unit

BROAD_MARKET, TECH_MARKET, VOLATILITY = "SPY", "QQQ", "VIX"
TEN_YEAR, TWO_YEAR = "US10Y", "US2Y"
REGIME_SYMBOLS = (BROAD_MARKET, TECH_MARKET, VOLATILITY, TEN_YEAR, TWO_YEAR)
FUTURES = {"ES=F": "S&P 500 futures", "NQ=F": "Nasdaq 100 futures"}
# What every live desk follows, and so need not ask a vendor about.
GAUGES = FUTURES | {
    BROAD_MARKET: "SPDR S&P 500 ETF Trust",
    TECH_MARKET: "Invesco QQQ Trust",
    VOLATILITY: "Cboe Volatility Index",
    TEN_YEAR: "10-year Treasury yield",
    TWO_YEAR: "2-year Treasury yield",
}


class Venue(NamedTuple):
    calendar: str
    currency: str


VENUES = {
    "AE": Venue("XDFM", "AED"), "AS": Venue("XAMS", "EUR"), "AT": Venue("ASEX", "EUR"),
    "AX": Venue("XASX", "AUD"), "BA": Venue("XBUE", "ARS"), "BD": Venue("XBUD", "HUF"),
    "BE": Venue("XFRA", "EUR"), "BJ": Venue("XSHG", "CNY"), "BK": Venue("XBKK", "THB"),
    "BO": Venue("XBOM", "INR"), "BR": Venue("XBRU", "EUR"), "CN": Venue("XTSE", "CAD"),
    "CO": Venue("XCSE", "DKK"), "DE": Venue("XETR", "EUR"), "DU": Venue("XDUS", "EUR"),
    "F": Venue("XFRA", "EUR"), "HA": Venue("XHAM", "EUR"), "HE": Venue("XHEL", "EUR"),
    "HK": Venue("XHKG", "HKD"), "HM": Venue("XHAM", "EUR"), "IC": Venue("XICE", "ISK"),
    "IL": Venue("XLON", "USD"), "IR": Venue("XDUB", "EUR"), "IS": Venue("XIST", "TRY"),
    "JK": Venue("XIDX", "IDR"), "JO": Venue("XJSE", "ZAc"), "KL": Venue("XKLS", "MYR"),
    "KQ": Venue("XKRX", "KRW"), "KS": Venue("XKRX", "KRW"), "L": Venue("XLON", "GBp"),
    "LS": Venue("XLIS", "EUR"), "MC": Venue("XMAD", "EUR"), "MI": Venue("XMIL", "EUR"),
    "MU": Venue("XFRA", "EUR"), "MX": Venue("XMEX", "MXN"), "NE": Venue("XTSE", "CAD"),
    "NS": Venue("XBOM", "INR"), "NZ": Venue("XNZE", "NZD"), "OL": Venue("XOSL", "NOK"),
    "PA": Venue("XPAR", "EUR"), "PR": Venue("XPRA", "CZK"), "PS": Venue("XPHS", "PHP"),
    "RG": Venue("XRIS", "EUR"), "RO": Venue("XBSE", "RON"), "SA": Venue("BVMF", "BRL"),
    "SG": Venue("XSTU", "EUR"), "SI": Venue("XSES", "SGD"), "SN": Venue("XSGO", "CLP"),
    "SR": Venue("XSAU", "SAR"), "SS": Venue("XSHG", "CNY"), "ST": Venue("XSTO", "SEK"),
    "SW": Venue("XSWX", "CHF"), "SZ": Venue("XSHG", "CNY"), "T": Venue("XTKS", "JPY"),
    "TA": Venue("XTAE", "ILA"), "TL": Venue("XTAL", "EUR"), "TO": Venue("XTSE", "CAD"),
    "TW": Venue("XTAI", "TWD"), "TWO": Venue("XTAI", "TWD"), "V": Venue("XTSE", "CAD"),
    "VI": Venue("XWBO", "EUR"), "VN": Venue("XSTC", "VND"), "VS": Venue("XLIT", "EUR"),
    "WA": Venue("XWAR", "PLN"),
}  # fmt: skip
# An index has no suffix, so this gives its home market's.
_INDEX_HOMES = {
    "^AXJO": "AX", "^BSESN": "BO", "^FCHI": "PA", "^FTSE": "L", "^GDAXI": "DE", "^GSPTSE": "TO", "^HSI": "HK",
    "^KS11": "KS", "^N225": "T", "^NSEI": "NS", "^SSMI": "SW", "^STOXX50E": "DE", "^TWII": "TW",
}  # fmt: skip
_SHAPE = re.compile(r"\^?[A-Z0-9][A-Z0-9&-]{0,15}(\.[A-Z]{1,3}|=[XF])?")
_COIN = re.compile(r"[A-Z0-9]{2,10}-(USD|EUR|GBP)")


def normalise(text: str) -> str:
    """`BRK.B`, `brk-b` and `BRK/B` give `BRK-B`; `VOD.L` keeps its dot; `09992.HK` gives `9992.HK`."""
    symbol = unicodedata.normalize("NFKC", text).strip().upper().removeprefix("$")
    root, _, suffix = symbol.rpartition(".")
    suffix = {"SH": "SS"}.get(suffix, suffix)
    if not root or suffix not in VENUES:
        root, suffix = symbol, ""
    root = re.sub(r"[./ ](?=[A-Z]{1,2}$)", "-", root.rstrip("."))
    if suffix == "HK" and root.isdigit():
        root = root.lstrip("0").zfill(4)
    symbol = f"{root}.{suffix}" if suffix else root
    if not _SHAPE.fullmatch(symbol):
        raise InputError(f"“{text.strip()[:40]}” is not a symbol. Use the ticker, such as AAPL, BRK-B or VOD.L.")
    return VOLATILITY if symbol == "^VIX" else symbol


def normalise_or_none(text: str) -> str | None:
    try:
        return normalise(text)
    except InputError:
        return None


def split_symbols(text: str) -> list[str]:
    """A list as a person types it. Spaces separate too, except in a share class such as `BRK B`."""
    parts = re.split(r"[,;，\n]+" if re.search(r"[,;，\n]", text) else r"\s+(?![ABab]\s*$)", text)
    return [part.strip() for part in parts if part.strip()]


def venue_of(symbol: str) -> Venue:
    """The usual calendar and currency for a symbol. A vendor's own word on the currency comes first."""
    if symbol.endswith("=X"):
        return Venue("24/5", symbol[-5:-2])
    if coin := _COIN.fullmatch(symbol):
        return Venue("24/7", coin[1])
    if home := _INDEX_HOMES.get(symbol):
        return Venue(VENUES[home].calendar, major_unit(VENUES[home].currency))
    return VENUES.get(symbol.partition(".")[2], Venue("XNYS", "USD"))


def is_us_security(symbol: str) -> bool:
    """A share or fund listed in the US: not an index, a rate, a future or a coin."""
    is_plain = re.fullmatch(r"[A-Z][A-Z0-9]*(-[A-Z]{1,3})?", symbol) and not _COIN.fullmatch(symbol)
    return bool(is_plain) and symbol not in (VOLATILITY, TEN_YEAR, TWO_YEAR)


def rate_symbol(currency: str, base: str) -> str:
    return f"{currency}{base}=X"
