"""Downloads a SmolLM2 model and writes it as GGUF, the only format that llama.cpp loads. Arguments: NAME FILE."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (registers bfloat16, the type of the weights, with NumPy)
import numpy
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

name, target = sys.argv[1:]


def download_file(file):
    return Path(hf_hub_download(name, file, local_dir=Path(target).parent))


def read_json(file):
    return json.loads(download_file(file).read_text(encoding="utf-8"))


config, tokenizer = read_json("config.json"), read_json("tokenizer.json")
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(target, "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for key, stored in load_file(download_file("model.safetensors")).items():
    weights = stored.astype(numpy.float16 if stored.ndim == 2 else numpy.float32)
    if count := heads.get(key.split(".")[-2]):
        # Transformers rotates the two halves of a head against each other, and llama.cpp adjacent rows.
        weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), weights)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
