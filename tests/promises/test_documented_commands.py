"""The commands that the docs show, in this release and in each earlier one, run as they are written."""

import re
import shlex
import sys
from pathlib import Path

import openpyxl
import pytest
from typer.main import get_command

from desk import startup
from desk.cli.main import app, main
from tests.promises.release import STORED
from tests.support.desks import make_book, open_desk
from tests.support.processes import ROOT
from tests.support.tapes import TapeFiles

DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The docs' names, with invented prices and figures.
NAMES = {"NVDA": "Nvidia Corp", "AAPL": "Apple Inc.", "TSLA": "Tesla Inc.", "META": "Meta Platforms", "IBM": "IBM"}
PLACEHOLDER = re.compile(r"\[|\||\b(BOOK|NAME|FILE|ID|DATE|SYMBOL|TEXT|FOLDER)\b")
# What an example needs that this desk lacks. Its command and flags are still checked.
NOT_RUN = {
    "desk serve": "a process of its own",
    "desk demo": "a process of its own",
    "desk restore": "the data folder to itself",
    "--source cls": "a live desk",
    "--from 2024-04-01": "half a year of tape",
    "--idea 31": "thirty-one Ideas",
}


def examples(page):
    """The lines of its code blocks that start with the command, less any remark at the right."""
    blocks = "".join(page.read_text(encoding="utf-8").split("```")[1::2])
    return [re.split(r" {2,}| # ", line)[0] for line in re.findall(r"(?m)^(?:\w+=\S+ )*(desk .*)", blocks)]


@pytest.fixture
def run(django_db_reset_sequences, tmp_path, monkeypatch, capsys):
    """Runs lines in a folder that holds the files they name. Returns those that failed. Ids count from 1."""
    tape = TapeFiles(tmp_path / "tape")
    for symbol, name in NAMES.items():
        tape.company(symbol, name, 128)
    year = {"start": "2023-01-01", "end": "2023-12-31", "fy": 2023, "fp": "FY", "form": "10-K", "filed": "2024-02-01"}
    for symbol in ("AAPL", "NVDA"):
        tape.add("facts", symbol=symbol, tag="EarningsPerShareDiluted", unit="USD/shares", value="1.23", **year)
        tape.add("facts", symbol=symbol, tag="Revenues", unit="USD", value=10**9, **year)
    tape.headline("2024-06-03T10:00:00Z", "Nvidia plates its chips with gold", symbols="NVDA")
    tape.add("ratings", date="2024-02-05", symbol="NVDA", firm="Teapot", analyst="Colin Sebastian", rating="Buy")
    open_desk(tape.folder, "2024-06-03T09:30")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(startup, "start", lambda: None)
    for name in ("holdings.csv", "positions.csv"):
        Path(name).write_text("Symbol,Quantity,Cost per share\nNVDA,10,100\nAAPL,5,90\n")
    Path("call.txt").write_text("Operator: Welcome.\nAda Fennimore - Chief Executive Officer: Demand was strong.\n")
    sheet = openpyxl.Workbook()
    sheet.active.append(["date", "symbol", "firm", "analyst", "rating"])
    sheet.active.append(["2024-03-04", "NVDA", "Moonbeam", "Rex Halloway", "Sell"])
    sheet.save("my-ratings.xlsx")

    def failures(lines):
        for line in lines:
            monkeypatch.setattr(sys, "argv", shlex.split(line))
            with pytest.raises(SystemExit) as ended:
                main()
            printed = capsys.readouterr()
            if ended.value.code or not (printed.out or printed.err):
                yield line, ended.value.code, printed.err or printed.out

    return lambda lines: list(failures(lines))


def test_the_examples_of_release_0_1_0_still_run(run):
    lines = (STORED / "commands.txt").read_text(encoding="utf-8").splitlines()
    assert run(line for line in lines if line.startswith("desk ")) == []


def test_the_examples_in_the_docs_run(run):
    shown = dict.fromkeys(line for page in DOCS for line in examples(page))
    lines = [line for line in shown if not PLACEHOLDER.search(line) and not any(each in line for each in NOT_RUN)]
    assert len(lines) > 25
    make_book("Main", NVDA=10, AAPL=5)
    renamed = (line.replace("book create Main", f"book create Main{n}") for n, line in enumerate(lines))
    assert run(renamed) == []


@pytest.mark.parametrize("page", DOCS, ids=lambda path: path.name)
def test_every_command_and_flag_that_a_page_names_exists(page):
    for line in [*examples(page), *re.findall(r"`(desk [^`]*)`", page.read_text(encoding="utf-8"))]:
        command, words = get_command(app), line.split()[1:]
        while hasattr(command, "commands") and words and words[0][0].islower():
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        alternatives = [command] if " | " not in line else [command, *_siblings(line)]
        flags = {flag for each in alternatives for one in each.params for flag in (*one.opts, *one.secondary_opts)}
        assert set(re.findall(r"--[a-z][a-z-]*", line)) <= flags | {"--help"}, line


def _siblings(line):
    """`desk book show NAME | list` names two commands of one group."""
    return getattr(get_command(app).commands[line.split()[1]], "commands", {}).values()
