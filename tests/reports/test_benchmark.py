"""The support benchmark, on a few sentences of its own."""

import gzip
import json

from benchmarks.quality import support
from benchmarks.quality.bench import Bench, is_held_out
from tests.support.models import calls

SOURCES = ["Zed Launch recalled its engines after a test. " + "Work goes on. " * count for count in range(8)]


def accuracy(folder, with_model):
    halves = {is_held_out(source): source for source in SOURCES}.values()
    rows = [
        {"set": "summedits_ectsum", "kind": "", "text": text, "source": source, "supported": supported}
        for source in halves
        for text, supported in (
            ("Zed Launch recalled its engines.", True),
            ("Zed Launch nearly recalled its engines.", False),
        )
    ]
    (folder / "support").mkdir(exist_ok=True)
    (folder / "support/support.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return next(support.measure(Bench(folder, with_model, show_misses=False))).value


def test_a_second_reading_can_catch_what_the_count_of_words_passes(db, tmp_path, model):
    model.reading = lambda request: calls(
        "submit_reading", verdicts=["contradicted" if "nearly" in json.dumps(request) else "supported"]
    )
    assert (accuracy(tmp_path, False), accuracy(tmp_path, True)) == ("0.50 (1.00, 0.00)", "1.00 (1.00, 1.00)")
