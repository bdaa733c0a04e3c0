import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.claims.grammar import awaits_result, read_turn, write_turn
from core.trace import Call

ROW = Call(name="focus_row", arguments={"image_path": "image_1", "row": "A: b, {c}"})
ARGUMENTS = '{"image_path": "image_1", "row": "A: b, {c}"}'
JSON = f'<tool_call>\n{{"name": "focus_row", "arguments": {ARGUMENTS}}}\n</tool_call>'


@pytest.mark.parametrize(
    "output",
    [
        f"<think>Why.</think>{JSON}",
        f"Why.\n</think>\n\n{JSON}",
        "<think>\nWhy.\n</think>\n\n<tool_call>\n<function=focus_row>\n<parameter=image_path>\nimage_1\n</parameter>\n"
        "<parameter=row>\nA: b, {c}\n</parameter>\n</function>\n</tool_call>",
        '<|channel>thought\nWhy.\n<channel|><|tool_call>call:focus_row{image_path:<|"|>image_1<|"|>,'
        'row:<|"|>A: b, {c}<|"|>}<tool_call|>',
        f'<think>Why.</think><tool_call>```json\n{{"name": "focus_row", "parameters": {ARGUMENTS}}}\n```</tool_call>',
    ],
)
def test_each_familys_call_format(output):
    turn = read_turn(output)
    assert (turn.call, turn.reasoning, turn.reasoning_tagged, turn.error) == (ROW, "Why.", True, None)
    assert awaits_result(output)


@pytest.mark.parametrize(
    ("said", "label"), [(" Supported. ", "supported"), ("not supported", "refuted"), ("No", "refuted")]
)
def test_answers(said, label):
    assert read_turn(f"<answer>{said}</answer>").answer == label


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("", "end with <answer>"),
        ("Yes, it is supported.", "end with <answer>"),
        ("<think>I could say <answer>supported</answer>", "Close your reasoning"),
        ("<answer>yes and no</answer>", "exactly one answer"),
        ("<answer>supported", "exactly one answer"),
        ("<answer>supported</answer><answer>refuted</answer>", "exactly one answer"),
        (f"{JSON}<answer>supported</answer>", "not both"),
        (JSON * 2, "one call a turn"),
        ('<tool_call>{"name": "focus_row"', "not closed"),
        ("<tool_call>focus_row(3)</tool_call>", "not valid JSON"),
        ("<tool_call>[1]</tool_call>", "not valid JSON"),
        ('<tool_call>{"name": "x", "arguments": {"box": [NaN]}}</tool_call>', "not valid JSON"),
        ('<tool_call>{"name": "x", "arguments": {"row": "\\ud800"}}</tool_call>', "not valid JSON"),
        pytest.param(f"<tool_call>{'[' * 100_000}</tool_call>", "not valid JSON", id="deep"),
    ],
)
def test_a_malformed_turn_is_told_how_to_mend(output, advice):
    turn = read_turn(output)
    assert (turn.error, turn.call, turn.answer) == ("malformed", None, None)
    assert advice in turn.observation.text


def test_tags_inside_the_reasoning_are_only_talk():
    thinking = f"<think>Perhaps {JSON} or <answer>supported</answer>"
    assert not awaits_result(thinking)
    assert read_turn(f"{thinking}</think><answer>refuted</answer>").answer == "refuted"


plain = st.text(st.characters(codec="utf-8", exclude_characters="<"))
values = plain | st.integers() | st.lists(st.integers(), max_size=4)


@given(plain, st.builds(Call, name=plain, arguments=st.dictionaries(plain, values, max_size=3)))
def test_a_written_turn_reads_back(reasoning, call):
    turn = read_turn(write_turn(reasoning, call))
    assert (turn.reasoning, turn.call) == (reasoning.strip(), call)


PIECES = ["<think>", "</think>", "<tool_call>", "</tool_call>", "<answer>", "</answer>", "supported", JSON, "{", "}"]
PIECES += ['"name":', '"x"', "call:x", "<function=x>", "<parameter=a>", '<|"|>', "null", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_a_call_an_answer_or_malformed(output):
    turn = read_turn(output)
    assert sum(part is not None for part in (turn.call, turn.answer, turn.error)) == 1
