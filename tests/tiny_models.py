"""Random models of the real architectures, small enough to build in a test, with their real processors."""

from importlib.resources import files

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from core.policies.card import Card
from core.policies.local import LocalPolicy
from core.trace import ModelInfo

TEXT = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 16,
    "num_hidden_layers": 2,
    "max_position_embeddings": 16384,
    # The default leaves a random model's output almost blind to its context.
    "initializer_range": 0.3,
}
VISION = {"hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2, "num_hidden_layers": 1}
CHATML = ["<|im_start|>", "<|im_end|>", "<think>", "</think>", "<tool_call>", "</tool_call>"]
INTERNVL_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{% for part in message.content %}"
    "{{ '<IMG_CONTEXT>\n' if part.type == 'image' else part.text }}{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def template(name):
    return (files("trl") / "chat_templates" / f"{name}.jinja").read_text()


def byte_tokenizer(specials, end, **named):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: index for index, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<pad>", "<bos>", "[INST]", *specials, *named.values()])
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<bos>", eos_token=end, pad_token="<pad>", extra_special_tokens=named
    )


def qwen(config_class, chat_template, text, vision):
    tokenizer = byte_tokenizer(
        CHATML,
        "<|im_end|>",
        image_token="<|image_pad|>",
        video_token="<|video_pad|>",
        vision_start_token="<|vision_start|>",
        vision_end_token="<|vision_end|>",
    )
    images = hf.Qwen2VLImageProcessor(patch_size=16, size={"shortest_edge": 64**2, "longest_edge": 128**2})
    processor = hf.Qwen3VLProcessor(images, tokenizer, hf.Qwen3VLVideoProcessor(), template(chat_template))
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [3, 3, 2], "partial_rotary_factor": 1.0}
    config = config_class(
        text_config=TEXT | text | {"vocab_size": len(tokenizer), "rope_parameters": rope},
        vision_config={"depth": 1, "hidden_size": 16, "intermediate_size": 24, "num_heads": 2, "out_hidden_size": 32}
        | vision,
        **{f"{name}_token_id": getattr(processor, f"{name}_token_id") for name in ("image", "video", "vision_start")},
    )
    return config, processor


def qwen3_5():
    linear = {f"linear_{name}": 2 for name in ("num_key_heads", "num_value_heads")}
    linear |= {f"linear_{name}_head_dim": 8 for name in ("key", "value")}
    return qwen(hf.Qwen3_5Config, "qwen3_5_think", linear | {"layer_types": ["linear_attention", "full_attention"]}, {})


def qwen3_vl():
    return qwen(hf.Qwen3VLConfig, "qwen3_vl", {}, {"deepstack_visual_indexes": [0]})


def internvl():
    tokenizer = byte_tokenizer(
        CHATML,
        "<|im_end|>",
        start_image_token="<img>",
        end_image_token="</img>",
        context_image_token="<IMG_CONTEXT>",
        video_token="<video>",
    )
    images = hf.GotOcr2ImageProcessor(size={"height": 56, "width": 56}, max_patches=2)
    processor = hf.InternVLProcessor(images, tokenizer, hf.InternVLVideoProcessor(), 4, INTERNVL_TEMPLATE)
    config = hf.InternVLConfig(
        text_config=TEXT | {"model_type": "qwen3", "vocab_size": len(tokenizer)},
        vision_config=VISION | {"image_size": [56, 56], "patch_size": [14, 14]},
        image_token_id=processor.image_token_id,
        image_seq_length=4,
    )
    return config, processor


def gemma4():
    tokenizer = byte_tokenizer(
        ["<|turn>", "<turn|>", "<|tool_call>", "<tool_call|>", '<|"|>', "<|video|>"],
        "<turn|>",
        image_token="<|image|>",
        boi_token="<|image>",
        eoi_token="<image|>",
        audio_token="<|audio|>",
        boa_token="<|audio>",
        eoa_token="<audio|>",
    )
    processor = hf.Gemma4Processor(
        hf.Gemma4AudioFeatureExtractor(),
        hf.Gemma4ImageProcessor(max_soft_tokens=70),
        tokenizer,
        hf.Gemma4VideoProcessor(),
        template("gemma4"),
    )
    # As in E4B: sliding windows, layers that share keys and values, and an embedding for each layer.
    text = {
        "num_hidden_layers": 4,
        "layer_types": ["sliding_attention", "full_attention"] * 2,
        "sliding_window": 160,
        "num_kv_shared_layers": 2,
        "global_head_dim": 16,
        "hidden_size_per_layer_input": 8,
        "vocab_size": len(tokenizer),
        "vocab_size_per_layer_input": len(tokenizer),
        "pad_token_id": tokenizer.pad_token_id,
    }
    config = hf.Gemma4Config(
        text_config=TEXT | text,
        vision_config=VISION | {"num_key_value_heads": 2, "head_dim": 8, "position_embedding_size": 1024},
        **{f"{name}_token_id": getattr(processor, f"{name}_token_id") for name in ("image", "video", "audio")},
    )
    return config, processor


def smolvlm():
    tokenizer = byte_tokenizer(
        ["<|im_start|>", "<end_of_utterance>", "<fake_token_around_image>", "<global-img>", "<image>"],
        "<end_of_utterance>",
    )
    side = {"longest_edge": 32}
    images = hf.Idefics3ImageProcessor(do_image_splitting=False, size=side, max_image_size=side)
    processor = hf.Idefics3Processor(images, tokenizer, image_seq_len=4, chat_template=template("smolvlm"))
    config = hf.Idefics3Config(
        text_config=TEXT
        | {"model_type": "llama", "vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id},
        vision_config=VISION | {"image_size": 32, "patch_size": 8},
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
        scale_factor=2,
    )
    return config, processor


FAMILIES = {family.__name__: family for family in (qwen3_5, qwen3_vl, internvl, gemma4, smolvlm)}


def tiny_model(family):
    config, processor = FAMILIES[family]()
    torch.manual_seed(0)
    model = hf.AutoModelForImageTextToText.from_config(config).eval()
    model.generation_config.eos_token_id = processor.tokenizer.eos_token_id
    return model, processor


def tiny_policy(family, card=None, temperature=0):
    model, processor = tiny_model(family)
    return LocalPolicy(model, processor, ModelInfo(name=family), card or Card(), temperature), processor


def save_tiny_model(family, folder):
    for part in tiny_model(family):
        part.save_pretrained(folder)
    return str(folder)
