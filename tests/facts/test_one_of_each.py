"""What several features need exists once, so that they cannot disagree."""

import ast
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

from desk.actions.consult import QuestionIn, ask
from research.facts import catalog
from research.reports.figure_check import judge_figures
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.figures import get_facts
from tests.deep.script import report_of, study
from tests.support.theses import hold

ROOT = Path(__file__).parents[2]
ANY_WORD = (r"\w+", r"[^\W_]+", "[a-z]+")


@pytest.fixture(scope="module")
def calls():
    """Each call in the source, with its file. Vendors and the tape lie below the language layer, and are left out."""
    files = [path for top in ("desk", "research", "researchers") for path in (ROOT / top).rglob("*.py")]
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for path in files
        if "sources" not in path.relative_to(ROOT).parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
    ]


def callers(calls, *names):
    return {path for path, node in calls if getattr(node.func, "attr", getattr(node.func, "id", "")) in names}


def test_another_arithmetic_for_the_p_e_changes_it_everywhere(facts, monkeypatch):
    declared = catalog.all_metrics()
    usual = declared["price_to_earnings"]
    odd = replace(usual, compute=lambda query: (replace(each, value=Decimal("77.7")) for each in usual.compute(query)))
    monkeypatch.setitem(declared, usual.key, odd)
    outputs = [
        get_facts(ToolContext(facts.now), ["ACME"], ["P/E"]),
        ask(QuestionIn(question="What is Acme's P/E?")).answer,
        report_of(study("What is Acme Rockets' P/E?", depth="executive")),
        hold("P/E above 60")[0].model_dump_json(),
    ]
    assert ["77.7" in each for each in outputs] == [True] * 4
    assert judge_figures("Acme trades at 77.7 times earnings.", facts)[0].verdict == "confirmed"


def test_one_stemmer_and_one_tokenizer(calls):
    assert callers(calls, "stemmer") == {"research/language/tokens.py"}
    splitting = [(path, node) for path, node in calls if node.args and getattr(node.args[0], "value", "") in ANY_WORD]
    # These two make keys that are stored, and so must never change.
    assert callers(splitting, "findall", "finditer", "compile") == {
        "research/analysts/names.py",
        "research/notes/names.py",
    }


def test_one_index_of_names(calls):
    with_listings = [(path, node) for path, node in calls if node.args]
    assert callers(with_listings, "Names", "NameIndex") == {"research/companies/names.py"}


def test_one_numberer_of_footnotes(calls):
    assert callers(calls, "Footnote") == {"research/reports/footnotes.py"}
