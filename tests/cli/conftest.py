import io
import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from surecall.cli.app import run

DETAILS = {"format": "gguf", "family": "llama", "parameter_size": "8B"}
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


class MockOllama(ThreadingHTTPServer):
    """Gives each of `replies` once: a text, a (tool, arguments) pair, or a function from the request to either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.version, self.replies, self.requests = "0.24.0", [], []

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            raise

    def said(self):
        """The text of the latest request's messages."""
        return "\n".join(message.get("content", "") for message in self.requests[-1]["messages"])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if request.get("model", "mock") != "mock":
            return self.send(404, {"error": f"model '{request['model']}' not found"})
        if self.path == "/api/chat":
            return self.chat(request)
        facts = {
            "version": self.server.version,
            "models": [{"name": "mock", "model": "mock", "details": DETAILS}],
            "capabilities": ["completion", "tools"],
            "details": DETAILS,
            "model_info": {"general.architecture": "llama", "llama.context_length": 32768},
        }
        return self.send(200, facts)

    do_GET = do_POST

    def chat(self, request):
        self.server.requests.append(request)
        if not self.server.replies:
            return self.send(400, {"error": "the script has ended"})
        reply = self.server.replies.pop(0)
        reply = reply(request) if callable(reply) else reply
        message = {"role": "assistant", "content": reply}
        if isinstance(reply, tuple):
            message |= {"content": "", "tool_calls": [{"function": {"name": reply[0], "arguments": reply[1]}}]}
        usage = {"prompt_eval_count": 300, "eval_count": 40}
        return self.send(200, {"model": "mock", "message": message, "done": True, "done_reason": "stop", **usage})

    def send(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")

    def log_message(self, *args):
        pass


@pytest.fixture
def ollama(tmp_path, monkeypatch):
    """A mock server, and a working folder with shop.py whose environment points at it."""
    server = MockOllama()
    threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
    (tmp_path / "shop.py").write_text(TOOLS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    monkeypatch.setenv("SURECALL_MODEL", "ollama:mock")
    monkeypatch.setenv("SURECALL_HOME", str(tmp_path / "home"))
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def surecall(ollama, capsys, monkeypatch):
    """Runs a command line in this process, with no terminal."""
    before = dict(os.environ)

    def command(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        code = run(list(args))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    yield command
    for name in os.environ.keys() - before.keys():  # what a .env added
        del os.environ[name]
