"""Read a long filing, and search 2,000 documents: python -m benchmarks.documents TAPE

The documents are the tape's, each stored several times over. A tape with a 10-K in its documents.csv is needed.
"""

import copy
import csv
import gzip
import os
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

TAPE, DOCUMENTS = Path(sys.argv[1]), 2000
QUERIES = (
    "revenue",
    "export controls China",
    "What was capex last year?",
    "Why did gross margin fall?",
    '"supply chain" tariffs',
    "Is it a capital-intensive business?",
    "chief financial officer resigns",
)


def measure() -> None:
    from benchmarks.measuring import peak_memory, seconds
    from research.documents.library import add_file, documents_known
    from research.documents.models import Document, Passage
    from research.documents.reading import read_file
    from research.documents.search import search
    from research.documents.store import cut, save
    from research.market.clock import market_now
    from research.market.models import Instrument

    with (TAPE / "documents.csv").open(encoding="utf-8") as file:
        paths = [TAPE / row["path"] for row in csv.DictReader(file) if row["path"].endswith((".htm.gz", ".txt.gz"))]
    instrument, now = Instrument.objects.create(symbol="BENCH"), market_now()
    longest = gzip.decompress(max(paths, key=lambda path: path.stat().st_size).read_bytes())
    taken = seconds(lambda: add_file(instrument, longest, "The longest", None, now))
    print(f"{Document.objects.get().pages} pages, {len(longest) >> 20} MB of HTML: {taken:.1f} s, {peak_memory()}")
    read = [cut(read_file(gzip.decompress(path.read_bytes()))) for path in paths]
    for passages in islice(cycle(read), DOCUMENTS - 1):
        save(Document(instrument=instrument, kind="own", known_at=now), list(map(copy.copy, passages)))
    print(f"{DOCUMENTS:,} documents, {Passage.objects.count():,} passages")
    for query in QUERIES:
        best = min(seconds(lambda query=query: search(query, documents_known(now))) for _ in range(3))
        print(f"{1000 * best:4.0f} ms  {query}")


with TemporaryDirectory(prefix="desk-benchmark-") as folder:
    os.environ.update(DESK_HOME=folder, DESK_TAPE="", DESK_NOW="", DESK_OFFLINE="1")
    from desk import startup

    startup.start()
    measure()
