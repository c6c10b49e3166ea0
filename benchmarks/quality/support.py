"""Whether the check tells a sentence that its source supports from one that it does not, on sets labelled by people."""

import sys
import time
from collections.abc import Iterator
from statistics import mean, median

from benchmarks.quality.bench import Bench, Result, is_held_out, share
from research.core.citation import Citation
from research.facts import Facts
from research.market.clock import market_now
from research.reports.checker import Checker
from research.reports.claims import Verdict
from research.reports.drafts import DraftLine
from research.reports.evidence import Evidence
from research.reports.pasted import PastedCheck
from researchers.engine.models import Run
from researchers.engine.runs import model_for, open_run
from researchers.engine.second_reading import checked_twice
from researchers.engine.work import perform, raise_unless_done

SETS = {
    "SummEdits (earnings calls)": lambda row: row["set"] == "summedits_ectsum",
    "FinDVer (extraction)": lambda row: row["set"] == "findver" and row["kind"] == "ie",
    "FinDVer (arithmetic and knowledge)": lambda row: row["set"] == "findver" and row["kind"] != "ie",
    "RAGTruth (news)": lambda row: row["set"] == "ragtruth_summary",
}


def measure(bench: Bench) -> Iterator[Result]:
    rows, check = bench.rows("support/support.jsonl.gz"), PastedCheck(Facts(market_now()))
    for row in rows:
        start = time.perf_counter()
        sentences = check.of(row["text"], row["source"])
        row["seconds"] = (time.perf_counter() - start) / len(sentences)
        row["verdict"] = Verdict.worst(each.verdict for each in sentences)
        if bench.with_model:
            row["verdict"] = _read_twice(row, check.facts) or row["verdict"]
        if bench.show_misses and _is_confirmed(row) != row["supported"] and not is_held_out(row["source"]):
            reasons = [ruling.reason for each in sentences for ruling in each.deciding if ruling.reason]
            print(row["set"], row["kind"], row["verdict"], row["text"], *reasons, sep=" | ", file=sys.stderr)
    by_set = {name: list(filter(belongs, rows)) for name, belongs in SETS.items()}
    both = [row for name in list(SETS)[:2] for row in by_set[name]]
    yield _balanced("SummEdits and FinDVer (extraction) together", both)
    yield _balanced(
        "the half of those that rules were worked out on", [r for r in both if not is_held_out(r["source"])]
    )
    yield _balanced("the half that was held out", [row for row in both if is_held_out(row["source"])])
    yield from (_balanced(name, own) for name, own in by_set.items())
    true_ones = [row for row in both if row["supported"]]
    yield share("Supported sentences that are contradicted", (r["verdict"] is Verdict.CONTRADICTED for r in true_ones))
    yield Result(
        "Median time for a sentence and its source", f"{1000 * median(r['seconds'] for r in rows):.0f} ms", len(rows)
    )


def _read_twice(row: dict, facts: Facts) -> Verdict | None:
    """As a model's own sentence would be judged. None where nothing in it is worth a second reading."""
    evidence = Evidence()
    line = DraftLine(text=row["text"], sources=[evidence.show(Citation(key="given", title=""), row["source"])])

    def codes(checker: Checker) -> list[str] | None:
        checker.check(line)
        return [notice.code for notice in checker.notices] if checker.pairs else None

    def read(run: Run) -> dict:
        return {"codes": checked_twice(run, model_for(run), Checker(evidence, facts), codes)}

    run = perform(open_run("benchmark", {}), read)
    raise_unless_done(run)
    if (found := run.result["codes"]) is None:
        return None
    return (
        Verdict.CONTRADICTED if "contradicted_claim" in found else Verdict.UNCONFIRMED if found else Verdict.CONFIRMED
    )


def _is_confirmed(row: dict) -> bool:
    return row["verdict"] is Verdict.CONFIRMED


def _balanced(name: str, rows: list[dict]) -> Result:
    """The mean of the share of supported rows that are confirmed, and of the others that are not."""
    rates = [mean(_is_confirmed(row) == side for row in rows if row["supported"] == side) for side in (True, False)]
    return Result(f"Balanced accuracy, {name}", f"{mean(rates):.2f} ({rates[0]:.2f}, {rates[1]:.2f})", len(rows))
