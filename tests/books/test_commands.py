import pytest

from tests.support.processes import Desk

pytestmark = pytest.mark.processes


def test_a_preview_stores_nothing_and_says_which_option_answers_its_question(tmp_path):
    desk, file = Desk(tmp_path / "untouched"), tmp_path / "held.csv"
    file.write_text("symbol;quantity;cost\nbrk.b;1.250;300\n")
    assert "--decimal" in desk.run("book", "preview", file, status=2).stderr
    (position,) = desk.json("book", "preview", file, "--decimal", ",")["positions"]
    assert position.items() >= {"symbol": "BRK-B", "quantity": "1250", "cost_per_share": "300"}.items()
    assert not desk.home.exists()


def test_create_then_import(desk, tmp_path):
    file = tmp_path / "held.csv"
    file.write_text("symbol,quantity,cost\nACME,10,90\n")
    desk.run("book", "create", "Main", "--from", file, "--no-brief", now="2024-05-15")
    file.write_text("symbol,quantity,cost\nBOLT,3,40\n")
    imported = desk.json("book", "import", "main", file, "--keep")
    assert [(each["symbol"], each["quantity"]) for each in imported["positions"]] == [("ACME", "10"), ("BOLT", "3")]
    assert imported["difference"]["kept"] == ["ACME"]


def test_a_question_is_answered_with_an_option_and_the_layout_is_remembered(desk, tmp_path):
    file = tmp_path / "held.csv"
    file.write_text("Symbol,Darab,Value\nACME,10,1000\nTotal,,1500\n")
    create = ("book", "create", "Main", "--from", file, "--no-brief", "--column", "Darab=quantity")
    assert "--accept" in desk.run(*create, now="2024-05-15", status=2).stderr
    desk.run(*create, "--accept")
    file.write_text("Symbol,Darab,Value\nACME,12,1200\nTotal,,1200\n")
    previewed = desk.json("book", "preview", file)
    assert previewed["positions"][0]["quantity"] == "12"
    assert "adds up to your file's total" in previewed["reconciliation"]
