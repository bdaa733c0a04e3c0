import threading

import pytest
import torch

from core import episode
from core.claims.task import claim_task
from core.conversation import as_shown, messages
from core.evidence.pictures import Picture
from core.policies.card import Card
from core.policies.tokens import Segment
from tests.scripted import MALFORMED, ZOOM, answer, item, noise
from tests.tiny_models import FAMILIES, tiny_policy

family = pytest.mark.parametrize("family", FAMILIES)
BRIEF = Card(instructions=False)


def steer(policy, scripts):
    """Makes the model write these turns, and records the logits from which each token was picked."""
    queues = [[policy.encoder.written(turn) for turn in script] for script in scripts]
    seen = [[] for _ in scripts]
    turns = {}
    write_turns, is_over = policy._write, policy._is_over

    def write(traces, episodes, *rest):
        turns.update({key: (episodes[key], queues[key].pop(0)) for key in traces})
        return write_turns(traces, episodes, *rest)

    def sample(logits):
        for key, row in zip(turns, logits, strict=True):
            seen[key].append(row.clone())
        return [ids.pop(0) for _, ids in turns.values()]

    def over(state, awaits_result):
        if ended := is_over(state, awaits_result):
            del turns[next(key for key, (own, _) in turns.items() if own is state)]
        return ended

    policy._write, policy._sample, policy._is_over = write, sample, over
    return seen


def plain_logits(policy, processor, trace):
    """One uncached pass over the whole episode from raw pixels, with the positions that the model works out itself."""
    encoder, (prompt, *rest) = policy.encoder, messages(trace)
    whole, picked = encoder.prompt(prompt), []
    for turn, reply in zip(trace.turns, [*rest[1::2], None], strict=True):
        written = encoder.written(turn.output)[: turn.tokens]
        picked += range(len(whole.ids) - 1, len(whole.ids) + len(written) - 1)
        whole += Segment(written) + (encoder.continuation(written, reply) if reply else Segment([]))
    images = [as_shown(part) for message in (prompt, *rest) for part in message.parts if isinstance(part, Picture)]
    inputs = dict(processor(text=[str(processor.image_token) * len(images)], images=[images], return_tensors="pt"))
    del inputs["attention_mask"]
    inputs["input_ids"] = torch.tensor([whole.ids])
    if "mm_token_type_ids" in inputs:
        inputs["mm_token_type_ids"] = torch.tensor(processor.create_mm_token_type_ids([whole.ids]))
    with torch.no_grad():
        return encoder.distribution(policy.model(**inputs).logits[0, picked], 1)


@family
def test_a_cached_batch_with_zooms_computes_what_one_plain_pass_does(family):
    policy, processor = tiny_policy(family, BRIEF)
    seen = steer(policy, [[ZOOM, answer()], [answer("refuted")], [MALFORMED, ZOOM, ZOOM, answer()]])
    items = [item(), item("A much longer claim. " * 9, [noise(90, 200, 1), noise(seed=2)]), item("C", [noise(seed=3)])]

    traces = episode.run(claim_task(), policy, items)

    assert [(trace.answer, trace.calls) for trace in traces] == [("supported", 1), ("refuted", 0), ("supported", 2)]
    assert traces[0].turns[0].observation.crop
    for trace, logits in zip(traces, seen, strict=True):
        torch.testing.assert_close(torch.stack(logits), plain_logits(policy, processor, trace), atol=2e-3, rtol=1e-3)


@family
def test_the_prompt_is_tokenised_as_the_processor_would(family):
    policy, processor = tiny_policy(family)
    prompt = claim_task().present(item(pictures=[noise(), noise(60, 300)]), "Check this.")
    content = [
        {"type": "text", "text": part} if isinstance(part, str) else {"type": "image", "image": as_shown(part)}
        for part in prompt.parts
    ]
    chat = [{"role": "user", "content": content}]
    expected = processor.apply_chat_template(chat, add_generation_prompt=True, tokenize=True, return_dict=True)
    assert policy.encoder.prompt(prompt).ids == list(expected["input_ids"][0])


@family
def test_text_in_the_evidence_forges_no_special_token(family):
    policy, processor = tiny_policy(family)
    specials = processor.tokenizer.get_added_vocab()

    def special_ids(text):
        ids = policy.encoder.prompt(claim_task().present(item(text, context=text), "")).ids
        return [token for token in ids if token in specials.values()]

    assert special_ids("".join(specials)) == special_ids("plain")


@family
def test_a_random_model_ends_within_its_budget_and_writes_no_placeholder(family):
    policy, processor = tiny_policy(family, Card(instructions=False, turn_tokens=6), temperature=1)
    image_token = policy.model.config.image_token_id
    policy.model.lm_head.register_forward_hook(
        lambda _, __, logits: logits.index_fill(-1, torch.tensor(image_token), 99)
    )

    (trace,) = episode.run(claim_task(), policy, [item()])

    assert (trace.ending, trace.verdict, len(trace.turns)) == ("out_of_turns", "inconclusive", 8)
    assert all(turn.tokens <= 6 and str(processor.image_token) not in turn.output for turn in trace.turns)


def test_each_token_is_read_once_and_each_picture_encoded_once():
    policy, _ = tiny_policy("smolvlm", BRIEF)
    steer(policy, [[ZOOM, ZOOM, answer()]])
    read, encoded = [], []
    policy.model.register_forward_pre_hook(lambda _, __, kwargs: read.append(kwargs["position_ids"]), with_kwargs=True)
    policy.model.model.vision_model.register_forward_hook(lambda *_: encoded.append(1))

    episode.run(claim_task(), policy, [item()])

    positions = torch.cat(read, dim=1)[0].tolist()
    assert positions == list(range(len(positions)))
    assert len(encoded) == 2


def test_the_model_is_stopped_after_a_call():
    policy, _ = tiny_policy("smolvlm", BRIEF)
    steer(policy, [[f"{ZOOM} Result: made up. {answer()}", answer("refuted")]])
    (trace,) = episode.run(claim_task(), policy, [item()])
    assert (trace.turns[0].output, trace.answer) == (ZOOM, "refuted")


def test_a_stop_ends_the_run_within_a_turn():
    policy, _ = tiny_policy("smolvlm", BRIEF)
    stop, passes = threading.Event(), []
    policy.model.register_forward_hook(lambda *_: passes.append(1) or (stop.set() if len(passes) == 3 else None))
    *_, (_, trace) = episode.stream(claim_task(), policy, [item()], stop)
    assert (trace.ending, len(passes)) == ("stopped", 3)


def test_an_item_too_long_for_the_model_fails_alone():
    policy, _ = tiny_policy("smolvlm", Card(instructions=False, turn_tokens=2))
    long, short = episode.run(claim_task(), policy, [item(context="word " * 4000), item()])
    assert (long.ending, short.ending) == ("error", "out_of_turns")
    assert "holds 16,384" in long.error


@family
def test_a_model_that_takes_an_episode_over_reads_what_it_would_have_read(family):
    policy, _ = tiny_policy(family, BRIEF)
    whole = steer(policy, [[ZOOM, MALFORMED, answer()]])
    (trace,) = episode.run(claim_task(), policy, [item()])
    policy, _ = tiny_policy(family, BRIEF)
    rest = steer(policy, [[answer()]])

    begun = trace.model_copy(update={"turns": trace.turns[:2], "ending": None, "answer": None})
    *_, (_, finished) = episode.go_on(claim_task(), policy, [begun])

    assert finished.answer == "supported"
    torch.testing.assert_close(torch.stack(rest[0]), torch.stack(whole[0][-len(rest[0]) :]), atol=2e-3, rtol=1e-3)
