import asyncio
import sqlite3
import uuid

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from surecall.errors import ThreadBusy
from surecall.memory.threads import list_threads

HI = {"messages": "hi"}
THREAD = {"configurable": {"thread_id": "t"}}


def drain(chunks):
    async def read():
        return [chunk async for chunk in chunks]

    return asyncio.run(read())


ENTRY_POINTS = {
    "invoke": lambda agent, config: agent.invoke(HI, config),
    "ainvoke": lambda agent, config: asyncio.run(agent.ainvoke(HI, config)),
    "invoke v2": lambda agent, config: agent.invoke(HI, config, version="v2"),
    "durability exit": lambda agent, config: agent.invoke(HI, config, durability="exit"),
    "batch": lambda agent, config: agent.batch([HI], config),
    "abatch": lambda agent, config: asyncio.run(agent.abatch([HI], config)),
    "stream v2": lambda agent, config: list(agent.stream(HI, config, version="v2")),
    "astream_events": lambda agent, config: drain(agent.astream_events(HI, config)),
    "stream_events v3": lambda agent, config: agent.stream_events(HI, config, version="v3").output,
    "with_config": lambda agent, config: agent.with_config(config).invoke(HI),
    "copy": lambda agent, config: agent.copy().invoke(HI, config),
    "chained": lambda agent, config: (agent | str).invoke(HI, config),
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:.*experimental")
@pytest.mark.parametrize("run", ENTRY_POINTS.values(), ids=ENTRY_POINTS)
def test_every_entry_point_takes_the_lock_and_stores_each_step(held_run, run):
    held = held_run(None)
    with pytest.raises(ThreadBusy):
        run(held.graph.agent, {"configurable": {"thread_id": "t", "busy_timeout": 0}})
    held.finish()
    run(held.graph.agent, THREAD)
    assert held.graph.stored() == ["held", "HELD", "hi", "HI"]
    assert len(list(held.graph.agent.get_state_history(THREAD))) == 8


def test_with_no_thread_a_call_works_and_keeps_nothing(echo, checkpointer):
    graph = echo(checkpointer)
    graph.agent.invoke(HI)
    assert len(asyncio.run(graph.agent.ainvoke(HI))["messages"]) == 2
    assert [run.kept for run in graph.runs] == [False, False]
    assert list_threads(graph.agent.checkpointer or graph.agent.memory) == []


def test_each_invocation_has_a_token_of_its_own_that_is_not_stored(echo):
    graph = echo(None)
    graph.say("a")
    graph.say("b")
    first, second = graph.runs
    assert first.kept
    assert first.token != second.token
    assert first.token not in repr(list(graph.agent.memory.list(None)))


@pytest.mark.parametrize("thread_id", [0, 7, uuid.UUID(int=1), "../é '; --"])
def test_any_thread_id_is_its_text(echo, database, thread_id):
    graph = echo(database)
    graph.say("a", thread_id)
    assert graph.say("b", str(thread_id)) == graph.stored(thread_id) == ["a", "A", "b", "B"]


@pytest.mark.parametrize("timeout", ["5", -1, float("nan")])
def test_a_bad_busy_timeout_is_named(echo, timeout):
    with pytest.raises(ValueError, match="busy_timeout"):
        echo(None).say("a", busy_timeout=timeout)


def test_a_subgraph_uses_its_parents_saver_and_takes_no_lock(echo):
    graph = echo(None)
    builder = StateGraph(MessagesState).add_node("one", graph.agent).add_node("two", graph.agent)
    builder.add_edge(START, "one").add_edge(START, "two")
    builder.compile(InMemorySaver()).invoke(HI, {"configurable": {"thread_id": "t", "busy_timeout": 0}})
    builder.compile().invoke(HI, THREAD)
    assert [run.kept for run in graph.runs] == [True, True, False, False]
    assert graph.stored() == []


def test_a_node_can_call_another_agent(echo, database):
    inner = echo(database)

    def call_inner(text, config):
        inner.agent.invoke(HI)
        inner.agent.invoke(HI, config)
        inner.say("aside", "other")
        with pytest.raises(ThreadBusy, match="waiting cannot help"):
            inner.say("again", "t")

    assert echo(database, call_inner).say("a") == ["a", "A"]
    assert inner.stored("other") == ["aside", "ASIDE"]


def test_time_travel_forks_the_thread(echo, checkpointer):
    graph = echo(checkpointer)
    graph.say("a")
    earlier = graph.agent.get_state(THREAD).config["configurable"]["checkpoint_id"]
    graph.say("b")
    assert graph.say("c", checkpoint_id=earlier) == graph.stored() == ["a", "A", "c", "C"]


def test_a_users_sync_only_saver_serves_async_calls(echo):
    graph = echo(SqliteSaver(sqlite3.connect(":memory:", check_same_thread=False)))
    asyncio.run(graph.agent.ainvoke(HI, THREAD))
    assert len(drain(graph.agent.aget_state_history(THREAD))) == 4
    assert graph.say("b") == ["hi", "HI", "b", "B"]


def test_a_users_async_saver_takes_runs_in_turn(echo):
    async def converse():
        async with AsyncSqliteSaver.from_conn_string(":memory:") as saver:
            agent = echo(saver).agent
            await asyncio.gather(agent.ainvoke(HI, THREAD), agent.ainvoke(HI, THREAD))
            return await agent.aget_state(THREAD)

    assert len(asyncio.run(converse()).values["messages"]) == 4


def test_a_servers_retry_goes_on_from_where_the_run_stopped_and_never_starts_again(echo):
    failures = [RuntimeError("the worker died")]

    def fail_once(text, config):
        if failures:
            raise failures.pop()

    graph = echo(None, fail_once)
    config = {"configurable": {"thread_id": "t", "run_id": "first", "langgraph_auth_user": None}}
    with pytest.raises(RuntimeError):
        asyncio.run(graph.agent.ainvoke(HI, config))
    asyncio.run(graph.agent.ainvoke(HI, config))
    graph.say("b")
    with pytest.raises(ThreadBusy, match="not repeated"):
        asyncio.run(graph.agent.ainvoke(HI, config))
    assert graph.stored() == ["hi", "HI", "b", "B"]
