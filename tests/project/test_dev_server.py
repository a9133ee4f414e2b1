"""The real `langgraph dev` on the project's graphs, with a mock model."""

import sqlite3
from contextlib import closing

import pytest

from benchmarks.servers import MockOllama
from tests.checkout import served_applications
from tests.toolbox.services import services

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def model():
    with MockOllama() as server:
        server.models = ["mock", "other"]
        yield server


@pytest.fixture(scope="module")
def server(folder, model):
    with services() as urls, served_applications(folder, urls | {"OLLAMA_HOST": model.url}) as client:
        yield client


@pytest.fixture
def client(server, model, folder):
    yield server
    unused, model.replies = model.replies, []
    assert not unused
    assert "Blocking call" not in (folder / "dev.log").read_text()


@pytest.fixture
def thread(client):
    return client.threads.create()["thread_id"]


def saying(text):
    return {"messages": [{"role": "user", "content": text}]}


def test_a_thread_remembers_its_first_turn(client, thread, model):
    model.replies = [("find_film", {"title": "Inception"}), "Christopher Nolan directed it.", "It lasts 148 minutes."]
    client.runs.wait(thread, "assistant", input=saying("Who directed Inception?"))
    state = client.runs.wait(thread, "assistant", input=saying("How long is it?"))
    assert [message["type"] for message in state["messages"]] == ["human", "ai", "tool", "ai", "human", "ai"]
    assert state["messages"][-1]["content"] == "It lasts 148 minutes."
    assert "Who directed Inception?" in model.said()


def test_the_answer_and_the_calls_are_streamed(client, thread, model):
    answer = "It is 18.5 °C in Nairobi. Enjoy the trip."
    model.replies = [("get_weather", {"place": "Nairobi"}), answer]
    modes = ["messages-tuple", "custom"]
    parts = list(client.runs.stream(thread, "safari", input=saying("Weather in Nairobi?"), stream_mode=modes))
    messages = [part.data[0] for part in parts if part.event == "messages"]
    chunks = [message["content"] for message in messages if message["type"] == "AIMessageChunk"]
    assert "".join(chunks) == answer and len(chunks) > 1
    events = [
        (part.data["type"], part.data["name"]) for part in parts if part.event == "custom" and "name" in part.data
    ]
    assert events == [("call", "get_weather"), ("result", "get_weather")]
    assert "safari" in model.said()


def test_a_write_waits_for_approval(client, thread, model, folder):
    lead = {"name": "Ada Example", "email": "ada@example.org"}
    model.replies = [("create_lead", lead), "The lead is created."]
    paused = client.runs.wait(thread, "crm", input=saying("Create a lead for Ada Example, ada@example.org."))
    assert paused["__interrupt__"][0]["value"]["action_requests"][0]["args"] == lead
    assert not (folder / "home" / "crm.db").exists()
    client.runs.wait(thread, "crm", command={"resume": {"decisions": [{"type": "approve"}]}})
    with closing(sqlite3.connect(folder / "home" / "crm.db")) as crm:
        assert crm.execute("SELECT name, email FROM leads").fetchall() == [tuple(lead.values())]


def test_an_assistant_sets_its_model_prompt_and_budget(client, model):
    settings = {"model": "ollama:other", "system_prompt": "Speak like a sailor.", "max_turns": 1}
    sailor = client.assistants.create("assistant", context=settings)["assistant_id"]
    assert client.assistants.get_schemas(sailor)["context_schema"]["properties"].keys() == settings.keys()
    model.replies = ["Ahoy.", "Hello."]
    for assistant, is_sailor in [(sailor, True), ("assistant", False)]:
        client.runs.wait(None, assistant, input=saying("Hi"))
        request = model.requests[-1]
        assert (request["model"] == "other", "sailor" in model.said(), "tools" not in request) == (is_sailor,) * 3
