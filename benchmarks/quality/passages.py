"""Whether a search of a filing finds the page that answers a question, on FinanceBench's open questions."""

import gzip
import sys
from collections.abc import Iterator

from benchmarks.quality.bench import Bench, Result, share
from research.documents.library import add_file
from research.documents.models import Document
from research.documents.search import search
from research.market.clock import market_now
from research.market.models import Instrument


def measure(bench: Bench) -> Iterator[Result]:
    questions = bench.rows("financebench/questions.jsonl")
    instrument, _ = Instrument.objects.get_or_create(symbol="BENCH")
    held_out = sorted({each["company"] for each in questions}, key=str.upper)[1::3]
    documents: dict[str, Document] = {}
    for each in questions:
        if (name := each["document"]) not in documents:
            content = gzip.decompress(bench.path(f"financebench/text/{name}.txt.gz").read_bytes())
            documents[name] = add_file(instrument, content, name, None, market_now())
        pages = [hit.passage.page for hit in search(each["question"], Document.objects.filter(pk=documents[name].pk))]
        each["first"], each["found"] = bool({*pages[:1]} & {*each["pages"]}), bool({*pages} & {*each["pages"]})
        if bench.show_misses and not each["found"] and each["company"] not in held_out:
            print(name, each["pages"], pages, each["question"], sep=" | ", file=sys.stderr)
    instrument.documents.all().delete()
    yield share("FinanceBench: an evidence page is among the first five", (each["found"] for each in questions))
    yield share("for the companies that were held out", (e["found"] for e in questions if e["company"] in held_out))
    yield share("An evidence page is first", (each["first"] for each in questions))
