import asyncio

import pytest
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk

from surecall import create_agent
from surecall.testing import ScriptedModel, call
from tests.agent.shop import THREAD, say

COUNT = '<tool_call>{"name": "get_stock", "arguments": {"item": "lamp"}}</tool_call>'


class Typist(ScriptedModel):
    """Sends its text three characters at a time."""

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        text = self._generate(messages, **kwargs).generations[0].text
        for at in range(0, len(text), 3):
            yield ChatGenerationChunk(message=AIMessageChunk(text[at : at + 3]))


def stream(shop, *steps):
    """Each piece of text with the node that sent it. Together they must be what is stored."""
    agent = create_agent(model := Typist(steps), shop.tools)
    shop.model, events = model, agent.stream(say("How many lamps?"), THREAD, stream_mode="messages")
    chunks = [(chunk, about["langgraph_node"]) for chunk, about in events if chunk.type != "tool"]
    for message in agent.get_state(THREAD).values["messages"]:
        if message.type == "ai":
            whole = sum((chunk for chunk, _ in chunks if chunk.id == message.id), AIMessageChunk(""))
            assert (whole.text, whole.tool_calls) == (message.text, message.tool_calls)
    return [(chunk.text, node) for chunk, node in chunks if chunk.text]


def text_of(pieces):
    return "".join(text for text, _ in pieces)


@pytest.mark.parametrize("thinking", ["", "<think>\nIt may be 99. Or not.\n</think>\n\n"])
def test_sentences_arrive_while_the_model_is_still_writing(shop, thinking):
    pieces = stream(shop, COUNT, f"{thinking}There are 12. All are new. Want one?")
    assert pieces == [("There are 12.", "model"), (" All are new.", "model"), (" Want one?", "guard")]


def test_markup_never_appears(shop):
    pieces = stream(shop, f"Let me look.\n{COUNT}\nIt says 99. Fine.", "There are 12.")
    assert text_of(pieces) == "Let me look.There are 12."


def test_layout_and_code_arrive_untouched(shop):
    text = "Here:\n\n1. One\n2. Two\n\n```js\nif (a) {\n  if (b) {\n  }\n}\n```\n"
    assert text_of(stream(shop, text)) == text


@pytest.mark.parametrize("repeated", ["", "I looked. "])
def test_a_rejected_sentence_never_appears_and_the_next_draft_goes_on(shop, repeated):
    pieces = stream(shop, COUNT, "I looked. There are 40. Want one?", f"{repeated}There are 12:\n- new\n- new")
    assert text_of(pieces) == "I looked. There are 12:\n- new\n- new"
    assert 'already read this start of your answer: "I looked."' in shop.model.requests[-1][-1].text


def test_custom_events_tell_each_step(shop):
    agent = shop.agent(call("GetStock", item="lamp"), "There are 12.")

    async def main():
        return [event async for event in agent.astream(say("Lamps?"), stream_mode="custom")]

    waiting, guard, started, ended, _ = asyncio.run(main())
    assert (waiting["stage"], guard["check"], guard["action"]) == ("waiting", "name", "repaired")
    assert (started["type"], started["name"], started["args"]) == ("call", "get_stock", {"item": "lamp"})
    assert (ended["id"], ended["ok"]) == (started["id"], True) and "12" in ended["preview"]


def test_a_stream_that_is_closed_early_leaves_the_thread_usable(shop):
    agent = shop.agent(*["Hello."] * 2)
    events = agent.stream(say("Hi"), THREAD, stream_mode="custom")
    next(events)
    events.close()
    state = agent.invoke(say("Hi again"), {"configurable": {"thread_id": "t", "busy_timeout": 0}})
    assert [message.text for message in state["messages"] if message.type == "human"] == ["Hi", "Hi again"]
