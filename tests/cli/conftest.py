import io
import sys
from types import SimpleNamespace

import pytest

from surecall.cli.app import run

TOOLS = '''
from pathlib import Path

from langgraph.types import interrupt

from surecall import tool


@tool(writes=False)
def stock(item: str) -> str:
    """Count an item in the warehouse."""
    print("counting")
    if item == "ghosts":
        raise RuntimeError("the shelf fell")
    if item == "paint":
        item = interrupt("Which colour?")
    return f"{item}: 42"


@tool(writes=True)
def send_note(to: str, body: str) -> str:
    """Send a note to an address."""
    with Path("sent.txt").open("a") as sent:
        print(to, body, file=sent)
    return "sent"
'''


@pytest.fixture
def ollama(mock_ollama, tmp_path, monkeypatch):
    """The mock server, and a working folder with shop.py whose environment points at it."""
    (tmp_path / "shop.py").write_text(TOOLS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SURECALL_MODEL", "ollama:mock")
    monkeypatch.setenv("SURECALL_HOME", str(tmp_path / "home"))
    return mock_ollama


@pytest.fixture
def surecall(ollama, capsys, monkeypatch):
    """Runs a command line in this process, with no terminal."""

    def command(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        code = run(list(args))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return command
