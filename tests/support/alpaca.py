"""Alpaca's data host, holding a caller to the rules of its OpenAPI description and of the free plan."""

import httpx

KEYS = {"APCA_API_KEY_ID": "paper-id", "APCA_API_SECRET_KEY": "paper-secret"}
PAGE = 50


def serve_alpaca(vendors, symbol, closes, *, splits=None, dividends=(), snapshot=None, news=()):
    """`closes` are as traded, by ISO date."""

    def bars(query):
        if query.get("adjustment", "raw") != "raw" or query["timeframe"] != "1Day" or query.get("feed") != "sip":
            return httpx.Response(400)
        if "end" in query:
            return httpx.Response(403)
        rows = [
            {"t": f"{day}T05:00:00Z", "v": 1000} | dict.fromkeys("ohlc", close)
            for day, close in closes.items()
            if day >= query["start"] and query["symbols"] == symbol
        ]
        start = int(query.get("page_token", 0))
        following = str(start + PAGE) if start + PAGE < len(rows) else None
        return {"bars": {symbol: rows[start : start + PAGE]} if rows else {}, "next_page_token": following}

    def actions(query):
        rows = [{"ex_date": day, "new_rate": ratio, "old_rate": 1} for day, ratio in (splits or {}).items()]
        paid = [row for row in dividends if query["start"] <= row["process_date"] <= query["end"]]
        found = {"forward_splits": rows, "cash_dividends": paid if "cash_dividend" in query["types"] else []}
        return {"corporate_actions": {kind: each for kind, each in found.items() if each}, "next_page_token": None}

    def snapshots(query):
        return httpx.Response(403) if query.get("feed") == "sip" else {symbol: snapshot} if snapshot else {}

    routes = {
        "/v2/stocks/bars": bars,
        "/v1/corporate-actions": actions,
        "/v2/stocks/snapshots": snapshots,
        "/v1beta1/news": lambda query: {"news": list(news), "next_page_token": None},
    }

    def answer(request):
        if any(request.headers.get(name.replace("_", "-")) != value for name, value in KEYS.items()):
            return httpx.Response(401)
        return routes[request.url.path](request.url.params)

    vendors.serve("data.alpaca.markets/*", answer)
