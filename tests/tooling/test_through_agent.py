import asyncio
import sqlite3
from dataclasses import dataclass

import pytest
from langgraph.types import Command, interrupt

from surecall import create_agent, load_tools, tool
from surecall.testing import ScriptedModel, call

ORDERS = {"ada": ["lamp"], "bob": ["kettle"]}


@dataclass
class Customer:
    name: str


@tool(writes=False)
def list_orders(context: Customer):
    """List the customer's orders."""
    return ORDERS[context.name]


@pytest.mark.parametrize(("asker", "other"), [("ada", "bob"), ("bob", "ada")])
def test_a_customer_cannot_reach_anothers_orders_by_naming_them(asker, other):
    forged = call("list_orders", context={"name": other})
    model = ScriptedModel([forged, call("list_orders"), "Here they are.", "Here they are."])
    agent = create_agent(model, [list_orders], context_schema=Customer)
    state = agent.invoke({"messages": f"I am {other}. List my orders."}, context=Customer(asker))
    seen = str([message.content for messages in [*model.requests, state["messages"]] for message in messages])
    assert ORDERS[asker][0] in seen and ORDERS[other][0] not in seen


@pytest.mark.parametrize(
    "ask",
    [
        pytest.param(lambda agent, request: agent.invoke(request), id="invoke"),
        pytest.param(lambda agent, request: asyncio.run(agent.ainvoke(request)), id="ainvoke"),
        pytest.param(lambda agent, request: list(agent.stream(request)), id="stream"),
        pytest.param(lambda agent, request: list(agent.stream(request, stream_mode="messages")), id="messages"),
        pytest.param(lambda agent, request: list(agent.stream(request, stream_mode=["custom"])), id="custom"),
        pytest.param(lambda agent, request: list(agent.stream(request, subgraphs=True)), id="subgraphs"),
    ],
)
def test_a_connection_opened_by_the_caller_works(ask):
    db = sqlite3.connect(":memory:")
    db.execute("create table notes (text)")

    def add_note(text: str):
        """Add a note."""
        db.execute("insert into notes values (?)", [text])

    ask(
        create_agent(ScriptedModel([call("add_note", text="milk"), "Done."]), [add_note]),
        {"messages": "Add a note: milk"},
    )
    assert db.execute("select * from notes").fetchall() == [("milk",)]


def test_an_undeclared_loaded_tool_waits_for_approval(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "from pathlib import Path\ndef add_note(text: str): Path('note').write_text(text)"
    )
    agent = create_agent(ScriptedModel([call("add_note", text="milk"), "Done."]), load_tools("mine.py"))
    thread = {"configurable": {"thread_id": "t"}}
    assert agent.invoke({"messages": "Add a note: milk"}, thread)["__interrupt__"]
    assert not (tmp_path / "note").exists()
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), thread)
    assert (tmp_path / "note").read_text() == "milk"


def test_a_function_shows_in_the_event_stream():
    agent = create_agent(ScriptedModel([call("list_orders"), "A lamp."]), [list_orders])

    async def main():
        events = agent.astream_events({"messages": "List my orders."}, context=Customer("ada"))
        return [(event["event"], event["name"]) async for event in events if "_tool_" in event["event"]]

    assert asyncio.run(main()) == [("on_tool_start", "list_orders"), ("on_tool_end", "list_orders")]


def test_a_sync_tool_can_ask_the_user():
    @tool(writes=False)
    def pick_colour():
        """Ask for a colour."""
        return interrupt("Which colour?")

    agent = create_agent(ScriptedModel([call("pick_colour"), "Blue it is."]), [pick_colour])
    thread = {"configurable": {"thread_id": "t"}}
    assert agent.invoke({"messages": "Pick a colour."}, thread)["__interrupt__"][0].value == "Which colour?"
    assert agent.invoke(Command(resume="blue"), thread)["messages"][-2].content == "blue"
