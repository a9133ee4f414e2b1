import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from surecall.evals import load_tasks

SHOP = """\
tools:
  - name: find_order
    description: Find a customer's order.
    writes: false
    parameters: {customer: The customer's name.}
    results:
      - {when: {customer: [Zoé Exemple, Zoé]}, returns: {order: A-17, total: 1250.5}}
      - {when: {customer: {contains: ada}}, returns: {error: "{customer} has no order"}}
  - name: cancel_order
    description: Cancel an order.
    writes: true
    parameters:
      order: The order's number.
      reason: {description: Why., default: ""}
    results:
      - {when: {order: [A-17, A-18]}, returns: cancelled}
tasks:
"""


@pytest.fixture
def task_file(tmp_path):
    def write(tasks, tools=SHOP):
        path = tmp_path / "shop.yaml"
        path.write_text(tools + tasks, encoding="utf-8")
        return path

    return write


@pytest.fixture
def make_task(task_file):
    return lambda fields: load_tasks(task_file(f"  - {{say: Hello, {fields}}}"))[0]


class MockOllama(BaseHTTPRequestHandler):
    """Looks the order up, then tells its total, on both of Ollama's chat endpoints."""

    def do_GET(self):
        self.send([{"version": "0.24.0", "models": [{"name": "mock", "model": "mock"}]}])

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if request["model"] != "mock":
            return self.send([{"error": "model not found"}], 404)
        if self.path == "/api/show":
            info = {"general.parameter_count": 70 * 10**9, "general.architecture": "m", "m.context_length": 32768}
            return self.send([{"capabilities": ["completion", "tools"], "model_info": info, "template": ""}])
        self.server.requests.append(request)
        last = request["messages"][-1]
        if last["content"] == "ramble":
            return self.send([{"message": {"content": f"{n}\u0085"}, "done": False} for n in range(40)], pause=0.02)
        arguments = {"customer": "Zoé"}
        message = {"role": "assistant", "content": "The total is 1250.5."}
        if last["role"] != "tool":
            function = {"name": "find_order", "arguments": json.dumps(arguments) if "v1" in self.path else arguments}
            call = {"id": f"call_{len(self.server.requests)}", "type": "function", "function": function}
            message = {"role": "assistant", "content": "", "tool_calls": [call]}
        if "v1" in self.path:
            usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
            choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
            head = {"id": "c", "object": "chat.completion", "created": 1, "model": "mock"}
            return self.send([{**head, "choices": choices, "usage": usage}])
        end = {"model": "mock", "done": True, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 7}
        if not request.get("stream", True):
            return self.send([{**end, "message": message}])
        empty = {"role": "assistant", "content": ""}
        return self.send([{"model": "mock", "message": message, "done": False}, {**end, "message": empty}])

    def send(self, chunks, status=200, pause=0.0):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        try:
            for chunk in chunks:
                self.wfile.write(json.dumps(chunk, ensure_ascii=False).encode() + b"\n")
                time.sleep(pause)
        except OSError:
            self.server.stopped.set()

    def log_message(self, *args):
        pass


@pytest.fixture
def ollama(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), MockOllama) as server:
        server.requests, server.stopped = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
