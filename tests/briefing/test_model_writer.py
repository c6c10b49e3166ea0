from tests.support.desks import write
from tests.support.models import calls, ref_of


def test_a_model_can_use_a_tool_and_then_submit(tape, book, model):
    tape.headline("2024-05-15T10:00:00Z", "Acme Rockets wins a $40 million launch contract")

    def submit(request):
        point = {"text": "Acme won a $40 million contract.", "symbols": ["ACME"], "sources": [ref_of(request, "wins")]}
        return calls("submit_brief", what_moved=[point])

    model.script(calls("get_quotes", symbols=["SPY"]), submit)
    brief = write()

    assert brief.warnings == []
    assert [source.title for source in brief.sources] == ["Acme Rockets wins a $40 million launch contract"]
    assert (brief.run.turns, str(brief.run.cost_usd.normalize())) == (3, "0.06")  # One is the second reading.
