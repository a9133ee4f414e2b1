"""Names, settings, the default model, and cost."""

import asyncio

import pytest
from langchain_core.messages import AIMessage

from surecall import Model, ModelError, create_agent
from surecall.models.choose import EMBEDDED_DEFAULT, connect
from surecall.models.traits import is_weak
from surecall.testing import ScriptedModel
from tests.wire.server import card

HELLO = {"messages": "Hello"}


def profile_of(model=None):
    return asyncio.run(connect(model)).profile


@pytest.mark.parametrize("model", ["qwen3", "ollama:", "qwen3:8b", [], 3, [None]])
def test_a_bad_model_is_refused_when_the_agent_is_built(model):
    with pytest.raises(ValueError, match="ollama:"):
        create_agent(model)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        *[("price", value) for value in [(-1, 2), (1,), 3, (1, float("nan"))]],
        *[("temperature", "0"), ("max_tokens", 0), ("context_size", 1.5), ("timeout", None)],
    ],
)
def test_a_bad_setting_is_named(setting, value):
    with pytest.raises(ValueError, match=setting):
        Model("ollama:qwen3", **{setting: value})


def test_a_model_prints_without_its_secrets():
    assert "tulip" not in repr(Model("openai:x", api_key="tulip", url="http://ada:tulip@example.org"))


@pytest.mark.parametrize(
    ("installed", "chosen"),
    [
        (["large", "qwen3:8b"], "ollama:qwen3:8b"),
        (["small", "large", "huge-plain", "huge:cloud"], "ollama:large"),
        (["huge-plain", "huge:cloud"], EMBEDDED_DEFAULT),
    ],
)
def test_the_default_is_a_local_model_with_tools(server, installed, chosen):
    sizes = {"small": 1, "qwen3:8b": 2, "large": 3, "huge-plain": 4, "huge:cloud": 5}
    server.pages["/api/tags"] = {"models": [{"name": name, "size": sizes[name]} for name in installed]}
    server.cards = {name: card() for name in sizes} | {"huge-plain": card(["completion"])}
    assert profile_of().name == chosen


def test_with_no_ollama_the_default_is_embedded_even_with_a_key(nowhere, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", nowhere)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    assert profile_of().name == EMBEDDED_DEFAULT


def test_the_environment_can_name_a_list(monkeypatch):
    monkeypatch.setenv("SURECALL_MODEL", "ollama:absent, openai:scripted")
    assert create_agent().invoke(HELLO)["report"]["model"] == "openai:scripted"


def test_llama_server_tells_its_window_and_its_tool_support(server):
    server.pages["/v1/models"] = {"data": [{"id": "a.gguf", "owned_by": "llamacpp", "meta": {"n_params": 1.7e9}}]}
    server.pages["/props"] = {
        "default_generation_settings": {"n_ctx": 2048},
        "chat_template_caps": {"supports_tools": False},
    }
    profile = profile_of("openai:any")
    assert (profile.context_size, profile.native_tools, profile.guided) == (2048, False, True)


@pytest.mark.parametrize(
    ("label", "weak"),
    [
        ("qwen3:1.7b", True),
        ("gemma3:270m", True),
        ("llama3.2:3b", True),
        ("qwen3:4b", False),
        ("qwen3-30b-a3b", False),
        ("gpt-4o-1m", False),
    ],
)
def test_a_size_in_the_name_tells_a_weak_model(label, weak):
    assert is_weak(None, label) is weak


@pytest.mark.parametrize(
    ("model", "cost"),
    [("ollama:scripted", 0), ("openai:scripted", None), (Model("openai:scripted", price=(10, 50)), 0.005)],
)
def test_cost_is_given_for_the_message_and_the_thread(model, cost):
    agent, thread = create_agent(model), {"configurable": {"thread_id": "t"}}
    agent.invoke(HELLO, thread)
    report = agent.invoke(HELLO, thread)["report"]
    assert (report["input_tokens"], report["output_tokens"], report["cost"]) == (300, 40, cost)
    assert (report["thread"]["requests"], report["thread"]["cost"]) == (2, cost and 2 * cost)


@pytest.mark.parametrize(("model_name", "cost"), [("gpt-4o-2024-08-06", pytest.approx(0.0035)), ("home-made", None)])
def test_a_listed_model_has_its_list_price(model_name, cost):
    class Named(ScriptedModel):
        model: str = model_name

    reply = AIMessage("Hello.", usage_metadata={"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100})
    assert create_agent(Named([reply])).invoke(HELLO)["report"]["cost"] == cost


def test_a_bad_embedded_name_is_a_clear_error():
    with pytest.raises(ModelError, match="neither a path"):
        create_agent("local:no such model").invoke(HELLO)
