"""Orders that are easily taken for something else still have their claims checked."""

import pytest

from surecall import create_agent, tool
from surecall.testing import ScriptedModel, call

THREAD = {"configurable": {"thread_id": "t"}}


@tool(writes=True)
def create_poster(band: str) -> str:
    """Create a poster for a band."""
    return "ok"


def replies(steps, *messages):
    agent = create_agent(ScriptedModel(steps), [create_poster], approve="never")
    return [agent.invoke({"messages": text}, THREAD)["messages"][-1].text for text in messages]


@pytest.mark.parametrize("text", ["Create a poster for Gull.", "Crée un poster pour Gull."])
def test_a_write_that_sounds_like_composing_cannot_be_claimed(text):
    steps = ["I have created the poster for Gull.", call("create_poster", band="Gull"), "The poster is ready."]
    assert replies(steps, text) == ["The poster is ready."]


def test_a_new_action_on_what_was_written_earlier_cannot_be_claimed():
    made = [call("create_poster", band="Gull"), "I have created the poster for Gull."]
    false, true = "I have printed the poster for Gull.", "I cannot print. Shall I try something else?"
    assert replies([*made, false, true, false, true], "Create a poster for Gull.", "Print it", "yes")[1:] == [true] * 2
