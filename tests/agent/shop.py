"""A few tools that record their runs, and short ways to talk to an agent."""

from typing import Literal

from langgraph.types import Command

from surecall import create_agent, tool
from surecall.testing import ScriptedModel

THREAD = {"configurable": {"thread_id": "t"}}
APPROVE = {"type": "approve"}


class Shop:
    def __init__(self):
        self.runs = []

        @tool(writes=False)
        def get_stock(item: str):
            """Count an item."""
            self.runs.append(f"count {item}")
            return {"item": item, "in_stock": 12}

        @tool(writes=True)
        def order_item(item: str, speed: Literal["slow", "fast"] = "slow"):
            """Order an item."""
            self.runs.append(f"order {item} {speed}")
            return f"Ordered {item}"

        self.tools = [get_stock, order_item]

    def agent(self, *steps, tools=(), **options):
        """An agent on a new scripted model, which is kept as `model`."""
        self.model = ScriptedModel(steps)
        return create_agent(self.model, [*self.tools, *tools], **options)


def say(text):
    return {"messages": text}


def decide(*decisions):
    return Command(resume={"decisions": list(decisions)})


def answer(state):
    return state["messages"][-1].text


def results(messages):
    return [message.text for message in messages if message.type == "tool"]


def checks(state):
    return [item["check"] for item in state["report"]["interventions"]]


def is_valid(messages):
    """Whether each call is followed by its result, in order."""
    waiting = []
    for message in messages:
        if message.type == "tool":
            if not waiting or waiting.pop(0) != message.tool_call_id:
                return False
        elif waiting:
            return False
        else:
            waiting = [call["id"] for call in getattr(message, "tool_calls", ())]
    return not waiting
