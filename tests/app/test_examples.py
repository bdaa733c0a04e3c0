from app.web.examples import examples
from core.api import Verifier, claim_item
from core.claims.task import TOOLS
from core.policies.card import STARTER, read_card


def test_the_starter_answers_each_example_rightly_and_uses_every_tool_between_them():
    items = [claim_item(each.claim, each.files, captions=each.caption) for each in examples()]
    traces = Verifier().verify_all(items)
    assert [trace.answer for trace in traces] == [each.label for each in examples()]
    assert [trace.verdict for trace in traces][1:] == [each.label for each in examples()][1:]
    # The paper's long claim passes the audit, with a confidence near the threshold.
    assert traces[0].confidence > 0.75
    assert {turn.call.name for trace in traces for turn in trace.turns if turn.call} == {tool.name for tool in TOOLS}


def test_each_recorded_trace_is_of_its_example_and_from_this_starter():
    for example in examples():
        trace, item = example.recorded(), claim_item(example.claim, example.files, captions=example.caption)
        assert trace.item.model_dump(exclude={"label"}) == item.model_dump(exclude={"label"})
        assert (trace.answer, trace.model.calibration) == (example.label, read_card(STARTER).calibration)
