"""A small invented market, answered in the forms that the vendors use."""

from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import httpx

from research.core import clock
from research.core.calendar import calendar_for
from research.core.symbols import venue_of

YAHOO = "query2.finance.yahoo.com"
PACIFIC = ZoneInfo("America/Los_Angeles")


def chart(symbol, closes, *, currency="USD", splits=None, dividends=None, name="", traded_at=None):
    """`closes` and `dividends` are by ISO date, and adjusted for `splits` as Yahoo's are."""
    calendar = calendar_for(venue_of(symbol).calendar)
    days = [*closes, *(splits or {}), *(dividends or {})]
    stamps = {day: int(calendar.open_at(date.fromisoformat(day)).timestamp()) for day in days}
    meta = {"currency": currency, "longName": name, "exchangeTimezoneName": str(calendar.zone)}
    columns = {name: list(closes.values()) for name in ("open", "high", "low", "close")}
    result = {
        "meta": meta | ({"regularMarketTime": int(traded_at.timestamp())} if traded_at else {}),
        "timestamp": [stamps[day] for day in closes],
        "indicators": {"quote": [columns | {"volume": [1000] * len(closes)}]},
        "events": {
            "splits": {
                str(stamps[day]): {"date": stamps[day], "numerator": ratio, "denominator": 1}
                for day, ratio in (splits or {}).items()
            },
            "dividends": {
                str(stamps[day]): {"date": stamps[day], "amount": amount} for day, amount in (dividends or {}).items()
            },
        },
    }
    if symbol.endswith("=X"):
        _as_exchange_rates(result, list(closes.values()))
    return {"chart": {"result": [result], "error": None}}


def _as_exchange_rates(result, closes):
    """A past day's "close" is its opening quote, which is the true close of the day before."""
    opens = [None, *closes[:-1]]
    result["indicators"]["quote"][0] |= {"open": opens, "close": opens}
    result["meta"] |= {"regularMarketTime": result["timestamp"][-1] + 22 * 3600, "regularMarketPrice": closes[-1]}


def closes_until(last, level=100, sessions=70, symbol="ACME"):
    calendar = calendar_for(venue_of(symbol).calendar)
    days = calendar.between(calendar.shift(date.fromisoformat(last), 1 - sessions), date.fromisoformat(last))
    return {str(day): round(level * (1 + 0.01 * ((len(days) - 1 - n) % 2)), 4) for n, day in enumerate(days)}


def rss(*stories, title="A feed"):
    """Each story is a title, a time or None, and optionally a link."""
    items = (
        f"<item><title>{escape(headline)}</title><link>{link[0] if link else f'https://news.example/{n}'}</link>"
        f"{f'<pubDate>{format_datetime(at)}</pubDate>' if at else ''}</item>"
        for n, (headline, at, *link) in enumerate(stories)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{title}</title>{"".join(items)}</channel></rss>'


def news_feed(*stories):
    """As Yahoo answers: the latest twenty, however many there were."""
    return rss(*sorted(stories, key=lambda story: story[1], reverse=True)[:20])


def news_search(*stories):
    """As Google answers: the first hundred in the span asked for, and only the date of any that is days old."""

    def answer(request):
        now, asked = clock.wall_now(), dict(word.split(":") for word in request.url.params["q"].split() if ":" in word)
        start = now - timedelta(days=int(asked["when"][:-1])) if "when" in asked else _midnight(asked["after"])
        end = _midnight(asked["before"]) if "before" in asked else now
        found = [
            (title, at if now - at < timedelta(days=3) else _midnight(str(at.astimezone(PACIFIC).date())), *link)
            for title, at, *link in sorted(stories, key=lambda story: story[1], reverse=True)
            if start <= at < end
        ]
        return rss(*found[:100])

    return answer


def _midnight(day):
    return datetime.fromisoformat(day).replace(tzinfo=PACIFIC).astimezone(UTC)


class Market:
    """Yahoo, honouring a chart's window and asking for the crumb where Yahoo does."""

    def __init__(self, vendors):
        self.vendors, self.quotes = vendors, {}
        vendors.open_yahoo()
        vendors.serve(f"{YAHOO}/v7/finance/quote", self._quotes)

    def prices(self, symbol, closes, **options):
        def answer(request):
            start = int(request.url.params.get("period1", 0))
            first = str(datetime.fromtimestamp(start, UTC).date())
            reply = chart(symbol, {day: close for day, close in closes.items() if day >= first}, **options)
            if "div" not in request.url.params.get("events", ""):
                del reply["chart"]["result"][0]["events"]["dividends"]
            return reply

        self.vendors.serve(f"{YAHOO}/v8/finance/chart/{symbol}", answer)

    def announce(self, symbol, day, **terms):
        midnight = datetime.combine(date.fromisoformat(day), time(), calendar_for(venue_of(symbol).calendar).zone)
        notices = {"corporateActions": [{"meta": terms | {"dateEpochMs": int(midnight.timestamp()) * 1000}}]}

        def answer(request):
            modules = {"calendarEvents": {}, "corporateActions": notices}
            asked = request.url.params["modules"].split(",")
            return {"quoteSummary": {"result": [{name: modules[name] for name in asked if name in modules}]}}

        self.vendors.serve(f"{YAHOO}/v10/finance/quoteSummary/{symbol}", answer)

    def statements(self, symbol, end, lines, currency="EUR"):
        """One year's. Three lines are empty under their names and served under codes, and a long address is dropped."""
        codes = {"TotalRevenue": "EQ2CG_12M", "DilutedEPS": "EQ4P8_12M", "BasicEPS": "EQBQ4_12M"}
        rows = {
            codes.get(line, f"annual{line}"): {"restatedValue": {"raw": value}}
            if line in codes
            else {"reportedValue": {"raw": value}, "periodType": "12M", "currencyCode": currency}
            for line, value in lines.items()
        }

        def answer(request):
            if len(str(request.url)) > 2000:
                raise httpx.ReadTimeout("No reply", request=request)
            series = [
                {"meta": {"type": [name]}} | ({name: [None, rows[name] | {"asOfDate": end}]} if name in rows else {})
                for name in request.url.params["type"].split(",")
            ]
            return {"timeseries": {"result": series}}

        self.vendors.serve(f"{YAHOO}/ws/fundamentals-timeseries/v1/finance/timeseries/{symbol}", answer)

    def quote(self, symbol, price, at, previous):
        row = {"regularMarketPrice": price, "regularMarketPreviousClose": previous}
        self.quotes[symbol] = row | {"symbol": symbol, "regularMarketTime": int(at.timestamp())}

    def _quotes(self, request):
        if request.url.params.get("crumb") != "a-crumb":
            return httpx.Response(401, json={"finance": {"error": {"description": "Invalid Crumb"}}})
        asked = request.url.params["symbols"].split(",")
        return {"quoteResponse": {"result": [self.quotes[each] for each in asked if each in self.quotes]}}
