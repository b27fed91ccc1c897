import json

import pytest
from rig.chat_stand_in import chat_server

SENTENCES = ["I like tea.", "Where is Tom?", "It is raining.", "We have no time."]


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """An empty cache, no key, and short pauses."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MANYWAYS_HOME", str(tmp_path / "home"))
    for name in ("MANYWAYS_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("manyways.suggestions.clients.server.FIRST_PAUSE_SECONDS", 0.0001)


@pytest.fixture
def server():
    with chat_server() as running:
        yield running


@pytest.fixture
def suggest(manyways, tmp_path):
    """Run the command on some sentences. Give its status, its stderr, and the patterns that it wrote by prompt."""

    def run(*options, sentences=SENTENCES, lang="pt"):
        (tmp_path / "prompts.txt").write_text("\n".join(sentences))
        (out := tmp_path / "out.jsonl").unlink(missing_ok=True)
        usual = (word for pair in (("--lang", lang), ("-o", out)) if pair[0] not in options for word in pair)
        status, _, err = manyways("suggest", "prompts.txt", *usual, *options)
        records = map(json.loads, out.read_text().splitlines()) if out.exists() else ()
        return status, err, {record["prompt"]: record["patterns"] for record in records}

    return run
