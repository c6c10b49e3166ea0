"""How the files beside this one were made. It runs only on release 0.1.0, and they are never made again.

    git worktree add ../released 45bacad
    PYTHONPATH=../released python -P tests/promises/stored/0.1.0/make.py

folder.zip is the data folder and its tape, backup.zip is `desk backup --with-keys`, and records.json is what that
release's API said of them. Every company, person, key and password is fictional.
"""

import json
import os
import runpy
import shutil
from datetime import date
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Thread

HERE, WORK, PORT = Path(__file__).resolve().parent, Path("/tmp/desk-0.1.0"), 18431
VISITOR = runpy.run_path(str(HERE.parents[1] / "visitor.py"))
RATINGS = """date,symbol,firm,analyst,rating,price_target
2024-02-05,ACME,Teapot & Crane,Bea Tanglewood,Buy,130
2024-03-04,BOLT,Teapot & Crane,Bea Tanglewood,Sell,41.5
"""
CALL = """Operator: Welcome to the Acme Rockets call.
Ada Fennimore - Chief Executive Officer: Launch demand doubled, and our nozzle plant is full until spring.
Otto Brandywine - Chief Financial Officer: Gross margin was 50%, helped by cheaper titanium.
"""
# Computed when they are read, so a later release may compute them better.
NOT_STORED = {"weight", "record", "by_author", "spent_today_usd", "is_spent", "path", "report_path", "coverage"}


def make_tape():
    from tests.deep.script import stock_the_tape
    from tests.support.tapes import TapeFiles

    tape = stock_the_tape(TapeFiles(WORK / "tape"))
    tape.company("COGS", "Cogsworth Robotics Inc.", 20)
    tape.add("splits", symbol="COGS", date="2024-05-14", ratio=2)
    tape.closes("ACME", {"2024-05-14": "108.00"})
    tape.headline("2024-05-10T10:00:00Z", "Acme Rockets wins a lunar cargo order")
    tape.headline("2024-05-10T11:00:00Z", "Gold climbs as central banks buy", symbols="")
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets buys gold for its nozzles")
    tape.headline("2024-05-15T10:30:00Z", "Boltworks recalls a batch of hinges", symbols="BOLT")
    tape.add("earnings", symbol="BOLT", date="2024-05-21", eps_estimate="0.52")
    tape.add("macro", scheduled_at="2024-05-22T18:00:00Z", name="Minutes of the central bank")
    tape.add(
        "ratings", date="2024-04-02", symbol="ACME", firm="Moonbeam Partners", analyst="Rex Halloway", rating="Buy"
    )


def model_brief(request):
    from tests.support.models import calls, ref_of

    cited = {"symbols": ["ACME"], "sources": [ref_of(request, "lunar cargo order")]}
    call = {"symbol": "ACME", "probability": 0.6, "source": cited["sources"][0]}
    return calls(
        "submit_brief",
        what_moved=[{"text": "Acme won a lunar cargo order worth $777 million.", **cited}],
        why_it_matters=[{"text": "The order fills the launch book of our largest holding.", **cited}],
        watching=[
            {"symbol": "ACME", "trigger": "close_above", "level": 105, "unlocks": "Trim a tenth of the position."},
            {"symbol": "BOLT", "trigger": "earnings", "unlocks": "Review the short."},
        ],
        ideas=[
            {"symbol": "ACME", "direction": "long", "conviction": 0.7, "days": 20, "sources": cited["sources"]}
            | {"reasoning": "Cargo orders tend to repeat.", "invalidation": "The order is cancelled."}
        ],
        calls=[
            call | {"direction": "above", "level": 105, "when": "within", "days": 5},
            call | {"direction": "below", "level": 90, "when": "at", "days": 20},
        ],
        pin_answers=[{"pin": "P1", "text": "Yes: a lunar cargo order came in.", "sources": cited["sources"]}],
    )


def start_model():
    from tests.support.models import ScriptedModel

    model = ScriptedModel()
    model.server_close()
    ThreadingHTTPServer.__init__(model, ("127.0.0.1", PORT), model.RequestHandlerClass)
    model.script(model_brief)
    Thread(target=model.serve_forever, daemon=True).start()


