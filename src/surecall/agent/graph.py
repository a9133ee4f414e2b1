"""The four nodes and the edges between them."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph._internal._runnable import RunnableCallable
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from surecall.agent.approval_node import ask_approval
from surecall.agent.guard_node import check_draft
from surecall.agent.model_node import call_model
from surecall.agent.setup import Setup
from surecall.agent.state import Input, Output, Routed, State
from surecall.agent.tools_node import run_tools
from surecall.loop import run_sync


def build_graph(setup: Setup, context_schema: type | None) -> StateGraph[Any, Any, Any, Any]:
    state, output = setup.response_format.add_to(State, Output) if setup.response_format else (State, Output)
    graph: Any = StateGraph(state, context_schema, input_schema=Input, output_schema=output)
    graph.add_node("model", _sync_and_async(partial(call_model, setup)))
    graph.add_node("guard", partial(check_draft, setup), input_schema=state)
    graph.add_node("approval", partial(ask_approval, setup), input_schema=state)
    graph.add_node("tools", _sync_and_async(partial(run_tools, setup)))
    graph.add_edge(START, "model")
    graph.add_edge("model", "guard")
    graph.add_conditional_edges("guard", next_node, ["approval", "tools", "model", END])
    graph.add_conditional_edges("approval", next_node, ["tools", "model", "guard"])
    graph.add_conditional_edges("tools", next_node, ["approval", "tools", "model", "guard", END])
    return graph  # type: ignore[no-any-return]


def next_node(state: Routed) -> str:
    turn = state.get("turn")
    if turn is None:
        return END
    if turn["unapproved"] or turn["tool_question"]:
        return "approval"
    if turn["pending"]:
        return "tools"
    # For a guided model, the guard looks at the results and picks the next step.
    return "guard" if turn["plan"] is not None and turn["ask"]["mode"] == "act" else "model"


def _sync_and_async(node: Callable[..., Coroutine[Any, Any, Any]]) -> RunnableCallable:
    """A node is written once, as a coroutine; `invoke` runs it on the background loop."""

    def wait(state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Any:
        return run_sync(node(state, config, runtime))

    async def run(state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Any:
        return await node(state, config, runtime)

    return RunnableCallable(wait, run, trace=False)
