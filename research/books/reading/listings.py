"""From a broker's spelling of a listing to the desk's."""

import re
from typing import NamedTuple

from research.books.reading.currencies import CODES
from research.books.reading.vocabulary import folded
from research.core.symbols import VENUES, normalise_or_none

US = ""
_EXCHANGE_NAMES = {
    US: """us usa nyse nasdaq nasdaqgs nasdaqgm nasdaqcm amex arca nysearca nyseamerican nysemkt bats cboe iex otc pink
        otcmkts xnys xnas arcx xase nms nsdq ndq nsy newyorkstockexchange 美股""",
    "L": "lse lseetf lon london xlon ln uk aim londonstockexchange",
    "DE": "xetra xetr xet ibis ibis2 etr gy gr ger",
    "F": "fwb fwb2 fra xfra frankfurt",
    "PA": "sbf epa xpar paris euronextparis fp fr",
    "AS": "aeb ams eam xams amsterdam euronextamsterdam na nl",
    "BR": "ebr xbru enextbe brussels euronextbrussels bb",
    "LS": "bvl eli xlis lisbon euronextlisbon",
    "MI": "bvme bvmeetf mil bit xmil mta milan borsaitaliana im",
    "MC": "bm bme xmad xmce madrid sm",
    "SW": "ebs six swx xswx vtx xvtx",
    "VI": "vse vie xwbo vienna wien av",
    "ST": "sfb sto omxsto xsto xome stockholm",
    "CO": "cph omxcop xcse copenhagen dc",
    "HE": "hex hel omxhex xhel helsinki fh",
    "OL": "ose osl xosl oslo no",
    "WA": "wse gpw xwar",
    "IR": "ised xdub dublin",
    "TO": "tsx xtse toronto cn ct ca canada",
    "V": "tsxv venture cve xtsx",
    "HK": "sehk hkex hkg hkse xhkg hk hongkong 港股 沪港通 深港通",
    "T": "tsej tyo xtks jpx tokyo jp jt 東証",
    "AX": "asx xasx au",
    "NZ": "nzx nze xnze",
    "NS": "nse xnse nseeq in",
    "BO": "bse bom xbom bseeq",
    "SS": "sse sha xshg sh sehkntl shanghai 上海 上海a股 沪a 上交所",
    "SZ": "szse she xshe sz sehkszse shenzhen 深圳 深圳a股 深a 深交所",
    "SI": "sgx xses sg sp",
    "KS": "krx kse xkrx kospi",
    "KQ": "kosdaq",
    "TW": "twse tpe xtai tt",
    "SA": "b3 bvmf bovespa bmfbovespa bz",
    "MX": "bmv mexi xmex",
    "JO": "jse xjse",
    "TA": "tase tlv xtae",
    "IS": "bist xist",
}
_SUFFIXES = {name: suffix for suffix, names in _EXCHANGE_NAMES.items() for name in names.split()}
_USUAL_EXCHANGE = {
    "GBP": ("L", "London"), "GBp": ("L", "London"), "CAD": ("TO", "Toronto"), "AUD": ("AX", "ASX"),
    "INR": ("NS", "NSE"), "HKD": ("HK", "Hong Kong"), "JPY": ("T", "Tokyo"), "CHF": ("SW", "SIX"),
    "SEK": ("ST", "Stockholm"), "NOK": ("OL", "Oslo"), "DKK": ("CO", "Copenhagen"), "PLN": ("WA", "Warsaw"),
    "NZD": ("NZ", "NZX"), "SGD": ("SI", "Singapore"), "KRW": ("KS", "Seoul"), "TWD": ("TW", "Taipei"),
    "BRL": ("SA", "B3"), "MXN": ("MX", "Mexico"), "ZAR": ("JO", "Johannesburg"),
}  # fmt: skip
_INDEXES = {
    "SPX": "^GSPC", "NDX": "^NDX", "IXIC": "^IXIC", "DJI": "^DJI", "RUT": "^RUT", "VIX": "VIX", "SOX": "^SOX",
    "DAX": "^GDAXI", "UKX": "^FTSE", "NI225": "^N225", "HSI": "^HSI", "NIFTY": "^NSEI", "SENSEX": "^BSESN",
    "US10Y": "US10Y", "US02Y": "US2Y",
}  # fmt: skip
_INDEX_PUBLISHERS = {"sp", "tvc", "dj", "index", "cboe", "nasdaq", "xetr", "nse", "bse", "hsi", "ftse"}
_COIN_EXCHANGES = {"coinbase", "binance", "binanceus", "kraken", "bitstamp", "bitfinex", "bybit", "gemini", "crypto"}
_JOINED_CLASSES = {"BRKA", "BRKB", "BFA", "BFB", "HEIA", "LENB", "MOGA", "UHALB"}
# A small letter after a ticker is its share class (NOVOb) or the broker's mark for a market (SAPd, BARCl).
_SMALL_LETTER = re.compile(r"(?P<root>[A-Z][A-Z0-9]+)(?P<letter>[abcdel])(?P<rest>([.:].+)?)")
_TICKER = re.compile(
    r"[A-Z0-9^$][A-Z0-9&:./=_*-]{0,19}[a-e]?(:[a-z]{4}| [A-Z]{1,2}( E(quity|QUITY))?)?|[a-z][a-z.-]{0,6}"
)
_ISIN = re.compile(r"\b[A-Z]{2}[A-Z0-9]{9}\d\b")


