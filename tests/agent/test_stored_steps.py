"""The model's step leaves the output as it was, and its cost still counts."""

from surecall import create_agent, tool
from surecall.testing import ScriptedModel, call

THREAD = {"configurable": {"thread_id": "t"}}


@tool(writes=False)
def tide() -> str:
    """The state of the tide."""
    return "high"


def test_a_server_sends_the_thread_once_for_each_new_message():
    agent = create_agent(ScriptedModel([call("tide"), "The tide is high."]), [tide])
    states = agent.stream({"messages": "How is the tide?"}, stream_mode="values", output_keys=agent.output_channels)
    assert [len(state["messages"]) for state in states] == [1, 2, 3, 4]


def test_a_draft_that_was_left_behind_counts_for_the_thread():
    agent = create_agent(ScriptedModel(["Hello.", "Hello again."]), [tide])
    agent.invoke({"messages": "Hello"}, THREAD, interrupt_before=["guard"])
    report = agent.invoke({"messages": "Hello?"}, THREAD)["report"]
    assert (report["requests"], report["thread"]["requests"]) == (1, 2)