def use_the_desk():
    from django.contrib.auth.models import User

    from desk.actions import (
        analysts,
        book_edits,
        books,
        briefs,
        calls,
        consult,
        decisions,
        deep,
        delivery,
        digests,
        pins,
        schedule,
        settings,
        sources,
        tokens,
        transcripts,
    )
    from tests.support.desks import go_to

    password = VISITOR["OWNER"]["password"]
    owner = User.objects.create_superuser("morgan", password=password)
    User.objects.create_user("robin", password=password)
    issued = {name: tokens.create_token(tokens.NewToken(name=name)).token for name in ("agent", "retired")}
    tokens.revoke_token("retired")
    address = f"127.0.0.1:{PORT}"
    model = {"provider": "compatible", "name": "scripted", "url": f"http://{address}/v1", "key": "sk-fictional-key"}
    settings.choose_model(owner, settings.NewModel(**model, price_in=3, price_out=15), password)
    settings.set_limits(owner, settings.NewLimits(daily_budget_usd=17, run_cap_usd=3, turn_cap=23))
    sources.set_contact("morgan@desk.example")
    sources.mute_publisher("orbit.example")

    held = [("ACME", 100, "80.25"), ("BOLT", -40, "55"), ("COGS", "12.5", None)]
    positions = [dict(zip(("symbol", "quantity", "cost_per_share"), each, strict=True)) for each in held]
    books.create_book(books.NewBook(name="Main", cash="1234.56", watch=["QQQ"], holdings={"positions": positions}))
    books.create_book(books.NewBook(name="Pensión 退休", currency="EUR", cash=500, watch=["BOLT"]))
    book_edits.add_note(book_edits.NewNote(book="Main", text="No name above a third of the book."))
    pins.pin(pins.NewPin(book="Main", question="Has Acme won any new orders?"))
    first = briefs.write_brief(briefs.BriefRequest(book="Main", focus="What about the moon?"))
    briefs.rate_brief(briefs.BriefRating(brief=first.id, useful=True))
    decided = {"what": "Keep Acme through the launch", "why": "The order book is full."}
    decisions.record_decision(decisions.NewDecision(book="Main", brief=first.id, idea=1, **decided))
    calls.add_call(calls.NewCall(book="Main", text="COGS above 44 within 20 days", probability=0.3))
    digests.write_digest(digests.DigestRequest(topics="gold", builtin=True))

    go_to("2024-05-15")
    calls.score_calls()
    briefs.write_brief(briefs.BriefRequest(book="Main", builtin=True))
    pins.pin(pins.NewPin(book="Main", question="Will the hinge recall spread?"))
    decisions.record_decision(decisions.NewDecision(book="Pensión 退休", what="Stay in cash until June"))
    digests.write_digest(digests.DigestRequest(topics="gold", builtin=True))
    digests.follow_topics(digests.FollowRequest(topics="gold, hinges", daily=False))
    held_on = date(2024, 5, 1)
    transcripts.upload_transcript(
        transcripts.NewTranscript(symbol="ACME", fiscal_year=2024, quarter=1, held_on=held_on), CALL
    )
    asked = consult.ask(consult.QuestionIn(question="What was Acme's revenue in Q1 2024?", book="Main", builtin=True))
    follow_up = "What did Acme say about titanium on its last call?"
    consult.ask(consult.QuestionIn(question=follow_up, conversation=asked.conversation, builtin=True))
    study = deep.prepare_study(deep.StudyRequest(query="Is Acme Rockets' margin sustainable?", builtin=True))
    deep.work_study(study.id)
    deep.cancel_study(deep.prepare_study(deep.StudyRequest(query="Is Boltworks in trouble?", builtin=True)).id)
    analysts.import_ratings(RATINGS.encode(), "my-ratings.csv")
    delivery.save_destination(delivery.DestinationChange(url=f"json://{address}/fictional-hook", name="Team chat"))
    schedule.set_schedule(schedule.ScheduleChange(on=True, by="morgan"))
    return issued


def stored_part(value):
    if isinstance(value, dict):
        return {name: stored_part(each) for name, each in value.items() if name not in NOT_STORED}
    return [stored_part(each) for each in value] if isinstance(value, list) else value


def main():
    shutil.rmtree(WORK, ignore_errors=True)
    os.environ.update(DESK_HOME=str(WORK / "home"), DESK_TAPE=str(WORK / "tape"), DESK_NOW="2024-05-10T07:45")
    make_tape()
    from desk.startup import start

    start()
    start_model()
    issued = use_the_desk()
    from django.db import connection

    from desk.backup.archive import write_backup

    write_backup(HERE / "backup.zip", with_keys=True)
    paths = [f"/api/{name}?book=Main" for name in ("briefs", "calls", "pins", "decisions", "feed")]
    paths += ["/api/books", "/api/decisions?book=Pensión 退休", "/api/budget", "/api/studies", "/api/runs/1"]
    paths += ["/api/questions/1", "/api/questions/2", *(f"/api/notes/{pk}" for pk in range(1, 5))]
    paths += ["/api/researcher/reports?name=Bea Tanglewood"]
    replies = VISITOR["visit"](issued["agent"], paths)
    assert {status for status, _ in replies.values()} == {200}, replies
    records = {path: stored_part(json.loads(body)) for path, (_, body) in replies.items()}
    (HERE / "records.json").write_text(json.dumps({"tokens": issued, "api": records}, ensure_ascii=False, indent=1))
    connection.close()
    shutil.rmtree(WORK / "home" / "cache", ignore_errors=True)
    shutil.make_archive(str(HERE / "folder"), "zip", WORK)


if __name__ == "__main__":
    main()
