import httpx
import pytest

from benchmarks import recorder as recording
from benchmarks.recorder import Recorder


@pytest.fixture
def proxy(ollama, tmp_path):
    with Recorder(ollama.url, tmp_path) as recorder, httpx.Client(base_url=recorder.url) as client:
        recorder.user = client
        yield recorder


def chat(call_id="a", argument="1", model="mock"):
    call = {"id": call_id, "function": {"name": "find_order", "arguments": {"id": argument}}}
    messages = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": call_id, "content": "x"}]
    return {"model": model, "messages": messages}


RAMBLE = {"model": "mock", "messages": [{"role": "user", "content": "ramble"}]}


def first_chunk(proxy):
    with proxy.user.stream("POST", "/api/chat", json=RAMBLE) as response:
        return next(response.iter_bytes()).split(b"\n")[0]


@pytest.mark.parametrize("path", ["/api/chat", "/v1/chat/completions"])
def test_only_call_ids_may_differ_for_a_replay(ollama, proxy, path):
    replies = [proxy.user.post(path, json=body).content for body in (chat(), chat(call_id="b"), chat(argument="2"))]
    exchanges = proxy.take()
    assert replies[0] == replies[1]
    assert len(ollama.requests) == 2
    assert sorted(exchange.replayed for exchange in exchanges) == [False, False, True]
    assert {(e.reply.tokens(), e.reply.text()) for e in exchanges} == {((100, 7), "The total is 1250.5.")}


def test_a_hang_up_stops_the_model_and_is_replayed(ollama, proxy):
    live = first_chunk(proxy)
    [cut] = proxy.take()
    assert ollama.stopped.wait(5)
    assert cut.reply.tokens()[0] is None
    assert first_chunk(proxy) == live
    assert [exchange.replayed for exchange in proxy.take()] == [True]


def test_a_cut_recording_is_never_passed_off_as_whole(proxy, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "HANG_UP_SECONDS", 0.05)
    first_chunk(proxy)
    proxy.take()
    with pytest.raises(httpx.RemoteProtocolError):
        proxy.user.post("/api/chat", json=RAMBLE)
    assert list(tmp_path.iterdir()) == []


def test_errors_pass_through_unrecorded(proxy, tmp_path):
    assert proxy.user.post("/api/chat", json=chat(model="other")).status_code == 404
    assert proxy.user.post("/api/chat", content="[").status_code == 400
    assert proxy.user.get("/api/version", headers={"Origin": "https://example.org"}).status_code == 403
    assert proxy.user.get("/api/version").json()["version"] == "0.24.0"
    assert list(tmp_path.iterdir()) == []
