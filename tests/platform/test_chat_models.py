"""`suggest` with a real, very small chat model: behind llama.cpp's server, and in the process."""

import json
import re
import subprocess
import sys
from pathlib import Path

import gguf
import pytest
from huggingface_hub import hf_hub_download
from rig.servers import ROOT, answers, free_ports, serving
from safetensors.torch import load_file

MODEL, KEY = "HuggingFaceTB/SmolLM2-135M-Instruct", "sk-for-this-test"
SERVER = ROOT / ".venv-llama/bin/llama-server"


def write_gguf(path):
    """llama.cpp's package has no converter."""
    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(MODEL, f"{name}.json")).read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    markers = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in markers else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if count := heads.get(name.split(".")[-2]):  # it rotates neighbouring features, not a head's two halves
            weights = weights.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        stored = weights.half() if weights.ndim > 1 else weights.float()
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    if not SERVER.exists():
        pytest.skip("llama.cpp is not installed: run `make llama-env`")
    folder, (port,) = tmp_path_factory.mktemp("llama"), free_ports(1)
    write_gguf(folder / "smol.gguf")
    command = [SERVER, "--model", folder / "smol.gguf", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--api-key", KEY, "--ctx-size", "1024", "--parallel", "1", "--threads", "1", "--temp", "0"]
    with serving(command, folder / "log", lambda: answers(f"http://127.0.0.1:{port}/health")):
        yield f"http://127.0.0.1:{port}/v1"


@pytest.fixture
def suggest(tmp_path, monkeypatch):
    monkeypatch.setenv("MANYWAYS_HOME", str(tmp_path))
    monkeypatch.setenv("MANYWAYS_API_KEY", KEY)
    (prompts := tmp_path / "prompts.txt").write_text("Good morning.\n")

    def run(source, setting="max_tokens=80"):
        command = ["manyways", "suggest", prompts, "--lang", "fr", "--from", source, "--set", setting]
        done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.mark.parametrize("served", [True, False], ids=["llama.cpp", "in the process"])
def test_a_reply_arrives_at_about_the_told_cost_and_is_paid_for_once(suggest, request, served):
    source = request.getfixturevalue("llama") if served else MODEL
    status, out, err = suggest(source)
    assert status == 0, err
    reply = json.loads(out)
    assert (reply["prompt"], reply["source"], bool(reply["patterns"])) == ("Good morning.", "core", True)
    told, used = (int(figure.replace(",", "")) for figure in re.findall(r"([\d,]+) tokens in", err))
    assert used / 2 < told < used * 2
    _, again, err = suggest(source)
    assert again == out
    assert "nothing is asked" in err


def test_a_reply_that_is_cut_off_is_reported(suggest, llama):
    status, _, err = suggest(llama, "max_tokens=2")
    assert status == 1
    assert "used 3 requests" in err
    assert "1 cut off" in err


def test_a_request_beyond_the_context_is_explained(suggest, llama):
    status, _, err = suggest(llama, "course_note=" + "Be brief. " * 500)
    assert status == 1
    assert "longer context" in err


def test_a_wrong_key_is_explained(suggest, llama, monkeypatch):
    monkeypatch.setenv("MANYWAYS_API_KEY", "sk-wrong")
    status, _, err = suggest(llama)
    assert status == 1
    assert "401" in err


def test_a_model_that_cannot_chat_is_refused(suggest):
    assert "no chat template" in suggest("distilbert/distilgpt2")[2]
