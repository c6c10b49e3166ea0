"""The one set of tools, which every writer has."""

from collections.abc import Callable

from researchers.engine.tool import Tool
from researchers.engine.tools import analysts, company, figures, memory, news, news_search, papers, prices, quoting
from researchers.engine.tools.context import ToolContext

_TOOLS: tuple[Callable[..., str], ...] = (
    figures.get_facts,
    figures.calculate,
    figures.get_fundamentals,
    prices.get_quotes,
    prices.get_daily_bars,
    news.get_news,
    news_search.search_news,
    company.get_filings,
    quoting.search_documents,
    quoting.get_filing_passages,
    quoting.get_call_passages,
    analysts.get_analysts,
    papers.search_papers,
)
_WITH_A_BOOK: tuple[Callable[..., str], ...] = (news.get_research_feed, memory.get_brief_index, memory.get_memory)


def desk_tools(context: ToolContext) -> list[Tool]:
    return [Tool.of(function, context) for function in (*_TOOLS, *(_WITH_A_BOOK if context.book else ()))]
