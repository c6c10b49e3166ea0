"""Serve vendors' recorded replies, from the folder named by DESK_TEST_DATA."""

import gzip

import pytest

from tests.support.yahoo import YAHOO

CIKS = {"AAPL": 320193, "MSFT": 789019, "NVDA": 1045810, "TSLA": 1318605, "GOOGL": 1652044}
ADOBE = "www.sec.gov/Archives/edgar/data/796343/000079634323000044"
ROUTES = {
    f"{YAHOO}/v8/finance/chart/AAPL": "yahoo/chart_AAPL_6mo.json",
    f"{YAHOO}/v8/finance/chart/MSFT": "yahoo/chart_MSFT_6mo.json",
    f"{YAHOO}/v8/finance/chart/NVDA": "yahoo/chart_NVDA_split.json",
    f"{YAHOO}/v7/finance/quote": "yahoo/quote_v7_AAPL_MSFT.json",
    f"{YAHOO}/v10/finance/quoteSummary/AAPL": "yahoo/quoteSummary_AAPL_18_modules.json",
    f"{YAHOO}/v1/finance/screener/predefined/saved": "yahoo/screener_day_gainers.json",
    "feeds.finance.yahoo.com/rss/2.0/headline": "yahoo/headline_rss_PRE.L.xml",
    "news.google.com/rss/search": "rss/google_news_search.xml",
    "www.cnbc.com/id/100003114/device/rss/rss.html": "rss/cnbc_top_news_trimmed.xml",
    "www.federalreserve.gov/feeds/press_all.xml": "rss/fed_press_all_trimmed.xml",
    "www.federalreserve.gov/monetarypolicy/fomccalendars.htm": "fed/fomccalendars.htm",
    "www.bls.gov/schedule/news_release/bls.ics": "bls/release_calendar.ics",
    "www.bea.gov/news/schedule/ics/online-calendar-subscription.ics": "bea/release_calendar_trimmed.ics",
    "cdn.cboe.com/api/global/us_indices/daily_prices/VIX_History.csv": "cboe/VIX_History.csv",
    "fred.stlouisfed.org/graph/fredgraph.csv": "fred/fredgraph_DGS10.csv",
    "home.treasury.gov/resource-center/*": "treasury/daily_yield_curve_2025.csv",
    "www.sec.gov/files/company_tickers.json": "sec/company_tickers.json",
    f"{ADOBE}/0000796343-23-000044-index.html": "sec/8k_ADBE_earnings_index.htm",
    f"{ADOBE}/adbeex991q123.htm": "sec/8k_ADBE_earnings_ex99-1.htm",
}


@pytest.fixture
def recorded(vendors, test_data):
    """The `vendors` fixture with every usual address answered, and the recordings' folder as `folder`."""
    vendors.folder = folder = test_data / "vendors"
    vendors.open_yahoo()
    for address, name in ROUTES.items():
        vendors.serve(address, folder / name)
    for symbol, cik in CIKS.items():
        if (filings := folder / f"sec/submissions_{symbol}.json").exists():
            vendors.serve(f"data.sec.gov/submissions/CIK{cik:010}.json", filings)
        if (facts := folder / f"sec/companyfacts_{symbol}.json.gz").exists():
            address = f"data.sec.gov/api/xbrl/companyfacts/CIK{cik:010}.json"
            vendors.serve(address, lambda request, facts=facts: gzip.decompress(facts.read_bytes()))
    return vendors