class Spelled(NamedTuple):
    symbol: str | None
    needs: str | None = None


def isin_in(text: str) -> str | None:
    """Only with a right check digit."""
    for candidate in _ISIN.findall(text.upper()):
        digits = [int(digit) for digit in "".join(str(int(c, 36)) for c in candidate)][::-1]
        if sum(digits[0::2] + [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]) % 10 == 0:
            return str(candidate)
    return None


def is_ticker(text: str) -> bool:
    return bool(_TICKER.fullmatch(text)) and not (text[0].isdigit() and text.count("/") + text.count("-") > 1)


def ticker_in_name(text: str) -> str:
    """Of `Acme Inc (ACME)` or `Acme Inc (NYSE:ACME)`."""
    name, _, inside = text.removesuffix(")").rpartition("(")
    is_one = name and text.endswith(")") and inside.isupper() and is_ticker(inside) and len(inside.split(":")[-1]) < 9
    return inside if is_one and inside not in (*CODES, "ADR", "ETF", "ACC", "DIST", "UK", "US") else ""


def is_exchange(text: str) -> bool:
    return folded(text).replace(" ", "") in _SUFFIXES


def has_suffix(text: str) -> bool:
    return "." in text and text.upper().rpartition(".")[2] in VENUES


def coin_symbol(text: str) -> str | None:
    found = re.fullmatch(r"([A-Z0-9]{2,10}?)(?:[-/]?(USD|EUR|GBP)[TC]?)?", text.upper())
    return f"{found[1]}-{found[2] or 'USD'}" if found else None


def spell(text: str, exchange: str = "", currency: str = "", isin: str | None = None) -> Spelled:
    """A suffix or an exchange settles the listing. A currency only suggests one, and `needs` says so."""
    if found := _SMALL_LETTER.fullmatch(text):
        text = found["root"] + (f"-{found['letter']}" if found["letter"] in "abc" else "") + found["rest"]
    root, named = _split(text.upper().rstrip("*").strip())
    place = _place(named or exchange)
    if named and place in _INDEX_PUBLISHERS and root in _INDEXES and (root, place) != ("DAX", "nasdaq"):
        return Spelled(_INDEXES[root])
    if place in _COIN_EXCHANGES:
        return Spelled(coin_symbol(root))
    if has_suffix(root) or root.startswith("^") or root.endswith(("=X", "=F", "-USD", "-EUR", "-GBP", ".SH")):
        return Spelled(normalise_or_none(root))
    if place == "tse":  # Toronto to some, Tokyo to others.
        return Spelled(_on(root, "T" if root[:1].isdigit() else "TO"))
    if place in _SUFFIXES:
        return Spelled(_on(root, _SUFFIXES[place]))
    if named:
        return Spelled(None, f"exchange not known: {named[:20]}")
    return _assume(root, currency, isin or "", exchange)


