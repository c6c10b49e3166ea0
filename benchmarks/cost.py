"""The size and price of a ten-name brief on a day with more news than fits, against a scripted model on loopback."""

import os
from threading import Thread

from benchmarks.measuring import BOOK, hand_over
from desk.startup import start
from tests.support.models import ScriptedModel, calls, quiet_brief

server = ScriptedModel()
Thread(target=server.serve_forever, daemon=True).start()
os.environ |= server.environment
start()

from desk.actions.book_edits import delete_book  # noqa: E402
from desk.actions.books import NewBook, create_book  # noqa: E402
from desk.actions.briefs import BriefRequest, write_brief  # noqa: E402
from research.books.edit import find_book  # noqa: E402
from researchers.engine.llm.prices import cost_of  # noqa: E402
from researchers.engine.llm.types import ModelChoice, Usage  # noqa: E402

CHARACTERS_A_TOKEN, BRIEF_TOKENS, TOOL_TURN_TOKENS = 3.5, 3000, 300
FABLE = ModelChoice("anthropic", "claude-fable-5-1")


def price(outputs: list[int]) -> str:
    """Each request reads the one before it from the cache, and writes the rest to it, earlier replies included."""
    total, cached = 0, 0
    for turn, size in enumerate(server.sizes[-len(outputs) :]):
        tokens = round(size / CHARACTERS_A_TOKEN) + sum(outputs[:turn])
        total += cost_of(FABLE, Usage(tokens, outputs[turn], cached, tokens - cached))
        cached = tokens
    return f"${total:.2f}"


symbols = [instrument.symbol for instrument in find_book(BOOK).instruments()[:10]]
create_book(
    NewBook(
        name="Ten", holdings={"positions": [{"symbol": each, "quantity": 10, "cost_per_share": 90} for each in symbols]}
    )
)
find_book("Ten").briefs.create(
    kind="morning", as_of="2024-01-02T13:45Z", window_start="2024-01-02T13:45Z", model="builtin"
)
server.script(quiet_brief())
write_brief(BriefRequest(book="Ten"))
assert "lesser stor" in server.requests[0]["messages"][1]["content"], "The day was not a busy one"
figures = {
    "First request of a ten-name brief, on a full day": f"{server.sizes[0] / CHARACTERS_A_TOKEN:,.0f} tokens",
    "Its price, submitted at once": price([BRIEF_TOKENS]),
}
find_book("Ten").briefs.filter(model__startswith="compatible").delete()
server.script(
    calls("get_research_feed", days=7),
    calls("get_daily_bars", symbol=symbols[0], sessions=60),
    calls("submit_brief", what_moved=[{"text": "It closed at $123,456.78."}]),
    quiet_brief(),
)
write_brief(BriefRequest(book="Ten"))
figures["Its price after two rounds of tools and a repair"] = price([TOOL_TURN_TOKENS] * 2 + [BRIEF_TOKENS] * 2)
delete_book("Ten")
hand_over(figures)
