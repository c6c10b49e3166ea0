"""Ingest, dossier, a whole brief, scoring and a replay."""

from datetime import timedelta

from benchmarks.measuring import BOOK, TODAY, hand_over, peak_memory, timed
from desk.startup import start

start()

from desk.actions.briefs import BriefRequest, write_brief  # noqa: E402
from desk.actions.replay import Replay, run_replay  # noqa: E402
from research.books.edit import find_book  # noqa: E402
from research.calls.models import Call  # noqa: E402
from research.calls.settle import settle_calls  # noqa: E402
from research.feed.headlines import store_headlines  # noqa: E402
from research.market.clock import current_tape, market_now  # noqa: E402
from researchers.briefing.dossier import gather  # noqa: E402

book, now, tape = find_book(BOOK), market_now(), current_tape()
stories = tape.wire(now - timedelta(days=10), now)
figures = {"Ingest": f"{timed(lambda: store_headlines(stories, 'tape', now))} for {len(stories):,} headlines"}
write_brief(BriefRequest(book=BOOK))
figures["Dossier"] = timed(lambda: gather(book, "morning", "", "builtin", now - timedelta(days=3), now))
figures["Built-in brief, data stored"] = timed(lambda: write_brief(BriefRequest(book=BOOK)))
reopened = Call.objects.update(status="open", settled_at=None)
figures["Scoring"] = f"{timed(lambda: settle_calls(now))} for {reopened:,} Calls"
week = Replay(book=BOOK, first=TODAY + timedelta(days=1), last=TODAY + timedelta(days=7))
figures["Replay, per session"] = timed(lambda: run_replay(week), parts=5)
hand_over(figures | {"Peak memory of all those": peak_memory()})
