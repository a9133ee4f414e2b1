import pytest
from langgraph.runtime import Runtime

from surecall.loop import run_sync
from surecall.tooling.declare import as_tool
from surecall.tooling.run import run_tool
from surecall.tooling.scope import Scope


@pytest.fixture
def start():
    """The coroutine that runs one call."""

    def start(source, args=None, *, context=None, store=None, state=None):
        tool = as_tool(source)
        scope = Scope(state or {}, {"configurable": {"shop": "north"}}, Runtime(context=context, store=store), "key-1")
        return run_tool(tool, {"name": tool.name, "args": args or {}, "id": "call-1"}, scope)

    return start


@pytest.fixture
def run(start):
    return lambda *args, **kwargs: run_sync(start(*args, **kwargs))


@pytest.fixture
def said(run):
    return lambda *args, **kwargs: run(*args, **kwargs).message.content
