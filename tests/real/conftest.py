"""The real models. `.ci/with-models --llama-server COMMAND` starts their servers and exports these variables."""

import json
import os
import subprocess
import sys

import pytest

from surecall.models.choose import EMBEDDED_DEFAULT

OLLAMA, LLAMA_SERVER = "SURECALL_TEST_OLLAMA", "SURECALL_TEST_LLAMA_SERVER"
# Each model's name, the variable that gives its server, and the one from which surecall reads it.
SERVED = {
    "smol-tools": ("ollama:smol-tools", OLLAMA, "OLLAMA_HOST"),
    "smol-plain": ("ollama:smol-plain", OLLAMA, "OLLAMA_HOST"),
    "llama-server": ("openai:SmolLM2-1.7B-Instruct", LLAMA_SERVER, "OPENAI_BASE_URL"),
}


@pytest.fixture
def model(request, monkeypatch):
    """Makes a model the default, and gives its name: smol-tools, unless the test is parametrised with another."""
    kind = getattr(request, "param", "smol-tools")
    if kind == "embedded":
        pytest.importorskip("mistralrs", reason="the embedded engine has no build for this machine")
        return EMBEDDED_DEFAULT  # chosen by itself, since no Ollama answers
    name, given, setting = SERVED[kind]
    if not os.environ.get(given):
        pytest.skip(f"{given} is not set; run the tests through .ci/with-models --llama-server")
    monkeypatch.setenv(setting, os.environ[given])
    monkeypatch.setenv("SURECALL_MODEL", name)
    return name


@pytest.fixture
def ask(model, tmp_path):
    """Runs the command in a new process, outside the checkout, and gives its JSON."""

    def run(*args, command=(sys.executable, "-m", "surecall")):
        done = subprocess.run(
            [*command, *args, "--json"], cwd=tmp_path, capture_output=True, text=True, input="", timeout=900
        )
        print(done.stderr, done.stdout)  # shown when the test fails
        assert done.returncode == 0
        outcome = json.loads(done.stdout)
        assert outcome["report"]["model"].removesuffix(":latest") == model
        return outcome

    return run
