"""A tape, and a desk with two years of use behind it. The old feed, briefs and Calls are written straight in."""

import os
from datetime import timedelta
from pathlib import Path

from benchmarks.measuring import BOOK, BRIEFS, ITEMS, NAMES, hand_over, random, sentence
from benchmarks.tape import NOW, invented_companies, write_tape
from desk.startup import start
from research.core.calendar import calendar_for

COMPANIES = invented_companies(NAMES)


def fill_desk() -> None:
    from django.db import transaction

    from desk.actions.books import NewBook, create_book
    from research.books.edit import find_book

    positions = [{"symbol": symbol, "quantity": 100, "cost_per_share": 90} for symbol in COMPANIES]
    create_book(NewBook(name=BOOK, holdings={"positions": positions}))
    book = find_book(BOOK)
    instruments = book.instruments()
    add_old_feed(instruments)
    with transaction.atomic():
        for number in range(BRIEFS):
            add_old_brief(book, instruments, NOW - timedelta(days=600 - 585 * number / BRIEFS), number)


def add_old_feed(instruments) -> None:
    """Each story has three headlines. In SQL, as a million model instances take minutes to make."""
    from django.db import connection, transaction

    from research.feed.titles import COMPANY

    titles, summaries = ([sentence(length) for _ in range(ITEMS // 20)] for length in (8, 22))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -200000")
        first = cursor.execute("SELECT COALESCE(MAX(id), 0) + 1 FROM feed_item").fetchone()[0]
        for done in range(0, ITEMS, 10_000):
            items, mentions, places = [], [], []
            for number in range(done, done + 10_000):
                if number % 3 == 0:
                    about, title, story = random.choice(instruments), random.choice(titles), first + number
                pk, at = first + number, f"{NOW - timedelta(days=690 - 679 * number / ITEMS):%Y-%m-%d %H:%M:%S}"
                text = f"{about.name} {title}", random.choice(summaries)
                items.append((pk, f"old:{number}", at, *text, f"https://old.example/{number}", f"Paper {number % 3}"))
                mentions.append((pk, about.pk, at))
                places.append((pk, story, f"{COMPANY}{about.symbol} {title}"))
            # In one statement, because the index of words is written out after each.
            cursor.execute("CREATE TEMP TABLE batch (id, key, at, title, summary, url, publisher)")
            cursor.executemany("INSERT INTO batch VALUES (%s, %s, %s, %s, %s, %s, %s)", items)
            cursor.execute(
                "INSERT INTO feed_item (id, key, at, title, summary, url, publisher, kind, dated, source, importance, "
                "suspicious) SELECT *, 'headline', 1, 'tape', 1, 0 FROM batch"
            )
            cursor.execute("DROP TABLE batch")
            cursor.executemany(
                "INSERT INTO feed_mention (item_id, instrument_id, at, relevance) VALUES (%s, %s, %s, 1)", mentions
            )
            cursor.executemany(
                "INSERT INTO feed_storyitem (item_id, story, terms, site, origin, genre, kind, direction, is_denial) "
                "VALUES (%s, %s, %s, '', '', 'news', 'other', 0, 0)",
                places,
            )


def add_old_brief(book, instruments, at, number) -> None:
    from research.briefs.models import Point
    from research.calls.models import Call

    brief = book.briefs.create(kind="morning", as_of=at, window_start=at, model="builtin")
    book.runs.create(key=f"old:{number}", kind="brief", status="done", model="builtin", brief=brief, cap_usd=5,
                     turn_cap=40, created_at=at, started_at=at, finished_at=at)  # fmt: skip
    Point.objects.bulk_create(Point(brief=brief, section="what_moved", text=sentence(30)) for _ in range(8))
    due = calendar_for().shift(calendar_for().next_to_close(at), 4)
    Call.objects.bulk_create(
        Call(book=book, author="builtin", instrument=each, direction="above", level=100, when="within", days=5,
             probability=random.random(), chance=0.45, reference_price=98, made_at=at, due=due,
             due_at=calendar_for().close_at(due), settled_at=calendar_for().close_at(due),
             status=random.choice(["hit", "miss"]))
        for each in random.sample(instruments, 3)
    )  # fmt: skip


write_tape(Path(os.environ["DESK_TAPE"]), COMPANIES, headlines_a_day=4)
os.environ["DESK_NOW"] = NOW.isoformat()
start()
fill_desk()
hand_over({"Names, feed items, briefs": f"{NAMES:,}; {ITEMS:,}; {BRIEFS:,}"})
