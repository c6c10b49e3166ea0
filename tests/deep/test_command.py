import json

import pytest

from tests.deep.script import QUESTION, stock_the_tape

pytestmark = pytest.mark.processes


def test_the_command_and_its_json(desk, tmp_path):
    stock_the_tape(desk.tape)
    done = desk.json("deep", QUESTION, "--depth", "Deep-Dive", now="2024-05-15")

    assert {"id", "query", "phase", "tags", "entities", "report_path", "created_at", "updated_at"} <= set(done)
    assert set(done["execution"]) == {"iteration", "max_iterations", "tasks_pending", "tasks_completed"}
    assert (set(done["coverage"]), done["coverage"]["target"]) == ({"current", "target", "by_scope"}, 95)
    assert desk.json("deep", "--search", "acme") == [done]
    assert "> [planning] >" in desk.run("deep", "--set-phase", done["id"], "planning").stdout
    desk.run("deep", "--export", done["id"], tmp_path / "out")
    assert json.loads((tmp_path / "out/state.json").read_text())["phase"] == "planning"
    assert desk.json("deep", "--clear", done["id"]) == {"cleared": done["id"]}
    assert "There is no study" in desk.run("deep", "--resume", status=1).stderr
    desk.run("deep", "a question", "--list", status=2)
