"""Fetches a model from the Hugging Face hub and writes it as one GGUF file for llama.cpp.

usage: fetch_model.py NAME OUT

A repository of GGUF files is used as it is. SmolLM3's safetensors are converted here, which spares the
several gigabytes of PyTorch that llama.cpp's general converter needs.
"""

import json
import shutil
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 in which the weights are stored.
import numpy as np
from huggingface_hub import hf_hub_download, list_repo_files
from safetensors import safe_open

CONVERTED = "HuggingFaceTB/SmolLM3-3B"

# llama.cpp has its fastest CPU code for Q4_0. The embeddings are also the output layer, so they keep more bits.
Q4, Q8 = gguf.GGMLQuantizationType.Q4_0, gguf.GGMLQuantizationType.Q8_0


def read_json(name, file):
    return json.loads(Path(hf_hub_download(name, file)).read_text("utf8"))


def add_vocabulary(writer, name, config):
    tokenizer = read_json(name, "tokenizer.json")
    vocabulary, added = tokenizer["model"]["vocab"], tokenizer["added_tokens"]
    # An added token that is not special, such as <tool_call>, must still show in the answer's text.
    kinds = [gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED for token in added]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get) + [token["content"] for token in added])
    writer.add_token_types([gguf.TokenType.NORMAL] * len(vocabulary) + kinds)
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def tensors_of(name):
    for shard in sorted(set(read_json(name, "model.safetensors.index.json")["weight_map"].values())):
        with safe_open(hf_hub_download(name, shard), "numpy") as weights:
            for key in weights.keys():
                yield key, weights.get_tensor(key).astype(np.float32)


def add_weights(writer, name, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, tensor in tensors_of(name):
        if count := heads.get(key.split(".")[-2]):
            # transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        target = names.get_name(key, try_suffixes=(".weight",))
        if tensor.ndim == 1:
            writer.add_tensor(target, tensor)
        else:
            kind = Q8 if target == "token_embd.weight" else Q4
            writer.add_tensor(target, gguf.quantize(tensor, kind), raw_dtype=kind)


def convert(name, out):
    config = read_json(name, "config.json")
    writer = gguf.GGUFWriter(out, "smollm3")
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_vocabulary(writer, name, config)
    add_weights(writer, name, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main(name, out):
    partial = Path(f"{out}.partial")
    if name == CONVERTED:
        convert(name, partial)
    else:
        files = sorted(file for file in list_repo_files(name) if file.endswith(".gguf"))
        if not files:
            sys.exit(f"{name} holds no GGUF file. Name a GGUF repository, or {CONVERTED}.")
        chosen = next((file for file in files if "q4_0" in file.lower()), files[0])
        shutil.copyfile(hf_hub_download(name, chosen), partial)
    partial.rename(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