def _place(exchange: str) -> str:
    """A long name goes by its last known word, but never to the US: `Nasdaq Nordic` is not there."""
    words = folded(exchange).split()
    known = (word for word in reversed(words) if len(word) > 2 and _SUFFIXES.get(word))
    return whole if (whole := "".join(words)) in _SUFFIXES else next(known, whole)


def _split(text: str) -> tuple[str, str]:
    """`NASDAQ:AAPL`, `AAPL:xnas`, `AAPL US Equity`, `AAPL.US`, `US.AAPL` and `SH600519` all name an exchange."""
    if ":" in text:
        first, _, second = (part.strip() for part in text.partition(":"))
        is_last = second.lower() in _SUFFIXES and (
            first.lower() not in _SUFFIXES or (second[0], len(second)) == ("X", 4)
        )
        return (first, second) if is_last else (second, first)
    if found := re.fullmatch(r"(US|HK)\.(\w{3,})|(SH|SZ)\.?(\d{6})", text):
        return found[2] or found[4], found[1] or found[3]
    root, _, last = text.removesuffix(" EQUITY").replace(" ", ".").rpartition(".")
    if text.endswith((".O", ".OQ", ".N", "_US_EQ")) or (root and last in ("UN", "UW", "UQ", "UP") and " " in text):
        return root or text.removesuffix("_US_EQ"), "US"
    if root and len(last) <= 4 and last.lower() in _SUFFIXES and not has_suffix(text):
        return root, last
    return text, ""


def _assume(root: str, currency: str, isin: str, exchange: str) -> Spelled:
    unnamed = f"exchange not known ({exchange[:20]})" if exchange else "exchange not named"
    if isin.startswith("IN"):
        currency = "INR"
    if root.isdigit() and (currency == "CNY" or (len(root) == 6 and not currency)):
        if len(root) == 5 and root.startswith("0"):
            return Spelled(_on(root, "HK"), f"{unnamed}: Hong Kong assumed")
        code = root.zfill(6)
        suffix = "BJ" if code.startswith(("4", "8", "92")) else "SS" if code[0] in "569" else "SZ"
        is_plain = currency and root == code
        return Spelled(_on(code, suffix), None if is_plain else f"{unnamed}: a mainland Chinese listing assumed")
    if currency in _USUAL_EXCHANGE and not isin.startswith("US"):
        suffix, name = _USUAL_EXCHANGE[currency]
        return Spelled(_on(root, suffix), f"{unnamed}: {name} assumed")
    if root.isdigit():
        return Spelled(None, f"{unnamed}: give the symbol with its suffix")
    if isin.startswith("US") or currency == "USD" or not (currency or isin or exchange):
        return Spelled(_on(root, US))
    if isin and currency:
        return Spelled(None, f"{unnamed}: look up the listing by its ISIN")
    return Spelled(_on(root, US), f"{unnamed}: the US listing assumed")


def _on(root: str, suffix: str) -> str | None:
    root = root.replace("_", "-").rstrip("./")
    if suffix == US and root in _JOINED_CLASSES:
        root = f"{root[:-1]}-{root[-1]}"
    elif suffix in ("NS", "BO") and root.endswith(("-EQ", "-BE", "-BZ", "-BL", "-SM", "-ST", "-IV", "-RR")):
        root = root[:-3]  # A trading series, not part of the name.
    elif suffix in ("SS", "SZ", "KS", "KQ") and root.isdigit():
        root = root.zfill(6)
    return normalise_or_none(f"{root}.{suffix}" if suffix else root)
