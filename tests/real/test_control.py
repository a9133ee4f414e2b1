"""Typed answers and the choice of tool, on each kind of model."""

import pytest
from pydantic import BaseModel

from surecall import create_agent, tool

pytestmark = [
    pytest.mark.real_model,
    pytest.mark.parametrize("model", ["smol-tools", "llama-server", "embedded"], indirect=True),
]


class Stock(BaseModel):
    item: str
    count: int


@tool(writes=False)
def count_stock(item: str) -> dict:
    """Count how many of an item are in stock."""
    return {"item": item, "count": 417}


@tool(writes=False)
def find_supplier(item: str) -> str:
    """Find who supplies an item."""
    return "Example Supplies"


def called(state):
    return [message.name for message in state["messages"] if message.type == "tool"]


def test_a_typed_answer_is_filled_from_a_result(model):
    agent = create_agent(model, [count_stock], response_format=Stock)
    stock = agent.invoke({"messages": "How many bolts are in stock?"})["structured_response"]
    assert isinstance(stock, Stock) and stock.count == 417


def test_a_call_can_be_forced_required_or_forbidden(model):
    agent = create_agent(model, [count_stock, find_supplier])

    def calls(text, choice):
        return called(agent.invoke({"messages": text}, {"configurable": {"tool_choice": choice}}))

    assert calls("How many bolts are in stock?", "find_supplier")[0] == "find_supplier"
    assert calls("I like bolts.", "required")
    assert not calls("How many bolts are in stock?", "none")
