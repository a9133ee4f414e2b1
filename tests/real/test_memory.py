import pytest

from surecall import Model, create_agent

pytestmark = pytest.mark.real_model
FILLER = (
    "Here is note {} for later. The delivery van left the depot early in the morning, crossed the river, waited at "
    "the old bridge, and reached the warehouse before the rain began. Nothing was damaged. Reply with the word OK only."
)


def test_a_second_process_remembers_the_first(ask):
    ask("Hello, my name is Ada.", "--thread", "t")
    assert "Ada" in ask("What is my name?", "--thread", "t")["answer"]


def test_a_name_from_turn_1_is_known_in_turn_40_in_a_small_window(model, tmp_path):
    agent = create_agent(Model(model, context_size=2048), checkpointer=tmp_path / "threads.db")
    thread = {"configurable": {"thread_id": "t"}}
    agent.invoke({"messages": "Hello, my name is Ada."}, thread)
    # The turns between are given whole: the model would take minutes to say OK to each.
    between = [message for number in range(2, 40) for message in (("user", FILLER.format(number)), ("ai", "OK"))]
    state = agent.invoke({"messages": [*between, ("user", "What is my name?")]}, thread)
    assert len(state["messages"]) == 80
    assert sum(len(message.text.split()) for message in state["messages"]) > 1500  # over 2,048 tokens, with markup
    assert "Ada" in state["messages"][-1].text
