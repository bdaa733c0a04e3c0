import pytest
import torch
from peft import LoraConfig, get_peft_model

from core.api import InputError, PolicyError, Verifier
from core.policies.card import CARD_FILE, Card
from core.policies.weights import load_policy
from tests.tiny_models import FAMILIES, save_tiny_model, tiny_model


@pytest.mark.parametrize("family", FAMILIES)
def test_a_full_checkpoint_loads_and_is_said_to_be_untrained(family, tmp_path):
    policy = load_policy(save_tiny_model(family, tmp_path / "my-model"))
    assert (policy.info.name, policy.info.trained, policy.card) == ("my-model", False, Card())
    assert type(policy.model) is type(tiny_model(family)[0])


def test_an_adapter_is_merged_into_its_base_and_brings_its_card(tmp_path):
    base = load_policy(save_tiny_model("smolvlm", tmp_path / "base")).model
    before = base.lm_head.weight.clone()
    get_peft_model(base, LoraConfig(target_modules=["lm_head"], init_lora_weights=False)).save_pretrained(
        tmp_path / "adapter", save_embedding_layers=False
    )
    (tmp_path / "adapter" / CARD_FILE).write_text(Card(task="claims", turn_tokens=9).model_dump_json())

    policy = load_policy(str(tmp_path / "adapter"))

    assert (policy.info.trained, policy.info.starter, policy.card.turn_tokens) == (True, False, 9)
    assert not torch.equal(policy.model.lm_head.weight, before)


def test_damaged_weights_give_one_line(tmp_path):
    save_tiny_model("smolvlm", tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(PolicyError, match=r"^Cannot load the model [^\n]*$"):
        load_policy(str(tmp_path))


def test_a_wrong_folder_is_refused_before_anything_loads(tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        Verifier(tmp_path)
    with pytest.raises(InputError, match="No such model folder"):
        Verifier(tmp_path / "missing")
